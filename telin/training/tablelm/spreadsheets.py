"""HiTab's tables with the look that they lost: capitals, bold, and indents from their trees. For training only."""

import random
from dataclasses import replace

from telin.evaluation.tuples.labelled import LabelledGrid
from telin.records import Cell


def as_spreadsheet(grid: LabelledGrid, rng: random.Random) -> LabelledGrid:
    cells = grid.table.cells
    first_value_row = min(cells[value].row for value in grid.links)
    depths, parents = dict[int, int](), set[int]()
    for descriptions in grid.links.values():
        labels = [index for index in descriptions if cells[index].col == 0 and cells[index].row]
        depths |= {index: depth for depth, index in enumerate(labels)}
        parents.update(labels[:-1])
    value_rows = {cells[value].row for value in grid.links}
    header_rows = min((cells[index].row for index in depths), default=first_value_row)
    step, margin = rng.choice([3.5, 7.0, 7.0, 10.5, 14.0]), rng.choice([0, 0, 0, 3.5])
    bold_heads, bold_parents, bold_totals, merged, flush_titles = (rng.random() < p for p in (0.6, 0.5, 0.4, 0.7, 0.3))
    thousands = rng.choice([",", " ", " ", ""])

    def restyled(index: int, cell: Cell) -> Cell:
        if index in grid.links:
            return replace(cell, text=cell.text.replace(",", thousands))
        cell = replace(cell, text=cell.text[:1].upper() + cell.text[1:])
        if index not in depths:
            in_header = cell.row < header_rows
            return replace(
                cell, bold=bold_heads and in_header, col_span=cell.col_span if merged or not in_header else 1
            )
        is_title = cell.row not in value_rows
        bold = (bold_parents and index in parents) or (bold_totals and cell.text.startswith(("Total", "All ")))
        depth = 0 if is_title and index not in parents else depths[index]
        return replace(cell, bold=bold, indent=margin + step * max(0, depth - (flush_titles and has_title[index])))

    has_title = {
        index: any(cells[other].col == 0 and cells[other].row not in value_rows for other in descriptions)
        for descriptions in grid.links.values()
        for index in descriptions
    }
    return replace(grid, table=replace(grid.table, cells=tuple(restyled(*item) for item in enumerate(cells))))
