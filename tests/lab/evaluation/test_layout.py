from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from telin.errors import TelinError
from telin.lab.evaluation.layout import PageId, count_matches, read_table_labels, score_layout
from telin.records import Box, Region, RegionKind

HEADER = "paper,page,left,top,right,bottom\n"
UPPER, LOWER = Box(0, 0, 100, 100), Box(0, 200, 100, 300)


class FindsUpperTable:
    def detect(self, page):
        return (Region(RegionKind.TABLE, UPPER, 0.9), Region(RegionKind.FIGURE, LOWER, 0.9))


@pytest.fixture
def papers(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for _ in range(3):
        canvas.showPage()
    canvas.save()
    return tmp_path


@pytest.mark.parametrize(
    ("labelled", "found", "matches"),
    [
        pytest.param([UPPER], [UPPER._replace(bottom=50)], 1, id="exactly at the threshold"),
        pytest.param([UPPER], [UPPER._replace(bottom=49)], 0, id="just under it"),
        pytest.param([UPPER], [UPPER, UPPER], 1, id="a table found twice"),
        pytest.param([UPPER._replace(bottom=50), UPPER._replace(top=50)], [UPPER], 1, id="two tables run together"),
        pytest.param([UPPER, LOWER], [LOWER, UPPER], 2, id="in any order"),
    ],
)
def test_a_box_matches_once(labelled, found, matches):
    assert count_matches(labelled, found, 0.5) == matches


def test_pages_without_tables_count_against_precision(papers):
    (papers / "labels.csv").write_text(HEADER + "a,1,0,0,100,100\na,1,0,200,100,300\na,2,,,,\na,3,,,,\n")
    score = score_layout(FindsUpperTable(), papers, read_table_labels(papers / "labels.csv"))
    assert (score.recall, score.precision) == (1 / 2, 1 / 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("paper,page\na,1\n", "columns are missing: left, top"),
        (HEADER, "no page is labelled"),
        (HEADER + "a,one,,,,\n", "line 2"),
        (HEADER + "a,1,0,0\n", "line 2"),
        (HEADER + "a,1,50,0,10,10\n", "right must be more than left"),
    ],
)
def test_bad_labels_are_refused(tmp_path, content, message):
    (tmp_path / "labels.csv").write_text(content)
    with pytest.raises(TelinError, match=message):
        read_table_labels(tmp_path / "labels.csv")


@pytest.mark.parametrize(("page", "message"), [(PageId("b", 1), r"b\.pdf"), (PageId("a", 4), "page 4 is labelled")])
def test_a_label_without_its_page_is_refused(papers, page, message):
    with pytest.raises(TelinError, match=message):
        score_layout(FindsUpperTable(), papers, {page: []})


def test_half_of_the_committed_pages_have_a_table():
    labels = read_table_labels(Path(__file__).parents[3] / "data" / "labels" / "layout-dev.csv")
    assert (len(labels), sum(map(bool, labels.values()))) == (120, 60)
