"""Precision, recall and F1, in percent."""

from collections.abc import Hashable, Set
from typing import NamedTuple


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float


def from_counts(hits: int, predicted: int, expected: int) -> Scores:
    if not hits:
        return Scores(0.0, 0.0, 0.0)
    return Scores(100 * hits / predicted, 100 * hits / expected, 200 * hits / (predicted + expected))


def from_sets(predicted: Set[Hashable], expected: Set[Hashable]) -> Scores:
    return from_counts(len(predicted & expected), len(predicted), len(expected))
