"""How well a name agrees with the hints."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from telin.link.results.columns import Column, ScoreTable
from telin.link.results.learned.features import Vector
from telin.link.results.learned.hints import Hints, terms
from telin.link.results.study import Study

MOST_WORDS = 8
"""Of a name; the rest are left out."""
KINDS = ("task", "dataset", "metric")
SOURCES = ("heads", "caption", "title")
MEASURES = ("mean", "least", "share")


def hinted_words(kind: str, words: Sequence[str]) -> list[str]:
    return [f"{kind[0]}:{word}" for word in words[:MOST_WORDS]]


def column_terms(column: Column) -> set[str]:
    return terms("h", [" ".join(column.place.heads), *column.place.notes])


def caption_terms(table: ScoreTable) -> set[str]:
    return terms("c", [table.labelled.around.caption[:200]])


def name_terms(forms: Iterable[str]) -> set[str]:
    """As if a head or the caption had the name."""
    return {f"{source}:{form}" for source in "hc" for form in forms}


def title_terms(study: Study) -> set[str]:
    return terms("t", [study.prose.paper.title])


@dataclass(frozen=True)
class PaperHints:
    """The odds of each word, from each source."""

    heads: list[dict[str, float]]
    captions: list[dict[str, float]]
    title: dict[str, float]


def paper_hints(study: Study, hints: Hints) -> PaperHints:
    by_terms = {frozenset(found): found for found in map(column_terms, study.columns)}
    odds = {key: hints.odds(found) for key, found in by_terms.items()}
    return PaperHints(
        [odds[frozenset(column_terms(column))] for column in study.columns],
        [hints.odds(caption_terms(table)) for table in study.tables],
        hints.odds(title_terms(study)),
    )


class HintedNames:
    def __init__(self, kind: str, names: Sequence[Sequence[str]]) -> None:
        self._prefix = kind[0]
        self._numbers: dict[str, int] = {}
        self._words = np.full((len(names), MOST_WORDS), -1)
        for row, name in enumerate(names):
            words = dict.fromkeys(hinted_words(kind, name))
            self._words[row, : len(words)] = [self._numbers.setdefault(word, len(self._numbers)) for word in words]
        self._lengths = np.maximum((self._words >= 0).sum(axis=1), 1)

    def agreement(self, odds: Mapping[str, float]) -> Vector:
        """For each name, the `MEASURES`: its words' mean and least odds, and their share of all that is hinted."""
        vector, total = np.zeros(len(self._numbers) + 1, dtype=np.float32), 0.0
        for word, value in odds.items():
            if word[0] == self._prefix:
                total += value * value
                if word in self._numbers:
                    vector[self._numbers[word]] = value
        found = vector[self._words]
        least = np.where(self._words >= 0, found, found[:, :1]).min(axis=1)
        return np.column_stack([found.sum(axis=1) / self._lengths, least, (found**2).sum(axis=1) / (total + 0.1)])
