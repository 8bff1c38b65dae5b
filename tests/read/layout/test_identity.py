import pytest

from telin.read.layout.identity import arxiv_id_and_date, best_title, creation_time, doi_of, with_id_from_name
from telin.read.pdf import open_pdf
from telin.records import Box, Paper, TextLine
from tests.read.tables import typesetting


def margin(text, upright=False):
    return [TextLine(text, Box(10, 200, 30, 500), 20, upright=upright)]


def test_a_stamp_is_read_from_the_margin_of_a_pdf(tmp_path):
    paper = typesetting.Paper(tmp_path / "paper.pdf")
    paper.canvas.setTitle("Über  Birches")
    paper.text(72, 100, "arXiv:1502.01710v1 [cs.LG] 5 Feb 2015 is an earlier paper")
    paper.text(30, 550, "arXiv:2101.00042v3  [cs.CV]  9 Mar 2021", angle=90, size=20)
    with open_pdf(paper.save()) as document:
        assert arxiv_id_and_date(document.page(1).lines(), document.metadata()) == ("2101.00042v3", "2021-01")
        assert document.metadata()["Title"] == "Über Birches"


@pytest.mark.parametrize(
    ("lines", "metadata", "expected"),
    [
        (margin("arXiv:cs/0112017v1 [cs.CL] 14 Dec 2001"), {}, ("cs/0112017v1", "2001-12-14")),
        (margin("arXiv:math.ST/9901001v1 4 Jan 1999"), {}, ("math/9901001v1", "1999-01-04")),
        (margin("arXiv:submit/3120000 [cs.CV] 17 Apr 2020"), {}, ("", "2020-04-17")),
        ([], {"arXivID": "https://arxiv.org/abs/2506.00042v2"}, ("2506.00042v2", "2025-06")),
        ([], {"CreationDate": "D:20190603120000Z"}, ("", "2019-06-03")),
        ([], {"CreationDate": "D:20191399"}, ("", "")),
        ([], {"CreationDate": "D:19700101000000Z"}, ("", "")),
    ],
)
def test_id_and_date(lines, metadata, expected):
    assert arxiv_id_and_date(lines, metadata) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("1810.00042v2.pdf", ("1810.00042v2", "2018-10")),
        ("[1411.0042] A title.pdf", ("1411.0042", "2014-11")),
        ("cmp-lg_9505001.pdf", ("cmp-lg/9505001", "1995-05")),
        ("birch_1810.00042.pdf", ("1810.00042", "2018-10")),
        ("smith_2101123.pdf", ("", "2019-06-03")),
        ("2020.00042.pdf", ("", "2019-06-03")),
        ("3292500.3330701.pdf", ("", "2019-06-03")),
        ("10.1109.2012.1234.pdf", ("", "2019-06-03")),
    ],
)
def test_the_file_name(name, expected):
    paper = with_id_from_name(Paper("", 1, date="2019-06-03"), name)
    assert (paper.arxiv_id, paper.date) == expected


def test_a_stamp_outweighs_the_file_name():
    stamped = Paper("", 1, arxiv_id="1810.00042v2", date="2019-05-24")
    assert with_id_from_name(stamped, "1901.00001.pdf") == stamped


@pytest.mark.parametrize(
    ("printed", "stated", "title"),
    [
        ("Birch Networks for Tagging", "Instructions for Authors", "Birch Networks for Tagging"),
        ("BIRCH NET: Tagging b y Poincare", "BirchNet: Tagging by Poincaré", "BirchNet: Tagging by Poincaré"),
        ("BIRCHNET: A CNN FOR END-TO-END TAGGING", "", "BirchNet: A CNN for End-to-End Tagging"),
        ("", "Birch Networks for Tagging", "Birch Networks for Tagging"),
        ("", "Microsoft Word - final draft.doc", ""),
    ],
)
def test_titles(printed, stated, title):
    assert best_title(printed, stated, ["We train BirchNet, a CNN, end to end."]) == title


@pytest.mark.parametrize(
    ("printed", "doi"),
    [
        (["11 pages. https://doi.org/10.1145/37.", "https://doi.org/10.1145/37.31"], "10.1145/37.31"),
        (["Digital Object Identifier 10.1109/TP.2020.1.", "Data: doi:10.5281/zenodo.1"], "10.1109/TP.2020.1"),
        (["https://doi.org/10.1145/nnnnnnn.nnnnnnn", "from 10.2023/24 on"], ""),
        (["[1] doi:10.1000/a", "[2] doi:10.1000/b"], ""),
    ],
)
def test_a_doi_is_the_papers_own(printed, doi):
    assert doi_of([line for text in printed for line in margin(text)], {}) == doi


@pytest.mark.parametrize(
    ("stated", "time"),
    [
        ("D:20190603010203+02'30'", "2019-06-02T22:32:03"),
        ("D:20190603", "2019-06-03T00:00:00"),
        ("D:19700101000000Z", ""),
        ("D:20191399", ""),
    ],
)
def test_the_time_of_creation_is_in_utc(stated, time):
    assert creation_time({"CreationDate": stated}) == time
