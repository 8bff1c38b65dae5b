"""Tuples from the grid alone: a number is described by the heads above it and the labels left of it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from telin.read.tables.numbers import parse_numbers
from telin.records import Cell, NumericTuple, Paper, PaperTable, Table

if TYPE_CHECKING:
    from telin.read.pdf import Page

_MOST_HEADER_ROWS = 4
_INDENT_STEP = 3.0
_PLACEHOLDER = re.compile(r"[\W_]*|(?i:n\.?/?a\.?|oom|none|yes|no|[xyn]|unk(nown)?)\W*")

Row = Sequence[Cell]


class HeaderPaths:
    def extract(self, number: int, table: Table, page: "Page | None") -> PaperTable:
        return PaperTable(number, table, header_path_tuples(table))


def header_path_tuples(table: Table) -> tuple[NumericTuple, ...]:
    count = max((cell.rows.stop for cell in table.cells), default=0)
    rows = [[cell for cell in table.cells if cell.row == index] for index in range(count)]
    first_body_row = _first_body_row(rows, table.ruled_rows)
    body = [cell for cell in table.cells if cell.row >= first_body_row]
    label_columns = _label_columns(body)
    values = {cell for cell in body if _is_number(cell) and cell.col not in label_columns}
    if not values:
        return ()
    first_value_column = min(cell.col for cell in values)
    labels = [cell for cell in body if cell.col in label_columns and is_label(cell)]

    heads: list[Row] = [row for row in rows[:first_body_row] if row]
    titles: list[Cell] = []
    previous_had_values, section_start = True, first_body_row
    tuples = []
    for index in range(first_body_row, count):
        row = rows[index]
        if row_values := [cell for cell in row if cell in values]:
            left = _row_labels(index, labels, rows, section_start, first_value_column)
            for value in row_values:
                above = _column_heads(value, heads, first_value_column)
                tuples.append(NumericTuple(value, (*above, *titles, *(cell for cell in left if cell.col < value.col))))
        elif len(new_heads := [cell for cell in row if cell.col >= first_value_column and is_label(cell)]) > 1:
            if not any(cell.col in label_columns for cell in new_heads) or _repeats(new_heads, heads):
                heads = [row] if previous_had_values else [*heads, row]
                titles, section_start = [], index + 1
        elif len(row) == 1 and is_label(row[0]) and row[0].row_span == 1:
            titles, section_start = [row[0]], index + 1
        previous_had_values = bool(row_values)
    return tuple(tuples)


def _is_number(cell: Cell) -> bool:
    return bool(parse_numbers(cell.text))


def is_label(cell: Cell) -> bool:
    return not _PLACEHOLDER.fullmatch(cell.text)


def _repeats(row: Row, heads: Sequence[Row]) -> bool:
    return any(cell.text == head.text for cell in row for line in heads for head in line)


def _first_body_row(rows: Sequence[Row], ruled_rows: Sequence[int]) -> int:
    """Heads can be numbers too (the 1, 5 and 10 under "Hits@"), so a rule or a spanning head has the last word."""
    with_numbers = [index for index, row in enumerate(rows) if any(_is_number(cell) for cell in row if cell.col)]
    if not with_numbers:
        return len(rows)
    first = with_numbers[0]
    if len(with_numbers) > 1 and first < _MOST_HEADER_ROWS and _numbers_are_heads(rows, first, ruled_rows):
        first += 1
    # Between the heads and the first numbers there may be a group's title, or a row of dashes.
    while first > 1 and _is_body_without_numbers(rows[first - 1], first - 1, ruled_rows):
        first -= 1
    return first


def _numbers_are_heads(rows: Sequence[Row], index: int, ruled_rows: Sequence[int]) -> bool:
    numbers = [cell.text for cell in rows[index] if _is_number(cell)]
    precise = any(re.search(r"\d\d\.\d|\.\d{3}", text) for text in numbers)
    if index == 0:
        return not precise or any(not _is_number(cell) and is_label(cell) for cell in rows[0][1:])
    has_label = rows[index][0].col == 0
    under_span = any(cell.col_span > 1 and cell.col for cell in rows[index - 1])
    first_rule = min((row for row in ruled_rows if row), default=None)
    return not precise and (first_rule == index + 1 or (under_span and not has_label))


def _is_body_without_numbers(row: Row, index: int, ruled_rows: Sequence[int]) -> bool:
    labels = [cell for cell in row if is_label(cell)]
    if len(labels) != 1:
        return False
    return labels[0].col == 0 and (len(row) > 1 or labels[0].col_span > 1 or index in ruled_rows)


def _label_columns(body: Sequence[Cell]) -> set[int]:
    """The columns that hold mostly words; the first column always, unless it is the only one with numbers."""
    with_numbers = {cell.row for cell in body if _is_number(cell)}
    balance = Counter[int]()
    for cell in body:
        if is_label(cell) and with_numbers.intersection(cell.rows):
            balance[cell.col] += -1 if _is_number(cell) else 1
    words = {col for col, surplus in balance.items() if surplus > 0}
    return words or ({0} if len(balance) > 1 and not any("." in cell.text for cell in body if cell.col == 0) else set())


def _column_heads(value: Cell, heads: Sequence[Row], first_value_column: int) -> list[Cell]:
    found: list[Cell] = []
    for level, row in enumerate(heads):
        head = next((cell for cell in row if value.col in cell.cols), None)
        covered = any(value.col in cell.cols and cell.rows.stop > row[0].row for cell in found)
        if head is None and not covered and _is_in_repeated_group(value.col, heads[level + 1 :]):
            over_values = [cell for cell in row if cell.col >= first_value_column]
            head = min(over_values, key=lambda cell: (_distance(cell, value.col), cell.col), default=None)
        if head and is_label(head):
            found.append(head)
    return found


def _distance(cell: Cell, col: int) -> int:
    return max(cell.col - col, col - cell.cols[-1])


def _is_in_repeated_group(col: int, lower_heads: Sequence[Row]) -> bool:
    """A head that stands several times in its row ("F1 ... F1") needs one above it to tell them apart."""
    return any(
        sum(other.text == cell.text for other in row) > 1 for row in lower_heads[:1] for cell in row if col in cell.cols
    )


def _row_labels(
    index: int, labels: Sequence[Cell], rows: Sequence[Row], section_start: int, first_value_column: int
) -> list[Cell]:
    own = [cell for cell in labels if index in cell.rows]
    earlier = [cell for cell in reversed(labels) if section_start <= cell.row < index]
    found = list(own)
    # A label left blank repeats the one above, if something right of it tells the rows apart.
    stub_columns = {cell.col for cell in labels if cell.col < first_value_column}
    for col in stub_columns - {col for cell in own for col in cell.cols}:
        if col == min(stub_columns) and any(cell.col > col for cell in rows[index]):
            found += [cell for cell in earlier if cell.col == col][:1]
    for label in own[:1]:
        above = (cell for cell in earlier if cell.col == label.col)
        found += [cell for cell in above if cell.indent < label.indent - _INDENT_STEP][:1]
    return sorted(found, key=lambda cell: (cell.col, cell.row))


def without_tablelm(paper: Paper) -> Paper:
    """As `--tuple-model header-paths` would have read it."""
    tables = (replace(item, tuples=header_path_tuples(item.table), roles=()) for item in paper.tables)
    return replace(paper, tables=tuple(tables))
