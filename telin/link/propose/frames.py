"""A table as labels that describe numbers, whichever way it is printed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from telin.link.names import Found, plain_label
from telin.link.scorer import Features
from telin.read.tables.numbers import parse_numbers
from telin.read.tuples.header_paths import header_path_tuples, is_label
from telin.records import Cell, EntityType, PaperTable, Role

ROLES = tuple(Role)
_MOST_STUB_COLUMNS = 6


class Place(StrEnum):
    HEAD = "column head"
    ROW = "row label"
    BAND = "group title"


@dataclass(eq=False, slots=True)
class Label:
    """A cell that may say something of some numbers."""

    cell: Cell
    text: str
    found: Sequence[Found]
    values: list[Cell] = field(default_factory=list)
    place: Place = Place.HEAD
    title: str = ""
    """What stands over its column of labels, or left of its row of heads."""
    features: Features = field(default_factory=dict)
    roles: Mapping[Role, float] = field(default_factory=dict)
    confirmed: EntityType | None = None
    """The type that a reviewer gave it."""

    @property
    def role(self) -> Role:
        return max(self.roles, key=self.roles.__getitem__)


@dataclass(eq=False)
class Frame:
    item: PaperTable
    described: Mapping[Cell, Sequence[Label]]
    """For each numerical cell: its heads from the top, its groups' titles, then its row's labels."""
    headers: Sequence[Sequence[Label]]
    """TELIN's header rows and columns."""
    corner: str
    """The texts above the numbers that describe none of them."""
    spoken_of: Mapping[Cell, str]
    """For a change or a deviation, the head of the column that it speaks of."""

    @cached_property
    def labels(self) -> Sequence[Label]:
        return [label for header in self.headers for label in header]

    @cached_property
    def over_columns(self) -> Sequence[Sequence[Label]]:
        """The heads of each column of numbers."""
        columns = {value.col: labels for value, labels in self.described.items()}
        return [[label for label in labels if label.place is Place.HEAD] for labels in columns.values()]

    @cached_property
    def beside_rows(self) -> Sequence[Sequence[Label]]:
        """The labels and titles of each row of numbers."""
        rows = {value.row: labels for value, labels in self.described.items()}
        return [[label for label in labels if label.place is not Place.HEAD] for labels in rows.values()]


def frame_of(item: PaperTable, find: Callable[[str], Sequence[Found]]) -> Frame:
    described, spoken_of = _descriptions(item)
    labels: dict[Cell, Label] = {}
    for value, cells in described.items():
        for cell in cells:
            if cell not in labels:
                text = plain_label(cell.text) or cell.text
                labels[cell] = Label(cell, text, find(text))
            labels[cell].values.append(value)
    value_rows = {row for value in described for row in value.rows}
    first_row, first_col = min(value_rows, default=0), min((value.col for value in described), default=0)
    top = [cell for cell in item.table.cells if cell.row < first_row]
    filled = Counter(cell.row for cell in item.table.cells)
    headers = defaultdict(list)
    for cell in (cell for cell in item.table.cells if cell in labels):
        label = labels[cell]
        if any(value.row in cell.rows for value in label.values) or (
            filled[cell.row] > 1 and cell.cols.stop <= first_col and cell.row >= first_row
        ):
            label.place = Place.ROW
            label.title = _joined(one for one in top if cell.col in one.cols and one.col_span < _MOST_STUB_COLUMNS)
        elif cell.col < first_col or (filled[cell.row] == 1 and cell.row > first_row):
            label.place = Place.BAND
        else:
            label.title = _joined(one for one in top if cell.row in one.rows and one.col < first_col)
        headers[label.place, {Place.HEAD: cell.row, Place.ROW: cell.col, Place.BAND: 0}[label.place]].append(label)
    order = {Place.HEAD: 0, Place.BAND: 1, Place.ROW: 2}
    ordered = {
        value: sorted((labels[cell] for cell in cells), key=lambda one: order[one.place])
        for value, cells in described.items()
    }
    corner = _joined(cell for cell in top if cell not in labels or len(labels[cell].values) == len(described))
    return Frame(item, ordered, list(headers.values()), corner, spoken_of)


def _joined(cells: Iterable[Cell]) -> str:
    return " ; ".join(plain_label(cell.text) for cell in cells)


def _descriptions(item: PaperTable) -> tuple[dict[Cell, list[Cell]], dict[Cell, str]]:
    """TableLM's tuples, with the heads straight above a number and the labels and sizes straight left of it."""
    tuples = {one.cell: one.descriptions for one in item.tuples}
    paths = {one.cell: one.descriptions for one in header_path_tuples(item.table)} if tuples else {}
    naming = {cell for cells in tuples.values() for cell in cells}
    values = [cell for cell in item.table.cells if cell in tuples or (cell in paths and cell not in naming)]
    left, columns = _left_labels(item, values), {value.col for value in values}
    described, spoken_of = {}, {}
    for value in values:
        row, col, cells = value.row, value.col, list(tuples.get(value) or paths[value])
        own_rows = {at for cell in cells if cell.row + cell.row_span <= row and col in cell.cols for at in cell.rows}
        for cell in [cell for cell in cells if cell.row in own_rows and col not in cell.cols and cell.col in columns]:
            spoken_of[value] = cell.text
            cells.remove(cell)
        known = {(cell.row, cell.col) for cell in cells}
        heads = [
            cell
            for cell in paths.get(value, ())
            if (cell.row, cell.col) not in known
            and col in cell.cols
            and not (own_rows and not min(own_rows) - 2 <= cell.row <= max(own_rows) + 1)
        ]
        beside = [cell for cell in left[row] if cell.col < col and (cell.row, cell.col) not in known]
        if heads or beside:
            over, rest = list[Cell](), list(beside)
            for cell in (*cells, *heads):
                (over if cell.rows.stop <= row and cell.cols.stop > col - 3 and cell.col else rest).append(cell)
            cells = [*sorted(over, key=lambda cell: cell.row), *sorted(rest, key=lambda cell: (cell.col, cell.row))]
        described[value] = cells
    return described, spoken_of


def _left_labels(item: PaperTable, values: Sequence[Cell]) -> defaultdict[int, list[Cell]]:
    """By row, the cells before the first column of plain decimals."""
    decimals = Counter[int]()
    for value in values:
        number = parse_numbers(value.text)[0]
        decimals[value.col] += 1 if "." in number.value and not re.search("[A-Za-z]", number.unit) else -1
    stop = min((col for col, surplus in decimals.items() if surplus > 0), default=min(decimals, default=0) + 1)
    left = defaultdict(list)
    for cell in item.table.cells:
        if cell.col < min(stop, _MOST_STUB_COLUMNS) and is_label(cell):
            for row in cell.rows:
                left[row].append(cell)
    return left
