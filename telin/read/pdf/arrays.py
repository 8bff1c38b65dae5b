"""Between records and arrays, at less cost than numpy's and Python's own ways."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from telin.records import Box

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Row = TypeVar("Row", bound=tuple[Any, ...])


@dataclass(frozen=True, slots=True, eq=False)
class Strings:
    """A column of strings of which few differ, so that each is looked at once."""

    distinct: Sequence[str]
    codes: Ints

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        codes: dict[str, int] = {}
        coded = [codes.setdefault(string, len(codes)) for string in strings]
        return cls(list(codes), np.array(coded, dtype=np.intp))

    def __getitem__(self, picked: Ints | Mask | slice) -> "Strings":
        return Strings(self.distinct, self.codes[picked])

    def at(self, index: int) -> str:
        return self.distinct[self.codes.item(index)]

    def tolist(self) -> list[str]:
        strings: list[str] = np.array(self.distinct, dtype=object)[self.codes].tolist()
        return strings

    def where(self, test: Callable[[str], object]) -> Mask:
        return np.fromiter(map(test, self.distinct), bool, len(self.distinct))[self.codes]

    def changed(self, strings: Mapping[int, str]) -> "Strings":
        both, codes = Strings.of([*self.distinct, *strings.values()]), self.codes.copy()
        codes[list(strings)] = both.codes[len(self.distinct) :]
        return Strings(both.distinct, codes)


def sides(boxes: Sequence[Box]) -> Floats:
    """The lefts, tops, rights and bottoms."""
    return np.fromiter(chain.from_iterable(boxes), np.float64, 4 * len(boxes)).reshape(-1, 4).T


def rows_of(kind: type[Row], *columns: Iterable[object]) -> list[Row]:
    """Named tuples, from a column for every field."""
    return list(map(tuple.__new__, repeat(kind), zip(*columns, strict=True)))


def boxes_of(*edges: Floats) -> list[Box]:
    return rows_of(Box, *(edge.tolist() for edge in edges))


def run_starts(joined: Mask) -> Ints:
    """The first item of each run, given for all items but the first whether they go on with the one before."""
    return np.concatenate([[True], ~joined]).nonzero()[0]


def run_lengths(starts: Ints, count: int) -> Ints:
    return np.asarray(np.concatenate([starts[1:], [count]]) - starts)


def kinds_of(*columns: NDArray[Any]) -> tuple[list[tuple[Any, ...]], Ints]:
    """The distinct rows in the order in which they come, and which of them each row is. Quick where rows repeat."""
    if not len(columns[0]):
        return [], np.zeros(0, dtype=np.intp)
    starts = run_starts(np.logical_and.reduce([column[1:] == column[:-1] for column in columns]))
    kinds: dict[tuple[Any, ...], int] = {}
    rows = zip(*(column[starts].tolist() for column in columns), strict=True)
    numbers = [kinds.setdefault(row, len(kinds)) for row in rows]
    return list(kinds), np.repeat(numbers, run_lengths(starts, len(columns[0])))
