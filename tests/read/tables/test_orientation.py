import pypdfium2
import pytest

from telin.io.export.table_csv import table_rows
from tests.read.tables.typesetting import BODY, HEIGHT, SCORES


def edited(path, edit):
    with pypdfium2.PdfDocument(path) as pdf:
        edit(pdf[0])
        pdf.save(path.with_name("edited.pdf"))
    return path.with_name("edited.pdf")


def test_a_sideways_table(paper, read):
    paper.text(306, 750, "7", align="c")
    with paper.sideways():
        paper.text(290, paper.table(290, 250) + 18, "Table 1: Accuracy on the two splits.", size=10)
    (table,) = read(paper.save())
    assert (table.label, table_rows(table)) == ("1", SCORES)
    assert table.box == pytest.approx((250, HEIGHT - 465, 306, HEIGHT - 290), abs=1)
    assert all(table.box.holds_centre_of(cell.box) for cell in table.cells)


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_rotated_page(paper, read, rotation):
    paper.captioned(paper.table(190, 100) + 18)
    (table,) = read(edited(paper.save(), lambda page: page.set_rotation(rotation)))
    assert (table.label, table_rows(table)) == ("1", SCORES)


def test_a_crop_box(paper, read):
    paper.captioned(paper.table(190, 100) + 18)
    paper.text(300, 30, "Table 9: Cropped away.")
    (table,) = read(edited(paper.save(), lambda page: page.set_cropbox(50, 40, 570, HEIGHT - 60)))
    assert (table.label, table_rows(table)) == ("1", SCORES)
    assert table.box == pytest.approx((140, 40, 315, 96), abs=1)


@pytest.mark.parametrize(("angle", "shift"), [(90, 3), (45, -12)])
def test_turned_header_text(paper, read, angle, shift):
    xs = [196, 290, 320]
    paper.text(196, 144, "Model")
    for x, name in zip(xs[1:], ["Dev split", "Test split"], strict=True):
        paper.text(x + shift, 144, name, angle=angle)
    for index, row in enumerate(BODY):
        paper.row(xs, 161 + 12 * index, row)
    for y in (100, 150, 190):
        paper.rule(190, y, 345)
    paper.captioned(208)
    assert [table_rows(table) for table in read(paper.save())] == [[["Model", "Dev split", "Test split"], *BODY]]


@pytest.mark.parametrize("ruled", [True, False])
def test_margin_line_numbers(paper, read, ruled):
    paper.captioned(paper.table(72, 100, ruled=ruled) + 14, left=72)
    for number in range(50):
        paper.text(64, 103 + 12 * number, f"{100 + number}", font="Helvetica", size=6, align="r")
    (table,) = read(paper.save())
    assert (table.caption, table_rows(table)) == ("Table 1: Accuracy on the two splits.", SCORES)
