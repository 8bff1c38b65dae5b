import os

import pytest

from telin.errors import TelinError
from telin.runner.models import Models
from telin.runner.pool import Pool
from telin.runner.worker import Job
from tests.builders import SAMPLES


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_worker_that_hangs_is_replaced_and_only_its_paper_fails(tmp_path):
    never_opens, good = tmp_path / "pipe.pdf", SAMPLES / "pdfs" / "tern.pdf"
    os.mkfifo(never_opens)
    with Pool(Job(Models(), tables_only=True), 1, seconds=5) as pool:
        answers = dict(pool.read([never_opens, good]))
    assert answers[never_opens].failure == "reading took more than 5 s"
    assert len(answers[good].paper.tables) == 1


def test_a_model_that_does_not_load_stops_the_run(tmp_path):
    (tmp_path / "bad.onnx").write_text("no model")
    job = Job(Models(layout_weights=str(tmp_path / "bad.onnx")), tables_only=True)
    with pytest.raises(TelinError, match=r"bad\.onnx: not a usable"), Pool(job, 1):
        pass


def test_another_splitter_or_other_weights_mean_a_new_reading(tmp_path):
    prints = {Models().fingerprint(), Models(splitter="geometric").fingerprint()}
    prints.add(Models(tuple_model="header-paths").fingerprint())
    for content in ("one", "other"):
        (tmp_path / "weights").write_text(content)
        prints.add(Models(splitter=str(tmp_path)).fingerprint())
    assert len(prints) == 5
