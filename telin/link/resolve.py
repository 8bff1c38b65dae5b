"""Columns to boards, over the whole collection: one task and one spelling a board."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from telin.link.aliases import Aliases
from telin.link.catalogue import SHARE, Metric
from telin.link.glossary import Glossary
from telin.link.knowledge import Spot, columns_of
from telin.link.names import Field, name_key
from telin.link.proposals import Named, Proposal, ProposedColumn, dataset_name
from telin.link.propose.naming import GUESSED, IN_LABELS, REVIEWED
from telin.link.propose.surroundings import IN_CAPTION
from telin.link.settings import ranked_as
from telin.link.taxonomy import Board, Taxonomy

LEAST_CONFIDENCE = 0.65
"""Of a column, from which it is ranked."""
LEAST_COMPARISON = 0.25
"""The probability that a table compares named systems, from which it is ranked."""
_SURE_OF_A_NAME, _LEAST_UNDER_SURE_NAMES = 0.9, 0.5
_SURE_OF_A_TASK = 0.5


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

    @property
    def board(self) -> tuple[str, str, str]:
        return self.task, self.dataset, self.metric

    @property
    def is_share(self) -> bool:
        return bool(self.kind and self.kind.range == SHARE)

    @property
    def is_stated(self) -> bool:
        """Whether the metric is the paper's own word or a reviewer's, and no guess."""
        return self.confirmed or self.column.metric.source not in GUESSED


def resolve(
    proposals: Mapping[str, Proposal], glossary: Glossary, aliases: Aliases, taxonomy: Taxonomy | None
) -> dict[Spot, Placement]:
    comparisons = {(paper, table.number): table.comparison for paper, one in proposals.items() for table in one.tables}
    boards = defaultdict(list)
    for spot, column in columns_of(proposals):
        split = ranked_as(column.split or column.usual_split)
        key = (
            column.benchmark.key or spot,
            column.subset.key,
            split,
            column.metric.key,
            column.task.key * column.task.listed,
        )
        boards[key].append((spot, column))
    placements, aliased = (
        {},
        {name_key(aliases.rewritten(name)) for row in aliases.rows for name in (row.name, row.alias)},
    )
    for (_, _, split, _, _), members in boards.items():
        benchmark, subset, metric = (
            _spelling((spot.paper, getattr(column, field)) for spot, column in members)
            for field in ("benchmark", "subset", "metric")
        )
        dataset = dataset_name(benchmark, subset, split * (split != ranked_as(members[0][1].usual_split)))
        kind = glossary.metric(glossary.named(Field.METRIC, metric))
        dataset, metric = (aliases.restored(aliases.rewritten(name)) for name in (dataset, metric))
        for (spot, column), task in zip(members, _tasks(members), strict=True):
            sources = (
                column.task.source if task == _titled(column.task.text) else "the board's other papers",
                column.benchmark.source,
                column.metric.source,
            )
            unranked = _unranked(column, comparisons[spot[:2]], taxonomy, aliased)
            placements[spot] = Placement(
                aliases.restored(aliases.rewritten(task)), dataset, metric, column, sources, unranked, kind
            )
            if taxonomy and column.on_board:
                placements[spot] = on_listed_board(
                    placements[spot], taxonomy.boards[column.on_board.board], glossary, column.on_board.complement
                )
    return dict(sorted(placements.items()))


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
        # A name that the user gave must not take a column off its board.
        is_sure |= column.benchmark.key in aliased
        if column.confidence < (_LEAST_UNDER_SURE_NAMES if is_sure else LEAST_CONFIDENCE):
            return "its names are in doubt"
    return "its table is an ablation or an analysis" if comparison < LEAST_COMPARISON else ""


def _spelling(said: Iterable[tuple[str, Named]]) -> str:
    """The catalogue's, or else that of most papers."""
    counts = Counter(pair[1:] for pair in {(paper, named.listed, named.text) for paper, named in said})
    return min(counts, key=lambda spelling: (not spelling[0], -counts[spelling], spelling[1]))[1]


def _tasks(members: Sequence[tuple[Spot, ProposedColumn]]) -> list[str]:
    """The board's papers vote. Only a paper that itself has two tasks on it keeps these apart."""
    surest: defaultdict[str, dict[str, float]] = defaultdict(dict)
    stated = defaultdict(set)
    for spot, column in members:
        if column.task.key:
            surest[column.task.key][spot.paper] = max(
                column.task.probability, surest[column.task.key].get(spot.paper, 0)
            )
            if column.task.probability >= _SURE_OF_A_TASK and column.task.source in (IN_CAPTION, IN_LABELS, REVIEWED):
                stated[spot.paper].add(column.task.key)
    apart = {key for keys in stated.values() if len(keys) > 1 for key in keys}
    winner = min(surest, key=lambda key: (-sum(surest[key].values()), key), default="")
    spelled = {
        key: _titled(_spelling((spot.paper, column.task) for spot, column in members if column.task.key == key))
        for key in surest
    }
    return [spelled.get(column.task.key if column.task.key in apart else winner, "") for _, column in members]


def _titled(task: str) -> str:
    """As the catalogue writes its own."""
    return (
        task
        if task[:1].isupper() and not task[1:].islower()
        else " ".join(word[0].upper() + word[1:] if len(word) > 2 else word for word in task.split())
    )
