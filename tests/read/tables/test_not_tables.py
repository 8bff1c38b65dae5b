import pytest

from telin.io.export.table_csv import table_rows
from telin.read.pdf import open_pdf
from telin.read.tables.reader import load_table_reader
from telin.records import Box, Region, RegionKind
from tests.read.tables.typesetting import SCORES


def plot(paper):
    for step in range(5):
        paper.rule(200, 100 + 25 * step, 400)
        paper.rule(200 + 50 * step, 100, 200 + 50 * step, 200)
        paper.text(196, 103 + 25 * step, f"{1 - step / 4:.2f}", size=7, align="r")
        paper.text(200 + 50 * step, 210, f"{10 * step}", size=7, align="c")
    for index, name in enumerate(["Alder", "Birch"]):
        paper.rule(200, 190, 400, 110 + 20 * index)
        paper.text(360, 170 + 12 * index, name, size=7)
    paper.text(300, 222, "Epochs", size=8, align="c")
    paper.text(190, 242, "Figure 1: Accuracy as training goes on.", size=10)


def equations(paper):
    for index, name in enumerate(["loss", "gain", "cost"]):
        y = 120 + 32 * index
        paper.row([220, 260, 380, 530], y, [name, "=", "+ log p(x)", f"({index + 1})"], font="Times-Italic")
        paper.text(310, y - 6, "exp(a) + 1", align="c")
        paper.rule(275, y - 2.5, 345)
        paper.text(310, y + 7, "exp(b) + 2", align="c")


def algorithm(paper):
    for y in (100, 116, 196):
        paper.rule(150, y, 460)
    paper.text(150, 112, "Algorithm 1 Training", font="Times-Bold")
    steps = ["Input: data D", "for t = 1 to T do", "sample a batch", "take a step", "end for", "return weights"]
    for index, step in enumerate(steps):
        paper.text(154, 128 + 12 * index, f"{index + 1}:")
        paper.text(172, 128 + 12 * index, step)
        paper.text(456, 128 + 12 * index, f"cost {index}.5", align="r")


def authors(paper):
    paper.rule(72, 80, 540)
    paper.text(306, 104, "Trees Are All You Need", font="Times-Bold", size=17, align="c")
    paper.rule(72, 118, 540)
    for x, name in ((160, "Alder"), (306, "Birch"), (452, "Cedar")):
        for index, text in enumerate([f"Ann {name}", f"{name} University", f"ann@{name.lower()}.example"]):
            paper.text(x, 150 + 12 * index, text, size=10, align="c")


@pytest.mark.parametrize("draw", [plot, equations, algorithm, authors])
def test_only_the_table_is_a_table(paper, read, draw):
    draw(paper)
    paper.prose(275, 10)
    paper.captioned(paper.table(190, 410) + 18)
    assert [table_rows(table) for table in read(paper.save())] == [SCORES]


@pytest.mark.parametrize("draw", [plot, equations, algorithm, authors])
def test_even_where_the_layout_model_sees_one(paper, draw):
    draw(paper)
    with open_pdf(paper.save()) as document:
        assert load_table_reader().read(document.page(1), [Region(RegionKind.TABLE, Box(72, 98, 540, 226), 0.9)]) == ()


def test_the_titles_of_plots_under_a_table_are_no_row(paper):
    bottom = paper.table(190, 100)
    paper.row([200, 290, 345], bottom + 22, ["AdamW", "Lion", "Adafactor"], size=7)
    with open_pdf(paper.save()) as document:
        found = load_table_reader().read(document.page(1), [Region(RegionKind.TABLE, Box(185, 95, 370, 240), 0.9)])
    assert [table_rows(table) for table in found] == [SCORES]


def test_a_loose_line_of_prose_under_a_table_is_no_row(paper, read):
    bottom = paper.table(190, 100)
    paper.text(190, 92, "Table 1: Accuracy.", size=10)
    paper.text(paper.text(192, bottom + 13, "Results.", font="Times-Bold") + 14, bottom + 13, "We see that the gain is")
    assert [table_rows(table) for table in read(paper.save())] == [SCORES]


def test_a_figures_long_rule_does_not_make_the_page_a_table(paper, read):
    plot(paper)
    paper.rule(250, 100, 250, 780)
    paper.prose(275, 30, 72, 220)
    paper.text(330, paper.table(330, 400) + 16, "Table 1: Accuracy.", size=10)
    assert [(table.label, table_rows(table)) for table in read(paper.save())] == [("1", SCORES)]
