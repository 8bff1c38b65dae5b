"""The glyphs of running text are left unread, and the tables are none the worse."""

import pytest

from telin.read.layout.caption_ties import _best_pairs
from telin.read.layout.running_text import running_text
from telin.read.pdf import open_pdf
from telin.read.tables.reader import load_table_reader
from telin.records import Box, Region, RegionKind
from tests.read.tables.typesetting import PITCH, SCORES

TABLE = Region(RegionKind.TABLE, Box(190, 100, 365, 156), 1)
CAPTION = "Table 1: Accuracy on the two splits."
TREES = ["alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple", "oak", "pine", "rowan", "willow"]
LINES = [f"the {tree} grows by the river and is better in most of the settings that we tried" for tree in TREES]


def paragraph(paper, top, lines=LINES):
    for index, line in enumerate(lines):
        paper.text(150, top + PITCH * index, line, size=10)
    return Region(RegionKind.PARAGRAPH, Box(150, top - 8, 480, top + PITCH * len(lines) - 9), 1)


def unread_and_tables(paper, *regions):
    with open_pdf(paper.save()) as document:
        page = document.page(1)
        ink = page.ink(running_text(page.lines(), regions, page.rules()))
        unread = [line.text for line in ink.unread]
        assert "".join(glyph.text for glyph in ink.glyphs).count("river") == len(LINES) - len(unread)
        return unread, load_table_reader().read(page, regions)


def texts(table):
    return [[cell.text for cell in table.cells if cell.row == row] for row in range(table.cells[-1].row + 1)]


def test_only_the_lines_next_to_a_caption_are_read(paper):
    paper.text(190, paper.table(190, 100) + 18, CAPTION, size=10)
    unread, (table,) = unread_and_tables(paper, TABLE, paragraph(paper, 200))
    assert unread == LINES[2:]
    assert (texts(table), table.caption) == (SCORES, CAPTION)


def test_a_caption_that_the_model_takes_for_a_paragraph_is_whole(paper):
    paper.text(150, paper.table(190, 100) + 18, f"{CAPTION} Each is the mean of five runs, and the best", size=10)
    unread, (table,) = unread_and_tables(paper, TABLE, paragraph(paper, 186))
    assert unread
    assert table.caption.endswith(" ".join(LINES))


@pytest.mark.parametrize(("rules", "unread"), [((190, 340), []), ((), LINES)])
def test_prose_between_two_rules_is_read(paper, rules, unread):
    for y in rules:
        paper.rule(140, y, 490)
    assert unread_and_tables(paper, paragraph(paper, 200))[0] == unread


@pytest.mark.parametrize(("found", "unread"), [((), []), ((TABLE,), LINES)])
def test_nothing_is_unread_where_the_model_missed_a_captions_table(paper, found, unread):
    paper.text(190, paper.table(190, 100) + 18, CAPTION, size=10)
    assert unread_and_tables(paper, *found, paragraph(paper, 300))[0] == unread


def test_a_watermark_is_known_by_the_running_text_that_it_crosses(paper):
    paper.table(190, 100)
    prose = paragraph(paper, 200)
    paper.canvas.setFillGray(0.7)
    paper.text(270, 330, "UNDER REVIEW DO NOT COPY OR CITE", size=12, angle=90)
    unread, (table,) = unread_and_tables(paper, TABLE, prose)
    assert (unread, texts(table)) == ([], SCORES)


def test_a_page_of_rules_alone_has_no_glyphs(paper):
    paper.rule(100, 100, 200)
    with open_pdf(paper.save()) as document:
        ink = document.page(1).ink()
    assert (list(ink.glyphs), ink.rules) == ([], (Box(100, 100, 200, 100),))


@pytest.mark.parametrize(
    ("gains", "pairs"),
    [
        ({(0, 0): 9, (0, 1): 2, (1, 1): 5}, {0: 0, 1: 1}),
        ({(0, 0): 4, (1, 0): 5}, {1: 0}),
        ({(0, 0): 9, (0, 1): 8, (1, 0): 7}, {0: 1, 1: 0}),
    ],
)
def test_captions_are_tied_for_the_most_gain_in_all(gains, pairs):
    assert _best_pairs(gains, 2) == pairs
