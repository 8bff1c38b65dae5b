"""Authors reach one look by different means. Here each look gets one label: what a reader takes it to mean."""

import re
from dataclasses import replace
from itertools import pairwise

from telin.lab.latex.tables import SourceTable
from telin.lab.training.splitter.edits import retexted, with_cells, with_rows_moved

MOST_ROWS = 22
MOST_CHARACTERS = 220
_CONTINUATION = re.compile(r"[(\[a-z]")
_LOST_SIGN = re.compile(r"(\d\.\d+) (?=\d+\.\d)")


def settled(table: SourceTable) -> SourceTable:
    """A line break in a cell's text is one that the typesetter must make."""
    table = retexted(_shortened(table), lambda cell: _LOST_SIGN.sub(r"\1 ± ", cell.text))
    return _with_group_labels(_with_header_spans(_with_lone_rows_settled(table)))


def _shortened(table: SourceTable) -> SourceTable:
    cells = (
        replace(cell, text=cell.text[:MOST_CHARACTERS].strip(), row_span=min(cell.row_span, MOST_ROWS - cell.row))
        for cell in table.cells
        if cell.row < MOST_ROWS
    )
    return replace(table, cells=tuple(cells), ruled_rows=tuple(row for row in table.ruled_rows if row < MOST_ROWS))


def _with_lone_rows_settled(table: SourceTable) -> SourceTable:
    """Authors write a title, and the second line of a name, as a row with one cell. A reader sees what they mean."""
    for row in range(table.row_count - 1, table.header_rows - 1, -1):
        here = [cell for cell in table.cells if row in cell.rows]
        printed = [cell for cell in here if cell.text]
        if len(printed) != 1 or printed[0].col or any(cell.row_span > 1 for cell in here) or len(here) < 3:
            continue
        lone, others = printed[0], [cell for cell in table.cells if cell.row != row]
        above = next(cell for cell in others if cell.col == 0 and row - 1 in cell.rows)
        if row not in table.ruled_rows and above.text and _CONTINUATION.match(lone.text):
            joined = [replace(cell, text=f"{cell.text}\n{lone.text}") if cell == above else cell for cell in others]
            table = with_rows_moved(replace(table, cells=tuple(joined)), row + 1, -1)
        elif row in table.ruled_rows or lone.bold:
            table = with_cells(table, [*others, replace(lone, col_span=table.column_count)])
    return table


def _with_header_spans(table: SourceTable) -> SourceTable:
    """A header that has its column to itself, wrapped by hand or not, spans all the header's rows."""
    rows, cells = table.header_rows, list(table.cells)
    for col in range(table.column_count):
        stack = [cell for cell in cells if cell.row < rows and col in cell.cols]
        lines = [cell.text for cell in stack if cell.text]
        own = all(cell.col_span == 1 and cell.rows.stop <= rows for cell in stack)
        if lines and own and all(map(_CONTINUATION.match, lines[1:])):
            header = replace(stack[0], text="\n".join(lines), row_span=rows)
            cells = [*(cell for cell in cells if cell not in stack), header]
    return with_cells(table, cells)


def _with_group_labels(table: SourceTable) -> SourceTable:
    """The only text in the first column between two rules labels all their rows."""
    cells = list(table.cells)
    for top, bottom in pairwise([*table.ruled_rows, table.row_count]):
        stack = [cell for cell in cells if cell.col == 0 and top <= cell.row < bottom]
        printed = [cell for cell in stack if cell.text]
        tiled = sum(cell.row_span for cell in stack) == bottom - top and stack[0].row == top
        if len(printed) == 1 and tiled and all(cell.col_span == 1 for cell in stack):
            cells = [
                *(cell for cell in cells if cell not in stack),
                replace(printed[0], row=top, row_span=bottom - top),
            ]
    return with_cells(table, cells)
