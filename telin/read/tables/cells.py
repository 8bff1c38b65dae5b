"""From a grid to the records that later stages read."""

import numpy as np

from telin.read.pdf.arrays import sides
from telin.read.tables.evidence import Array
from telin.read.tables.grid import Grid
from telin.records import Cell

ALIGNED_POINTS = 0.6
LONG_RULE_SHARE = 0.6


def grid_to_cells(grid: Grid) -> tuple[Cell, ...]:
    places = zip(grid.blocks, grid.rows.tolist(), grid.columns.tolist(), _indents(grid).tolist(), strict=True)
    cells = (
        Cell(top, left, block.text, bottom - top + 1, right - left + 1, block.bold, round(indent, 1), block.box)
        for block, (top, bottom), (left, right), indent in places
    )
    return tuple(sorted(cells, key=lambda cell: (cell.row, cell.col)))


def ruled_rows(grid: Grid) -> tuple[int, ...]:
    starts, ys, ends, _ = sides(grid.level_rules)
    middles = (grid.row_edges[:-1] + grid.row_edges[1:]) / 2
    lengths = np.bincount(np.searchsorted(middles, ys), ends - starts, len(middles) + 1)[:-1]
    return tuple(np.flatnonzero(lengths > LONG_RULE_SHARE * np.ptp(grid.column_edges)).tolist())


def _indents(grid: Grid) -> Array:
    left, _, right, _ = sides(grid.boxes)
    indents = np.zeros(len(left))
    for column in range(len(grid.column_edges) - 1):
        own = np.flatnonzero(grid.columns[:, 0] == column)
        if len(own) and _agreeing(left[own]) > max(_agreeing((left + right)[own] / 2), _agreeing(right[own])):
            # A centred header or title starts where no other cell does, and is not indented.
            centred = (_peers(left[own]) == 1) & ((grid.rows[own, 0] == 0) | (grid.columns[own, 1] > column))
            if not centred.all():
                indents[own] = np.where(centred, 0, left[own] - left[own][~centred].min())
    return np.where(indents > ALIGNED_POINTS, indents, 0.0)


def _peers(places: Array) -> Array:
    return np.asarray((np.abs(places[:, None] - places) <= ALIGNED_POINTS).sum(axis=1))


def _agreeing(places: Array) -> int:
    return int(_peers(places).sum())
