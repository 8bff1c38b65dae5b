"""Features as named columns of numbers, one row a choice."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from telin.errors import TelinError

Vector = NDArray[Any]
Features = dict[str, Vector]
Row = Mapping[str, float]


def from_rows(rows: Sequence[Row]) -> Features:
    """All rows have the same names, in the same order."""
    matrix = np.array([list(row.values()) for row in rows], dtype=np.float32)
    return dict(zip(rows[0], matrix.T, strict=True)) if rows else {}


def row_count(features: Features) -> int:
    return len(next(iter(features.values()), ()))


def taken(features: Features, rows: Vector | Sequence[int], prefix: str = "") -> Features:
    rows = np.asarray(rows, dtype=np.intp)
    return {prefix + name: column[rows] for name, column in features.items()}


def joined(parts: Sequence[Features]) -> Features:
    parts = [part for part in parts if row_count(part)]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]} if parts else {}


def as_matrix(features: Features, names: Sequence[str]) -> NDArray[np.float32]:
    if unknown := [name for name in names if name not in features]:
        raise TelinError(f"The linker asks for the feature '{unknown[0]}', which this version lacks: train it again")
    return np.array([features[name] for name in names], dtype=np.float32).T.copy()


def group_numbers(keys: Sequence[Hashable]) -> Vector:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def group_max(values: Vector, groups: Vector) -> Vector:
    """For each row, the largest value in its group."""
    return _dense_max(values, np.unique(groups, return_inverse=True)[1])


def _dense_max(values: Vector, dense: Vector) -> Vector:
    largest = np.full(len(values), -np.inf)
    np.maximum.at(largest, dense, values)
    return largest[dense]


def group_sum(values: Vector, groups: Vector) -> Vector:
    _, dense = np.unique(groups, return_inverse=True)
    return np.bincount(dense, values)[dense]


def lead(values: Vector, groups: Vector) -> Vector:
    """By how much a row is ahead of the best other in its group, or of zero if it is alone. Trees cannot compare."""
    values = np.asarray(values, dtype=np.float64)
    _, dense = np.unique(groups, return_inverse=True)
    top = _dense_max(values, dense)
    on_top = values == top
    second = np.maximum(_dense_max(np.where(on_top, -np.inf, values), dense), np.minimum(top, 0))
    return np.where(on_top & (np.bincount(dense, on_top)[dense] == 1), values - second, values - top)
