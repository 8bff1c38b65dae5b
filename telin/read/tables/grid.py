"""A table's blocks of text in their rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from telin.read.tables.evidence import Array, Evidence
from telin.read.tables.pieces import Piece, pieces_to_block

_FLIPPED = np.array([1, 0, 3, 2])


@dataclass(frozen=True)
class Grid:
    blocks: tuple[Piece, ...]
    sides: Array
    """The lefts, tops, rights and bottoms of the blocks."""
    shapes: Evidence
    """How their texts look."""
    rows: Array
    """The first and last row of each block."""
    columns: Array
    row_edges: Array
    """The separators, with the table's top and bottom."""
    column_edges: Array
    level_rules: Array
    """Their sides."""
    plumb_rules: Array
    em: float

    def flipped(self) -> "Grid":
        """Mirrored in the diagonal, so that code for spans across serves spans down."""
        return Grid(
            self.blocks,
            self.sides[_FLIPPED],
            self.shapes,
            self.columns,
            self.rows,
            self.column_edges,
            self.row_edges,
            self.plumb_rules[_FLIPPED],
            self.level_rules[_FLIPPED],
            self.em,
        )

    @cached_property
    def owners(self) -> Array:
        """The block in each place of the grid, or -1."""
        owners = np.full((len(self.row_edges) - 1, len(self.column_edges) - 1), -1)
        (tops, bottoms), (lefts, rights) = self.rows.T, self.columns.T
        owners[tops, lefts] = np.arange(len(tops))
        for index in ((tops < bottoms) | (lefts < rights)).nonzero()[0].tolist():
            owners[tops[index] : bottoms[index] + 1, lefts[index] : rights[index] + 1] = index
        owners.flags.writeable = False
        return owners


def without_collisions(blocks: Sequence[Piece], rows: Array, columns: Array) -> tuple[list[Piece], Array, Array]:
    """Blocks that claim the same place, as the parts of a fraction do, become one."""
    merged, (firsts, lasts) = list(blocks), np.array([rows, columns]).T
    while True:
        reach = (firsts[:, None, 0] <= lasts[:, 0]) & (firsts[:, None, 1] <= lasts[:, 1])
        if np.count_nonzero(colliding := reach & reach.T) == len(merged):
            rows, columns = np.array([firsts, lasts]).T
            return merged, rows, columns
        collisions = np.argwhere(np.triu(colliding, 1))
        kept = collisions[0, 0]
        gone = collisions[collisions[:, 0] == kept, 1]
        group = [kept, *gone]
        merged[kept] = pieces_to_block(sorted((merged[index] for index in group), key=lambda block: block.box.top))
        firsts[kept], lasts[kept] = firsts[group].min(axis=0), lasts[group].max(axis=0)
        merged = [block for index, block in enumerate(merged) if index not in gone]
        firsts, lasts = np.delete(firsts, gone, axis=0), np.delete(lasts, gone, axis=0)
