"""A table's box, grown over the rows of text that go on above and below it."""

import math
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from telin.read.layout.captions import Caption
from telin.read.layout.ruled_areas import DOUBLE_RULE_EMS
from telin.read.layout.sheet import Sheet
from telin.read.pdf.words import Word
from telin.records import Box, RegionKind, enclosing

ROW_GAP_EMS = 0.95
DETECTED_ROW_GAP_EMS = 2.5
STUB_EMS = 2.0
HEADING_SIZE = 1.08
CELL_GAP_EMS = 0.65
OVERHANG_EMS = 1.0
MOST_SINGLE_CELL_ROWS = 2
CAPTION_TO_TABLE_EMS = 3.5
FEWEST_UNRULED_ROWS = 3
RULES_OF_A_CLOSED_TABLE = 3
FEWEST_WORDS_OF_PROSE = 4

_left, _bottom = attrgetter("box.left"), attrgetter("box.bottom")


def grown_over_rows(sheet: Sheet, box: Box, barriers: Sequence[Box]) -> Box:
    for downwards in (False, True):
        box = _grown(sheet, box, barriers, downwards)
    return box


def rows_within(sheet: Sheet, box: Box, barriers: Sequence[Box]) -> Box | None:
    """A detected box cut back to its first and last row of several cells, and widened to whole words."""
    rows = [row for row in words_to_rows(sheet.words_in(box, barriers)) if has_cells(row) and not _is_prose(sheet, row)]
    if not rows:
        return None
    tight = enclosing(word.box for row in rows for word in row)
    lines = (line.box for line in sheet.lines_at(tight) if not line.prose and line.box.shared_area(tight))
    wide = enclosing([tight, *lines])
    return tight._replace(left=wide.left, right=wide.right)


def rows_beside_caption(sheet: Sheet, caption: Caption, barriers: Sequence[Box]) -> Box | None:
    """The table of a caption for which neither the model nor a rule found one."""
    left, right = _text_column(sheet, caption.box)
    reach = CAPTION_TO_TABLE_EMS * sheet.em
    below = Box(left, caption.box.bottom, right, caption.box.bottom + reach)
    found = []
    for strip in (below, Box(left, caption.box.top - reach, right, caption.box.top)):
        if seed := rows_within(sheet, strip, barriers):
            words = sheet.words_in(grown_over_rows(sheet, seed._replace(left=left, right=right), barriers))
            if sum(map(has_cells, words_to_rows(words))) >= FEWEST_UNRULED_ROWS:
                found.append(enclosing(word.box for word in words))
    return max(found, key=lambda box: box.area, default=None)


def words_to_rows(words: Sequence[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=_bottom):
        if rows and word.box.bottom - rows[-1][0].box.bottom < word.size / 2:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [sorted(row, key=_left) for row in rows]


def has_cells(row: Sequence[Word]) -> bool:
    def apart(left: Word, right: Word) -> bool:
        numbers = left.text[-1].isdigit() and right.text[0].isdigit()
        return numbers or right.box.left - left.box.right > CELL_GAP_EMS * left.size

    return any(apart(*pair) for pair in pairwise(row))


def _grown(sheet: Sheet, box: Box, barriers: Sequence[Box], downwards: bool) -> Box:
    beyond = box._replace(top=box.bottom, bottom=math.inf) if downwards else box._replace(top=-math.inf, bottom=box.top)
    rows = words_to_rows(sheet.words_in(beyond))
    reached, single_cell_rows = box, 0
    for row in rows if downwards else reversed(rows):
        row_box, em = enclosing(word.box for word in row), max(word.size for word in row)
        numbers = sum(word.text[-1].isdigit() for word in row[1:])
        # The model's box may take in the titles of the plots under a table's closing rule.
        closed = downwards and not numbers and _ends_with_rule(sheet, reached)
        wordy = sum(word.text.islower() for word in row) >= max(FEWEST_WORDS_OF_PROSE, len(row) / 3)
        if closed and wordy and has_cells(row):
            break
        vouched = not closed and _detected_together(sheet, reached, row_box)
        if _parted(sheet, reached, row_box, em, vouched) or _overhangs(sheet, row_box, box):
            break
        if any(other.shared_width(row_box) and other.shared_height(row_box) > em / 2 for other in barriers):
            break
        reached = enclosing([reached, row_box])
        # Past a title or a note, only numbers show that the table goes on.
        evident = vouched or not single_cell_rows or numbers >= 2
        single_cell_rows = 0 if evident and has_cells(row) and not _is_prose(sheet, row) else single_cell_rows + 1
        if single_cell_rows > MOST_SINGLE_CELL_ROWS:
            break
        if not single_cell_rows or (vouched and not downwards and _heads_columns(row_box, box, em)):
            box = enclosing([box, row_box])
    return box


def _detected_together(sheet: Sheet, table: Box, row: Box) -> bool:
    tables = sheet.boxes_of(RegionKind.TABLE)
    return any(seen.holds_centre_of(row) and seen.shared_width(table) and seen.shared_height(table) for seen in tables)


def _ends_with_rule(sheet: Sheet, table: Box) -> bool:
    """Under rows of its own: a rule that has none above it may be the one under the header."""
    rules = [
        rule for rule in sheet.level_rules if 2 * rule.shared_width(table) > table.width and rule.top >= table.top - 1
    ]
    inside = [rule.top for rule in rules if rule.top <= table.bottom + 1]
    return len(inside) >= RULES_OF_A_CLOSED_TABLE and inside[-1] >= table.bottom - 1


def _heads_columns(row: Box, table: Box, em: float) -> bool:
    return row.left > table.left + STUB_EMS * em and table.top - row.bottom < ROW_GAP_EMS * em


def _parted(sheet: Sheet, table: Box, row: Box, em: float, vouched: bool) -> bool:
    """By space, by one table's closing rule and the next one's opening rule, or as a heading is."""
    top, bottom = min(table.bottom, row.bottom), max(table.top, row.top)
    rules = [rule.top for rule in sheet.level_rules if top <= rule.top <= bottom and rule.shared_width(row)]
    # A rule between two rows takes room of its own.
    slack = em / 3 if any(top < y < bottom for y in rules) else 0.0
    if bottom - top > (DETECTED_ROW_GAP_EMS if vouched else ROW_GAP_EMS) * em + slack:
        return True
    if rules and max(rules) - min(rules) > DOUBLE_RULE_EMS * em:
        return True
    headings = sheet.boxes_of(RegionKind.HEADING)
    return em > HEADING_SIZE * sheet.em and any(2 * heading.shared_area(row) > row.area for heading in headings)


def _overhangs(sheet: Sheet, row: Box, table: Box) -> bool:
    return any(
        line.box.width - line.box.shared_width(table) > OVERHANG_EMS * line.size
        for line in sheet.lines_at(row)
        if line.box.shared_width(row) and 2 * line.box.shared_height(row) > line.size
    )


def _is_prose(sheet: Sheet, row: Sequence[Word]) -> bool:
    box = enclosing(word.box for word in row)
    prose = [line.box for line in sheet.lines_at(box) if line.prose and 2 * line.box.shared_height(box) > line.size]
    return all(any(line.shared_width(word.box) for line in prose) for word in row)


def _text_column(sheet: Sheet, caption: Box) -> tuple[float, float]:
    prose = [line.box for line in sheet.lines if line.prose and line.box.shared_width(caption) > sheet.em]
    if len(prose) < FEWEST_UNRULED_ROWS:
        everything = enclosing(line.box for line in sheet.lines)
        return everything.left, everything.right
    prose.sort(key=lambda box: box.width)
    column = enclosing([caption, *prose[: len(prose) // 2 + 1]])
    return column.left - sheet.em, column.right + sheet.em
