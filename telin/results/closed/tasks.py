"""How well a paper and one of its tables speak of each of a taxonomy's tasks."""

import math
from collections import Counter
from collections.abc import Iterable

from telin.entities.words import name_words, stem

_SPOKEN_OF = 0.55
_BODY_MOST, _BODY_STEP = 0.7, 0.14
_LEAST_FIT = 0.45


def stems(texts: Iterable[str]) -> Counter[str]:
    return Counter(stem(word) for text in texts for word in name_words(text))


def body_prominence(texts: Iterable[str]) -> dict[str, float]:
    return {word: min(_BODY_MOST, _BODY_STEP * math.log2(1 + count)) for word, count in stems(texts).items()}


def raised(prominence: dict[str, float], texts: Iterable[str], to: float) -> dict[str, float]:
    return prominence | {word: max(to, prominence.get(word, 0.0)) for word in stems(texts)}


def task_fit(task: str, prominence: dict[str, float]) -> tuple[float, float]:
    """How far the task's words are prominent, from 0 to 1; and a figure that ranks tasks against each other.

    The second rewards each prominent word, so "unsupervised machine translation" beats "machine translation"
    only in a paper that dwells on "unsupervised".
    """
    found = [prominence.get(word, 0.0) for word in stems([task])] or [_SPOKEN_OF]
    mean = (sum(found) / len(found) + min(found)) / 2
    rank = sum(min(value - _SPOKEN_OF, 2 * (value - _SPOKEN_OF) - 0.3) for value in found)
    return _LEAST_FIT + (1 - _LEAST_FIT) * min(1.0, mean / _BODY_MOST), rank
