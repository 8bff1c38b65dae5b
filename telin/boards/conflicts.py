"""Where papers print different numbers for one model, in one setting, on one board."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from operator import or_

from telin.link.names import is_nameless, name_key
from telin.records import Result


@dataclass(frozen=True)
class Conflict:
    reference: Result
    """From the model's own paper, or else the number that most papers print."""
    other: Result


def conflicts(results: Iterable[Result]) -> list[Conflict]:
    """One for each paper that prints none of the reference paper's numbers for the model, not even rounded."""
    printed: dict[tuple[str, ...], dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for result in sorted(filter(_counts, results), key=lambda one: (not one.best, -one.confidence)):
        printed[*result.board, name_key(result.model), result.setting][result.paper].append(result)
    groups = (printed[key] for key in sorted(printed) if len(printed[key]) > 1)
    return [conflict for papers in groups for conflict in _among([papers[name] for name in sorted(papers)])]


def _counts(result: Result) -> bool:
    return result.ranked and not is_nameless(result.model)


def _among(papers: Sequence[Sequence[Result]]) -> Iterator[Conflict]:
    support = _support(papers)
    reference = max(papers, key=lambda one: (one[0].own, support(one)))
    for other in papers:
        if not agree(reference, other):
            pairs = (Conflict(one, two) for one in reference for two in other)
            yield min(pairs, key=lambda pair: abs(pair.reference.score - pair.other.score))


def _support(papers: Sequence[Sequence[Result]]) -> Callable[[Sequence[Result]], int]:
    """How many of the papers agree with one. Each distinct score is compared once, and only with those near it."""
    printing, first = defaultdict[str, int](int), dict[str, Result]()
    for number, results in enumerate(papers):
        for one in results:
            printing[str(one.score)] |= 1 << number
            first.setdefault(str(one.score), one)
    ordered, agreeing = sorted(first.values(), key=lambda one: one.score), dict(printing)
    for one in ordered:
        # Of two scores that agree, the coarser finds the other.
        reach = _last_digit(one.score) / 2
        start = bisect_left(ordered, one.score - reach, key=lambda other: other.score)
        for other in ordered[start : bisect_right(ordered, one.score + reach, key=lambda other: other.score)]:
            agreeing[str(one.score)] |= printing[str(other.score)]
            agreeing[str(other.score)] |= printing[str(one.score)]
    return lambda results: reduce(or_, (agreeing[str(one.score)] for one in results)).bit_count()


def agree(ones: Sequence[Result], others: Sequence[Result]) -> bool:
    return any(
        2 * abs(one.score - other.score) <= max(_last_digit(one.score), _last_digit(other.score))
        for one in ones
        for other in others
    )


def _last_digit(score: Decimal) -> Decimal:
    return Decimal(1).scaleb(min(0, int(score.as_tuple().exponent)))
