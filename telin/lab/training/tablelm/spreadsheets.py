"""HiTab's tables with the look that they lost: capitals, bold, and indents from their trees. For training only."""

import random
from dataclasses import replace

from telin.lab.evaluation.tuples.labelled import LabelledGrid
from telin.read.tuples.tablelm.layout import GRAND_TOTAL
from telin.records import Cell

_SPACE = 3.5
_TOTALS = ("Total", "Total", "Total", "All")


def spreadsheet(grid: LabelledGrid, rng: random.Random) -> LabelledGrid:
    """In any of the looks below. Its groups are those that the look shows."""
    grid = regrouped(grid, rng) if rng.random() < 0.45 else grid
    grid = as_spreadsheet(grid, rng)
    grid = with_outer_level_flush(grid, rng) if rng.random() < 0.65 else grid
    grid = with_bold_rows(grid) if rng.random() < 0.75 else grid
    return with_stray_marks(grid, rng)


def regrouped(grid: LabelledGrid, rng: random.Random) -> LabelledGrid:
    """With random groups of rows, which neither words nor sums give away."""
    cells = list(grid.table.cells)
    value_rows = {cells[value].row for value in grid.links}
    labels = sorted({index for chain in _chains(grid).values() for index in chain})
    if not value_rows <= {cells[index].row for index in labels}:
        return grid
    size, inner = rng.choice([3, 4, 6, 10, 20, 1000]), rng.choice([0, 0, 0, 0.15, 0.3])
    loose = rng.choice([0, 0, 0, 1, 1, 2, 5, len(labels)])
    totals = [index for index, share in ((labels[0], 0.35), (labels[-1], 0.12)) if rng.random() < share]
    chains, chain, after_title = dict[int, list[int]](), list[int](), False
    for number, index in enumerate(labels):
        is_title = cells[index].row not in value_rows
        if after_title:
            depth = len(chain)
        elif is_title or index in totals or (number <= loose and len(chain) < 2) or rng.random() < 1 / size:
            depth = 0
        else:
            depth = min(len(chain), 1 + (rng.random() < (0.6 if len(chain) > 2 else inner)))
        if index in totals and not is_title:
            cells[index] = replace(cells[index], text=rng.choice(_TOTALS))
        chain, after_title = [*chain[:depth], index], is_title
        chains[cells[index].row] = chain
    links = {
        value: tuple(sorted({*descriptions}.difference(labels).union(chains[cells[value].row])))
        for value, descriptions in grid.links.items()
    }
    return replace(grid, table=replace(grid.table, cells=tuple(cells)), links=links)


def _chains(grid: LabelledGrid) -> dict[int, list[int]]:
    """Each value's labels in the first column, outermost first."""
    cells = grid.table.cells
    return {
        value: [index for index in descriptions if cells[index].col == 0 and cells[index].row]
        for value, descriptions in grid.links.items()
    }


def as_spreadsheet(grid: LabelledGrid, rng: random.Random) -> LabelledGrid:
    cells = grid.table.cells
    first_value_row = min(cells[value].row for value in grid.links)
    depths, parents = dict[int, int](), set[int]()
    for labels in _chains(grid).values():
        depths |= {index: depth for depth, index in enumerate(labels)}
        parents.update(labels[:-1])
    value_rows = {cells[value].row for value in grid.links}
    header_rows = min((cells[index].row for index in depths), default=first_value_row)
    step, margin = rng.choice([3.5, 7.0, 7.0, 10.5, 14.0]), rng.choice([0, 0, 0, 3.5])
    bold_heads, bold_parents, bold_totals, merged, flush_titles = (rng.random() < p for p in (0.6, 0.5, 0.4, 0.7, 0.3))
    merged_titles, bold_stub = rng.random() < 0.4, rng.random() < 0.06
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
        bold = bold_stub or (bold_parents and index in parents) or (bold_totals and bool(GRAND_TOTAL.match(cell.text)))
        cell = replace(cell, col_span=1) if is_title and not merged_titles else cell
        depth = 0 if is_title and index not in parents else depths[index]
        return replace(cell, bold=bold, indent=margin + step * max(0, depth - (flush_titles and has_title[index])))

    has_title = {
        index: any(cells[other].col == 0 and cells[other].row not in value_rows for other in descriptions)
        for descriptions in grid.links.values()
        for index in descriptions
    }
    return replace(grid, table=replace(grid.table, cells=tuple(restyled(*item) for item in enumerate(cells))))


def with_outer_level_flush(sheet: LabelledGrid, rng: random.Random) -> LabelledGrid:
    """A result of `as_spreadsheet` whose totals head no group, and whose outermost groups mostly show by bold alone."""
    cells, chains = sheet.table.cells, _chains(sheet)
    # A grand total that nothing is indented under is one row among the others.
    totals = {index for chain in chains.values() for index in chain[:1] if GRAND_TOTAL.match(cells[index].text)}
    totals &= {chain[-1] for chain in chains.values() if chain}
    links = {
        value: tuple(index for index in descriptions if index not in totals or cells[index].row == cells[value].row)
        for value, descriptions in sheet.links.items()
    }
    chains = {value: [index for index in chain if index in links[value]] for value, chain in chains.items()}
    depths = {index: depth for chain in chains.values() for depth, index in enumerate(chain)}
    parents = {index for chain in chains.values() for index in chain[:-1]}
    first_group = min((index for index in parents if not depths[index]), default=len(cells))
    by_bold, dashed, step = rng.random() < 0.75, rng.random() < 0.15, rng.choice([3.5, 7.0, 7.0, 10.5])
    bold = {index for index, depth in depths.items() if by_bold and not depth and index >= first_group}
    bold |= totals if by_bold or rng.random() < 0.6 else set()
    uneven = rng.choice([0, 0, 0, 0, 0.3])
    indented = {index for index in sorted(parents) if not by_bold or rng.random() < uneven}
    steps = {
        index: depth - (chain[0] not in indented) for chain in chains.values() for depth, index in enumerate(chain)
    }

    def restyled(index: int, cell: Cell) -> Cell:
        if index in depths:
            dash = dashed and steps[index] > 0
            text, indent = "- " * dash + cell.text, step * max(0, steps[index] - dash)
            return replace(cell, text=text, bold=index in bold, indent=indent)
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


def with_stray_marks(sheet: LabelledGrid, rng: random.Random) -> LabelledGrid:
    """Spaces before numbers and heads, and codes before labels. None of them makes a group."""
    spaced, coded = rng.choice([0, 0, 0.3, 0.7]), rng.random() < 0.06
    labels = {chain[-1] for chain in _chains(sheet).values() if chain}

    def marked(index: int, cell: Cell) -> Cell:
        if cell.col and rng.random() < spaced:
            return replace(cell, indent=_SPACE * rng.choice([1, 1, 2, 4]))
        if coded and index in labels and cell.text[0].isalpha() and not GRAND_TOTAL.match(cell.text):
            return replace(cell, text=f"{cell.row:02} {cell.text}")
        return cell

    return replace(
        sheet, table=replace(sheet.table, cells=tuple(marked(*item) for item in enumerate(sheet.table.cells)))
    )
