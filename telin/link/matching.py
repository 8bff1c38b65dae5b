"""Which name a cell's text is a spelling of: TELIN's Eq. 1 and 2."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from thefuzz import fuzz

from telin.link.names import is_number, name_key, name_words
from telin.read.entities.embedding import Embedder

_LEAST_MATCH = 0.8
"""Eq. 2, from which a text may be a spelling of a name. The scorer has the last word."""
_MOST_EMBEDDED, _LEAST_LETTERS = 3, 80
_LARGEST_BLOCK = 60
"""A letter group that more names share is too common to find candidates by."""
_GROUP_LETTERS = 4
_SHORTLIST = 12


def character_similarity(one: str, other: str) -> float:
    """Eq. 1, from 0 to 1."""
    return float(max(fuzz.token_set_ratio(one, other), fuzz.ratio(one.lower(), other.lower()))) / 100


def match_score(characters: float, cosine: float) -> float:
    """Eq. 2, rounded so that no match hangs on the last bits of a vector."""
    return round((characters + cosine) / 2, 3)


def may_be_same(one: str, other: str) -> bool:
    """Eq. 1 is 1 for any name that holds the other, but RACE-high is not RACE, nor CIFAR-100 CIFAR-10."""
    short, long = sorted((name_words(one), name_words(other)), key=len)
    if len(short) < len(long) and set(short) < set(long):
        return False
    return _fixed_parts(one) == _fixed_parts(other) and fuzz.ratio(name_key(one), name_key(other)) >= _LEAST_LETTERS


class NameIndex:
    """Finds a text's likely matches through the rare letter groups that it shares with them.

    A text looks at no more than a block of names a group, so the work grows with the texts, not with the pairs.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._with_group: defaultdict[str, list[str]] = defaultdict(list)
        for name in sorted(names):
            for group in _groups(name):
                self._with_group[group].append(name)

    def candidates(self, text: str) -> list[str]:
        blocks = (self._with_group.get(group, ()) for group in _groups(text))
        shared = Counter(name for block in blocks if len(block) <= _LARGEST_BLOCK for name in block)
        return sorted(shared, key=lambda name: (-shared[name], len(name), name))[:_SHORTLIST]


def match_names(texts: Iterable[str], index: NameIndex, embedder: Embedder) -> dict[str, tuple[str, float]]:
    """The best name for each text that has one, and its score. Only strings that could match are embedded."""
    close = {}
    for text in sorted(set(texts)):
        scored = [
            (character_similarity(text, name), name) for name in index.candidates(text) if may_be_same(text, name)
        ]
        if kept := sorted((pair for pair in scored if pair[0] >= _LEAST_MATCH), key=lambda pair: -pair[0]):
            close[text] = kept[:_MOST_EMBEDDED]
    strings = sorted({*close, *(name for pairs in close.values() for _, name in pairs)})
    if not strings:
        return {}
    vectors = dict(zip(strings, embedder.embed(strings), strict=True))
    best = {
        text: max((match_score(similar, float(vectors[text] @ vectors[name])), name) for similar, name in pairs)
        for text, pairs in close.items()
    }
    return {text: (name, score) for text, (score, name) in best.items() if score >= _LEAST_MATCH}


def _groups(text: str) -> set[str]:
    key = f"^{name_key(text)}$"
    return {key[start : start + _GROUP_LETTERS] for start in range(len(key) - _GROUP_LETTERS + 1)}


def _fixed_parts(text: str) -> Sequence[str]:
    """Numbers, single letters (the L of ROUGE-L) and plus signs."""
    return [word for word in name_words(text) if is_number(word) or len(word) == 1]
