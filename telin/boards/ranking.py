"""Results to ranked leaderboards."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from telin.boards.nameless import is_nameless
from telin.link.knowledge.headers import OURS
from telin.link.results.model_names import same_model
from telin.link.results.ownership import is_no_system
from telin.link.thresholds import SETTINGS
from telin.read.entities.words import name_key
from telin.records import Result


@dataclass(frozen=True)
class Entry:
    rank: int
    result: Result


@dataclass(frozen=True)
class Leaderboard:
    entries: tuple[Entry, ...]


def own_best(results: Iterable[Result]) -> list[Result]:
    return sorted((result for result in results if result.best), key=lambda result: (result.paper, result.board))


def leaderboards(results: Iterable[Result]) -> list[Leaderboard]:
    """Each paper's own best, and each baseline once however many papers quote it. Equal scores share a rank."""
    boards = defaultdict(list)
    for result in results:
        if result.ranked:
            boards[result.board].append(result)
    entered = (_entered(boards[board]) for board in sorted(boards))
    return [_ranked(results) for results in entered if results]


def _entered(results: Sequence[Result]) -> list[Result]:
    """A quoted number is credited to the paper that it is from, where the collection has that paper."""
    own, quoted = defaultdict(list), defaultdict(list)
    for result in sorted(results, key=lambda result: (not result.best, -result.confidence)):
        if result.own:
            own[result.score].append(result)
        elif _is_a_baseline(result.model) and result.confidence >= SETTINGS.least_quoted:
            quoted[result.paper, name_key(result.model)].append(result)
    entered = {score: [result for result in same if result.best] for score, same in own.items()}
    # A paper that prints a baseline twice is surest of it where it compares itself with others.
    for result in sorted((same[0] for same in quoted.values()), key=lambda result: (-result.confidence, result.paper)):
        standing = entered.setdefault(result.score, [])
        if not any(_is_quoted_by(result, other) for other in standing):
            standing.append(next((one for one in own.get(result.score, ()) if _is_quoted_by(result, one)), result))
    return [result for same in entered.values() for result in same]


def _is_a_baseline(model: str) -> bool:
    """Oracles, human performance and the rows of an ablation stay in `results.csv`."""
    return not (is_nameless(model) or is_no_system(model))


def _is_quoted_by(quote: Result, original: Result) -> bool:
    """Both have the same score. Its own paper may call a model "Ours", and have its name in the title."""
    if name_key(quote.model) == name_key(original.model):
        return True
    unnamed = original.own and bool(OURS.match(original.model))
    return quote.paper != original.paper and same_model(quote.model, original.title if unnamed else original.model)


def _badness(result: Result) -> Decimal:
    return -result.score if result.higher_is_better else result.score


def _ranked(results: list[Result]) -> Leaderboard:
    entries: list[Entry] = []
    for result in sorted(results, key=lambda result: (_badness(result), not result.own, result.paper, result.model)):
        tied = entries and entries[-1].result.score == result.score
        entries.append(Entry(entries[-1].rank if tied else len(entries) + 1, result))
    return Leaderboard(tuple(entries))
