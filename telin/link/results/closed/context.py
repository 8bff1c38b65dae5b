"""How near to a number each word of a taxonomy's name stands."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

import numpy as np

from telin.link.results.closed.patterns import Pattern
from telin.link.results.hinted import MOST_WORDS
from telin.link.results.learned.features import Features, Vector
from telin.read.entities.words import forms, is_number, name_key, name_words

Aliases = Mapping[str, Set[str]]
"""For a form, the other forms that it stands for."""

_ANY_NUMBER = "#"
_NEARNESS = np.array([0.0, 0.4, 0.6, 0.68, 0.78, 0.92, 0.96, 1.0], dtype=np.float32)


class Level(IntEnum):
    NOWHERE = 0
    PAPER = 1
    OFTEN = 2
    """In the title or abstract, or many times in the text."""
    SECTION = 3
    CITING = 4
    CAPTION = 5
    NOTE = 6
    HEAD = 7


class _Plane(IntEnum):
    WORD = 0
    JOINED = 1
    """The word, beside one of its neighbours in the name."""
    NUMBERED = 2
    """At a number of the name: the word before it, followed by any number."""
    PAIRED = 3
    """The same, followed by this number."""


def acronym_forms(acronyms: Mapping[str, str]) -> dict[str, set[str]]:
    aliases: defaultdict[str, set[str]] = defaultdict(set)
    for short, long in acronyms.items():
        aliases[name_key(short)] |= {form for form, _ in forms(name_words(long))}
        aliases[name_key(long)] |= {form for form, _ in forms(name_words(short))}
    return dict(aliases)


@lru_cache(maxsize=1 << 12)
def text_forms(text: str) -> frozenset[str]:
    words = name_words(text)
    numbered = (word + _ANY_NUMBER for word, following in pairwise(words) if is_number(following))
    return frozenset((*(form for form, _ in forms(words)), *numbered))


@lru_cache(maxsize=1 << 16)
def is_telling(form: str) -> bool:
    """In running text, a lone number or letter is everywhere."""
    return len(form) > 1 and not (is_number(form) and is_number(form[-1]))


class Names:
    """Patterns as the rows of a matrix with a place for each word, so that all are looked for at once."""

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self._shape = (len(_Plane), len(patterns), MOST_WORDS)
        self._weights = np.zeros(self._shape[1:], dtype=np.float32)
        self._core, self._implied, self._numbers = (np.zeros(self._shape[1:], dtype=bool) for _ in range(3))
        self._slots: defaultdict[str, list[int]] = defaultdict(list)
        self.with_form: defaultdict[str, list[int]] = defaultdict(list)
        for row, pattern in enumerate(patterns):
            self._weights[row, : len(pattern.words)] = np.divide(pattern.weights, sum(pattern.weights) or 1)
            self._core[row, list(pattern.core - pattern.implied)] = True
            self._implied[row, list(pattern.implied)] = True
            self._numbers[row, : len(pattern.words)] = list(map(is_number, pattern.words))
            for form, place in pattern.forms:
                self.with_form[form].append(row)
                for plane in (_Plane.WORD, _Plane.JOINED)[: 1 + (len(place) > 1 or len(pattern.words) == 1)]:
                    self._slots[form] += [self._slot(plane, row, index) for index in place]
            for index, (word, following) in enumerate(pairwise(pattern.words), 1):
                if is_number(following) and not is_number(word):
                    self._slots[word + _ANY_NUMBER].append(self._slot(_Plane.NUMBERED, row, index))
                    self._slots[word + following].append(self._slot(_Plane.PAIRED, row, index))

    def __len__(self) -> int:
        return self._shape[1]

    def levels(self, found: Iterable[str], level: Level, farther: Vector | None = None) -> Vector:
        """`level` for each word that one of the forms holds, and for the others what it was."""
        levels = np.zeros(self._shape, dtype=np.int8) if farther is None else farther.copy()
        levels.ravel()[[slot for form in found if form in self._slots for slot in self._slots[form]]] = level
        return levels

    def counts(self, counted: Mapping[str, int]) -> Features:
        """How often a paper has each name's first word, its rarest, and two of its words together."""
        counts = np.zeros(self._shape, dtype=np.float32)
        flat = counts.ravel()
        for form in counted.keys() & self._slots.keys():
            flat[self._slots[form]] = np.maximum(flat[self._slots[form]], counted[form])
        rarest = np.where(self._core, counts[_Plane.WORD], np.inf).min(axis=1)
        return {
            "first_count": np.log1p(counts[_Plane.WORD, :, 0]),
            "rarest_count": np.log1p(np.where(np.isinf(rarest), 0, rarest)),
            "joined_count": np.log1p(counts[_Plane.JOINED].max(axis=1)),
        }

    def share(self, levels: Vector, least: Level) -> Vector:
        """Of each name's weight, how much stands this near. `levels` may be a stack, one for each column."""
        return np.asarray(((levels[..., _Plane.WORD, :, :] >= least) * self._weights).sum(axis=-1))

    def nearness(self, levels: Vector) -> Vector:
        words = levels[..., _Plane.WORD, :, :]
        unsaid = np.minimum(words[..., :1], Level.CITING) * (self._implied & (words == 0))
        return np.asarray((_NEARNESS[words + unsaid] * self._weights).sum(axis=-1))

    def number_level(self, levels: Vector) -> Vector:
        """That of each name's farthest number; beyond all levels for a name without one."""
        return np.asarray(np.where(self._numbers, levels[..., _Plane.WORD, :, :], len(Level)).min(axis=-1))

    def rival_number(self, levels: Vector) -> Vector:
        """The level at which "CIFAR-100" stands nearer than "CIFAR-10" does, and as near as any 10."""
        word, _, numbered, paired = (levels[..., plane, :, :] for plane in _Plane)
        return np.asarray((numbered * ((numbered > paired) & (numbered >= word))).max(axis=-1))

    def features(self, levels: Vector, rows: Vector) -> Features:
        """`levels[k]` are those of the name `rows[k]`."""
        words, weights = levels[:, _Plane.WORD], self._weights[rows]
        return {
            **{f"in_{level.name.lower()}": ((words >= level) * weights).sum(axis=1) for level in list(Level)[1:]},
            "first_level": words[:, 0],
            "nearest_level": (words * ~self._numbers[rows]).max(axis=1),
            "farthest_level": np.where(self._core[rows], words, len(Level)).min(axis=1),
            "number_level": np.where(self._numbers[rows], words, len(Level)).min(axis=1),
            "joined_level": levels[:, _Plane.JOINED].max(axis=1),
        }

    def _slot(self, plane: _Plane, row: int, index: int) -> int:
        return (plane * self._shape[1] + row) * MOST_WORDS + index
