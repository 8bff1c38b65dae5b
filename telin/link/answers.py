"""A reviewer's names, owners and corrections, laid over what the linker chose and spread to where they also hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from typing import NamedTuple

from telin.link.aliases import Aliases
from telin.link.facts import BOARD_TYPES, Facts, NumberKey, PaperFacts
from telin.link.glossary import Glossary
from telin.link.knowledge import Spot, Ties
from telin.link.names import Field, Name, is_nameless, name_key
from telin.link.proposals import Doubted, Proposal, ProposedLine, ProposedNumber, ProposedTable, dataset_name
from telin.link.propose.naming import GUESSED, REVIEWED
from telin.link.resolve import Placement, on_listed_board
from telin.link.settings import find_settings, ranked_as
from telin.link.taxonomy import Board, Taxonomy
from telin.records import EntityType

_ODDS_AGAINST_ANOTHERS_MODEL = 10
_ODDS_FOR_A_CHOSEN_DATASET, _ODDS_FOR_THE_PAPERS_TASK = 2, 3
_ERRORS_BELOW = 45
_WITH_DETAILS = re.compile(r"(.+?) \((.+)\)")

Names = Mapping[EntityType, str]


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
    """A reviewer said that the model is the paper's own."""


class _Spelling:
    """With no taxonomy, a reviewer's word for a board leads to that board: "ImageNet-1K" opens no second ImageNet."""

    def __init__(self, glossary: Glossary, aliases: Aliases, unanswered: Iterable[Placement]) -> None:
        self._glossary, self._aliases = glossary, aliases
        self._boards = defaultdict[tuple[str, str], list[tuple[str, str, str]]](list)
        for board in sorted({one.board for one in unanswered if not one.unranked}):
            self._boards[self._key(Field.BENCHMARK, board[1]), self._key(Field.METRIC, board[2])].append(board)

    def of(self, names: Names, before: Placement) -> Names:
        task, dataset, metric = (
            self._aliases.rewritten(names.get(kind, old)) for kind, old in zip(BOARD_TYPES, before.board, strict=True)
        )
        benchmark, dataset = self._dataset(dataset, before)
        task_name, uses = self._glossary.named(Field.TASK, task), self._glossary.uses(benchmark)
        of_task = [use for use in uses if name_key(use.task) == task_name.key]
        metric_name = self._glossary.named(Field.METRIC, metric)
        usual = (one.text for use in of_task or uses for one in self._glossary.metrics_of(use) if one == metric_name)
        board = task_name.text, dataset, next(usual, metric)

        alike = self._boards.get((self._key(Field.BENCHMARK, dataset), metric_name.key), [])
        if same_task := [one for one in alike if self._key(Field.TASK, one[0]) == task_name.key]:
            board = same_task[0]
        elif before.board in alike and not of_task:
            board = task_name.text, before.dataset, before.metric
        elif len(alike) == 1 and not of_task and (uses or task == before.task):
            # A column that moves to a board takes that board's task.
            board = alike[0]
        spelled = zip(BOARD_TYPES, map(self._aliases.restored, board), before.board, strict=True)
        return {kind: name for kind, name, old in spelled if kind in names or (kind is EntityType.TASK and name != old)}

    def _dataset(self, text: str, before: Placement) -> tuple[Name, str]:
        """Its benchmark, and its name with no setting and no usual split in it."""
        benchmark = self._glossary.named(Field.BENCHMARK, text)
        if before.column.benchmark.listed and benchmark.key == before.column.subset.key:
            return self._glossary.named(Field.BENCHMARK, before.column.benchmark.text), before.dataset
        if benchmark.listed or not (parts := _WITH_DETAILS.fullmatch(text)):
            return benchmark, self._aliases.rewritten(benchmark.text)
        benchmark = self._glossary.named(Field.BENCHMARK, parts[1])
        usual = next((use.split for use in self._glossary.uses(benchmark)), "")
        if benchmark.key == before.column.benchmark.key:
            usual = before.column.usual_split
        details = (
            detail
            for detail in parts[2].split(", ")
            if detail != ranked_as(usual) and not any(one[1:] == (0, len(detail)) for one in find_settings(detail))
        )
        return benchmark, dataset_name(self._aliases.rewritten(benchmark.text), ", ".join(details))

    def _key(self, field: Field, text: str) -> str:
        return self._glossary.named(field, self._aliases.rewritten(text)).key


class Answering:
    def __init__(self, facts: Facts, glossary: Glossary, aliases: Aliases, taxonomy: Taxonomy | None) -> None:
        self._facts, self._glossary, self._aliases, self._taxonomy = facts, glossary, aliases, taxonomy

    def placed(
        self, proposals: Mapping[str, Proposal], placements: Mapping[Spot, Placement], ties: Ties
    ) -> Iterator[Placed]:
        named, owners = self._given_names(proposals, placements), self._owners(proposals)
        of_columns = {spot: names for spot, numbers in named.items() for names in numbers.values()}
        spread, vouched = self._spread_names(of_columns, placements, ties), self._with_own_lines(proposals)
        claimed = {key for said in owners.values() for key, own in said.items() if own and not is_nameless(key)}
        for paper, proposal in proposals.items():
            facts = self._facts.of(paper)
            for table in proposal.tables:
                renamed: dict[object, Placement] = {}
                for number in table.numbers:
                    spot, key = Spot(paper, table.number, number.column), _key(table, number)
                    given = named.get(spot, {}).get(key, {})
                    if (stamp := (spot, *given.items())) not in renamed:
                        placement = self._undoubted(placements[spot]) if spot in vouched else placements[spot]
                        renamed[stamp] = self._renamed(placement, spread.get(spot, {}), given)
                    line = table.lines[number.line]
                    model = name_key(line.model) if owners else ""
                    if (own := facts.own.get(key, owners.get(paper, {}).get(model))) is not None:
                        line = replace(line, own=float(own), unranked="" if facts.own.get(key) else line.unranked)
                    elif model in claimed:
                        line = replace(line, own=line.own / (line.own + _ODDS_AGAINST_ANOTHERS_MODEL * (1 - line.own)))
                    if key in facts.models:
                        line = replace(line, model=facts.models[key], unranked="")
                    elif self._aliases.rows:
                        line = replace(line, model=self._aliases.restored(line.model))
                    placement = renamed[stamp]
                    if number.doubts and (doubt := _open_doubt(number, key, facts)):
                        placement = replace(placement, unranked=doubt)
                    number = _answered(number, key, facts, renamed[stamp]) if paper in self._facts.papers else number
                    yield Placed(
                        paper, table.number, number, line, placement, key in facts.scores, bool(facts.own.get(key))
                    )

    def _answered_numbers(self, proposals: Mapping[str, Proposal]) -> Iterator[tuple[Spot, NumberKey, PaperFacts]]:
        """All those of the papers that have an answer."""
        for paper, facts in self._facts.papers.items():
            for table in proposals[paper].tables:
                yield from ((Spot(paper, table.number, one.column), _key(table, one), facts) for one in table.numbers)

    def _given_names(
        self, proposals: Mapping[str, Proposal], placements: Mapping[Spot, Placement]
    ) -> dict[Spot, dict[NumberKey, Names]]:
        given: dict[Spot, dict[NumberKey, Names]] = {}
        for spot, key, facts in self._answered_numbers(proposals):
            if key in facts.names:
                given.setdefault(spot, {})[key] = facts.names[key]
        if self._taxonomy or not given:
            return given
        spelling = _Spelling(self._glossary, self._aliases, (placements[spot] for spot in placements.keys() - given))
        return {
            spot: {key: spelling.of(names, placements[spot]) for key, names in numbers.items()}
            for spot, numbers in given.items()
        }

    def _with_own_lines(self, proposals: Mapping[str, Proposal]) -> set[Spot]:
        return {spot for spot, key, facts in self._answered_numbers(proposals) if facts.own.get(key)}

    def _undoubted(self, placement: Placement) -> Placement:
        """Whoever marks a model as the paper's own takes its columns for results."""
        has_board = placement.dataset and placement.metric and placement.column.split != "train"
        return replace(placement, unranked="") if (placement.listed if self._taxonomy else has_board) else placement

    def _owners(self, proposals: Mapping[str, Proposal]) -> dict[str, dict[str, bool]]:
        """A mark holds for the same name in the paper's other tables; and one paper's model is quoted in the others."""
        return {
            paper: {
                key: own
                for table in proposals[paper].tables
                for number in table.numbers
                if (own := facts.own.get(_key(table, number))) is not None
                and (key := name_key(table.lines[number.line].model))
            }
            for paper, facts in self._facts.papers.items()
            if facts.own
        }

    def _spread_names(
        self, given: Mapping[Spot, Names], placements: Mapping[Spot, Placement], ties: Ties
    ) -> dict[Spot, dict[EntityType, str]]:
        """A corrected name also holds where other papers print the same column, and a task on the whole board."""
        spread = {spot: {EntityType.TASK: task} for spot, task in self._spread_tasks(given, placements)}
        for spot, names in given.items():
            before = dict(zip(BOARD_TYPES, placements[spot].board, strict=True))
            for other in ties.get(spot, ()):
                theirs = dict(zip(BOARD_TYPES, placements[other].board, strict=True))
                spread.setdefault(other, {}).update(
                    {kind: name for kind, name in names.items() if theirs[kind] == before[kind] != name}
                )
        return spread

    def _spread_tasks(
        self, given: Mapping[Spot, Names], placements: Mapping[Spot, Placement]
    ) -> Iterator[tuple[Spot, str]]:
        after = {spot: self._renamed(placements[spot], {}, names) for spot, names in given.items()}
        if self._taxonomy:
            chosen = {(spot.paper, one.listed) for spot, one in after.items() if one.listed and one.confirmed}
            others = {spot: one for spot, one in placements.items() if chosen and spot not in given}
            yield from _likelier_tasks(chosen, others, self._taxonomy)
            return
        tasks = {
            before.board: one.task
            for spot, one in after.items()
            if not (before := placements[spot]).unranked
            and one.board[1:] == before.board[1:]
            and one.task != before.task
        }
        yield from ((spot, tasks[one.board]) for spot, one in placements.items() if one.board in tasks)

    def _renamed(self, before: Placement, spread: Names, given: Names) -> Placement:
        if not (names := {**spread, **given}):
            return before
        task, dataset, metric = (names.get(kind, old) for kind, old in zip(BOARD_TYPES, before.board, strict=True))
        sources = tuple(
            REVIEWED if kind in names else old for kind, old in zip(BOARD_TYPES, before.sources, strict=True)
        )
        confirmed = {EntityType.DATASET, EntityType.METRIC} <= given.keys()
        unknown = "" if dataset and metric else f"its {'metric' if dataset else 'dataset'} is unknown"
        kind = self._glossary.metric(self._glossary.named(Field.METRIC, metric))
        placement = replace(
            before, task=task, dataset=dataset, metric=metric, kind=kind, listed=None, confirmed=confirmed
        )
        placement = replace(
            placement, unranked=unknown or (before.unranked if not given and before.dataset and before.metric else "")
        )
        if self._taxonomy:
            wanted = [(BOARD_TYPES.index(kind), name.casefold()) for kind, name in names.items()]
            fitting = [
                board
                for board in self._taxonomy.boards
                if all(board.names[at].casefold() == name for at, name in wanted)
            ]
            kept = {
                board: sum(
                    name_key(one) == name_key(other) for one, other in zip(board.names, before.board, strict=True)
                )
                for board in fitting
            }
            likeliest = [board for board in fitting if kept[board] == max(kept.values())]
            if len(likeliest) != 1:
                return replace(placement, unranked="it fits no one of the taxonomy's boards") if given else before
            placement = replace(placement, confirmed=confirmed or bool(given and len(fitting) == 1))
            placement = replace(
                on_listed_board(placement, likeliest[0], self._glossary, False),
                unranked="" if given else placement.unranked,
            )
        return replace(placement, sources=sources, complement=self._is_complement(placement))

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


def _likelier_tasks(
    chosen: Set[tuple[str, Board]], others: Mapping[Spot, Placement], taxonomy: Taxonomy
) -> Iterator[tuple[Spot, str]]:
    """Where a taxonomy has a dataset and metric under several tasks, the boards chosen for each paper tip a doubt."""
    datasets = {(board.task, board.dataset) for _, board in chosen}
    tasks = {(paper, board.task) for paper, board in chosen}
    twins = defaultdict(list)
    for board in taxonomy.boards:
        twins[board.dataset, board.metric].append(board.task)
    for spot, one in others.items():
        if one.column.on_board:
            sure = one.column.on_board.probability
            odds = {
                task: (sure if task == one.task else 1 - sure)
                * _ODDS_FOR_A_CHOSEN_DATASET ** ((task, one.dataset) in datasets)
                * _ODDS_FOR_THE_PAPERS_TASK ** ((spot.paper, task) in tasks)
                for task in twins[one.dataset, one.metric]
                if task == one.task or (task, one.dataset) in datasets or (spot.paper, task) in tasks
            }
            if (task := max(odds, key=odds.__getitem__)) != one.task:
                yield spot, task


def _key(table: ProposedTable, number: ProposedNumber) -> NumberKey:
    return NumberKey(table.number, number.row, number.col, number.part)


def _open_doubt(number: ProposedNumber, key: NumberKey, facts: PaperFacts) -> str:
    """An answer lifts a doubt by giving what was misread."""
    given = {Doubted.CELL: facts.scores.keys(), Doubted.HEAD: facts.names.keys(), Doubted.LABEL: facts.models.keys()}
    return next((doubt.why for doubt in number.doubts if key not in given[doubt.about]), "")


def _answered(number: ProposedNumber, key: NumberKey, facts: PaperFacts, placement: Placement) -> ProposedNumber:
    if key.table in facts.no_results or key in facts.rejected:
        return replace(number, rejected="the review rejected " + ("it" if key in facts.rejected else "its table"))
    if key in facts.scores:
        number = replace(number, value=facts.scores[key], spread=None, rejected="")
    if key in facts.names and (
        placement.confirmed or placement.column.holds_scores or EntityType.METRIC in facts.names[key]
    ):
        number = replace(number, rejected="", confidence=1.0 if placement.confirmed else max(number.confidence, 0.5))
    return number
