"""From a grid to the records that later stages read."""

from collections.abc import Callable

import numpy as np

from telin.read.tables.evidence import Array
from telin.read.tables.grid import Grid
from telin.records import Box, Cell

ALIGNED_POINTS = 0.6
LONG_RULE_SHARE = 0.6


def grid_to_cells(grid: Grid, placed: Callable[[Box], Box] = lambda box: box) -> tuple[Cell, ...]:
    places = zip(grid.blocks, grid.rows.tolist(), grid.columns.tolist(), _indents(grid).tolist(), strict=True)
    cells = (
        Cell(top, left, block.text, bottom - top + 1, right - left + 1, block.bold, round(indent, 1), placed(block.box))
        for block, (top, bottom), (left, right), indent in places
    )
    return tuple(sorted(cells, key=lambda cell: (cell.row, cell.col)))


def ruled_rows(grid: Grid) -> tuple[int, ...]:
    starts, ys, ends, _ = grid.level_rules
    middles = (grid.row_edges[:-1] + grid.row_edges[1:]) / 2
    lengths = np.bincount(np.searchsorted(middles, ys), ends - starts, len(middles) + 1)[:-1]
    return tuple(np.flatnonzero(lengths > LONG_RULE_SHARE * np.ptp(grid.column_edges)).tolist())


def _indents(grid: Grid) -> Array:
    left, _, right, _ = grid.sides
    indents = np.zeros(len(left))
    columns, places = grid.columns[:, 0], np.array([left, (left + right) / 2, right])
    for column in range(len(grid.column_edges) - 1):
        own = (columns == column).nonzero()[0]
        edges = places[:, own]
        peers = (np.abs(edges[:, :, None] - edges[:, None]) <= ALIGNED_POINTS).sum(axis=2)
        by_starts, *by_others = peers.sum(axis=1).tolist()
        if by_starts > max(by_others):
            # A centred header or title starts where no other cell does, and is not indented.
            centred = (peers[0] == 1) & ((grid.rows[own, 0] == 0) | (grid.columns[own, 1] > column))
            if not centred.all():
                indents[own] = np.where(centred, 0, left[own] - left[own][~centred].min())
    return np.where(indents > ALIGNED_POINTS, indents, 0.0)
