import re
from pathlib import Path

import matplotlib
import pytest
from reportlab.pdfbase import pdfmetrics, ttfonts

from telin.read.pdf import open_pdf
from telin.read.pdf.fonts import mended_character, unmapped_character
from telin.read.pdf.words import glyphs_to_words, phrase_text
from telin.read.tables.numbers import parse_numbers
from telin.records import Number
from tests.read.tables.typesetting import HEIGHT, raw_pdf, stream

FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"


def words_of(path):
    with open_pdf(path) as document:
        return glyphs_to_words(document.page(1).ink().glyphs)


def texts_of(path):
    return [word.text for word in words_of(path)]


@pytest.fixture
def unmapped(monkeypatch):
    """A font whose map says nothing of any glyph."""
    pdfmetrics.registerFont(ttfonts.TTFont("Unmapped", FONTS / "DejaVuSans.ttf"))
    true_map = ttfonts.makeToUnicodeCMap
    monkeypatch.setattr(ttfonts, "makeToUnicodeCMap", lambda name, subset: true_map(name, [0xFFFD] * len(subset)))
    return "Unmapped"


@pytest.mark.parametrize(("size", "angle"), [(6, 0), (11, 0), (9, 90)])
def test_a_sign_without_a_unicode_value_is_read_by_its_shape(paper, unmapped, size, angle):
    for place, sign in enumerate("−✓✔✗✘±↑↓▲7_"):
        paper.text(100 + 30 * place, 100, sign, font=unmapped, size=size, angle=angle)
    assert "".join(texts_of(paper.save())) == "−✓✓✗✗±↑↓▲��"


@pytest.mark.parametrize("number", ["5", "0.42"])
def test_a_minus_that_is_drawn_after_its_number(paper, unmapped, number):
    paper.text(100, 100, number)
    paper.text(100, 100, "−", font=unmapped, size=8, align="r")
    assert texts_of(paper.save()) == ["−" + number]


def test_a_tick_of_a_bitmap_font(tmp_path):
    font = (
        "/Ding << /Type /Font /Subtype /Type3 /FontBBox [0 0 80 80] /FontMatrix [.01 0 0 .01 0 0] /FirstChar 33 "
        "/LastChar 33 /Widths [80] /Encoding << /Differences [33 /a33] >> /CharProcs << /a33 6 0 R >> >>"
    )
    tick = stream("80 0 0 0 80 80 d1 0 30 m 22 0 l 80 72 l 72 78 l 22 18 l 8 38 l f")
    content = "BT /Times 9 Tf 100 700 Td (Alder) Tj /Ding 9 Tf 50 0 Td (!) Tj ET"
    assert texts_of(raw_pdf(tmp_path / "ding.pdf", content, font, [tick])) == ["Alder", "✓"]


def test_the_slots_of_tex_fonts():
    assert [mended_character("Dingbats", ord(digit), digit) for digit in "3478"] == list("✓✔✗✘")
    assert [unmapped_character("MSAM10", code) for code in (88, 78)] == list("✓▲")
    assert [unmapped_character("CMEX10", code) for code in (20, 35, 56, 88, 112)] == list("[]{∑√")


def test_drawn_ticks_and_crosses(paper):
    def draw(x, y, *strokes):
        for points in strokes:
            numbers = list(map(float, re.split("[ ,]", points)))
            path = paper.canvas.beginPath()
            path.moveTo(x + numbers[0], HEIGHT - y + numbers[1])
            for dx, dy in zip(numbers[2::2], numbers[3::2], strict=True):
                path.lineTo(x + dx, HEIGHT - y + dy)
            paper.canvas.drawPath(path)

    paper.shade(90, 90, 300, 104)
    paper.text(100, 100, "Alder")
    draw(150, 100, "0,3 2,0 7,7")
    draw(180, 100, "0,0 6,6", "0,6 6,0")
    draw(210, 100, "0,0 3,6 6,0 0,0")
    draw(150, 300, "0,0 6,6", "0,6 6,0")
    assert texts_of(paper.save()) == ["Alder", "✓", "✗"]


@pytest.mark.parametrize("change", ["+1.5", "−1.5", "↑1.5", "▼1.5", "(+1.5)", "1.5↑", "+12%"])
def test_a_change_does_not_hide_its_score(paper, change):
    pdfmetrics.registerFont(ttfonts.TTFont("Mapped", FONTS / "DejaVuSans-Bold.ttf"))
    looks = [(size, rise, gap) for size, rise in ((5.5, 3), (5.5, -1.6), (7, 0), (9, 0)) for gap in (0, 2)]
    for row, (size, rise, gap) in enumerate(looks):
        paper.canvas.setFillGray(0)
        end = paper.text(100, 100 + 20 * row, "92.8")
        paper.canvas.setFillColorRGB(0, 0.5, 0)
        paper.text(end + gap, 100 + 20 * row - rise, change, font="Mapped", size=size)
    words = words_of(paper.save())
    cells = [[word for word in words if abs(word.baseline - 100 - 20 * row) < 8] for row in range(len(looks))]
    read = [parse_numbers(phrase_text(cell)) for cell in cells]
    assert [[(number.value, number.spread, number.signed) for number in cell] for cell in read] == [
        [("92.8", "", False)]
    ] * len(looks)


def test_a_small_number_after_a_score_is_its_spread(paper):
    paper.text(paper.text(100, 100, "92.8"), 100, "0.4", size=6)
    assert parse_numbers(phrase_text(words_of(paper.save()))) == (Number("92.8", spread="0.4"),)


@pytest.mark.parametrize(
    ("left", "gap", "right", "words"),
    [
        ("75.", 2.3, "2", ["75.2"]),
        ("75", 2.3, ".2", ["75.2"]),
        ("75.", 8, "2", ["75.", "2"]),
        ("1.", 2.3, "2-layer", ["1.", "2-layer"]),
        ("AlderVoice", 1, "3.87±0.07", ["AlderVoice", "3.87±0.07"]),
        ("71.2", 0.8, "70.4", ["71.2", "70.4"]),
        ("54.8%", 0, "72.5%", ["54.8%", "72.5%"]),
        ("Alder", 0, "3.1", ["Alder3.1"]),
    ],
)
def test_broken_and_glued_numbers(paper, left, gap, right, words):
    paper.text(paper.text(100, 100, left) + gap, 100, right)
    assert texts_of(paper.save()) == words
