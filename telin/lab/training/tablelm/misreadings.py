"""The reader's commonest mistake on real papers, which it seldom makes on invented tables: a span cut short."""

import random
from dataclasses import replace

from telin.lab.evaluation.tuples.labelled import LabelledGrid, labelled_grid
from telin.read.tuples.tablelm.picture import grid_size
from telin.records import Cell


def with_spans_cut(grid: LabelledGrid, rng: random.Random) -> LabelledGrid:
    """A cell keeps the middle of its span, where its text stands."""
    share = rng.choice([0.4, 0.7, 1])

    def middle(start: int, span: int) -> tuple[int, int]:
        kept = rng.choice([1, rng.randint(1, span - 1)])
        return start + (span - kept + rng.randint(0, 1)) // 2, kept

    def cut(cell: Cell) -> Cell:
        if cell.col and cell.col_span > 1 and rng.random() < share:
            col, col_span = middle(cell.col, cell.col_span)
            return replace(cell, col=col, col_span=col_span)
        if cell.row_span > 2 and cell.row and rng.random() < share:
            row, row_span = middle(cell.row, cell.row_span)
            return replace(cell, row=row, row_span=row_span)
        return cell

    tuples = grid.tuples
    cells = {cell: cell if cell in tuples else cut(cell) for cell in grid.table.cells}
    links = {value: [cells[cell] for cell in descriptions] for value, descriptions in tuples.items()}
    misread = replace(labelled_grid(cells.values(), links, grid.table.ruled_rows), pixels=grid.pixels)
    return misread if grid_size(misread.table) == grid_size(grid.table) else grid
