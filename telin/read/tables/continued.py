"""Tables that go on over a page break."""

import re
from collections.abc import Sequence
from dataclasses import replace

from telin.read.tables.numbers import parse_numbers
from telin.records import Cell, Table

SAME_WIDTH_SHARE = 0.85
HIGHEST_END_POINTS = 500.0
LOWEST_START_POINTS = 160.0
MOST_HEADER_ROWS = 4

_CONTINUED = re.compile(r"\bcont(?:inued|inuation|['’]?d|\.)", re.IGNORECASE)


def join_continued(tables: Sequence[Table]) -> tuple[Table, ...]:
    """Each part stays a table of its own page; a later part gets the caption and header of the one before."""
    joined: list[Table] = []
    for table in tables:
        if not (joined and _continues(joined[-1], table)):
            joined.append(table)
            continue
        joined.append(_as_continuation(joined[-1], table))
        # A caption under the last part is that of all.
        for index in reversed(range(len(joined) - 1)):
            if joined[index].caption or not joined[index + 1].continues:
                break
            joined[index] = replace(joined[index], caption=table.caption, label=table.label)
    return tuple(joined)


def _continues(earlier: Table, later: Table) -> bool:
    if later.page != earlier.page + 1:
        return False
    if later.caption and earlier.caption:
        repeated = later.caption == earlier.caption or _CONTINUED.search(later.caption) is not None
        return later.label == earlier.label and repeated
    if later.caption and (
        not later.caption_box or later.caption_box.top < later.box.top or _has_header(later, earlier)
    ):
        return False
    return (
        earlier.box.bottom >= HIGHEST_END_POINTS
        and later.box.top <= LOWEST_START_POINTS
        and _column_count(earlier) == _column_count(later)
        and min(earlier.box.width, later.box.width) >= SAME_WIDTH_SHARE * max(earlier.box.width, later.box.width)
    )


def _as_continuation(earlier: Table, later: Table) -> Table:
    caption = max(earlier.caption, later.caption, key=len)
    later = replace(later, caption=caption, label=earlier.label or later.label, continues=True)
    rows = _header_rows(earlier)
    if not rows or _column_count(earlier) != _column_count(later) or _has_header(later, earlier):
        return later
    # These cells are not printed on the later page, so they have no box there.
    header = [
        replace(cell, row_span=min(cell.row_span, rows - cell.row), box=None)
        for cell in earlier.cells
        if cell.row < rows
    ]
    return replace(
        later,
        cells=(*header, *(replace(cell, row=cell.row + rows) for cell in later.cells)),
        ruled_rows=tuple(sorted({rows, *(row + rows for row in later.ruled_rows)})),
    )


def _has_header(later: Table, earlier: Table) -> bool:
    first_row = [cell for cell in later.cells if cell.row == 0]
    header = {cell.text for cell in earlier.cells if cell.row < _header_rows(earlier)}
    if 2 * sum(cell.text in header for cell in first_row) > len(first_row):
        return True
    over_numbers = {cell.col for cell in later.cells if _is_value(cell)}
    return any(
        cell.col in over_numbers and re.search(r"[^\W\d]{2}", cell.text) and not _is_value(cell) and cell.col
        for cell in first_row
    )


def _header_rows(table: Table) -> int:
    first_values = min((cell.row for cell in table.cells if cell.row and _is_value(cell)), default=1)
    ruled = [row for row in table.ruled_rows if 0 < row <= min(first_values + 1, MOST_HEADER_ROWS)]
    above_values = [row for row in ruled if row <= first_values]
    return min(above_values or ruled or [min(first_values, MOST_HEADER_ROWS)])


def _is_value(cell: Cell) -> bool:
    return bool(parse_numbers(cell.text))


def _column_count(table: Table) -> int:
    return max(cell.cols.stop for cell in table.cells)
