"""Results to ranked leaderboards."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from telin.link.names import OURS, name_key, name_words, same_model
from telin.records import Result

_FEW = 40
_LETTERS = 3
"""Of the shortest name that `same_model` finds in another."""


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
    """Each score once, however many tables and papers print it. Equal scores share a rank."""
    boards = defaultdict(list)
    for result in results:
        if result.ranked:
            boards[result.board].append(result)
    return [_ranked(_entered(boards[board])) for board in sorted(boards)]


def sure_enough(results: Sequence[Result], least: float) -> list[Result]:
    """Those with that confidence, and the leaders of their boards: without these a worse score would be crowned.

    It is the last of the filters, since the others decide who leads.
    """
    sure = {one.board for one in results if one.ranked and one.confidence >= least}
    unsure = {one.board for one in results if one.ranked and one.confidence < least}
    leaders = set(
        unsure_leaders(leaderboards(one for one in results if one.board in sure and one.board in unsure), least)
    )
    return [one for one in results if one.confidence >= least or one in leaders]


def unsure_leaders(boards: Iterable[Leaderboard], least: float) -> list[Result]:
    entries = (entry for board in boards for entry in board.entries)
    return [entry.result for entry in entries if entry.rank == 1 and entry.result.confidence < least]


def entry_of(result: Result, board: Leaderboard) -> Entry:
    """The entry that one of the board's results is, or repeats."""
    same = [entry for entry in board.entries if entry.result.score == result.score]
    itself = (entry for entry in same if entry.result == result)
    return next(itself, None) or next(entry for entry in same if repeats(result, entry.result))


def _entered(results: Sequence[Result]) -> list[Result]:
    """A quoted number is credited to the paper that it is from, where the collection has that paper."""
    by_score = defaultdict[Decimal, list[Result]](list)
    for result in sorted(results, key=lambda one: (not one.own, not one.best, -one.confidence, one.paper)):
        by_score[result.score].append(result)
    return [result for same in by_score.values() for result in _originals(same)]


def _originals(same: Sequence[Result]) -> Iterator[Result]:
    """Of results with one score. Where there are many, each is compared only with those that it might repeat."""
    index = defaultdict[Hashable, list[Result]](list)
    for result in same:
        sought, filed = _clues(result, index) if len(same) > _FEW else ((None,), (None,))
        if not any(repeats(result, other) for clue in sought for other in index.get(clue, ())):
            for clue in filed:
                index[clue].append(result)
            yield result


def _clues(result: Result, index: Mapping[Hashable, Sequence[Result]]) -> tuple[Iterable[Hashable], Iterable[Hashable]]:
    """Where the results are filed that it might repeat, and where it is filed. It follows `repeats`."""
    key = name_key(result.model)
    sought: list[Hashable] = [("paper", result.paper)]
    filed = {*sought, ("name", key)}
    if not OURS.search(result.model):
        sought.append(("name", key))
        if key and not result.own:
            sought += [("word", name_words(result.model)[0]), *(("whole", part) for part in _parts(key))]
            within = [("in", key[at : at + _LETTERS]) for at in range(len(key) - _LETTERS + 1)]
            sought += sorted(within, key=lambda clue: len(index.get(clue, ())))[:1]
    for name in (result.model, *[result.title] * (result.own and bool(OURS.match(result.model)))):
        if key := name_key(name):
            filed |= {("word", name_words(name)[0]), ("whole", key)}
            filed |= {("in", key[at : at + _LETTERS]) for at in range(len(key) - _LETTERS + 1)}
    return sought, filed


def _parts(key: str) -> set[str]:
    return {key, *(key[start:stop] for start in range(len(key)) for stop in range(start + _LETTERS, len(key) + 1))}


def repeats(copy: Result, original: Result) -> bool:
    """Both have the same score. Its own paper may call a model "Ours", and have its name in the title."""
    if copy.setting and original.setting and copy.setting != original.setting:
        return False
    if (copy.paper, copy.table) == (original.paper, original.table):
        return (copy.model, copy.setting) == (original.model, original.setting)
    if copy.paper != original.paper and OURS.search(copy.model):
        return False
    if name_key(copy.model) == name_key(original.model):
        return True
    unnamed = original.own and copy.paper != original.paper and bool(OURS.match(original.model))
    return not (copy.own and copy.paper != original.paper) and same_model(
        copy.model, original.title if unnamed else original.model
    )


def _badness(result: Result) -> Decimal:
    return -result.score if result.higher_is_better else result.score


def _ranked(results: list[Result]) -> Leaderboard:
    entries: list[Entry] = []
    for result in sorted(results, key=lambda result: (_badness(result), not result.own, result.paper, result.model)):
        tied = entries and entries[-1].result.score == result.score
        entries.append(Entry(entries[-1].rank if tied else len(entries) + 1, result))
    return Leaderboard(tuple(entries))
