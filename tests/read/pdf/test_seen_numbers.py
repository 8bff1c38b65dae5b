import pytest

from telin.read.pdf import open_pdf
from telin.read.pdf.seen_numbers import agreed_text
from telin.records import Box
from tests.read.tables.typesetting import Paper


@pytest.mark.parametrize(
    ("printed", "raised", "first", "second", "text"),
    [
        ("77.3", "", "773", "773", "77.3"),
        (".58/.57", "", "58/57", "58/57", ".58/.57"),
        ("-3.8", "", "3.8", "3.8", "-3.8"),
        ("3.8", "", "-3.8", "3.8", "3.8\ufffd"),
        ("2.5B", "", "25B", "25B", "2.5B"),
        ("1.234", "", "1,234", "1,234", "1.234"),
        ("1,234", "", "1,234", "1,234", "1,234"),
        ("773", "", "773", "773", "773"),
        ("43.2", "†", "43.21", "43.21", "43.2*"),
        ("88.0±.1", "", "88.0+.1", "88.0+.1", "88.0±.1"),
        ("70.7", "", "10.7", "70.7", "10.7\ufffd"),
    ],
)
def test_a_number_is_held_against_its_picture(tmp_path, printed, raised, first, second, text):
    paper = Paper(tmp_path / "paper.pdf")
    paper.text(paper.text(100, 100, printed, size=10) + 0.5, 96.4, raised, size=7)
    with open_pdf(paper.save()) as document:
        picture = document.page(1).crop(Box(98, 88, 140, 104), 300 / 72)
    assert agreed_text(first, second, picture) == text
