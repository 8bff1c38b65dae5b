"""Results to each paper's own best, and to ranked leaderboards."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from telin.entities.words import name_key
from telin.records import Result
from telin.settings import SETTINGS


@dataclass(frozen=True)
class Entry:
    rank: int
    result: Result


@dataclass(frozen=True)
class Leaderboard:
    entries: tuple[Entry, ...]


def own_best(results: Iterable[Result]) -> list[Result]:
    groups = defaultdict(list)
    for result in results:
        if result.own and result.ranked:
            groups[result.paper, result.board].append(result)
    return [_best(groups[key]) for key in sorted(groups)]


def leaderboards(results: Iterable[Result]) -> list[Leaderboard]:
    """Each paper's own best, and each baseline once however many papers quote it. Equal scores share a rank."""
    results = [result for result in results if result.ranked]
    quoted = defaultdict(list)
    for result in results:
        if not result.own and result.model:
            quoted[result.paper, result.board, name_key(result.model)].append(result)
    own_numbers = {_identity(result) for result in results if result.own}
    once: dict[tuple[object, ...], Result] = {}
    for result in sorted(map(_best, quoted.values()), key=lambda result: (-result.confidence, result.paper)):
        if _identity(result) not in own_numbers:
            once.setdefault(_identity(result), result)
    boards = defaultdict(list)
    for result in [*own_best(results), *once.values()]:
        boards[result.board].append(result)
    return [_ranked(boards[board]) for board in sorted(boards)]


def _identity(result: Result) -> tuple[object, ...]:
    return result.board, name_key(result.model), result.score


def _badness(result: Result) -> Decimal:
    return -result.score if result.higher_is_better else result.score


def _best(rivals: list[Result]) -> Result:
    """A better number does not displace one that is much surer to belong on the board."""
    least = SETTINGS.rival_confidence * max(result.confidence for result in rivals)
    sure = [result for result in rivals if result.confidence >= least]
    return min(sure, key=lambda result: (_badness(result), -result.confidence, result.table, result.row, result.col))


def _ranked(results: list[Result]) -> Leaderboard:
    entries: list[Entry] = []
    for result in sorted(results, key=lambda result: (_badness(result), not result.own, result.paper, result.model)):
        tied = entries and entries[-1].result.score == result.score
        entries.append(Entry(entries[-1].rank if tied else len(entries) + 1, result))
    return Leaderboard(tuple(entries))
