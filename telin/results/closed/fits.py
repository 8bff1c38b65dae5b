"""The factors of a board's confidence for one column of numbers. Each is 1 at best, and 0 rules the board out."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from telin.entities.metrics import is_share
from telin.entities.vocabulary import METRICS, NOT_SCORES, SPLITS
from telin.entities.words import forms, is_number
from telin.results.closed.context import Level, Text
from telin.results.closed.patterns import BoardPattern, Pattern
from telin.results.placement import looks_like_errors

# By `Level`. A metric is often said once for a whole paper; a dataset seldom is.
_DATASET_NEARNESS = (0.0, 0.4, 0.65, 0.78, 0.92, 0.96, 1.0)
_METRIC_NEARNESS = (0.0, 0.55, 0.68, 0.78, 0.92, 0.92, 1.0)
_NAMELESS_METRIC, _UNSAID_ONLY_METRIC, _FAR_CUT_OFF = 0.8, 0.5, 0.5
_COMPLEMENTS = {"accuracy": "error", "error": "accuracy"}
_NEUTRAL = frozenset(
    (*SPLITS, "all", "overall", "total", "mean", "result", "results", "performance", "single", "model", "top1", "at")
)
_FOREIGN_INNER, _FOREIGN_OUTER, _FOREIGN_NAME, _PARTLY_FOREIGN = 0.25, 0.8, 0.3, 0.45


@dataclass(frozen=True)
class Head:
    words: tuple[str, ...]
    short_for: Mapping[range, Set[str]]
    is_name: bool
    """The collection knows it as a dataset or a metric."""


def dataset_fit(dataset: Pattern, found: Sequence[Level]) -> float:
    found = list(found)
    for index in sorted(dataset.implied):
        found[index] = found[index] or min(found[index - 1], Level.CITING)
    return dataset.mean(_DATASET_NEARNESS[level] for level in found)


def metric_fit(pattern: BoardPattern, found: Sequence[Level]) -> float:
    metric = pattern.metric
    if not metric.words:
        return _NAMELESS_METRIC
    fit = metric.mean(_METRIC_NEARNESS[level] for level in found)
    for index, (before, level) in enumerate(pairwise(found), 1):
        # A column headed "AP" is not AP50 because the caption has a 50.
        if is_number(metric.words[index]) and metric.weights[index] == 1 and level < max(before, Level.CITING):
            fit *= _FAR_CUT_OFF
    return max(fit, _UNSAID_ONLY_METRIC * pattern.only_metric)


def complemented(metric: Pattern, found: list[Level], texts: Sequence[Text], typical: Decimal) -> list[Level] | None:
    """If the table has errors for a board of accuracies, or the reverse: the levels with that word in its place.

    The nearer word decides where a head or the caption has one, and otherwise the size of the numbers.
    """
    for index, word in enumerate(metric.words):
        if other := _COMPLEMENTS.get(word):
            level = max((text.level for text in texts if other in text.forms), default=Level.NOWHERE)
            if level != found[index] and max(level, found[index]) >= Level.CAPTION:
                is_other = level > found[index]
            else:
                is_other = bool(level) and looks_like_errors(typical) == (other == "error")
            if is_other:
                return [*found[:index], level, *found[index + 1 :]]
    return None


def heads_fit(heads: Sequence[Head], pattern: BoardPattern) -> float:
    """A head that the board leaves unexplained belongs to another board."""
    known = pattern.forms | (_COMPLEMENTS.keys() if pattern.forms & _COMPLEMENTS.keys() else set())
    fit = 1.0
    for head in heads:
        innermost = head is heads[-1]
        covered = {index for form, place in forms(head.words) if form in known for index in place}
        covered.update(*(place for place, longs in head.short_for.items() if not longs.isdisjoint(known)))
        neutral = {index for form, place in forms(head.words) if form in _NEUTRAL for index in place}
        foreign = [word for index, word in enumerate(head.words) if index not in covered and index not in neutral]
        if any(word in NOT_SCORES for word in foreign):
            fit *= _FOREIGN_INNER
        elif foreign and not covered:
            fit *= _FOREIGN_INNER if innermost else _FOREIGN_NAME if head.is_name else _FOREIGN_OUTER
        elif any(word in METRICS or word == "plus" or (innermost and is_number(word)) for word in foreign):
            fit *= _FOREIGN_NAME
        elif foreign:
            fit *= 1 - _PARTLY_FOREIGN * len(foreign) / len(head.words)
    return fit


def split_fit(split: str, wanted: str, *, table_has_test: bool) -> float:
    """A board that states no split is one of test results."""
    if split == wanted or (split in ("", "test") and not wanted):
        return 1.0
    if "train" in (split, wanted):
        return 0.0
    if not split:
        return 0.95 if wanted == "test" else 0.7
    if split == "dev":
        return 0.0 if wanted or table_has_test else 0.8
    return 0.0 if wanted == "dev" else 0.6


def value_fit(pattern: BoardPattern, typical: Decimal) -> float:
    """Shares are printed with decimals, and are not negative; a board's range says where its scores lie."""
    if is_share(pattern.board.metric):
        return 0.0 if not 0 < typical <= 100 else 0.7 if typical.as_tuple().exponent == 0 else 1.0
    top = {"0-1": 1, "1-100": 100}.get(pattern.board.range)
    return 0.5 if top and typical > 3 * top else 1.0
