import logging

import numpy as np
import pypdfium2
import pytest

from telin.errors import UnreadablePaperError
from telin.read.pdf import open_pdf
from telin.read.pdf.words import glyphs_to_words
from tests.read.tables.typesetting import Paper, raw_pdf, stream


@pytest.fixture
def paper(tmp_path):
    return Paper(tmp_path / "paper.pdf")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"plain text", "not a PDF"), (b"<HTML></HTML>", "web page"), (b"%PDF-1.4\n1 0 obj", "truncated")],
)
def test_unreadable_files(tmp_path, content, cause):
    (tmp_path / "bad.pdf").write_bytes(content)
    with pytest.raises(UnreadablePaperError, match=cause), open_pdf(tmp_path / "bad.pdf"):
        pass


def test_a_password(tmp_path):
    paper = Paper(tmp_path / "locked.pdf", encrypt="secret")
    paper.text(72, 72, "Hidden")
    with pytest.raises(UnreadablePaperError, match="password"), open_pdf(paper.save()):
        pass


def test_lines(paper):
    paper.text(72, 100, "Results", font="Times-Bold", size=12)
    paper.text(300, 120, "the left column ends in a hy-", size=10, align="r")
    paper.text(311, 120, "the ﬁrst line on the right", font="Vera", size=10)
    paper.text(72, 132, "and this one in an-", size=10)
    paper.text(72, 144, "other", size=10)
    paper.text(30, 400, "a stamp in the margin", angle=90)
    with open_pdf(paper.save()) as document:
        lines = document.page(1).lines()
    assert [(line.text, line.size, line.bold, line.upright) for line in lines] == [
        ("Results", 12, True, True),
        ("the left column ends in a hy-", 10, False, True),
        ("the first line on the right", 10, False, True),
        ("and this one in an-", 10, False, True),
        ("other", 10, False, True),
        ("a stamp in the margin", 9, False, False),
    ]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_image_lines_and_ink_share_one_frame(paper, tmp_path, rotation):
    paper.text(200, 300, "Highly", size=20)
    with pypdfium2.PdfDocument(paper.save()) as pdf:
        pdf[0].set_cropbox(50, 80, 550, 700)
        pdf[0].set_rotation(rotation)
        pdf.save(tmp_path / "turned.pdf")
    with open_pdf(tmp_path / "turned.pdf") as document:
        page = document.page(1)
        image, (line,), (word,) = page.image(620), page.lines(), glyphs_to_words(page.ink().glyphs)
    assert image.shape == (page.height, page.width, 3)
    ys, xs = np.nonzero(image[:, :, 0] < 128)
    assert line.box == pytest.approx((xs.min(), ys.min(), xs.max(), ys.max()), abs=2.5)
    assert word.box == pytest.approx(line.box, abs=0.5)


def test_a_page_that_pdfplumber_cannot_parse_is_read(tmp_path, caplog):
    content = "BT /Times 10 Tf 100 700 Td (Still read) Tj ET 100 690 200 0.5 re f"
    sound = raw_pdf(tmp_path / "sound.pdf", content)
    odd = raw_pdf(tmp_path / "odd.pdf", content, info="<< /Title >>")
    # Only a file with a corrupt stream needs pdfplumber, to tell whose that is.
    odd.write_bytes(odd.read_bytes() + b"99 0 obj << /Filter /FlateDecode >> stream\ncorrupt\nendstream")
    caplog.set_level(logging.INFO, "telin.read.pdf")
    with open_pdf(sound) as first, open_pdf(odd) as second:
        expected, ink = first.page(1).ink(), second.page(1).ink()
        second.page(1).check()
    assert [record.message for record in caplog.records if "PDFium reads" in record.message]
    assert [word.text for word in glyphs_to_words(ink.glyphs)] == ["Still", "read"]
    assert ink.rules == expected.rules == ((100, 101.75, 300, 101.75),)


@pytest.mark.parametrize("code", ["0041", "0003"])
def test_lines_keep_their_places_after_a_code_that_pdfium_leaves_out_of_its_text(tmp_path, code):
    font = "/Odd << /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /ToUnicode 6 0 R >>"
    unicode_map = stream(f"begincmap 1 beginbfchar <78> <{code}> endbfchar endcmap")
    content = "BT /Odd 10 Tf 100 700 Td (xxx is bro-) Tj 0 -12 Td (ken) Tj 50 -12 Td (here) Tj ET"
    with open_pdf(raw_pdf(tmp_path / "p.pdf", content, font, [unicode_map])) as document:
        first, *others = document.page(1).lines()
    assert first.text.endswith("is bro-")
    assert [(line.text, round(line.box.left)) for line in others] == [("ken", 100), ("here", 150)]


def test_a_letter_of_the_maths_alphabets_is_one_glyph(tmp_path):
    font = "/Maths << /Type /Font /Subtype /Type1 /BaseFont /Times-Italic /ToUnicode 6 0 R >>"
    unicode_map = stream("begincmap 1 beginbfchar <70> <D835DC5D> endbfchar endcmap")
    with open_pdf(
        raw_pdf(tmp_path / "p.pdf", "BT /Maths 10 Tf 100 700 Td (p1) Tj ET", font, [unicode_map])
    ) as document:
        assert [glyph.text for glyph in document.page(1).ink().glyphs] == ["𝑝", "1"]


def test_an_accent_stays_with_its_letter_though_it_is_drawn_apart(paper):
    start = paper.text(100, 100, "Bj", size=10)
    paper.text(start + 0.9, 100, "¨", size=10)
    paper.text(start, 100, "ork", size=10)
    with open_pdf(paper.save()) as document:
        assert [word.text for word in glyphs_to_words(document.page(1).ink().glyphs)] == ["Björk"]


def test_a_full_tint_of_an_ink_is_not_white(tmp_path):
    ink = "[/Separation /Black /DeviceGray << /FunctionType 2 /Domain [0 1] /C0 [1] /C1 [0] /N 1 >>]"
    content = "/Ink cs 1 scn BT /Times 10 Tf 100 700 Td (Black) Tj ET"
    with open_pdf(raw_pdf(tmp_path / "ink.pdf", content, f">> /ColorSpace << /Ink {ink}")) as document:
        assert "".join(glyph.text for glyph in document.page(1).ink().glyphs) == "Black"


def test_dashes_and_the_borders_of_shades_are_rules(paper):
    for x in range(100, 200, 8):
        paper.rule(x, 100, x + 4)
    paper.shade(100, 200, 150, 220)
    paper.shade(150, 200, 200, 220)
    paper.text(72, 72, "Text")
    with open_pdf(paper.save()) as document:
        page = document.page(1)
        assert (
            set(page.ink().rules)
            == set(page.rules_at_a_glance())
            == {
                (100, 100, 200, 100),
                (100, 200, 200, 200),
                (100, 220, 200, 220),
                (100, 200, 100, 220),
                (200, 200, 200, 220),
            }
        )


@pytest.mark.parametrize(("font", "codes", "printed"), [("CMSY10", r"\000\006y\241", "−±†−"), ("CMMI10", "x:y", "x.y")])
def test_maths_fonts_without_a_unicode_map(tmp_path, font, codes, printed):
    descriptor = f"<< /FontName /{font} /Flags 4 /FontBBox [0 0 500 700] >>"
    widths = f"/FirstChar 0 /LastChar 255 /Widths [{'500 ' * 256}]"
    fonts = f"/Maths << /Type /Font /Subtype /Type1 /BaseFont /{font} {widths} /FontDescriptor {descriptor} >>"
    with open_pdf(raw_pdf(tmp_path / "maths.pdf", f"BT /Maths 10 Tf 100 700 Td ({codes}) Tj ET", fonts)) as document:
        assert "".join(glyph.text for glyph in document.page(1).ink().glyphs) == printed
