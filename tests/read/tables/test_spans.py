import pytest

from telin.io.export.table_csv import table_rows

XS = [150, 250, 290, 340, 380]
NUMBERS = [["71.2", "80.4", "55.1", "61.0"], ["77.3", "86.9", "58.2", "63.7"], ["68.0", "77.5", "50.3", "59.9"]]
BODY = [[name, *numbers] for name, numbers in zip(["Alder", "Birch", "Cedar"], NUMBERS, strict=True)]


def finish(paper, top):
    paper.rule(144, 100, 396)
    paper.rule(144, top, 396)
    for index, row in enumerate(BODY):
        paper.row(XS, top + 11 + 12 * index, row)
    paper.rule(144, top + 40, 396)
    paper.captioned(top + 58)
    return paper.save()


@pytest.mark.parametrize("partial_rules", [True, False])
def test_two_header_levels(paper, read, partial_rules):
    paper.text(150, 118, "Model")
    for middle, name in ((270, "News"), (360, "Wiki")):
        paper.text(middle, 111, name, align="c")
        if partial_rules:
            paper.rule(middle - 30, 115.5, middle + 30)
    paper.row(XS, 125, ["", "EM", "F1", "EM", "F1"])
    (table,) = read(finish(paper, 130))
    assert table_rows(table) == [["Model", "News", "News", "Wiki", "Wiki"], ["Model", "EM", "F1", "EM", "F1"], *BODY]
    assert table.ruled_rows == (0, 2)


@pytest.mark.parametrize("partial_rules", [True, False])
def test_three_header_levels(paper, read, partial_rules):
    paper.text(150, 125, "Model")
    paper.text(315, 111, "Reading", align="c")
    for middle, name in ((270, "News"), (360, "Wiki")):
        paper.text(middle, 125, name, align="c")
    for left, y, right in ((240, 115.5, 390), (240, 129.5, 300), (330, 129.5, 390)) if partial_rules else ():
        paper.rule(left, y, right)
    paper.row(XS, 139, ["", "EM", "F1", "EM", "F1"])
    (table,) = read(finish(paper, 144))
    assert table_rows(table) == [
        ["Model", *["Reading"] * 4],
        ["Model", "News", "News", "Wiki", "Wiki"],
        ["Model", "EM", "F1", "EM", "F1"],
        *BODY,
    ]


@pytest.mark.parametrize("angle", [0, 90])
def test_labels_that_span_rows(paper, read, angle):
    rows = [["Size", "Model", "Dev", "Test"]]
    paper.row([150, 220, 280, 330], 111, rows[0])
    for top, label, group in ((116, "Base", BODY[:2]), (144, "Large", BODY)):
        paper.rule(144, top, 350)
        middle = top + 2 + 6 * len(group)
        paper.text(*((160, middle) if angle else (150, middle + 3)), label, angle=angle, align="c" if angle else "l")
        for index, row in enumerate(group):
            paper.row([208, 280, 330], top + 11 + 12 * index, row[:3])
            rows.append([label, *row[:3]])
    paper.rule(144, 100, 350)
    paper.rule(144, 184, 350)
    paper.captioned(202)
    (table,) = read(paper.save())
    assert table_rows(table) == rows
    assert [cell.row_span for cell in table.cells if cell.col == 0] == [1, 2, 3]


def test_full_grid_of_a_word_processor(paper, read):
    style = {"font": "Helvetica", "size": 10}
    paper.shade(100, 100, 460, 146)
    for y, left in ((100, 100), (116, 260), (146, 100), (162, 100), (190, 100), (206, 100)):
        paper.rule(left, y, 460)
    for x, top in ((100, 100), (260, 100), (360, 116), (460, 100)):
        paper.rule(x, top, x, 206)
    paper.text(105, 112, "Region", **style)
    paper.text(360, 112, "Households", align="c", **style)
    paper.row([105, 310, 410], 128, ["", "Number in the", "Share of all"], **style)
    paper.row([105, 310, 410], 140, ["", "survey", "(per cent)"], **style)
    paper.row([105, 310, 410], 158, ["North", "2 871", "41"], **style)
    paper.row([105, 310, 410], 174, ["Islands and the coast of the", "1 204", "17"], **style)
    paper.text(105, 186, "Western Sea", **style)
    paper.row([105, 310, 410], 202, ["South", "2 950", "42"], **style)
    paper.captioned(226)
    (table,) = read(paper.save())
    assert table_rows(table) == [
        ["Region", "Households", "Households"],
        ["Region", "Number in the survey", "Share of all (per cent)"],
        ["North", "2 871", "41"],
        ["Islands and the coast of the Western Sea", "1 204", "17"],
        ["South", "2 950", "42"],
    ]
