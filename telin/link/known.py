"""Scores that are known from elsewhere. A column that quotes them, under the same models, is of their board."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

_FEWEST_TELLING_DIGITS = 3


class Known(NamedTuple):
    score: float
    model: str
    benchmark: str
    subset: str
    metric: str
    board: int = -1
    """An index into the taxonomy's boards, for one of its rows."""
    papers: tuple[str, ...] = ()
    """The arXiv id and the title's key of the paper that it is from."""


def is_telling(digits: str) -> bool:
    """Whether meeting a number twice is more than chance: any board has a 0.5 or an 80."""
    return len(digits.replace(".", "").lstrip("-0")) >= _FEWEST_TELLING_DIGITS


def as_percent(score: float) -> float:
    """A fraction and its percentage are one score."""
    return round(100 * score if abs(score) <= 1 else score, 6)


def by_score(known: Iterable[Known]) -> dict[float, list[Known]]:
    index = defaultdict(list)
    for one in known:
        index[as_percent(one.score)].append(one)
    return dict(index)
