"""Spanning cells added to a table: they are rare in papers, and they are what the merge step must learn."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from telin.lab.latex.tables import SourceTable
from telin.lab.training.splitter.edits import fragment, with_cells, with_rows_moved
from telin.records import Cell

MOST_HEADER_ROWS = 3


def with_column_groups(table: SourceTable, prose: Sequence[str], rng: random.Random) -> SourceTable:
    """A new top row of headers, each over some whole headers of the old one."""
    rows, count = table.header_rows, table.column_count
    tops = [cell for cell in table.cells if cell.row == 0]
    if rows >= MOST_HEADER_ROWS or len(tops) < 3:
        return table
    stubs = rng.choice([1, 1, 1, 2, 2, 3]) if len(tops) > 4 else 1
    edges = _group_edges([*(cell.col for cell in tops[stubs:]), count], rng)
    groups = [range(*pair) for pair in pairwise(edges) if pair[1] - pair[0] > 1 or rng.random() < 0.4]
    table = with_rows_moved(replace(table, ruled_rows=tuple(sorted({rows, *table.ruled_rows}))), 0, 1)
    most_words, repeating = rng.choice([1, 1, 2, 4]), rng.random() < 0.5
    clip = rng.choice([2, 4, 40, 40, 40])
    cells = [
        Cell(0, group.start, fragment(prose, rng, most_words)[:clip].strip(), col_span=len(group)) for group in groups
    ]
    pattern = [cell.text for cell in tops[stubs:]]
    for cell in table.cells:
        group = next((group for group in groups if cell.col in group), None)
        if cell.row == 1 and group is None:
            cell = replace(cell, row=0, row_span=cell.row_span + 1)
        elif cell.row == 1 and group and repeating and len(tops) == count:
            cell = replace(cell, text=pattern[cell.col - group.start])
        cells.append(cell)
    return with_cells(table, cells)


def with_row_groups(table: SourceTable, prose: Sequence[str], rng: random.Random) -> SourceTable:
    """A new first column of labels, each beside some rows."""
    rows = table.header_rows
    if rows >= table.row_count or any(cell.col_span == table.column_count for cell in table.cells):
        return table
    uncut = [row for row in range(rows, table.row_count + 1) if not any(c.row < row < c.rows.stop for c in table.cells)]
    if uncut[0] != rows:
        return table
    edges, most_words = _group_edges(uncut, rng), rng.choice([1, 2, 3, 4])
    labels = [Cell(top, 0, fragment(prose, rng, most_words), bottom - top) for top, bottom in pairwise(edges)]
    head = Cell(0, 0, fragment(prose, rng, 1) if rng.random() < 0.6 else "", rows)
    ruled = edges[:-1] if rng.random() < 0.8 else [rows]
    moved = [replace(cell, col=cell.col + 1) for cell in table.cells]
    return with_cells(replace(table, ruled_rows=tuple(ruled)), [head, *labels, *moved])


def with_shared_rows(table: SourceTable, prose: Sequence[str], rng: random.Random) -> SourceTable:
    """Neighbouring rows print their size, backbone or setting once."""
    columns = {rng.choice([1, -1, rng.randrange(table.column_count)]) % table.column_count for _ in range(2)}
    if rng.random() < 0.4 and 1 in columns:
        columns = set(range(1, min(4, table.column_count - 1)))
    worded = rng.random() < 0.4
    cells, top = list(table.cells), table.header_rows
    while top < table.row_count:
        bottom = min(top + rng.randint(1, 5), *(row for row in (*table.ruled_rows, table.row_count) if row > top))
        for col in sorted(columns):
            stack = [cell for cell in cells if col in cell.cols and top <= cell.row < bottom]
            plain = len(stack) == bottom - top and all(cell.row_span == cell.col_span == 1 for cell in stack)
            if plain and stack[0].text:
                shared = replace(stack[0], text=fragment(prose, rng, 3) if worded else stack[0].text)
                cells = [*(cell for cell in cells if cell not in stack), replace(shared, row_span=len(stack))]
        top = bottom
    return with_cells(table, cells)


def _group_edges(edges: Sequence[int], rng: random.Random) -> list[int]:
    count = len(edges) - 1
    if even := [size for size in range(2, count + 1) if count % size == 0 and rng.random() < 0.5]:
        return list(edges[:: even[0]])
    return [edges[0], *(edge for edge in edges[1:-1] if rng.random() < 0.35), edges[-1]]


def with_titles(table: SourceTable, prose: Sequence[str], rng: random.Random) -> SourceTable:
    ruled, bold = rng.random() < 0.6, rng.random() < 0.4
    for row in reversed(range(table.header_rows, table.row_count - 1, rng.randint(2, 6))):
        if not any(cell.row < row < cell.rows.stop for cell in table.cells):
            rules = {*table.ruled_rows} & {row} | ({row} if ruled else set())
            table = with_rows_moved(table, row, 1)
            title = Cell(row, 0, fragment(prose, rng, 5), col_span=table.column_count, bold=bold)
            table = with_cells(table, [*table.cells, title])
            table = replace(table, ruled_rows=tuple(sorted({*table.ruled_rows} - {row + 1} | rules)))
    return table
