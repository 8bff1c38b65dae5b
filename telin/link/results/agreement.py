"""Columns of different papers that quote the same model with the same number, and so are one board."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from telin.link.results.study import Study

_MOST_TIED = 12
"""Of the columns that quote one number: it keeps the work in step with the collection."""


class Spot(NamedTuple):
    paper: int
    column: int


Ties = dict[Spot, Counter[Spot]]
"""For a column, how many numbers it shares with each other. One alone can be chance."""


def find_ties(studies: Sequence[Study]) -> Ties:
    quoting = defaultdict(list)
    for paper, study in enumerate(studies):
        for quote, column in study.quotes:
            quoting[quote].append(Spot(paper, column))
    shared = defaultdict(set)
    for (_, value), spots in quoting.items():
        for one, other in permutations(spots[:_MOST_TIED], 2) if len(spots) > 1 else ():
            if one.paper != other.paper:
                shared[one, other].add(value)
    ties: Ties = defaultdict(Counter)
    for (one, other), values in sorted(shared.items()):
        ties[one][other] = len(values)
    return dict(ties)
