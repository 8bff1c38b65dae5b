import pytest

from telin.errors import TelinError
from telin.io.export.table_csv import table_rows
from telin.read.pdf import open_pdf
from telin.read.tables.learned import WEIGHTS_FILE
from telin.read.tables.reader import load_table_reader
from telin.records import Box, Region, RegionKind
from tests.read.tables.typesetting import SCORES


def read_with(path, *boxes, splitter="learned"):
    with open_pdf(path) as document:
        regions = [Region(RegionKind.TABLE, Box(*box), 0.9) for box in boxes]
        return [table_rows(table) for table in load_table_reader(splitter).read(document.page(1), regions)]


def test_only_the_layout_model_finds_a_table_without_rules_or_caption(paper):
    paper.prose(paper.table(190, 100, ruled=False) + 30, 20)
    path = paper.save()
    assert read_with(path) == []
    assert read_with(path, (192, 102, 350, 154)) == [SCORES]


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("box", [(205, 118, 345, 144), (150, 90, 420, 180)], ids=["too small", "too large"])
def test_a_rough_box_is_refined(paper, box, ruled):
    paper.captioned(paper.table(190, 100, ruled=ruled) + 18)
    assert read_with(paper.save(), box) == [SCORES]


def test_a_page_of_numbers_needs_neither(paper):
    rows = [[f"Set {chr(65 + index)}", f"{index}.25", f"{index}.5", f"{index}.75"] for index in range(12)]
    paper.table(190, 100, rows, ruled=False)
    assert read_with(paper.save()) == [rows]


def test_tables_stacked_in_one_frame_with_columns_of_their_own(paper):
    wide = [["Model", "A", "B", "C", "D"], *([*row, *row[1:]] for row in SCORES[1:])]
    narrow = [["Model", "E", "F", "G"], *([*row, "55.5"] for row in SCORES[1:])]
    middle = paper.table(150, 100, wide, step=42)
    paper.captioned(paper.table(150, middle, narrow, step=54) + 18)
    assert read_with(paper.save()) == [wide, narrow]


def test_a_star_before_a_name_is_no_column(paper):
    paper.captioned(paper.table(190, 100) + 18)
    for y in (127, 151):
        paper.text(193.5, y, "*", align="r")
    assert [row[0] for row in read_with(paper.save())[0]] == ["Model", "* Alder", "Birch (ours)", "* Cedar"]


def test_one_box_over_two_tables_is_split(paper):
    paper.table(110, 100)
    paper.table(305, 100)
    assert read_with(paper.save(), (108, 98, 482, 158)) == [SCORES, SCORES]


def test_a_box_over_a_caption_and_parts_of_two_tables(paper):
    paper.text(200, paper.table(190, 100) + 14, "Table 1: First.", size=10)
    paper.captioned(paper.table(190, 180) + 18, "Table 2: Second.")
    assert read_with(paper.save(), (190, 140, 365, 200)) == [SCORES, SCORES]


def test_one_box_over_two_stacked_tables_is_split(paper):
    paper.table(190, paper.table(190, 100) + 12)
    assert read_with(paper.save(), (190, 100, 365, 224)) == [SCORES, SCORES]


def test_a_ruled_table_that_the_model_takes_for_a_figure(paper):
    rows = [["Model", "Encoder", "Loss"], ["Alder", "deep", "hinge"], ["Birch", "wide", "squared"]]
    paper.table(190, 100, rows)
    paper.rule(190, 130.5, 365)
    with open_pdf(paper.save()) as document:
        (table,) = load_table_reader().read(document.page(1), [Region(RegionKind.FIGURE, Box(185, 95, 370, 150), 0.9)])
    assert table_rows(table) == rows


def test_two_boxes_over_one_table_give_one(paper):
    paper.table(190, 100)
    assert read_with(paper.save(), (190, 100, 365, 132), (190, 128, 365, 156)) == [SCORES]


def test_the_geometric_splitter_spans_a_centred_header(paper):
    paper.captioned(paper.table(190, 114) + 18)
    paper.rule(190, 100, 365)
    paper.text(315, 110, "Accuracy", align="c")
    assert read_with(paper.save(), splitter="geometric") == [[["", "Accuracy", "Accuracy"], *SCORES]]


def test_unusable_splitters(tmp_path):
    with pytest.raises(TelinError, match="'learned', 'geometric' or a folder"):
        load_table_reader("magic")
    (tmp_path / WEIGHTS_FILE).write_text("not weights")
    with pytest.raises(TelinError, match="not the weights of a splitter"):
        load_table_reader(str(tmp_path))


def test_rules_that_break_between_groups_of_columns(paper):
    rows = [[*row, *row[1:]] for row in SCORES]
    bottom = paper.table(150, 100, rows, ruled=False)
    for y in (100, 116, bottom):
        paper.rule(150, y, 321)
        paper.rule(329, y, 425)
    paper.captioned(bottom + 18)
    assert read_with(paper.save()) == [rows]


def test_a_note_inside_the_frame_is_left_out(paper):
    bottom = paper.table(190, 100)
    paper.text(196, bottom + 11, "Source: our own runs.")
    paper.rule(190, bottom + 16, 365)
    paper.captioned(bottom + 34)
    assert read_with(paper.save()) == [SCORES]


def test_dot_leaders_are_no_text(paper):
    paper.captioned(paper.table(190, 100) + 18)
    paper.text(220, 127, "." * 22)
    paper.text(222, 151, ". " * 11)
    assert read_with(paper.save()) == [SCORES]


def test_rows_go_on_past_a_title_under_the_last_rule(paper):
    bottom = paper.table(190, 100)
    paper.text(196, bottom + 10, "Ensembles from the public leaderboard", font="Times-Italic")
    paper.row([196, 290, 340], bottom + 22, SCORES[1])
    paper.captioned(bottom + 44)
    assert read_with(paper.save()) == [[*SCORES, ["Ensembles from the public leaderboard"] * 3, SCORES[1]]]


def test_a_table_that_is_seen_twice_keeps_its_first_column(paper):
    paper.prose(paper.table(190, 100, ruled=False) + 30, 20)
    assert read_with(paper.save(), (275, 102, 350, 154), (192, 102, 350, 154)) == [SCORES]
