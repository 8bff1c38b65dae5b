import csv
import json

import numpy as np
import pytest
from PIL import Image

from telin.read.tables.drawing import SEPARATOR_COLOUR, TABLE_COLOUR
from tests.read.tables.typesetting import BODY, HEADER, Paper

ROWS = [HEADER, BODY[0], ["+ dropout", "-1.5", "76.9"]]


@pytest.fixture
def pdf(tmp_path):
    paper = Paper(tmp_path / "trees.v2.pdf")
    paper.captioned(paper.table(190, 100, ROWS) + 18)
    paper.next_page()
    paper.prose(100, 40)
    return paper.save()


def test_one_csv_a_table(telin, pdf, tmp_path):
    assert telin("tables", pdf, "--out", tmp_path / "t.jsonl", "--csv", tmp_path / "csv")[0] == 0
    (written,) = (tmp_path / "csv").iterdir()
    assert written.name == "trees.v2-table-1.csv"
    text = written.read_text(encoding="utf-8")
    assert text[0] == "\N{BYTE ORDER MARK}"
    assert list(csv.reader(text[1:].splitlines())) == [*ROWS[:2], ["'+ dropout", "-1.5", "76.9"]]


@pytest.mark.slow
def test_each_page_is_drawn_and_a_bad_file_costs_no_other(telin, pdf, tmp_path):
    (tmp_path / "empty.pdf").touch()
    status, printed = telin("tables", tmp_path, "--out", tmp_path / "t.jsonl", "--draw", tmp_path / "pages")
    assert status == 1
    assert "empty.pdf: the file is empty" in printed
    pages = [np.array(Image.open(tmp_path / "pages" / f"trees.v2-page-{number}.png")) for number in (1, 2)]
    for colour in (TABLE_COLOUR, SEPARATOR_COLOUR):
        assert [(page == colour).all(axis=2).any() for page in pages] == [True, False]


def test_the_splitter_can_be_chosen(telin, tmp_path):
    paper = Paper(tmp_path / "wrapped.pdf")
    paper.captioned(
        paper.table(190, 100, [HEADER, ["Birch with a larger", "77.3", "76.9"], ["vocabulary", "", ""], *BODY], step=70)
        + 18
    )
    paper.save()
    last_rows = {}
    for splitter in ("learned", "geometric"):
        assert telin("tables", paper.path, "--out", tmp_path / "t.jsonl", "--splitter", splitter)[0] == 0
        last_rows[splitter] = json.loads((tmp_path / "t.jsonl").read_text())["cells"][-1]["row"]
    assert last_rows == {"learned": 4, "geometric": 5}


@pytest.mark.parametrize("flag", ["--draw", "--csv", "--splitter"])
def test_a_wrong_call_changes_nothing(telin, pdf, tmp_path, flag):
    status, printed = telin("tables", pdf, "--out", tmp_path / "t.jsonl", flag, pdf)
    assert (status, list(tmp_path.iterdir())) == (2, [pdf])
    assert str(pdf) in printed


def test_a_file_of_another_kind_is_not_overwritten(telin, pdf, tmp_path):
    (tmp_path / "gold.csv").write_text("mine")
    status, printed = telin("tables", pdf, "--out", tmp_path / "gold.csv")
    assert (status, "would be overwritten" in printed, (tmp_path / "gold.csv").read_text()) == (2, True, "mine")
