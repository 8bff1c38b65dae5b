"""Small changes to a source table."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from telin.lab.latex.tables import SourceTable
from telin.records import Cell


def retexted(table: SourceTable, text_of: Callable[[Cell], str]) -> SourceTable:
    return replace(table, cells=tuple(replace(cell, text=text_of(cell)) for cell in table.cells))


def with_cells(table: SourceTable, cells: Sequence[Cell]) -> SourceTable:
    return replace(table, cells=tuple(sorted(cells, key=lambda cell: (cell.row, cell.col))))


def with_rows_moved(table: SourceTable, first: int, step: int) -> SourceTable:
    return replace(
        table,
        cells=tuple(replace(cell, row=cell.row + step) if cell.row >= first else cell for cell in table.cells),
        ruled_rows=tuple(row + step if row >= first else row for row in table.ruled_rows),
    )


def fragment(prose: Sequence[str], rng: random.Random, most_words: int) -> str:
    words = rng.choice(prose).split()
    start = rng.randrange(len(words))
    text = " ".join(words[start : start + rng.randint(1, most_words)]).strip(" ,.;:()[]") or "other"
    return text[0].upper() + text[1:]
