import pytest

from telin.io.export.table_csv import table_rows
from tests.read.tables.typesetting import BODY, HEADER, SCORES

OTHER = [HEADER, ["Elm", "11.1", "12.2"], ["Fir", "13.3", "14.4"]]


@pytest.mark.parametrize("above", [True, False])
@pytest.mark.parametrize(
    ("caption", "label"),
    [("Table 2: Accuracy.", "2"), ("TABLE IV", "IV"), ("Tab. 2. Accuracy.", "2"), ("Table A1 Accuracy", "A1")],
)
def test_labels(paper, read, caption, label, above):
    paper.text(240, 92 if above else 174, caption, size=10)
    paper.table(190, 100)
    paper.prose(210, 40)
    (table,) = read(paper.save())
    assert (table.caption, table.label, table_rows(table)) == (caption, label, SCORES)


def test_a_label_over_its_title(paper, read):
    paper.text(277, 82, "TABLE IV", size=8, align="c")
    paper.text(277, 92, "ACCURACY ON THE TWO SPLITS", size=8, align="c")
    paper.table(190, 100)
    paper.prose(190, 40)
    assert [table.caption for table in read(paper.save())] == ["TABLE IV ACCURACY ON THE TWO SPLITS"]


@pytest.mark.parametrize("above", [True, False])
def test_stacked_tables_with_a_caption_midway(paper, read, above):
    for y, caption in zip((88, 176) if above else (176, 252), ("Table 1: First.", "Table 2: Second."), strict=True):
        paper.text(240, y, caption, size=10)
    paper.table(190, 100)
    paper.table(190, 190, OTHER)
    paper.prose(290, 34)
    assert [(table.label, table_rows(table)) for table in read(paper.save())] == [("1", SCORES), ("2", OTHER)]


def test_side_by_side(paper, read):
    paper.text(130, paper.table(110, 100) + 16, "Table 1: First.", size=10)
    paper.text(330, paper.table(305, 100, OTHER) + 16, "Table 2: Second.", size=10)
    paper.prose(210, 40)
    found = [(table.caption, table_rows(table)) for table in read(paper.save())]
    assert found == [("Table 1: First.", SCORES), ("Table 2: Second.", OTHER)]


@pytest.mark.parametrize("second", [(305, 100), (110, 186)], ids=["side by side", "stacked"])
def test_sub_captions(paper, read, second):
    paper.text(170, paper.table(110, 100) + 13, "(a) Depth")
    bottom = paper.table(*second, OTHER)
    paper.text(second[0] + 60, bottom + 13, "(b) Width")
    paper.captioned(max(bottom, 156) + 34, "Table 3: Ablations of the encoder's size.")
    assert [
        (table.caption.removeprefix("Table 3: Ablations of the encoder's size. "), table.label, table_rows(table))
        for table in read(paper.save())
    ] == [
        ("(a) Depth", "3", SCORES),
        ("(b) Width", "3", OTHER),
    ]


def test_a_sentence_that_wraps_before_a_label_is_no_caption(paper, read):
    paper.prose(100, 4)
    paper.text(
        72, 148, "Table 7. The gains are the largest on the test split, as we expected from earlier work.", size=10
    )
    paper.captioned(paper.table(190, 160) + 24)
    assert [table.label for table in read(paper.save())] == ["1"]


@pytest.mark.parametrize("caption", ["", "Table 5 (continued)"])
@pytest.mark.parametrize("repeats_header", [True, False])
def test_a_continuation_inherits_its_header(paper, read, caption, repeats_header):
    paper.prose(90, 44)
    paper.text(190, 650, "Table 5: Accuracy of every model.", size=10)
    paper.table(190, 660)
    paper.next_page()
    paper.text(190, 80, caption, size=10)
    rows = [*[HEADER] * repeats_header, *OTHER[1:], *BODY]
    paper.prose(paper.table(190, 90, rows) + 30, 40)
    first, second = read(paper.save())
    assert (first.page, second.page) == (1, 2)
    assert (second.caption, second.label) == ("Table 5: Accuracy of every model.", "5")
    assert table_rows(second) == [*OTHER, *BODY]


def test_two_columns_are_read_one_after_the_other(paper, read):
    for number, (left, top) in enumerate([(72, 300), (320, 90)], 1):
        paper.text(left, paper.table(left + 20, top) + 16, f"Table {number}: Accuracy on the two splits.", size=10)
        paper.prose(top + 100, 25, left, 220)
    assert [table.label for table in read(paper.save())] == ["1", "2"]


def test_a_running_head_takes_no_caption(paper, read):
    for y in (56, 70):
        paper.rule(72, y, 540)
    paper.text(72, 66, "10")
    paper.text(540, 66, "Trees are all you need", align="r")
    paper.text(190, 84, "Table 2: Accuracy.", size=10)
    paper.table(190, 112)
    paper.prose(210, 40)
    assert [(table.caption, table_rows(table)) for table in read(paper.save())] == [("Table 2: Accuracy.", SCORES)]


@pytest.mark.parametrize("name", ["Figure 6 (a)", "Algorithm 1"])
def test_a_row_named_after_a_figure_is_no_caption(paper, read, name):
    rows = [HEADER, [name, "60.1", "61.2"], *BODY]
    paper.captioned(paper.table(190, 100, rows) + 18)
    assert [table_rows(table) for table in read(paper.save())] == [rows]


def test_a_sub_table_keeps_the_title_over_it(paper, read):
    for top, number in ((90, 3), (220, 4)):
        paper.text(72, top, f"Table {number}: Accuracy of each model on the two splits, where more is better.", size=10)
        for left, rows in ((110, SCORES), (325, OTHER)):
            paper.text(left + 87, top + 26, f"Grove {left + number}", align="c")
            paper.table(left, top + 34, rows)
    paper.prose(360, 28)
    found = {(table.label, table.caption.partition("better. ")[2]) for table in read(paper.save())}
    assert found == {("3", "Grove 113"), ("3", "Grove 328"), ("4", "Grove 114"), ("4", "Grove 329")}


def test_a_table_of_two_rows_within_the_text(paper, read):
    rows = [["Supervised", "Masked", "Distilled"], ["82.7", "83.8", "83.7"]]
    paper.prose(90, 20)
    paper.row([200, 300, 380], 350, rows[0], size=8)
    paper.rule(190, 354, 410)
    paper.row([210, 300, 380], 363, rows[1], size=8)
    paper.prose(395, 20)
    assert [table_rows(table) for table in read(paper.save())] == [rows]


def test_sub_tables_side_by_side_that_start_with_ticks(paper, read):
    ticked = [["Mask", "Dev", "Test"], ["×", "11.1", "12.2"], ["×", "13.3", "14.4"], ["×", "15.5", "16.6"]]
    paper.table(110, 100)
    paper.captioned(paper.table(295, 100, ticked) + 18)
    assert [table_rows(table) for table in read(paper.save())] == [SCORES, ticked]
