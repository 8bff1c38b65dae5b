"""What has changed on the boards between two sets of results."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from telin.boards.ranking import Entry, leaderboards, repeats, sure_enough
from telin.link.names import name_key
from telin.link.proposals import Names
from telin.records import Result


class Left(NamedTuple):
    entry: Entry
    now: Result | None
    """What its cell gives now, if that still prints the same."""


@dataclass(frozen=True)
class BoardChange:
    board: Names
    entries: tuple[Entry, ...]
    former_names: tuple[Names, ...]
    """Of the boards whose entries it took over."""
    former_leader: Result | None
    """None for a new board."""
    new_leaders: tuple[Entry, ...]
    added: tuple[Entry, ...]
    left: tuple[Left, ...]
    rescaled: bool
    is_gone: bool


def changes(before: Sequence[Result], after: Sequence[Result], min_confidence: float = 0) -> list[BoardChange]:
    """An entry is the same while its cell, or its model and score, are: whoever is credited, whatever the scale."""
    old, new, cells = _by_board(before), _by_board(after), {one.place: one for one in after}

    def now(result: Result) -> Result | None:
        found = cells.get(result.place)
        return found if found and found.printed == result.printed else None

    forerunners = defaultdict[Names, list[Names]](list)
    for board in sorted(old):
        forerunners[board if board in new else _successor(old[board], now) or board].append(board)
    found = []
    for board in sorted(new.keys() | forerunners.keys()):
        was, is_now = [one for names in forerunners[board] for one in old[names]], new.get(board, [])
        if was != is_now:
            change = _shown(_compared(board, was, is_now, now), was, is_now, min_confidence)
            if change.former_names or change.new_leaders or change.added or change.left or change.rescaled:
                found.append(change)
    return found


def _by_board(results: Iterable[Result]) -> dict[Names, list[Result]]:
    boards = defaultdict(list)
    for result in results:
        if result.ranked:
            boards[result.board].append(result)
    return dict(boards)


def _successor(results: Sequence[Result], now: Callable[[Result], Result | None]) -> Names | None:
    """The board that most of them stand on now."""
    counts = Counter(found.board for one in results if (found := now(one)) and found.ranked)
    return next((board for board, count in counts.items() if 2 * count > len(results)), None)


def _compared(
    board: Names, was: Sequence[Result], results: Sequence[Result], now: Callable[[Result], Result | None]
) -> BoardChange:
    old, entries = _entries(was), _entries(results)
    by_score = defaultdict[Decimal, list[Entry]](list)
    for entry in entries:
        by_score[entry.result.score].append(entry)
    by_place = {entry.result.place: entry for entry in entries}
    stayed, still_leading, left, rescaled = set[Entry](), set[Entry](), [], False
    for entry in old:
        before, found = entry.result, now(entry.result)
        converted = found and found.ranked and found.board == board and found.converted != before.converted
        sought = found if found and converted else before
        itself = by_place.get(sought.place)
        same = [itself] if itself and itself.result.score == sought.score else _same_entries(sought, by_score)
        stayed.update(same)
        still_leading.update(same if entry.rank == 1 else ())
        rescaled |= any(one.result.score != before.score for one in same)
        if not same:
            left.append(Left(entry, found))
    leaders = [entry.result for entry in old if entry.rank == 1]
    return BoardChange(
        board,
        entries,
        tuple(sorted({one.board for one in was} - {board})),
        next((one for one in leaders if one.board == board), next(iter(leaders), None)),
        tuple(entry for entry in entries if old and entry.rank == 1 and entry not in still_leading),
        tuple(entry for entry in entries if entry not in stayed),
        tuple(left),
        rescaled,
        not entries,
    )


def _entries(results: Sequence[Result]) -> tuple[Entry, ...]:
    return tuple(entry for board in leaderboards(results) for entry in board.entries)


def _same_entries(result: Result, by_score: Mapping[Decimal, Sequence[Entry]]) -> list[Entry]:
    """A paper's later version, or its file under another name, has its title."""

    def is_same(other: Result) -> bool:
        named = [(one.title, name_key(one.model), one.setting) for one in (result, other)]
        return named[0] == named[1] or repeats(result, other) or repeats(other, result)

    return [one for one in by_score.get(result.score, ()) if is_same(one.result)]


def _shown(change: BoardChange, was: Sequence[Result], results: Sequence[Result], least: float) -> BoardChange:
    if not least:
        return change
    old, new = set(sure_enough(was, least)), set(sure_enough(results, least))
    return replace(
        change,
        entries=tuple(entry for entry in change.entries if entry.result in new),
        new_leaders=tuple(entry for entry in change.new_leaders if entry.result in new),
        added=tuple(entry for entry in change.added if entry.result in new),
        left=tuple(one for one in change.left if one.entry.result in old),
    )
