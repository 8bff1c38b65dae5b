"""What the boards that a reviewer chose say of the columns that were not reviewed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from telin.link.knowledge.lexicon import BOARD_TYPES
from telin.link.knowledge.taxonomy import Board
from telin.link.metrics import higher_is_better
from telin.link.results.agreement import Spot, Ties
from telin.link.results.closed.index import TaxonomyIndex
from telin.link.results.columns import Column
from telin.link.results.placement import looks_like_errors
from telin.records import EntityType

Odds = Mapping[int, float]

_FOR_A_CHOSEN_DATASET, _FOR_THE_PAPERS_TASK = 2.0, 3.0
_UNCONSIDERED = 1e-4


def boards_by_name(boards: Sequence[Board]) -> dict[tuple[EntityType, str], set[int]]:
    named = defaultdict(set)
    for number, board in enumerate(boards):
        for kind, name in zip(BOARD_TYPES, board.names, strict=True):
            named[kind, name.casefold()].add(number)
    return dict(named)


def reviewed_odds(
    names: Mapping[EntityType, str],
    column: Column,
    odds: Odds,
    named: Mapping[tuple[EntityType, str], set[int]],
    index: TaxonomyIndex,
) -> dict[int, float]:
    """The odds among the boards that have these names; none if the names leave a choice that nothing informs."""
    fitting = sorted(set.intersection(*(named.get((kind, text.casefold()), set()) for kind, text in names.items())))
    boards = index.taxonomy.boards
    found = {}
    for number in fitting:
        readings = [
            reading for converted in (False, True) if (reading := index.reading_of.get((number, converted))) is not None
        ]
        if considered := [reading for reading in readings if reading in odds]:
            reading = max(considered, key=odds.__getitem__)
            found[reading] = max(odds[reading], _UNCONSIDERED)
        elif len(fitting) == 1:
            found[readings[-1] if _prints_the_other(column, boards[number]) else readings[0]] = _UNCONSIDERED
    return {reading: value / sum(found.values()) for reading, value in found.items()}


def _prints_the_other(column: Column, board: Board) -> bool:
    said = higher_is_better(" ".join(column.place.heads))
    return (not looks_like_errors(column.typical) if said is None else said) != higher_is_better(board.metric)


class Lessons:
    def __init__(
        self, before: Mapping[Spot, Odds], after: Mapping[Spot, Odds], ties: Ties, index: TaxonomyIndex
    ) -> None:
        self._index = index
        self._chosen: set[int] = set()
        """Datasets under their task, and not boards: a table's metrics must move together."""
        self._tasks: defaultdict[int, set[int]] = defaultdict(set)
        self._same_mistakes: dict[tuple[Spot, int], int] = {}
        for spot, odds in after.items():
            if len(odds) == 1:
                (reading,) = odds
                self._chosen.add(int(index.dataset[reading]))
                self._tasks[spot.paper].add(int(index.task[reading]))
                if before[spot] and (wrong := max(before[spot], key=before[spot].__getitem__)) != reading:
                    tied = (other for other, shared in ties.get(spot, {}).items() if shared > 1)
                    self._same_mistakes |= {(other, wrong): reading for other in tied}

    def applied(self, spot: Spot, odds: Odds) -> Odds:
        """A column that another paper also prints follows that one's correction. For others the odds only shift."""
        if not (self._chosen and odds):
            return odds
        top = max(odds, key=odds.__getitem__)
        if (spot, top) in self._same_mistakes:
            return {self._same_mistakes[spot, top]: odds[top]}
        weighed = {
            reading: value
            * (_FOR_A_CHOSEN_DATASET if self._index.dataset[reading] in self._chosen else 1)
            * (_FOR_THE_PAPERS_TASK if self._index.task[reading] in self._tasks.get(spot.paper, ()) else 1)
            for reading, value in odds.items()
        }
        if weighed == odds:
            return odds
        scale = sum(odds.values()) / sum(weighed.values())
        return {reading: min(1.0, value * scale) for reading, value in weighed.items()}
