"""A table's blocks of text in their rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from telin.read.pdf.rules import flip
from telin.read.tables.evidence import Array
from telin.read.tables.pieces import Piece, pieces_to_block
from telin.records import Box


@dataclass(frozen=True, slots=True)
class Grid:
    blocks: tuple[Piece, ...]
    boxes: tuple[Box, ...]
    rows: Array
    """The first and last row of each block."""
    columns: Array
    row_edges: Array
    """The separators, with the table's top and bottom."""
    column_edges: Array
    level_rules: tuple[Box, ...]
    plumb_rules: tuple[Box, ...]
    em: float

    def flipped(self) -> "Grid":
        """Mirrored in the diagonal, so that code for spans across serves spans down."""
        return Grid(
            self.blocks,
            tuple(map(flip, self.boxes)),
            self.columns,
            self.rows,
            self.column_edges,
            self.row_edges,
            tuple(map(flip, self.plumb_rules)),
            tuple(map(flip, self.level_rules)),
            self.em,
        )

    def owners(self) -> Array:
        """The block in each place of the grid, or -1."""
        owners = np.full((len(self.row_edges) - 1, len(self.column_edges) - 1), -1)
        (tops, bottoms), (lefts, rights) = self.rows.T, self.columns.T
        owners[tops, lefts] = np.arange(len(tops))
        for index in np.flatnonzero((tops < bottoms) | (lefts < rights)):
            owners[tops[index] : bottoms[index] + 1, lefts[index] : rights[index] + 1] = index
        return owners


def without_collisions(blocks: Sequence[Piece], rows: Array, columns: Array) -> tuple[list[Piece], Array, Array]:
    """Blocks that claim the same place, as the parts of a fraction do, become one."""
    merged, firsts, lasts = list(blocks), np.c_[rows[:, 0], columns[:, 0]], np.c_[rows[:, 1], columns[:, 1]]
    while True:
        reach = (firsts[:, None, 0] <= lasts[:, 0]) & (firsts[:, None, 1] <= lasts[:, 1])
        collisions = np.argwhere(np.triu(reach & reach.T, 1))
        if not len(collisions):
            return merged, np.c_[firsts[:, 0], lasts[:, 0]], np.c_[firsts[:, 1], lasts[:, 1]]
        kept = collisions[0, 0]
        gone = collisions[collisions[:, 0] == kept, 1]
        group = [kept, *gone]
        merged[kept] = pieces_to_block(sorted((merged[index] for index in group), key=lambda block: block.box.top))
        firsts[kept], lasts[kept] = firsts[group].min(axis=0), lasts[group].max(axis=0)
        merged = [block for index, block in enumerate(merged) if index not in gone]
        firsts, lasts = np.delete(firsts, gone, axis=0), np.delete(lasts, gone, axis=0)
