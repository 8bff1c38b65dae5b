import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from telin.io.export.table_csv import table_rows
from tests.read.tables.typesetting import BODY, HEADER, SCORES


def test_columns_three_points_apart(paper, read):
    rows = [
        ["Model", "cat", "cow", "dog", "bus", "mAP"],
        ["Alder net", "71.2", "70.4", "65.0", "80.1", "71.7"],
        ["Birch large", "77.3", "76.9", "66.2", "82.4", "75.7"],
        ["Cedar", "68.0", "67.5", "60.9", "79.3", "68.9"],
    ]
    xs, edge = [200], 200 + stringWidth("Birch large", "Times-Roman", 9)
    for column in list(zip(*rows, strict=True))[1:]:
        width = max(stringWidth(text, "Times-Roman", 9) for text in column)
        xs.append(edge + 3 + width / 2)
        edge += 3 + width
    for y, row in zip((111, 127, 139, 151), rows, strict=True):
        paper.row(xs, y, row)
    for y in (100, 116, 156):
        paper.rule(198, y, edge + 2)
    paper.captioned(174)
    assert [table_rows(table) for table in read(paper.save())] == [rows]


def test_empty_cells_shift_no_value(paper, read):
    rows = [
        ["", "A", "B", "C", "D"],
        ["Alder", "71.2", "", "", "70.4"],
        ["Birch", "", "76.9", "", ""],
        ["Cedar", "", "", "67.5", "66.1"],
        ["Elm", "60.3", "61.8", "62.0", ""],
    ]
    paper.captioned(paper.table(170, 100, rows) + 18)
    assert [table_rows(table) for table in read(paper.save())] == [rows]


def test_no_rules_at_all(paper, read):
    paper.captioned(paper.table(190, 100, ruled=False) + 14)
    assert [table_rows(table) for table in read(paper.save())] == [SCORES]


@pytest.mark.parametrize("numbers_at", [139, 144.5, 150], ids=["top", "middle", "bottom"])
def test_a_wrapped_name_is_one_cell(paper, read, numbers_at):
    xs = [196, 320, 370]
    paper.row(xs, 111, HEADER)
    paper.row(xs, 126, BODY[0])
    paper.text(196, 139, "Birch with a larger")
    paper.text(196, 150, "vocabulary (ours)")
    paper.row(xs, numbers_at, ["", "77.3", "76.9"])
    paper.row(xs, 163, BODY[2])
    for y in (100, 116, 168):
        paper.rule(190, y, 390)
    paper.captioned(186)
    (table,) = read(paper.save())
    assert table_rows(table) == [HEADER, BODY[0], ["Birch with a larger vocabulary (ours)", "77.3", "76.9"], BODY[2]]


@pytest.mark.parametrize(("x", "align"), [(196, "l"), (277, "c")])
def test_a_groups_title_is_one_spanning_row(paper, read, x, align):
    xs = [196, 290, 340]
    paper.row(xs, 111, HEADER)
    for top, title in ((116, "Single models"), (156, "Ensembles")):
        paper.rule(190, top, 365)
        paper.text(x, top + 11, title, font="Times-Italic", align=align)
        paper.row(xs, top + 23, BODY[0])
        paper.row(xs, top + 35, BODY[1])
    paper.rule(190, 100, 365)
    paper.rule(190, 196, 365)
    paper.captioned(214)
    (table,) = read(paper.save())
    assert table_rows(table) == [HEADER, ["Single models"] * 3, *BODY[:2], ["Ensembles"] * 3, *BODY[:2]]


def test_indents_are_kept(paper, read):
    bottom = paper.table(190, 100, [HEADER, BODY[0], ["", "70.1", "69.0"], BODY[1]])
    paper.text(205, 139, "No dropout")
    paper.captioned(bottom + 18)
    (table,) = read(paper.save())
    assert {cell.text: cell.indent for cell in table.cells if cell.indent} == {"No dropout": 9.0}


def test_an_underline_is_no_rule(paper, read):
    paper.captioned(paper.table(190, 100) + 18)
    paper.rule(282.1, 128.5, 297.9)
    (table,) = read(paper.save())
    assert (table_rows(table), table.ruled_rows) == (SCORES, (0, 1))
