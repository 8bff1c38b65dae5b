from telin.io.export.table_csv import table_rows
from telin.read.tables.numbers import parse_numbers
from telin.records import Number
from tests.read.tables.typesetting import BODY, HEADER, HEIGHT, SCORES, raw_pdf, stream


def test_printed_numbers(paper, read):
    printed = {
        "−1.5": Number("-1.5"),
        "–2.5": Number("-2.5"),
        "-3.5": Number("-3.5"),
        "77.3±0.2": Number("77.3", spread="0.2"),
        "77.3 ± 0.2": Number("77.3", spread="0.2"),
        "77.3 (0.2)": Number("77.3", spread="0.2"),
        "77.3†": Number("77.3", marks="†"),
        "1,234": Number("1234"),
        "2 871": Number("2871"),
        "1.2e-3": Number("0.0012"),
        ".873": Number("0.873"),
        "23M": Number("23", unit="M"),
        "N/A": None,
        "—": None,
        "[12]": None,
    }
    rows = [HEADER, *(["Alder", text, "70.4"] for text in printed)]
    paper.captioned(paper.table(190, 100, rows, step=60, font="Vera") + 18)
    (table,) = read(paper.save())
    assert table_rows(table) == rows
    assert [parse_numbers(row[1]) for row in table_rows(table)[1:]] == [(n,) if n else () for n in printed.values()]


def test_superscripts_and_subscripts_stay_apart(paper, read):
    paper.captioned(paper.table(190, 100, [HEADER, *([name, "", last] for name, _, last in BODY)]) + 18)
    for y, script, rise in ((127, "2", 3.5), (139, "a", 3.5), (151, "±0.2", -1.5)):
        paper.text(paper.text(282, y, "77.3"), y - rise, script, size=6)
    (table,) = read(paper.save())
    assert [parse_numbers(row[1]) for row in table_rows(table)[1:]] == [
        (Number("77.3", marks="²"),),
        (Number("77.3", marks="a"),),
        (Number("77.3", spread="0.2"),),
    ]


def test_real_and_fake_bold(paper, read):
    paper.captioned(paper.table(190, 100, [HEADER, *([name, "", last] for name, _, last in BODY)]) + 18)
    paper.text(290, 127, "71.2", font="Times-Bold", align="c")
    for shift in (0, 0.2, 0.4):
        paper.text(290 + shift, 139, "77.3", align="c")
    stroked = paper.canvas.beginText(282.1, HEIGHT - 151)
    stroked.setFont("Times-Roman", 9)
    stroked.setTextRenderMode(2)
    stroked.textOut("68.0")
    paper.canvas.drawText(stroked)
    (table,) = read(paper.save())
    assert table_rows(table) == SCORES
    assert [cell.text for cell in table.cells if cell.bold] == ["71.2", "77.3", "68.0"]


def test_ligatures_and_spaces_that_are_only_gaps(paper, read):
    paper.captioned(
        paper.table(190, 100, [HEADER, ["Classiﬁer", "71.2", "70.4"], ["", "77.3", "76.9"]], font="Vera") + 18
    )
    paper.text(paper.text(196, 139, "Birch", font="Vera") + 2.5, 139, "ﬂow", font="Vera")
    (table,) = read(paper.save())
    assert [row[0] for row in table_rows(table)] == ["Model", "Classifier", "Birch flow"]


def bitmap_font(glyph_object, codes):
    """As dvips writes them: no name, no Unicode map, a size in pixels. Every glyph is one bar."""
    names = " ".join(f"{code} /a{code}" for code in codes)
    glyphs = " ".join(f"/a{code} {glyph_object} 0 R" for code in codes)
    return (
        f"<< /Type /Font /Subtype /Type3 /FontBBox [0 0 38 50] /FontMatrix [1 0 0 1 0 0] /FirstChar 0 /LastChar 127 "
        f"/Widths [{'38 ' * 128}] /Encoding << /Differences [{names}] >> /CharProcs << {glyphs} >> >>"
    )


def test_type_3_and_maths_fonts(tmp_path, read):
    letters = [12, *range(33, 127)]
    fonts = f"/Light {bitmap_font(6, letters)} /Heavy {bitmap_font(7, letters)} /Maths {bitmap_font(6, [0, 6, 58])}"
    bars = [stream(f"38 0 0 0 38 50 d1 12 0 {stem} 50 re f") for stem in (6, 11)]
    rows = [
        ["/Light Model", "/Light Dev", "/Light Test"],
        ["/Light Classi\\014er", "/Light 71|/Maths :|/Light 2", "/Maths \\000|/Light 0.4"],
        ["/Light Birch", "/Heavy 77.3", "/Light 76.9|/Maths \\006|/Light 0.2"],
    ]
    content = "".join(f"190 {y} 190 0.5 re f\n" for y in (692, 676, 648))
    content += "BT /Times 10 Tf 190 630 Td (Table 1: Accuracy on the two splits.) Tj ET\n"
    for y, row in zip((681, 665, 653), rows, strict=True):
        for x, cell in zip((196, 280, 330), row, strict=True):
            runs = " ".join(f"{font} 0.12 Tf ({text}) Tj" for font, text in map(str.split, cell.split("|")))
            content += f"BT {x} {y} Td {runs} ET\n"
    (table,) = read(raw_pdf(tmp_path / "bitmap.pdf", content, fonts, bars))
    assert table_rows(table) == [HEADER, ["Classifier", "71.2", "−0.4"], ["Birch", "77.3", "76.9±0.2"]]
    assert [cell.text for cell in table.cells if cell.bold] == ["77.3"]


def test_white_padding_is_not_printed(paper, read):
    paper.captioned(paper.table(190, 100) + 18)
    paper.canvas.setFillGray(1)
    paper.text(282.1, 127, "0", align="r")
    assert [table_rows(table) for table in read(paper.save())] == [SCORES]


def test_two_scripts_on_one_head(paper, read):
    paper.table(190, 100, [["Model", "", "Test"], *BODY])
    end = paper.text(278, 111.5, "AP")
    paper.text(end, 105.2, "box", size=6)
    paper.text(end, 113.5, "50", size=6)
    paper.captioned(174)
    assert [table_rows(table) for table in read(paper.save())] == [[["Model", "AP^box50", "Test"], *BODY]]
