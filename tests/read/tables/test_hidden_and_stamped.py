import pytest
from PIL import Image

from telin.io.export.table_csv import table_rows
from telin.read.pdf import open_pdf
from telin.read.tables.reader import load_table_reader
from tests.read.tables.typesetting import HEIGHT, SCORES

OTHER = [["Name", "Loss", "Time"], ["Fir", "1.25", "30.5"], ["Gorse", "2.75", "40.5"], ["Hazel", "3.25", "50.5"]]


def tables_and_text(paper):
    with open_pdf(paper.save()) as document:
        page = document.page(1)
        tables = load_table_reader().read(page, ())
        return list(map(table_rows, tables)), " ".join(line.text for line in page.lines())


def other_table(paper):
    for index, row in enumerate(OTHER):
        paper.row([199, 272, 322], 114 + 12 * index, row)


def clipped(paper):
    window = paper.canvas.beginPath()
    window.rect(0, 0, 100, 100)
    paper.canvas.clipPath(window, stroke=0)
    other_table(paper)


def outside_a_form(paper):
    paper.canvas.beginForm("figure", 0, 0, 100, 100)
    other_table(paper)
    paper.canvas.endForm()
    paper.canvas.doForm("figure")


def painted_over(paper):
    other_table(paper)
    paper.shade(180, 90, 400, 170, grey=1)


def invisible(paper):
    paper.canvas.addLiteral("3 Tr")
    other_table(paper)


def clear(paper):
    paper.canvas.setFillAlpha(0)
    other_table(paper)


@pytest.mark.parametrize("overprinted", [False, True], ids=["PDFium", "pdfplumber"])
@pytest.mark.parametrize("hide", [clipped, outside_a_form, painted_over, invisible, clear])
def test_text_that_does_not_show_is_not_read(paper, hide, overprinted):
    paper.canvas.saveState()
    hide(paper)
    paper.canvas.restoreState()
    paper.captioned(paper.table(190, 100) + 18)
    for shift in (0, 0.2) if overprinted else ():
        paper.text(72 + shift, 60, "Results")
    tables, text = tables_and_text(paper)
    assert tables == [SCORES]
    assert "Gorse" not in text


def test_text_under_a_highlight_is_read(paper):
    paper.captioned(paper.table(190, 100) + 18)
    paper.canvas.setFillAlpha(0.4)
    paper.shade(190, 130, 365, 143)
    assert tables_and_text(paper)[0] == [SCORES]


@pytest.mark.parametrize("under", [False, True])
def test_a_scans_text_layer_is_read(paper, under):
    scan = Image.new("L", (60, 80), 250)
    if not under:
        paper.canvas.drawInlineImage(scan, 0, 0, 612, HEIGHT)
        paper.canvas.addLiteral("3 Tr")
    paper.captioned(paper.table(190, 100) + 18)
    if under:
        paper.canvas.drawInlineImage(scan, 0, 0, 612, HEIGHT)
    assert "Birch (ours)" in tables_and_text(paper)[1]


@pytest.mark.parametrize(
    ("size", "angle", "grey", "alpha"),
    [(48, 40, 0.85, 1), (36, 0, 0.8, 1), (30, 0, 0, 1), (60, -30, 0, 0.2), (24, 90, 0.7, 1), (11, 20, 0, 0.3)],
)
def test_a_watermark_is_no_part_of_a_table(paper, size, angle, grey, alpha):
    paper.captioned(paper.table(190, 100) + 18)
    paper.canvas.setFillGray(grey)
    paper.canvas.setFillAlpha(alpha)
    paper.text(300 if angle == 90 else 280, 140, "UNDER REVIEW 2031 DO NOT COPY", size=size, angle=angle, align="c")
    assert tables_and_text(paper)[0] == [SCORES]


def test_a_level_watermark_is_no_line_but_a_pale_title_is(paper):
    paper.prose(200, 10)
    paper.canvas.setFillGray(0.7)
    paper.text(100, 80, "Larches", size=24)
    paper.text(200, 260, "DRAFT", size=50)
    text = tables_and_text(paper)[1]
    assert "Larches" in text
    assert "DRAFT" not in text


def test_a_grey_table_under_a_watermark_stays(paper):
    paper.prose(210, 20)
    paper.text(190, 174, "Table 1: Accuracy on the two splits.", size=10)
    paper.canvas.setFillGray(0.6)
    paper.table(190, 100)
    paper.text(280, 150, "CONFIDENTIAL", size=40, angle=30, align="c")
    assert tables_and_text(paper)[0] == [SCORES]
