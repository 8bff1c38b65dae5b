"""How much a paper and one of its tables speak of each of a taxonomy's tasks."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from statistics import fmean

from telin.entities.words import name_words, stem

Prominence = dict[str, float]
"""From 0 to 1, for stems and for pairs of neighbouring stems."""

_SPOKEN_OF = 0.5
_BODY_MOST, _BODY_STEP = 0.7, 0.2


def body_prominence(texts: Iterable[str]) -> Prominence:
    return {term: min(_BODY_MOST, _BODY_STEP * math.log2(1 + count)) for term, count in _terms(texts).items()}


def raised(prominence: Prominence, texts: Iterable[str], to: float) -> Prominence:
    return prominence | {term: max(to, prominence.get(term, 0.0)) for term in _terms(texts)}


def task_fit(task: str, prominence: Prominence) -> tuple[float, float]:
    """How far the task is prominent, from 0 to 1; and a figure that ranks tasks against each other.

    The second rewards each prominent word, so "unsupervised machine translation" beats "machine translation"
    only in a paper that dwells on "unsupervised".
    """
    terms = _terms([task])
    single = [prominence.get(term, 0.0) for term in terms if " " not in term] or [_SPOKEN_OF]
    paired = [prominence.get(term, 0.0) for term in terms if " " in term] or single
    fit = min(1.0, (min(single) + fmean(single) + fmean(paired)) / 3 / _BODY_MOST)
    return fit, sum(min(value - _SPOKEN_OF, 2 * (value - _SPOKEN_OF) - 0.2) for value in single) + fmean(paired)


def _terms(texts: Iterable[str]) -> Counter[str]:
    terms = Counter[str]()
    for text in texts:
        stems = [stem(word) for word in name_words(text)]
        terms.update([*stems, *map(" ".join, pairwise(stems))])
    return terms
