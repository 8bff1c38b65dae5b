"""An invented table while it is being laid out."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from telin.lab.evaluation.tuples.labelled import LabelledGrid, labelled_grid
from telin.lab.training.tablelm.words import Run
from telin.records import Cell


@dataclass(eq=False, slots=True)
class Item:
    text: str
    row: int = 0
    col: int = 0
    row_span: int = 1
    col_span: int = 1
    bold: bool = False
    indent: float = 0.0
    descriptions: Sequence["Item"] = ()

    @property
    def cell(self) -> Cell:
        return Cell(self.row, self.col, self.text, self.row_span, self.col_span, self.bold, self.indent)


@dataclass(slots=True)
class Draft:
    items: list[Item] = field(default_factory=list)
    ruled_rows: set[int] = field(default_factory=set)

    @property
    def row_count(self) -> int:
        return max(item.row + item.row_span for item in self.items)

    @property
    def column_count(self) -> int:
        return max(item.col + item.col_span for item in self.items)

    def add(self, item: Item) -> Item:
        self.items.append(item)
        return item

    def paste(self, other: "Draft", row: int, col: int) -> None:
        for item in other.items:
            item.row, item.col = item.row + row, item.col + col
        self.items += other.items
        self.ruled_rows |= {ruled + row for ruled in other.ruled_rows}

    def labelled(self) -> LabelledGrid:
        cells = {item: item.cell for item in self.items}
        links = {cell: [cells[other] for other in item.descriptions] for item, cell in cells.items()}
        return labelled_grid(cells.values(), links, (row for row in self.ruled_rows if 0 < row < self.row_count))


def drawn_from(runs: Sequence[Run], count: int, rng: random.Random) -> list[str]:
    """Words that stood together, as far as one table has enough."""
    words: list[str] = []
    while len(words) < count:
        run = rng.choice(runs)
        start = rng.randint(0, max(0, len(run) - count))
        words += run[start:]
    return words[:count]
