import pytest

from telin.read.layout.authors import authors_of
from telin.read.layout.body import PageLayout, below_title, title_lines
from telin.read.pdf import open_pdf
from telin.records import Box, TextLine
from tests.read.tables import typesetting


def lines(text):
    """Between bars; "*" is bold, and an empty one is a gap."""
    return [
        TextLine(line.lstrip("*"), Box(100, 13 * at, 300, 13 * at + 12), 12, line[0] == "*")
        for at, line in enumerate(text.split("|"))
        if line
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Ash1,2* Bo-Yi Birch1 Cy C. Cedar†|1Oak Woods 2UC Elm", ["Ann Ash", "Bo-Yi Birch", "Cy C. Cedar"]),
        ("*Ann van Ash, Qi Ai,|*and Bo O’Birch♣|Elm Woods", ["Ann van Ash", "Qi Ai", "Bo O’Birch"]),
        ("Ann Ash|Oak University|Elm Hill, New Fir||Bo Birch|bo@oak.edu", ["Ann Ash", "Bo Birch"]),
        ("ANN ASH, Senior Member, IEEE, AND Lu´ıs Birch|Abstract|Deep Rings", ["Ann Ash", "Luís Birch"]),
        ("Ann Asha,b, Bo Birchb|aOak University, b Elm Institute", ["Ann Ash", "Bo Birch"]),
        ("Ann Acacia, Bo Birch|a Study Group", ["Ann Acacia", "Bo Birch"]),
        ("Oak Team, Elm Research∗|oak@elm.org", ["Oak Team, Elm Research"]),
        ("Anonymous Authors|Paper under double-blind review", []),
        ("Abstract|Ann Ash", []),
    ],
)
def test_authors(text, expected):
    assert list(authors_of(lines(text))) == expected


def test_names_that_only_a_gap_parts_are_read_from_a_pdf(tmp_path):
    paper = typesetting.Paper(tmp_path / "paper.pdf")
    paper.text(72, 40, "Tagging by Rings", size=8)
    paper.text(72, 100, "Tagging by Rings", size=17)
    paper.text(72, 130, "Ann Mae Ash", size=10)
    paper.text(140, 130, "Bo Birch", size=10)
    with open_pdf(paper.save()) as document:
        page = PageLayout(1, 792, document.page(1).lines(), (), ())
    (byline,) = below_title(page, title_lines(page))
    assert authors_of([byline]) == ("Ann Mae Ash", "Bo Birch")
