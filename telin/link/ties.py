"""Columns of different papers that quote the same models with the same numbers. One number alone can be chance."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from telin.link.known import Known, as_percent, is_telling
from telin.link.names import name_key, same_model
from telin.link.proposals import Proposal, Spot

SURE = 0.7
"""The probability from which a paper's name is taught to the others."""
_LEAST_TO_SETTLE = 0.5
_MOST_TIED = 12
"""Of the columns that quote one number: it keeps the work in step with the collection."""
_FEWEST_SHARED = 2
_PAPERS_AT_ONCE = 200

_QUOTE = np.dtype([("number", "<u8"), ("score", "<f8"), ("column", "<i4")])
_COLUMN = np.dtype([("names", "<u8", 2), ("odds", "<f8", 2), ("confidence", "<f8")])

Ties = Mapping[Spot, Mapping[Spot, list[Known]]]
"""For a column, the scores that it shares with each of other papers, as those have them."""


class Quotes(NamedTuple):
    """A paper's numbers by which its columns can be known elsewhere. A million are compared as arrays."""

    numbers: bytes
    models: list[str]
    columns: bytes
    """How sure each is of its benchmark and its metric."""
    names: list[tuple[int, int, str, str, str]]
    """Each column's table, place in it, benchmark, subset and metric."""


def quotes_of(proposal: Proposal) -> Quotes:
    numbers, models, columns, names = [], [], [], []
    places: dict[tuple[int, int], int] = {}
    for table in proposal.tables:
        for number in table.numbers:
            model = table.lines[number.line].model
            if number.rejected or not is_telling(str(number.value)) or not (key := name_key(model)):
                continue
            if (place := (table.number, number.column)) not in places:
                places[place], column = len(places), table.columns[number.column]
                named = column.benchmark, column.metric
                columns.append(
                    ([_code(one.key) for one in named], [one.probability for one in named], column.confidence)
                )
                names.append((*place, column.benchmark.text, column.subset.text, column.metric.text))
            score = float(number.value)
            numbers.append((_code(f"{as_percent(score)} {key[:2]}"), score, places[place]))
            models.append(model)
    return Quotes(np.array(numbers, _QUOTE).tobytes(), models, np.array(columns, _COLUMN).tobytes(), names)


@lru_cache(maxsize=1 << 12)
def _code(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


class Quoting:
    """Who quotes what in a collection."""

    def __init__(self, papers: Mapping[str, Quotes]) -> None:
        self._papers = sorted(papers)
        quotes = [papers[name] for name in self._papers]
        self._models = [model for one in quotes for model in one.models]
        self._names = [names for one in quotes for names in one.names]
        self._columns = np.frombuffer(b"".join(one.columns for one in quotes), _COLUMN)
        numbers = np.frombuffer(b"".join(one.numbers for one in quotes), _QUOTE)
        self._scores = numbers["score"]
        self._paper = np.repeat(np.arange(len(quotes)), [len(one.models) for one in quotes]).astype(np.intp)
        self._column = np.cumsum([0, *(len(one.names) for one in quotes)])[self._paper] + numbers["column"]
        self._order = np.argsort(numbers["number"], kind="stable")
        _, starts, group, sizes = np.unique(
            numbers["number"][self._order], return_index=True, return_inverse=True, return_counts=True
        )
        self._start, self._size = np.empty_like(self._order), np.empty_like(self._order)
        self._start[self._order], self._size[self._order] = starts[group], np.minimum(sizes, _MOST_TIED)[group]

    def ties(self, papers: Iterable[str]) -> Ties:
        """Of those papers' columns."""
        wanted = set(papers)
        chosen = np.array([name in wanted for name in self._papers], dtype=bool)
        ties = defaultdict[Spot, dict[Spot, list[Known]]](dict)
        for spot, other, known in self._tied(*self._pairs(np.flatnonzero(chosen[self._paper]))):
            ties[spot][other] = known
        return dict(ties)

    def settled(self) -> dict[str, tuple[Known, ...]]:
        """For each paper, its scores as the columns have them that are surer of their names."""
        known = defaultdict[str, dict[Known, None]](dict)
        cuts = np.searchsorted(self._paper, np.arange(_PAPERS_AT_ONCE, len(self._papers), _PAPERS_AT_ONCE))
        for numbers in np.split(np.arange(len(self._paper)), cuts):
            own, theirs = self._pairs(numbers)
            one, two = self._columns[self._column[theirs]], self._columns[self._column[own]]
            tells = (one["odds"] >= SURE) & (one["odds"] > two["odds"])
            tells &= (one["names"] != two["names"]) | (two["odds"] < SURE)
            settles = tells.any(axis=1) & (one["confidence"] >= _LEAST_TO_SETTLE)
            for spot, _, shared in self._tied(own[settles], theirs[settles]):
                known[spot.paper].update(dict.fromkeys(shared))
        return {paper: tuple(shared) for paper, shared in known.items()}

    def _pairs(self, numbers: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Each of these, with each of the first of its like in other papers."""
        which, place = np.nonzero(np.arange(_MOST_TIED) < self._size[numbers, None])
        own = numbers[which]
        theirs = self._order[self._start[own] + place]
        apart = self._paper[own] != self._paper[theirs]
        return own[apart], theirs[apart]

    def _tied(self, own: NDArray[np.intp], theirs: NDArray[np.intp]) -> Iterator[tuple[Spot, Spot, list[Known]]]:
        columns = self._column[own] * len(self._names) + self._column[theirs]
        _, pair, counts = np.unique(columns, return_inverse=True, return_counts=True)
        often = np.flatnonzero(counts[pair] >= _FEWEST_SHARED)
        often = often[np.argsort(pair[often], kind="stable")]
        own, theirs, models = own[often], theirs[often], self._models
        rows = zip(pair[often].tolist(), own.tolist(), theirs.tolist(), self._scores[theirs].tolist(), strict=True)
        for _, of_pair in groupby(rows, key=lambda row: row[0]):
            same = [row for row in of_pair if same_model(models[row[1]], models[row[2]])]
            if len({row[3] for row in same}) >= _FEWEST_SHARED:
                _, one, other, _ = same[0]
                names = self._names[self._column[other]][2:]
                yield self._spot(one), self._spot(other), [Known(row[3], models[row[2]], *names) for row in same]

    def _spot(self, number: int) -> Spot:
        return Spot(self._papers[self._paper[number]], *self._names[self._column[number]][:2])
