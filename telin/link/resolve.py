"""Columns to boards, over the whole collection: one task and one spelling a board."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from telin.link.aliases import Aliases
from telin.link.catalogue import SHARE, Metric
from telin.link.glossary import Glossary
from telin.link.knowledge import Spot
from telin.link.names import Field, name_key
from telin.link.proposals import Named, Proposal, ProposedColumn, ProposedTable, dataset_name
from telin.link.propose.naming import GUESSED, IN_LABELS, REVIEWED
from telin.link.propose.surroundings import IN_CAPTION
from telin.link.settings import ranked_as
from telin.link.taxonomy import Board, Taxonomy

LEAST_CONFIDENCE = 0.65
"""Of a column, from which it is ranked."""
LEAST_COMPARISON = 0.25
"""The probability that a table compares named systems, from which it is ranked."""
LEAST_NUMBER = 0.3
"""The confidence under which a number leaves a board on which its column stands."""
_SURE_OF_A_NAME, _LEAST_UNDER_SURE_NAMES = 0.9, 0.5
_SURE_OF_A_TASK = 0.5

Names = tuple[str, str, str]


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


class _Voted(NamedTuple):
    names: Names
    kind: Metric | None
    task: str
    """As the papers have it, before the aliases."""


class _Voter(NamedTuple):
    paper: str
    column: ProposedColumn
    stands: bool
    """It gives its board an entry."""


class Resolver:
    """A new paper must not rename or remove a board that it has no number on.

    So the boards come from `own`, what each paper says by itself, and only the papers on a board vote on its names.
    What papers teach each other adds to those boards, and neither opens nor empties one.
    """

    def __init__(
        self, own: Mapping[str, Proposal], glossary: Glossary, aliases: Aliases, taxonomy: Taxonomy | None
    ) -> None:
        self._own, self._glossary, self._aliases, self._taxonomy = own, glossary, aliases, taxonomy
        self._aliased = {name_key(aliases.rewritten(name)) for row in aliases.rows for name in (row.name, row.alias)}
        tables = {(paper, table.number): table for paper, one in own.items() for table in one.tables}
        members = defaultdict(list)
        for (paper, _), table in sorted(tables.items()):
            standing = self._standing(table)
            for index, column in enumerate(table.columns):
                if column.benchmark.key:
                    members[_key(column)].append(_Voter(paper, column, index in standing))
        self._names = {key: self._voted(of_key) for key, of_key in members.items()}
        self._boards_of_tables = {place: self._boards_of(table) for place, table in tables.items()}
        self._boards = set[Names]().union(*self._boards_of_tables.values())

    def adopted(self, informed: Mapping[str, Proposal]) -> dict[str, Proposal]:
        """The proposals after the papers have taught each other, but for the tables that would leave a board."""
        adopted = dict(self._own)
        for paper, proposal in informed.items():
            if proposal is not self._own[paper]:
                tables = {table.number: table for table in self._own[paper].tables}
                for table in proposal.tables:
                    if self._boards_of_tables.get((paper, table.number), set()) <= self._boards_of(table):
                        tables[table.number] = table
                adopted[paper] = replace(proposal, tables=tuple(tables[number] for number in sorted(tables)))
        return adopted

    def placed(self, proposals: Mapping[str, Proposal]) -> dict[Spot, Placement]:
        return {
            Spot(paper, table.number, index): placement
            for paper in sorted(proposals)
            for table in proposals[paper].tables
            for index, placement in enumerate(self._placements(paper, table))
        }

    def _placements(self, paper: str, table: ProposedTable) -> Iterator[Placement]:
        standing, had = self._standing(table), self._boards_of_tables.get((paper, table.number), set())
        for index, column in enumerate(table.columns):
            names, kind, task = self._named(column)
            sources = (
                column.task.source if task == _titled(column.task.text) else "the board's other papers",
                column.benchmark.source,
                column.metric.source,
            )
            unranked, taught = self._unranked(column, table), index in standing and names not in had
            if taught and names not in self._boards:
                unranked = "its names rest on other papers, and none of these has that board"
            placement = Placement(*names, column, sources, unranked, kind, taught=taught)
            if self._taxonomy and column.on_board:
                board = self._taxonomy.boards[column.on_board.board]
                placement = on_listed_board(placement, board, self._glossary, column.on_board.complement)
            yield placement

    def _boards_of(self, table: ProposedTable) -> set[Names]:
        return {self._named(table.columns[index]).names for index in self._standing(table)}

    def _standing(self, table: ProposedTable) -> set[int]:
        entered = {
            one.column
            for one in table.numbers
            if not (one.rejected or table.lines[one.line].unranked) and one.confidence >= LEAST_NUMBER
        }
        return {index for index in entered if not self._unranked(table.columns[index], table)}

    def _unranked(self, column: ProposedColumn, table: ProposedTable) -> str:
        return _unranked(column, table.comparison, self._taxonomy, self._aliased)

    def _named(self, column: ProposedColumn) -> _Voted:
        by_task = self._names.get(_key(column)) or self._voted([_Voter("", column, False)])
        return by_task.get(column.task.key) or by_task[None]

    def _voted(self, members: Sequence[_Voter]) -> dict[str | None, _Voted]:
        """For each task that stands apart, and under None for the others."""
        tasks, voted = _tasks(_voters(members)), {}
        for key, task in tasks.items():
            on_it = [one for one in members if tasks.get(one.column.task.key, tasks[None]) == task]
            voted[key] = self._spelled(task, _voters(on_it))
        return voted

    def _spelled(self, task: str, voters: Sequence[_Voter]) -> _Voted:
        benchmark, subset, metric = (
            _spelling((one.paper, getattr(one.column, field)) for one in voters)
            for field in ("benchmark", "subset", "metric")
        )
        first = voters[0].column
        split = ranked_as(first.split or first.usual_split)
        dataset = dataset_name(benchmark, subset, split * (split != ranked_as(first.usual_split)))
        kind = self._glossary.metric(self._glossary.named(Field.METRIC, metric))
        names = [self._aliases.restored(self._aliases.rewritten(name)) for name in (task, dataset, metric)]
        return _Voted((names[0], names[1], names[2]), kind, task)


def resolve(
    proposals: Mapping[str, Proposal], glossary: Glossary, aliases: Aliases, taxonomy: Taxonomy | None
) -> dict[Spot, Placement]:
    """Of papers that have taught each other nothing."""
    return Resolver(proposals, glossary, aliases, taxonomy).placed(proposals)


def _key(column: ProposedColumn) -> tuple[str, ...]:
    split = ranked_as(column.split or column.usual_split)
    return column.benchmark.key, column.subset.key, split, column.metric.key, column.task.key * column.task.listed


def _voters(members: Sequence[_Voter]) -> Sequence[_Voter]:
    """The columns of the papers that have an entry there; all, where none has."""
    entered = {one.paper for one in members if one.stands}
    return [one for one in members if one.paper in entered] or members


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
            return "its names are in doubt"
    return "its table is an ablation or an analysis" if comparison < LEAST_COMPARISON else ""


def _spelling(said: Iterable[tuple[str, Named]]) -> str:
    """The catalogue's, or else that of most papers."""
    counts = Counter(pair[1:] for pair in {(paper, named.listed, named.text) for paper, named in said})
    return min(counts, key=lambda spelling: (not spelling[0], -counts[spelling], spelling[1]))[1]


def _tasks(voters: Sequence[_Voter]) -> dict[str | None, str]:
    """The board's papers vote. Only a paper that itself has two tasks on it keeps these apart. None keys the winner."""
    surest: defaultdict[str, dict[str, float]] = defaultdict(dict)
    stated = defaultdict(set)
    for paper, column, _ in voters:
        if column.task.key:
            surest[column.task.key][paper] = max(column.task.probability, surest[column.task.key].get(paper, 0))
            if column.task.probability >= _SURE_OF_A_TASK and column.task.source in (IN_CAPTION, IN_LABELS, REVIEWED):
                stated[paper].add(column.task.key)
    apart = {key for keys in stated.values() if len(keys) > 1 for key in keys}
    winner = min(surest, key=lambda key: (-sum(surest[key].values()), key), default="")
    spelled = {
        key: _titled(_spelling((paper, column.task) for paper, column, _ in voters if column.task.key == key))
        for key in surest
    }
    return {None: spelled.get(winner, ""), **{key: spelled[key] for key in apart}}


def _titled(task: str) -> str:
    """As the catalogue writes its own."""
    return (
        task
        if task[:1].isupper() and not task[1:].islower()
        else " ".join(word[0].upper() + word[1:] if len(word) > 2 else word for word in task.split())
    )
