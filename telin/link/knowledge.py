"""TELIN's knowledge base: what one paper's tables, and the review's answers, teach about the other papers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from telin.link.catalogue import Benchmark, Catalogue, Use
from telin.link.facts import Facts
from telin.link.known import Known, as_percent, is_telling
from telin.link.names import Field, name_key, same_model
from telin.link.proposals import Proposal, ProposedColumn
from telin.link.propose import Hints
from telin.link.vocabulary import COSTS, NO_NAME, WHOLE
from telin.records import EntityType

_SURE = 0.7
"""The probability from which a paper's name is taught to the others."""
_MOST_ROUNDS = 3
_MOST_TIED = 12
"""Of the columns that quote one number: it keeps the work in step with the collection."""
_FEWEST_SHARED = 2
_FIELDS = {EntityType.DATASET: Field.BENCHMARK, EntityType.METRIC: Field.METRIC, EntityType.TASK: Field.TASK}


class Spot(NamedTuple):
    """A column of the collection."""

    paper: str
    table: int
    column: int


Ties = Mapping[Spot, Mapping[Spot, list[Known]]]
"""For a column, the scores that it shares with each of other papers, as those have them."""


def columns_of(proposals: Mapping[str, Proposal]) -> Iterator[tuple[Spot, ProposedColumn]]:
    for paper, proposal in proposals.items():
        for table in proposal.tables:
            yield from ((Spot(paper, table.number, index), column) for index, column in enumerate(table.columns))


def propagated(
    alone: Mapping[str, Proposal], facts: Facts, propose: Callable[[Mapping[str, Hints]], Mapping[str, Proposal]]
) -> tuple[dict[str, Proposal], dict[str, Proposal]]:
    """The proposals with the review's answers alone, and then with what the papers teach each other too.

    It proposes again for the papers that learn something, until none does. A name is learned once and never changes,
    and each round sees only the one before, so the order of the papers and of the answers does not matter.
    """
    ties, types = find_ties(alone), spread_types(alone, facts)
    columns = dict(columns_of(alone))
    known = defaultdict[str, list[Known]](list)
    for spot, others in ties.items():
        for other, shared in others.items():
            if _settles(columns[other], columns[spot]):
                known[spot.paper] += shared
    marked = {
        name: tuple((table, _FIELDS[kind], text) for (table, text), kind in of.in_captions.items() if kind in _FIELDS)
        for name, of in facts.papers.items()
    }
    taught = {
        name_key(text): (Benchmark(text), set[str]())
        for (_, text), kind in facts.types.items()
        if kind is EntityType.DATASET
    }

    def hints_for(name: str, quoted: Sequence[Known]) -> Hints:
        keys = sorted(alone[name].unlisted & taught.keys())
        learned = tuple(taught[key][0] for key in keys if name not in taught[key][1])
        return Hints(Catalogue(learned), tuple(quoted), tuple(types[name]), marked.get(name, ()))

    given = {name: hints_for(name, ()) for name in alone}
    proposals = own = dict(propose(given))
    for _ in range(_MOST_ROUNDS):
        taught = _taught(proposals) | taught
        hints = {name: hints_for(name, known[name]) for name in alone}
        if not (changed := {name: one for name, one in hints.items() if one != given[name]}):
            break
        proposals, given = {**proposals, **propose(changed)}, hints
    return own, proposals


def _taught(proposals: Mapping[str, Proposal]) -> dict[str, tuple[Benchmark, set[str]]]:
    """The benchmarks that the catalogue lacks, each with the papers that need not be told."""
    columns = defaultdict(list)
    for spot, column in columns_of(proposals):
        if column.benchmark.key and not column.benchmark.listed and column.confidence >= _SURE:
            columns[column.benchmark.key].append((spot.paper, column))
    taught = {}
    for key, found in columns.items():
        name, task, metric = (
            _commonest([getattr(column, field).text for _, column in found])
            for field in ("benchmark", "task", "metric")
        )
        knowing = {paper for paper, column in found if column.metric.key or not metric}
        taught[key] = Benchmark(name, (), (Use(task, (metric,) if metric else ()),)), knowing
    return taught


def _commonest(texts: list[str]) -> str:
    counts = Counter(filter(None, texts))
    return min(counts, key=lambda text: (-counts[text], text), default="")


def find_ties(proposals: Mapping[str, Proposal]) -> Ties:
    """Columns of different papers that quote the same models with the same numbers. One number alone can be chance."""
    quoting = defaultdict(list)
    for paper, proposal in proposals.items():
        for table in proposal.tables:
            for number in table.numbers:
                if (
                    not number.rejected
                    and is_telling(str(number.value))
                    and (key := name_key(model := table.lines[number.line].model))
                ):
                    column = table.columns[number.column]
                    known = Known(
                        float(number.value), model, column.benchmark.text, column.subset.text, column.metric.text
                    )
                    quoting[as_percent(known.score), key[:2]].append((Spot(paper, table.number, number.column), known))
    shared: defaultdict[Spot, defaultdict[Spot, list[Known]]] = defaultdict(lambda: defaultdict(list))
    for found in (found for found in quoting.values() if len(found) > 1):
        for spot, own in found:
            for other, theirs in found[:_MOST_TIED]:
                if other.paper != spot.paper and same_model(own.model, theirs.model):
                    shared[spot][other].append(theirs)
    tied = {
        spot: {other: known for other, known in others.items() if len({one.score for one in known}) >= _FEWEST_SHARED}
        for spot, others in shared.items()
    }
    return {spot: others for spot, others in tied.items() if others}


def _settles(sure: ProposedColumn, other: ProposedColumn) -> bool:
    """Whether one column has something to tell a column that is tied to it."""
    pairs = ((sure.benchmark, other.benchmark), (sure.metric, other.metric))
    return sure.confidence >= 0.5 and any(
        one.probability >= _SURE
        and (one.key != two.key or two.probability < _SURE)
        and one.probability > two.probability
        for one, two in pairs
    )


def can_be_name(text: str) -> bool:
    return bool(name_key(WHOLE.sub("", NO_NAME.sub("", text))).strip("0123456789.")) and not COSTS.fullmatch(text)


def spread_types(
    proposals: Mapping[str, Proposal], facts: Facts
) -> defaultdict[str, list[tuple[int, int, int, EntityType]]]:
    """A reviewer's type holds for that name in every paper, and passes to each header that it has a majority in."""
    types: defaultdict[str, list[tuple[int, int, int, EntityType]]] = defaultdict(list)
    confirmed = {name_key(text): kind for (_, text), kind in facts.types.items() if can_be_name(text)}
    headers = [
        (paper, table.number, [(label, name_key(label.text)) for label in header.labels if can_be_name(label.text)])
        for paper, proposal in (proposals.items() if confirmed else ())
        for table in proposal.tables
        for header in table.headers
    ]
    while True:
        votes = defaultdict(list)
        for _, _, labels in headers:
            keys = {key for _, key in labels}
            for kind, count in Counter(confirmed[key] for key in keys if key in confirmed).items():
                for key in keys - confirmed.keys() if 2 * count > len(keys) else ():
                    votes[key].append(kind.value)
        if not votes:
            break
        confirmed |= {key: EntityType(_commonest(kinds)) for key, kinds in votes.items()}
    for paper, table, labels in headers:
        types[paper] += [(table, label.row, label.col, confirmed[key]) for label, key in labels if key in confirmed]
    for paper, of in facts.papers.items():
        types[paper] += [(key.table, key.row, key.col, kind) for key, kind in of.header_types.items()]
    return types
