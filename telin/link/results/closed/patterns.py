"""A taxonomy's names as weighted words, ready to be looked for in a paper."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from telin.link.knowledge.lexicon import entity_words
from telin.link.results.hinted import MOST_WORDS
from telin.read.entities.vocabulary import GENERIC, METRICS
from telin.read.entities.words import forms, is_number, name_words, stem

_LIGHT = 0.3
_QUALIFIER = 0.5


@dataclass(frozen=True, eq=False)
class Pattern:
    words: tuple[str, ...]
    weights: tuple[float, ...]
    forms: tuple[tuple[str, range], ...]
    core: frozenset[int]
    """The places of the words without which it is another name."""
    implied: frozenset[int] = frozenset()
    """The places of version numbers that go without saying: a paper that knows one version gives none."""


def dataset_pattern(task: str, dataset: str, siblings: set[tuple[str, ...]]) -> Pattern:
    """The words that tell a dataset from its task's others must be near the number; the rest may be anywhere."""
    words = entity_words(dataset)[:MOST_WORDS] or (dataset.lower(),)
    shared = Counter(word for sibling in (*siblings, words) for word in set(sibling))
    bracketed = set(entity_words(" ".join(re.findall(r"\((.*?)\)", dataset))))
    of_task = set(map(stem, name_words(task)))
    core = [
        index
        for index, word in enumerate(words)
        if not index or not (word in GENERIC or stem(word) in of_task or (word in bracketed and not is_number(word)))
    ]
    weights = [
        max(_LIGHT, max(shared[word] - 1, 1) ** -0.5) if index in core else _LIGHT for index, word in enumerate(words)
    ]

    def is_first_version(index: int) -> bool:
        rivals = [sibling[index : index + 1] for sibling in siblings if sibling[:index] == words[:index]]
        return all(rival and is_number(rival[0]) and float(rival[0]) >= float(words[index]) for rival in rivals)

    before_details = len(entity_words(re.split(r" - |[,(]", dataset)[0])[:MOST_WORDS])
    implied = (index for index in range(1, before_details) if is_number(words[index]) and is_first_version(index))
    # A lone letter is a part of a name only beside its neighbour.
    kept = tuple((form, place) for form, place in forms(words) if len(form) > 1 or is_number(form) or len(words) == 1)
    return Pattern(words, tuple(weights), kept, frozenset(core), frozenset(implied))


def metric_pattern(words: tuple[str, ...]) -> Pattern:
    words = words[:MOST_WORDS]
    weights = _metric_weights(words)
    core = frozenset(index for index, weight in enumerate(weights) if weight == max(weights))
    return Pattern(words, tuple(weights), tuple(forms(words)), core)


def _metric_weights(words: Sequence[str]) -> list[float]:
    """An accuracy is top-1 unless it says otherwise, and "box AP" is mostly printed as AP."""
    has_metric = any(word in METRICS for word in words)
    weights = []
    for index, word in enumerate(words):
        if word in GENERIC or ("top", "1") in (words[index : index + 2], words[max(index - 1, 0) : index + 1]):
            weights.append(_LIGHT)
        else:
            weights.append(_QUALIFIER if has_metric and word not in METRICS and not is_number(word) else 1.0)
    return weights
