"""The numbers that a fault in their table's reading touches."""

from collections.abc import Iterator

from telin.link.proposals import Doubt, Doubted
from telin.link.propose.columns import Grid, Value
from telin.link.propose.frames import Place
from telin.records import DAMAGED_FONT, Cell, Paper

_LONGEST_QUOTE = 40
_SIGN_REACH_POINTS = 4.0


def doubts_of(value: Value, grid: Grid, paper: Paper) -> tuple[Doubt, ...]:
    if DAMAGED_FONT in paper.problems:
        return (Doubt(Doubted.CELL, DAMAGED_FONT),)
    faults = grid.faults
    if not faults:
        return ()
    return tuple(
        Doubt(about, f"its {about} '{cell.text[:_LONGEST_QUOTE]}' {faults[cell]}")
        for cell, about in dict(_bearing_on(value, grid, [*faults])).items()
        if cell in faults
    )


def faulty_numbers(grid: Grid) -> dict[Cell, str]:
    """Why the faulty cells that gave no number, and describe none, give no result."""
    used = {label.cell for label in grid.frame.labels} | {value.cell for line in grid.lines for value in line.values}
    faults = grid.faults
    return {cell: f"it {why}" for cell, why in faults.items() if cell not in used and any(map(str.isdigit, cell.text))}


def _bearing_on(value: Value, grid: Grid, faulty: list[Cell]) -> Iterator[tuple[Cell, Doubted]]:
    """A faulty cell may be missing from a tuple for its very fault, so those in line with the number count too."""
    cell, described = value.cell, grid.frame.described
    beside, above = (Doubted.HEAD, Doubted.LABEL) if value.line.transposed else (Doubted.LABEL, Doubted.HEAD)
    first_row, first_col = min(one.row for one in described), min(one.col for one in described)
    for other in faulty:
        if cell.row in other.rows and other.col < first_col:
            yield other, beside
        elif cell.col in other.cols and other.row < first_row:
            yield other, above
        # A glyph on its own, just before a number, may be its minus.
        if cell.row in other.rows and other.cols.stop == cell.col and len(other.text) == 1 and _touch(other, cell):
            yield other, Doubted.CELL
    measures = {piece.label for piece in value.column.pieces}
    for label in described[cell]:
        names_the_board = label not in value.line.labels and (label in measures or label.place is Place.HEAD)
        yield label.cell, Doubted.HEAD if names_the_board else Doubted.LABEL
    yield cell, Doubted.CELL


def _touch(left: Cell, right: Cell) -> bool:
    return bool(left.box and right.box and right.box.left - left.box.right <= _SIGN_REACH_POINTS)
