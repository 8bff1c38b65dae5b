"""A board's scores against their cost, and those that nothing cheaper equals."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from telin.boards.models import Cost, Models
from telin.records import Result


class Point(NamedTuple):
    result: Result
    cost: int
    on_front: bool


def pareto_points(results: Iterable[Result], models: Models, cost: Cost) -> list[Point]:
    """Of one board's results those with a known cost, the cheapest first."""
    known = [(count, result) for result in results if (count := models.cost(result, cost))]
    points: list[Point] = []
    best: tuple[Decimal, int] | None = None
    for count, result in sorted(known, key=lambda pair: (pair[0], -merit(pair[1]))):
        if best is None or merit(result) > best[0]:
            best = merit(result), count
        points.append(Point(result, count, best == (merit(result), count)))
    return points


def merit(result: Result) -> Decimal:
    return result.score if result.higher_is_better else -result.score
