"""`telin run --catalogue`."""

import pytest

from telin import extract
from telin.link.facts import Kind
from telin.review.actions import Action
from telin.review.session import Session
from tests.builders import paper, table
from tests.run.helpers import column, outputs
from tests.run.stand_in import readings, write

pytestmark = pytest.mark.usefixtures("stand_ins")

TEXT = """AshNet: Better Networks for Image Classification
We propose {model AshNet} for {task image classification}, and evaluate it on the {dataset @} dataset."""
GRID = "Method | Accuracy\n---\nResNet-50 [1] | @0.2\nDenseNet [2] | @4.6\nAshNet (ours) | *@8.1"


@pytest.fixture
def pdfs(tmp_path):
    for name, dataset, tens in (("listed", "ILSVRC-2012", "7"), ("new", "OakSet", "6")):
        results = table(GRID.replace("@", tens), f"Table 1: Comparison with the state of the art on {dataset}.")
        write(tmp_path / "pdfs" / f"{name}.pdf", paper(TEXT.replace("@", dataset), results))
    return tmp_path / "pdfs"


def test_a_users_catalogue_adds_to_the_shipped_one_is_kept_and_needs_no_new_reading(telin, pdfs, tmp_path):
    out, catalogue = tmp_path / "out", tmp_path / "mine.csv"

    def datasets(*options):
        assert telin("run", pdfs, "--out", out, *options)[0] == 0
        return column(out / "results.csv", "dataset")

    assert datasets() == {"listed": "ImageNet", "new": "OakSet"}
    assert datasets("--catalogue", "none") == {"listed": "ILSVRC-2012", "new": "OakSet"}
    assert {one.dataset for one in Session(out).linked.results} == {"ILSVRC-2012", "OakSet"}
    catalogue.write_text("benchmark,aliases,task,metrics\nOak Leaves,OakSet,Leaf Sorting,Accuracy\n")
    assert datasets("--catalogue", catalogue) == {"listed": "ImageNet", "new": "Oak Leaves"}
    assert column(out / "best.csv", "task")["new"] == "Leaf Sorting"
    catalogue.write_text("benchmark,aliases\nOak Bark,OakSet\nPicture Net,ILSVRC-2012\n")
    assert datasets("--catalogue", catalogue) == {"listed": "Picture Net", "new": "Oak Bark"}
    assert [readings(path) for path in pdfs.glob("*.pdf")] == [1, 1]

    catalogue.unlink()
    Session(out).answer([Action(Kind.NO_RESULTS, "listed", 1)])
    assert {one.dataset for one in Session(out).linked.results} == {"Oak Bark"}
    before = outputs(out)
    status, printed = telin("run", pdfs, "--out", out, "--catalogue", catalogue)
    assert (status, "mine.csv: cannot be read" in printed, outputs(out)) == (2, True, before)


def test_python_takes_none_too(pdfs):
    assert set(extract(pdfs, catalogue="none").results.dataset) == {"ILSVRC-2012", "OakSet"}
