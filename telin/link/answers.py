"""A reviewer's answers, laid over what the linker chose.

An answer sets the fields that it gives, in the cells that it names. Beyond those, a board's task is the whole board's,
and a column's names help other papers' prints of that column onto a board.
A language model's answer goes no further than its cells.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from telin.link.aliases import Aliases
from telin.link.answered_numbers import answered_line, answered_number, open_doubt, partly_vouched_for
from telin.link.facts import BOARD_TYPES, MEASURE, BoardNames, Facts, NumberKey, PaperFacts
from telin.link.glossary import Glossary
from telin.link.names import Field, name_key
from telin.link.proposals import Proposal, ProposedLine, ProposedNumber, ProposedTable, Spot
from telin.link.propose.naming import GUESSED, REVIEWED
from telin.link.resolve import LEAST_COMPARISON, Placement, on_listed_board
from telin.link.settings import ranked_as
from telin.link.spelling import Names, Spelling, split_of
from telin.link.taxonomy import Board, Taxonomy
from telin.link.ties import Ties
from telin.records import EntityType

_ERRORS_BELOW = 45


class Placed(NamedTuple):
    """A number with all that is known of it."""

    paper: str
    table: int
    number: ProposedNumber
    line: ProposedLine
    placement: Placement
    corrected: bool
    """A reviewer gave the score, on its board's scale."""
    claimed: bool
    """A reviewer said that the model is the paper's own, and a taxonomy's board asks which one the paper enters."""
    by_person: bool
    """Its claim or its board under a taxonomy is a person's word, and not a language model's."""


class Answering:
    def __init__(self, facts: Facts, glossary: Glossary, aliases: Aliases, taxonomy: Taxonomy | None) -> None:
        self._facts, self._glossary, self._aliases, self._taxonomy = facts, glossary, aliases, taxonomy
        self._metric_key = cache(lambda metric: glossary.named(Field.METRIC, metric).key)
        self._joins, self._moving = self._moves(facts.joins), dict[BoardNames, BoardNames]()
        self._numbers = defaultdict[str, dict[Spot, dict[NumberKey, Placement]]](dict)
        self._columns = defaultdict[str, dict[Spot, Placement]](dict)

    def spread(
        self,
        proposals: Mapping[str, Proposal],
        placements: Mapping[Spot, Placement],
        others: Iterable[BoardNames],
        ties: Ties,
    ) -> None:
        """Works out what holds beyond an answer's cells.

        It needs the papers with a given name and those tied to them; and of the `others` only their ranked boards.
        """
        tables = {(paper, table.number): table for paper, one in proposals.items() for table in one.tables}
        if joins := self._joins:
            placements = {spot: self._moved(one, joins) for spot, one in placements.items()}
        others = {joins.get(self._board_key(board), board) for board in others} if joins else set(others)
        boards = others | {one.board for one in placements.values() if not one.unranked}
        given, spelling = self._given_names(tables), Spelling(self._glossary, self._aliases, boards)
        # The first to name a new board spells it, and that should be a person.
        people_first = sorted(given, key=lambda spot: not self._by_person(spot, given[spot]))
        named = {spot: self._named(given[spot], placements[spot], tables[spot[:2]], spelling) for spot in people_first}
        spread = self._spread(named, tables, placements, ties)
        for spot in sorted(spread.keys() & given.keys()):
            named[spot] = self._named(given[spot], spread[spot], tables[spot[:2]], spelling)
        tasks = {} if self._taxonomy else dict(self._reworded(named, placements, boards, spelling))
        # A name that was given before its board was joined follows that board.
        ends = set(map(self._board_key, joins.values()))
        gone = [(one, joins[at]) for one, _ in self._facts.joins if (at := self._board_key(one)) not in ends]
        self._moving = self._moves([*gone, *((board, (task, *board[1:])) for board, task in tasks.items())])
        self._numbers.clear()
        self._columns.clear()
        for spot, numbers in named.items():
            self._numbers[spot.paper][spot] = numbers
        for spot in sorted(spread):
            self._columns[spot.paper][spot] = spread[spot]

    def bearing(self, paper: str, boards: Sequence[BoardNames]) -> object:
        """All that `placed` uses for a paper with columns on those boards. It is placed again only if this changes."""
        named, columns = self._numbers.get(paper, {}), self._columns.get(paper, {})
        joins = {
            key: self._joins[key] for key in map(self._board_key, boards if self._joins else ()) if key in self._joins
        }
        given = (one.board for one in chain(columns.values(), *(numbers.values() for numbers in named.values())))
        keys = map(self._board_key, (*boards, *joins.values(), *given) if self._moving else ())
        return (
            self._facts.papers.get(paper),
            named,
            columns,
            joins,
            {key: self._moving[key] for key in keys if key in self._moving},
        )

    def placed(self, paper: str, proposal: Proposal, placements: Mapping[Spot, Placement]) -> Iterator[Placed]:
        """One paper's numbers, once the answers are `spread`."""
        if self._joins:
            placements = {spot: self._moved(one, self._joins) for spot, one in placements.items()}
        facts, named, taught = self._facts.of(paper), self._numbers.get(paper, {}), self._columns.get(paper, {})
        columns, moved = {**placements, **taught}, dict[int, Placement]()
        for table in proposal.tables:
            for number in table.numbers:
                spot, key = Spot(paper, table.number, number.column), _key(table, number)
                line, placement = table.lines[number.line], named.get(spot, {}).get(key, columns[spot])
                if self._moving:
                    if id(placement) not in moved:
                        moved[id(placement)] = self._moved(placement, self._moving)
                    placement = moved[id(placement)]
                if spot in taught and not (self._taxonomy or taught[spot].unranked):
                    number = partly_vouched_for(number)
                if (model := self._aliases.restored(line.model)) != line.model:
                    line = replace(line, model=model)
                if key in facts.spoken_of:
                    number, line = answered_number(number, key, facts, placement), answered_line(line, key, facts)
                    placement = self._standing(placement, key, facts)
                elif table.number in facts.no_results:
                    number = replace(number, rejected="the review rejected its table")
                if number.doubts and (doubt := open_doubt(number, key, facts)):
                    placement = replace(placement, unranked=doubt)
                claimed = bool(placement.listed and facts.own.get(key))
                by_person = claimed and not facts.given_by[key]["own"]
                if placement.listed and placement.confirmed and key in facts.names:
                    by_person |= facts.is_named_by_a_person(key)
                yield Placed(paper, table.number, number, line, placement, key in facts.scores, claimed, by_person)

    def _given_names(self, tables: Mapping[tuple[str, int], ProposedTable]) -> dict[Spot, dict[NumberKey, Names]]:
        given = defaultdict[Spot, dict[NumberKey, Names]](dict)
        for (paper, _), table in tables.items():
            facts = self._facts.of(paper)
            for number in table.numbers if facts.names else ():
                if (key := _key(table, number)) in facts.names and key in facts.spoken_of:
                    given[Spot(paper, table.number, number.column)][key] = facts.names[key]
        return given

    def _named(
        self, given: Mapping[NumberKey, Names], before: Placement, table: ProposedTable, spelling: Spelling
    ) -> dict[NumberKey, Placement]:
        """Where the numbers of one column go. Those with the same names share a placement."""
        after = {
            said: self._given(before, names if self._taxonomy else spelling.of(names, before), names.keys(), table)
            for said, names in {tuple(names.items()): names for names in given.values()}.items()
        }
        return {key: after[tuple(names.items())] for key, names in given.items()}

    def _reworded(
        self,
        named: Mapping[Spot, Mapping[NumberKey, Placement]],
        placements: Mapping[Spot, Placement],
        boards: Set[BoardNames],
        spelling: Spelling,
    ) -> Iterator[tuple[BoardNames, str]]:
        """The boards whose task a person has put in other words."""
        for spot, numbers in named.items():
            was, given_by = placements[spot].board, self._facts.of(spot.paper).given_by
            by_person = {given_by[key].get(EntityType.TASK) for key in numbers} - {None} == {""}
            for now in dict.fromkeys(one.board for one in numbers.values()):
                is_reworded = now[1:] == was[1:] and now != was and was in boards
                if is_reworded and by_person and not spelling.is_another_task(now):
                    yield was, now[0]

    def _by_person(self, spot: Spot, keys: Iterable[NumberKey]) -> bool:
        return all(map(self._facts.of(spot.paper).is_named_by_a_person, keys))

    def _given(self, before: Placement, names: Names, given: Set[EntityType], table: ProposedTable) -> Placement:
        """`names` are those `given`, as spelled, and those that follow from them."""
        after = self._renamed(before, names)
        if not after:
            board = (names.get(kind, old) for kind, old in zip(BOARD_TYPES, before.board, strict=True))
            return replace(self._on(before, *board), unranked="it fits no one of the taxonomy's boards")
        after = replace(after, confirmed=given >= MEASURE or bool(self._taxonomy and len(self._fitting(names)) == 1))
        if after.confirmed or self._taxonomy:
            return replace(after, unranked="")
        return replace(after, unranked=_why_unranked(after, table)) if given & MEASURE else after

    def _spread(
        self,
        named: Mapping[Spot, Mapping[NumberKey, Placement]],
        tables: Mapping[tuple[str, int], ProposedTable],
        placements: Mapping[Spot, Placement],
        ties: Ties,
    ) -> dict[Spot, Placement]:
        """The unranked columns that learn from an answer on most of another. None crowds out a neighbour."""
        wholes = {}
        for spot, numbers in named.items():
            if spot not in ties:
                continue
            scores = [one for one in tables[spot[:2]].numbers if one.column == spot.column and not one.rejected]
            ((board, count),) = Counter(one.board for one in numbers.values()).most_common(1)
            if 2 * count > len(scores) and self._by_person(spot, numbers):
                wholes[spot] = next(one for one in numbers.values() if one.board == board)
        taught = defaultdict[Spot, dict[EntityType, str]](dict)
        vouched = defaultdict[Spot, set[BoardNames]](set)
        for spot, after in wholes.items():
            for other in ties.get(spot, ()):
                names = zip(BOARD_TYPES, placements[spot].board, after.board, placements[other].board, strict=True)
                changes = {kind: new for kind, old, new, theirs in names if theirs == old != new}
                theirs = dict(zip(BOARD_TYPES, placements[other].board, strict=True)) | changes
                if self._taxonomy:
                    taught[other] |= changes
                elif tuple(theirs.values())[1:] == after.board[1:]:
                    taught[other] |= changes | ({EntityType.TASK: after.task} if changes else {})
                else:
                    taught[other] |= {kind: name for kind, name in changes.items() if kind in MEASURE}
                vouched[other] |= set() if after.unranked or self._taxonomy else {after.board}
        taken = {(spot.paper, one.board) for spot, one in placements.items() if not one.unranked} if taught else set()
        spread = {}
        for spot in taught.keys() | vouched.keys():
            before, learned = placements[spot], self._renamed(placements[spot], taught[spot])
            if not (learned and before.unranked):
                continue
            if learned.board in vouched[spot] or (self._taxonomy and not (before.dataset and before.metric)):
                learned = replace(learned, unranked=_why_unranked(learned, tables[spot[:2]]))
            crowds = (spot.paper, learned.board) in taken
            if not crowds and not (learned.complement and learned.column.percent is None):
                spread[spot] = replace(learned, answered=True) if before.unranked != learned.unranked else learned
        return spread

    def _moves(self, joins: Iterable[tuple[BoardNames, BoardNames]]) -> dict[BoardNames, BoardNames]:
        """Where each board ends up, by its key, after these joins in their order."""
        moves: dict[BoardNames, BoardNames] = {}
        for board, into in joins:
            key = self._board_key(board)
            moves = {one: into if self._board_key(end) == key else end for one, end in moves.items()}
            moves.setdefault(key, into)
        return moves

    def _board_key(self, board: BoardNames) -> BoardNames:
        return board[0], board[1], self._metric_key(board[2])

    def _moved(self, placement: Placement, moves: Mapping[BoardNames, BoardNames]) -> Placement:
        into = moves.get(self._board_key(placement.board), placement.board)
        if into == placement.board:
            return placement
        names = zip(BOARD_TYPES, into, placement.board, strict=True)
        moved = self._renamed(placement, {kind: new for kind, new, old in names if new != old}) or placement
        # On its own board its metric was right, so errors are converted whatever their size.
        if placement.kind and moved.kind and placement.kind.complement == moved.kind.name:
            return replace(moved, complement=not placement.complement)
        return moved

    def _standing(self, placement: Placement, key: NumberKey, facts: PaperFacts) -> Placement:
        """Whoever marks a model as the paper's own takes its numbers for results."""
        if facts.ranked.get(key) is False:
            return replace(placement, unranked="the review keeps it off the boards")
        if not (placement.unranked and (facts.ranked.get(key) or facts.own.get(key))):
            return placement
        has_board = (
            placement.dataset and placement.metric and (key in facts.ranked or placement.column.split != "train")
        )
        if placement.listed if self._taxonomy else has_board:
            return replace(placement, unranked="", answered=True)
        return placement

    def _renamed(self, before: Placement, names: Names) -> Placement | None:
        """None where these names lead to no one of a taxonomy's boards."""
        if not names:
            return before
        pairs = zip(BOARD_TYPES, before.board, before.sources, strict=True)
        board, sources = zip(*((names[kind], REVIEWED) if kind in names else old for kind, *old in pairs), strict=True)
        placement = self._on(before, *board)
        if self._taxonomy:
            kept = {
                one: sum(name_key(name) == name_key(old) for name, old in zip(one.names, before.board, strict=True))
                for one in self._fitting(names)
            }
            if len(likeliest := [one for one in kept if kept[one] == max(kept.values())]) != 1:
                return None
            placement = on_listed_board(placement, likeliest[0], self._glossary, False)
        return replace(
            placement,
            sources=sources,
            complement=before.complement if placement.metric == before.metric else self._is_complement(placement),
            answered=before.answered or bool(before.unranked) or placement.board[1:] != before.board[1:],
        )

    def _on(self, before: Placement, task: str, dataset: str, metric: str) -> Placement:
        if (task, dataset, metric) == before.board and not before.listed:
            return before
        kind = self._glossary.metric(self._glossary.named(Field.METRIC, metric))
        column, split = before.column, split_of(dataset)
        stated = ranked_as(column.split or column.usual_split) != ranked_as(column.usual_split)
        if dataset != before.dataset and not self._taxonomy and (split or stated):
            column = replace(column, split=split)
        return replace(before, task=task, dataset=dataset, metric=metric, column=column, kind=kind, listed=None)

    def _fitting(self, names: Names) -> list[Board]:
        first, *others = (self._boards_named.get((kind, name.casefold()), {}) for kind, name in names.items())
        return [board for board in first if all(board in other for other in others)]

    @cached_property
    def _boards_named(self) -> dict[tuple[EntityType, str], dict[Board, None]]:
        named = defaultdict[tuple[EntityType, str], dict[Board, None]](dict)
        for board in self._taxonomy.boards if self._taxonomy else ():
            for kind, name in zip(BOARD_TYPES, board.names, strict=True):
                named[kind, name.casefold()][board] = None
        return named

    def _is_complement(self, placement: Placement) -> bool:
        """Errors on a board of accuracies, or the reverse. If the numbers say otherwise, they were misnamed."""
        column = placement.column
        printed = self._glossary.metric(self._glossary.named(Field.METRIC, column.metric.text))
        if not (
            printed
            and placement.kind
            and printed.complement == placement.kind.name
            and column.metric.source not in GUESSED
        ):
            return False
        return (column.typical * (1 if column.typical > 1 else 100) < _ERRORS_BELOW) != printed.higher_is_better


def _key(table: ProposedTable, number: ProposedNumber) -> NumberKey:
    return NumberKey(table.number, number.row, number.col, number.part)


def _why_unranked(placement: Placement, table: ProposedTable) -> str:
    """Once its names are no longer in doubt."""
    if not (placement.dataset and placement.metric):
        return f"its {'metric' if placement.dataset else 'dataset'} is unknown"
    if placement.column.split == "train":
        return "it is scored on training data"
    return "its table is an ablation or an analysis" if table.comparison < LEAST_COMPARISON else ""
