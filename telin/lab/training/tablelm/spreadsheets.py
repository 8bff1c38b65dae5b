"""HiTab's tables with the look that they lost: capitals, bold, and indents from their trees. For training only."""

import random
import re
from dataclasses import replace

from telin.lab.evaluation.tuples.labelled import LabelledGrid
from telin.records import Cell

_GRAND_TOTAL = re.compile(r"Total|All\b")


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


def with_outer_level_flush(sheet: LabelledGrid, rng: random.Random) -> LabelledGrid:
    """A result of `as_spreadsheet` whose outermost groups show by bold alone, or by a dash before their members."""
    cells = sheet.table.cells
    chains = {
        value: [index for index in descriptions if cells[index].col == 0 and cells[index].row]
        for value, descriptions in sheet.links.items()
    }
    # A grand total that nothing is indented under is one row among the others.
    totals = {index for chain in chains.values() for index in chain[:1] if _GRAND_TOTAL.match(cells[index].text)}
    links = {
        value: tuple(index for index in descriptions if index not in totals or cells[index].row == cells[value].row)
        for value, descriptions in sheet.links.items()
    }
    chains = {value: [index for index in chain if index in links[value]] for value, chain in chains.items()}
    depths = {index: depth for chain in chains.values() for depth, index in enumerate(chain)}
    parents = {index for chain in chains.values() for index in chain[:-1]}
    first_group = min((index for index in parents if not depths[index]), default=len(cells))
    dashed, step = rng.random() < 0.1, rng.choice([3.5, 7.0, 7.0, 10.5])
    bold = {index for index, depth in depths.items() if not depth and not dashed and index >= first_group} | totals

    def restyled(index: int, cell: Cell) -> Cell:
        if index in depths:
            text = "- " * (dashed and depths[index] > 0) + cell.text
            return replace(cell, text=text, bold=index in bold, indent=step * max(0, depths[index] - 1))
        return replace(cell, indent=0.0, bold=index in bold or cell.bold)

    table = replace(sheet.table, cells=tuple(restyled(*item) for item in enumerate(cells)))
    return replace(sheet, table=table, links=links)


def with_bold_rows(sheet: LabelledGrid) -> LabelledGrid:
    """The numbers beside a bold label are bold too."""
    cells = sheet.table.cells
    rows = {cell.row for cell in cells if cell.col == 0 and cell.bold}
    bolder = tuple(
        replace(cell, bold=cell.row in rows) if index in sheet.links else cell for index, cell in enumerate(cells)
    )
    return replace(sheet, table=replace(sheet.table, cells=bolder))
