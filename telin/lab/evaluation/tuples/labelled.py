"""A table with its true tuples."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from telin.read.tables.numbers import parse_numbers
from telin.read.tuples.tablelm.picture import SLOT_HEIGHT, Picture, grid_size, table_picture
from telin.records import Box, Cell, Table

NOWHERE = Box(0, 0, 0, 0)

JUXTAPOSED_HEAD = re.compile(
    r"(?i)chang|\bdiff|\bgains?\b|growth|\bimpr|delta|\bstd|\bs\.?[de]\b|standard (?:error|dev)|confidence"
    r"|(?<!mean )\brank(?:ing)?$|increase|decrease|reduction|\bdrop\b|variance"
)


@dataclass(frozen=True, slots=True)
class LabelledGrid:
    table: Table
    links: dict[int, tuple[int, ...]]
    """The descriptions of each value, all as indexes into the table's cells."""
    unknown: dict[int, tuple[int, ...]]
    """Pairs that the labels say nothing of."""
    pixels: bytes = b""
    """The picture of a table that was printed."""
    roles: dict[int, int] = field(default_factory=dict)
    """Of some texts, as indexes into `Role`."""
    partial: bool = False
    """Only the values in `links` are labelled, and their unknown pairs count neither way in a score."""

    @property
    def picture(self) -> Picture:
        if not self.pixels:
            return table_picture(self.table, None)
        rows, columns = grid_size(self.table)
        return np.frombuffer(self.pixels, dtype=np.uint8).reshape(rows, SLOT_HEIGHT, columns, -1)

    @property
    def tuples(self) -> dict[Cell, frozenset[Cell]]:
        cells = self.table.cells
        return {cells[value]: frozenset(cells[index] for index in found) for value, found in self.links.items()}


def labelled_grid(
    cells: Iterable[Cell],
    links: Mapping[Cell, Iterable[Cell]],
    ruled_rows: Iterable[int] = (),
    unknown: Mapping[Cell, Iterable[Cell]] | None = None,
    roles: Mapping[Cell, int] | None = None,
) -> LabelledGrid:
    """Empty cells are left out, and so are the tuples of values such as "-" or "n/a"."""
    kept = sorted((cell for cell in cells if cell.text), key=lambda cell: (cell.row, cell.col))
    index = {cell: number for number, cell in enumerate(kept)}

    def numbered(pairs: Mapping[Cell, Iterable[Cell]]) -> dict[int, tuple[int, ...]]:
        found = {value: {index[cell] for cell in others if cell.text} for value, others in pairs.items()}
        return {index[value]: tuple(sorted(others)) for value, others in found.items() if others and _is_figure(value)}

    table = Table(1, NOWHERE, tuple(kept), ruled_rows=tuple(sorted(ruled_rows)))
    known = {index[cell]: role for cell, role in (roles or {}).items()}
    return LabelledGrid(table, numbered(links), numbered(unknown or {}), roles=known)


def _is_figure(cell: Cell) -> bool:
    """Wider than what the extractors take for a number, so that the values they cannot parse count as missed."""
    return bool(parse_numbers(cell.text) or (re.search(r"\d", cell.text) and not re.search(r"[^\W\d]{2}", cell.text)))
