"""Which mention a cell's text is a spelling of: TELIN's Eq. 1 and 2."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from thefuzz import fuzz

from telin.link.thresholds import SETTINGS
from telin.read.entities.embedding import Embedder
from telin.read.entities.words import is_number, name_key, name_words

_GROUP_LETTERS = 4
_SHORTLIST = 12


def character_similarity(one: str, other: str) -> float:
    """Eq. 1, from 0 to 1."""
    return float(max(fuzz.token_set_ratio(one, other), fuzz.ratio(one.lower(), other.lower()))) / 100


def match_score(characters: float, cosine: float) -> float:
    """Eq. 2, rounded so that no match hangs on the last bits of a vector."""
    return round((characters + cosine) / 2, 3)


def may_be_same(one: str, other: str) -> bool:
    """Eq. 1 is 1 for "CIFAR" and "CIFAR-100", and near it for En-De and De-En. Neither pair is one name."""
    return _fixed_parts(one) == _fixed_parts(other)


class NameIndex:
    """Finds a text's likely matches through the rare letter groups that it shares with them.

    A text looks at no more than `match_block` names a group, so the work grows with the texts, not with the pairs.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._with_group: defaultdict[str, list[str]] = defaultdict(list)
        for name in sorted(names):
            for group in _groups(name):
                self._with_group[group].append(name)

    def candidates(self, text: str) -> list[str]:
        blocks = (self._with_group.get(group, ()) for group in _groups(text))
        shared = Counter(name for block in blocks if len(block) <= SETTINGS.match_block for name in block)
        return sorted(shared, key=lambda name: (-shared[name], len(name), name))[:_SHORTLIST]


def match_names(texts: Iterable[str], names: Iterable[str], embedder: Embedder) -> dict[str, str]:
    """The best name for each text that has one. Only strings that could reach the threshold are embedded, once."""
    index = NameIndex(names)
    least = 2 * SETTINGS.match_score - 1
    close = {}
    for text in sorted(set(texts)):
        scored = [
            (character_similarity(text, name), name) for name in index.candidates(text) if may_be_same(text, name)
        ]
        if kept := sorted((pair for pair in scored if pair[0] >= least), key=lambda pair: -pair[0]):
            close[text] = kept[: SETTINGS.match_candidates]
    strings = sorted({*close, *(name for pairs in close.values() for _, name in pairs)})
    if not strings:
        return {}
    vectors = dict(zip(strings, embedder.embed(strings), strict=True))
    matches = {}
    for text, pairs in close.items():
        score, name = max((match_score(similar, float(vectors[text] @ vectors[name])), name) for similar, name in pairs)
        if score >= SETTINGS.match_score:
            matches[text] = name
    return matches


def _groups(text: str) -> set[str]:
    key = f"^{name_key(text)}$"
    return {key[start : start + _GROUP_LETTERS] for start in range(len(key) - _GROUP_LETTERS + 1)}


def _fixed_parts(text: str) -> Sequence[str]:
    """Numbers, single letters (the L of ROUGE-L), plus signs and language pairs."""
    return [
        word
        for word in name_words(text)
        if is_number(word) or word == "plus" or len(word) == 1 or (len(word), word[2:4]) == (6, "to")
    ]
