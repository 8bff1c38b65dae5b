"""Columns to boards, over the whole collection: one task and one spelling a board."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from telin.link.aliases import Aliases
from telin.link.catalogue import SHARE, Metric
from telin.link.glossary import Glossary
from telin.link.names import Field, name_key, titled
from telin.link.proposals import Named, Names, Proposal, ProposedColumn, ProposedTable, Spot, dataset_name
from telin.link.propose.naming import GUESSED, IN_LABELS, REVIEWED
from telin.link.propose.surroundings import IN_CAPTION
from telin.link.settings import ranked_as
from telin.link.taxonomy import Board, Taxonomy
from telin.records import DOUBTED_NAMES

LEAST_CONFIDENCE = 0.65
"""Of a column, from which it is ranked."""
LEAST_COMPARISON = 0.25
"""The probability that a table compares named systems, from which it is ranked."""
LEAST_NUMBER = 0.3
"""The confidence under which a number leaves a board on which its column stands."""
_SURE_OF_A_NAME, _LEAST_UNDER_SURE_NAMES = 0.9, 0.5
_SURE_OF_A_TASK = 0.5

Key = tuple[str, str, str, str, str]
"""What columns share that are voted on together: benchmark, subset, split, metric, and a listed task."""


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a column's numbers go, and what is known of that board."""

    task: str
    dataset: str
    metric: str
    column: ProposedColumn
    sources: tuple[str, ...]
    unranked: str
    """Why they stand on no board."""
    kind: Metric | None
    """The catalogue's entry for the metric."""
    listed: Board | None = None
    """The taxonomy's board."""
    complement: bool = False
    """The table prints an error where the board has an accuracy, or the reverse."""
    confirmed: bool = False
    """A reviewer chose the board."""
    taught: bool = False
    """Its table is on the board only by what other papers taught."""
    answered: bool = False
    """It is on the board only by a review's answer, so the board's other columns decide its scale and direction."""

    @property
    def board(self) -> tuple[str, str, str]:
        return self.task, self.dataset, self.metric

    @property
    def is_share(self) -> bool:
        return bool(self.kind and self.kind.range == SHARE)

    @property
    def is_stated(self) -> bool:
        """Whether the metric is the paper's own word or a reviewer's, and no guess."""
        return self.confirmed or self.answered or self.column.metric.source not in GUESSED


class Vote(NamedTuple):
    """What a column calls its board."""

    benchmark: Named
    subset: Named
    metric: Named
    task: Named
    split: str
    usual_split: str
    stands: bool
    """It gives its board an entry."""


class _Voted(NamedTuple):
    names: Names
    benchmark: str
    metric: str
    task: str
    """These three as the papers have them, before the aliases."""
    is_open: bool
    """A paper has an entry on it by its own word."""


Verdict = dict[str, _Voted]
"""For each task that stands apart, and under no name for the others."""
_Voters = Sequence[tuple[str, Vote]]


class Resolver:
    """A new paper must not rename or remove a board that it has no number on.

    So the boards come from what each paper says by itself, and only the papers on a board vote on its names. What
    papers teach each other adds to those boards, and neither opens nor empties one.
    """

    def __init__(self, glossary: Glossary, aliases: Aliases, taxonomy: Taxonomy | None) -> None:
        self._glossary, self._aliases, self._taxonomy = glossary, aliases, taxonomy
        self._rewritten = cache(aliases.model_name)
        self.aliased = {name_key(aliases.rewritten(name)) for row in aliases.rows for name in (row.name, row.alias)}

    def ballots(self, proposal: Proposal) -> dict[Key, list[Vote]]:
        votes = defaultdict[Key, dict[Vote, None]](dict)
        for table in sorted(proposal.tables, key=lambda table: table.number):
            standing = self._standing(table)
            for index, column in enumerate(table.columns):
                if column.benchmark.key:
                    votes[_key(column)][_vote(column, index in standing)] = None
        return {key: list(of_key) for key, of_key in votes.items()}

    def verdict(self, ballots: Mapping[str, Sequence[Vote]]) -> Verdict:
        """Of one key, from each paper's votes."""
        members = [(paper, vote) for paper in sorted(ballots) for vote in ballots[paper]]
        tasks, voted = _tasks(_voters(members)), {}
        for key, task in tasks.items():
            on_it = [one for one in members if tasks.get(one[1].task.key, tasks[""]) == task]
            voted[key] = self._spelled(task, _voters(on_it))
        return voted

    def through_aliases(self, verdict: Verdict) -> Verdict:
        def renamed(voted: _Voted) -> _Voted:
            task, dataset, metric = voted.names
            dataset = self._aliases.as_typed(voted.benchmark) + dataset.removeprefix(voted.benchmark)
            return voted._replace(names=(self._rewritten(task), self._rewritten(dataset), self._rewritten(metric)))

        return {task: renamed(voted) for task, voted in verdict.items()} if self._aliases.rows else verdict

    def placed(
        self, paper: str, own: Proposal, informed: Proposal, verdicts: Mapping[Key, Verdict]
    ) -> tuple[Proposal, dict[Spot, Placement]]:
        """The proposal after the papers have taught each other, but for the tables that would leave a board.

        Where a column's board was taught, `on_open_board` has the last word.
        """

        @cache
        def named(column: ProposedColumn) -> _Voted:
            by_task = verdicts.get(_key(column)) or self.through_aliases(self.verdict({"": [_vote(column, False)]}))
            return by_task.get(column.task.key) or by_task[""]

        def boards_of(table: ProposedTable) -> set[Names]:
            return {named(table.columns[index]).names for index in self._standing(table)}

        tables, taught = {table.number: table for table in own.tables}, {}
        for table in () if informed is own else informed.tables:
            had = boards_of(tables[table.number]) if table.number in tables else set()
            if had <= boards_of(table):
                tables[table.number] = table
                taught[table.number] = {i for i in self._standing(table) if named(table.columns[i]).names not in had}
        adopted = own if informed is own else replace(informed, tables=tuple(map(tables.__getitem__, sorted(tables))))
        return adopted, {
            Spot(paper, table.number, index): self._placement(
                column, table, named(column), index in taught.get(table.number, ())
            )
            for table in adopted.tables
            for index, column in enumerate(table.columns)
        }

    def _placement(self, column: ProposedColumn, table: ProposedTable, voted: _Voted, taught: bool) -> Placement:
        sources = (
            column.task.source if voted.task == titled(column.task.text) else "the board's other papers",
            column.benchmark.source,
            column.metric.source,
        )
        kind = self._glossary.metric(self._glossary.named(Field.METRIC, voted.metric))
        placement = Placement(*voted.names, column, sources, self._unranked(column, table), kind, taught=taught)
        if self._taxonomy and column.on_board:
            board = self._taxonomy.boards[column.on_board.board]
            return on_listed_board(placement, board, self._glossary, column.on_board.complement)
        return placement

    def _standing(self, table: ProposedTable) -> set[int]:
        entered = {
            one.column
            for one in table.numbers
            if not (one.rejected or table.lines[one.line].unranked) and one.confidence >= LEAST_NUMBER
        }
        return {index for index in entered if not self._unranked(table.columns[index], table)}

    def _unranked(self, column: ProposedColumn, table: ProposedTable) -> str:
        return _unranked(column, table.comparison, self._taxonomy, self.aliased)

    def _spelled(self, task: str, voters: _Voters) -> _Voted:
        benchmark, subset, metric = (
            _spelling((paper, getattr(vote, field)) for paper, vote in voters)
            for field in ("benchmark", "subset", "metric")
        )
        first = voters[0][1]
        split = ranked_as(first.split or first.usual_split)
        dataset = dataset_name(benchmark, subset, split * (split != ranked_as(first.usual_split)))
        return _Voted((task, dataset, metric), benchmark, metric, task, any(vote.stands for _, vote in voters))


def open_boards(verdicts: Iterable[Verdict]) -> set[Names]:
    return {voted.names for verdict in verdicts for voted in verdict.values() if voted.is_open}


def on_open_board(placement: Placement, boards: Set[Names]) -> Placement:
    if placement.taught and placement.board not in boards:
        return replace(placement, unranked="its names rest on other papers, and none of these has that board")
    return placement


def _key(column: ProposedColumn) -> Key:
    split = ranked_as(column.split or column.usual_split)
    return column.benchmark.key, column.subset.key, split, column.metric.key, column.task.key * column.task.listed


def _vote(column: ProposedColumn, stands: bool) -> Vote:
    benchmark, subset, metric = (
        Named(one.text, listed=one.listed) for one in (column.benchmark, column.subset, column.metric)
    )
    return Vote(benchmark, subset, metric, column.task, column.split, column.usual_split, stands)


def _voters(members: _Voters) -> _Voters:
    """The columns of the papers that have an entry there; all, where none has."""
    entered = {paper for paper, vote in members if vote.stands}
    return [one for one in members if one[0] in entered] or members


def on_listed_board(placement: Placement, board: Board, glossary: Glossary, complement: bool) -> Placement:
    kind = next(
        (
            glossary.metric(one.name)
            for one in glossary.find(board.metric, prose=False)
            if one.name.field is Field.METRIC
        ),
        None,
    )
    sources = ("the taxonomy", *(source or "the taxonomy" for source in placement.sources[1:]))
    return replace(
        placement,
        task=board.task,
        dataset=board.dataset,
        metric=board.metric,
        sources=sources,
        kind=kind or placement.kind,
        listed=board,
        complement=complement,
    )


def _unranked(column: ProposedColumn, comparison: float, taxonomy: Taxonomy | None, aliased: Set[str]) -> str:
    if taxonomy and not column.on_board:
        return "it fits none of the taxonomy's boards"
    if not column.on_board:
        if not (column.benchmark.key and column.metric.key):
            return f"its {'metric' if column.benchmark.key else 'dataset'} is unknown"
        if column.split == "train":
            return "it is scored on training data"
        is_sure = min(column.benchmark.probability, column.metric.probability) >= _SURE_OF_A_NAME
        is_sure |= all(one.listed and one.source == IN_LABELS for one in (column.benchmark, column.metric))
        # A name that the user gave must not take a column off its board.
        is_sure |= column.benchmark.key in aliased
        if column.confidence < (_LEAST_UNDER_SURE_NAMES if is_sure else LEAST_CONFIDENCE):
            return DOUBTED_NAMES
    return "its table is an ablation or an analysis" if comparison < LEAST_COMPARISON else ""


def _spelling(said: Iterable[tuple[str, Named]]) -> str:
    """The catalogue's, or else that of most papers."""
    counts = Counter(pair[1:] for pair in {(paper, named.listed, named.text) for paper, named in said})
    return min(counts, key=lambda spelling: (not spelling[0], -counts[spelling], spelling[1]))[1]


def _tasks(voters: _Voters) -> dict[str, str]:
    """The board's papers vote. Only a paper that itself has two tasks on it keeps these apart. "" keys the winner."""
    surest: defaultdict[str, dict[str, float]] = defaultdict(dict)
    stated = defaultdict(set)
    for paper, column in voters:
        if column.task.key:
            surest[column.task.key][paper] = max(column.task.probability, surest[column.task.key].get(paper, 0))
            if column.task.probability >= _SURE_OF_A_TASK and column.task.source in (IN_CAPTION, IN_LABELS, REVIEWED):
                stated[paper].add(column.task.key)
    apart = {key for keys in stated.values() if len(keys) > 1 for key in keys}
    winner = min(surest, key=lambda key: (-sum(surest[key].values()), key), default="")
    spelled = {
        key: titled(_spelling((paper, column.task) for paper, column in voters if column.task.key == key))
        for key in surest.keys() & {winner, *apart}
    }
    return {"": spelled.get(winner, ""), **{key: spelled[key] for key in sorted(apart)}}
