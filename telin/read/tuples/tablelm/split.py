"""The split of a table into numerical cells and the others.

A number that may be a head or a label, such as a year, is in both sets: the model decides which it is.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from telin.read.tables.numbers import parse_numbers
from telin.records import Cell

_MOST_HEADER_ROWS = 6
_MOST_STUB_COLUMNS = 3
_FILLER = re.compile(r"[-−–—‒‐_.…·:?*/\\✓✔√✗✘×•◦○●\ufffd\s]*|(?i:n\.?/?a\.?)")
_FILLER_AMONG_NUMBERS = re.compile(r"(?i)[xf]")
_ROUND = re.compile(r"-?(?:\d{1,4}|[1-9]\d?0+|0\.0*\d\d?|\d\.\d|\d+\.[05]0?)")
YEAR = re.compile(r"(?:1[89]|20)\d\d(?![\d,]|\.\d)")


@dataclass(frozen=True, slots=True)
class CellSets:
    """A dash or a tick is in neither."""

    values: frozenset[Cell]
    texts: frozenset[Cell]


def split_cells(cells: Sequence[Cell]) -> CellSets:
    values = {cell for cell in cells if parse_numbers(cell.text)}
    rows, columns = defaultdict(list), defaultdict(list)
    for cell in cells:
        if not _FILLER.fullmatch(cell.text):
            rows[cell.row].append(cell)
    with_values = {cell.row for cell in values if cell.col}
    words = {cell for row in rows.values() for cell in row} - values
    words -= {
        cell for cell in words if cell.col and cell.row in with_values and _FILLER_AMONG_NUMBERS.fullmatch(cell.text)
    }
    for cell in cells:
        if cell.row in with_values and (cell in words or cell in values):
            columns[cell.col].append(cell)
    doubtful = {
        *_maybe_heads([rows[row] for row in sorted(rows)], values),
        *_maybe_labels(columns, values, _stubs(cells)),
    }
    return CellSets(frozenset(values), frozenset(words | doubtful | {cell for cell in values if cell.col == 0}))


def _stubs(cells: Sequence[Cell]) -> set[int]:
    """The few columns before the first head of a group, and any that repeats the head of the first."""
    first_group = min((cell.col for cell in cells if cell.row == 0 and cell.col and cell.col_span > 1), default=1)
    corner = next((cell for cell in cells if cell.col == 0), None)
    again = {cell.col for cell in cells if corner and (cell.row, cell.text) == (corner.row, corner.text)}
    return again.union(range(first_group if first_group <= _MOST_STUB_COLUMNS + 1 else 1))


def _is_round(cell: Cell) -> bool:
    numbers = parse_numbers(cell.text)
    return all(_ROUND.fullmatch(number.value) and not number.spread for number in numbers)


def _maybe_heads(rows: Sequence[Sequence[Cell]], values: set[Cell]) -> Iterator[Cell]:
    heads: set[tuple[str, ...]] = set()
    rows_with_numbers, after_words = 0, True
    for index, row in enumerate(rows):
        numbers = [cell for cell in row if cell in values and cell.col]
        texts = tuple(cell.text for cell in numbers)
        has_label = row[0].col == 0
        early = index < _MOST_HEADER_ROWS and rows_with_numbers < (1 if has_label else 3)
        plain = 3 * sum(map(_is_round, numbers)) >= 2 * len(numbers) and all(
            one != other for one, other in pairwise(texts)
        )
        wordy = 2 * len(numbers) <= sum(cell.col > 0 for cell in row) > 1
        if index == 0 or (plain and (early or wordy or (after_words and not has_label))) or (early and wordy):
            heads.add(texts)
            yield from numbers
        elif len(row) == 1 or texts in heads:
            yield from numbers
        elif 2 * sum(bool(YEAR.match(cell.text)) for cell in numbers) > len(numbers):
            yield from (cell for cell in numbers if YEAR.match(cell.text))
        rows_with_numbers += bool(numbers)
        after_words = not numbers


def _maybe_labels(columns: dict[int, list[Cell]], values: set[Cell], stubs: set[int]) -> Iterator[Cell]:
    wordy = {col for col, cells in columns.items() if 2 * sum(cell in values for cell in cells) <= len(cells)}
    first = min(columns, default=0)
    sparse_stub = len(columns.get(0, ())) < 0.7 * len(columns.get(1, ()))
    for col, cells in columns.items():
        numbers = [cell for cell in cells if cell in values]
        years = 2 * sum(bool(YEAR.match(cell.text)) for cell in numbers) > len(numbers)
        leading = col == first or (col == 1 and sparse_stub) or (col < _MOST_STUB_COLUMNS and col + 1 in wordy)
        if col in wordy or col in stubs or years or (leading and all(map(_is_round, numbers))):
            yield from numbers
