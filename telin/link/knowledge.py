"""TELIN's knowledge base: what one paper's tables, and the review's answers, teach about the other papers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from telin.link.catalogue import Benchmark, Catalogue, Use
from telin.link.facts import Facts
from telin.link.known import Known
from telin.link.names import Field, name_key, titled
from telin.link.proposals import Proposal
from telin.link.propose import Hints
from telin.link.ties import SURE, Quotes, Quoting, quotes_of
from telin.link.vocabulary import COSTS, NO_NAME, WHOLE
from telin.records import EntityType

_MOST_ROUNDS = 3
_FIELDS = {EntityType.DATASET: Field.BENCHMARK, EntityType.METRIC: Field.METRIC, EntityType.TASK: Field.TASK}

Headers = list[tuple[int, list[tuple[int, int, str]]]]
"""For each header of a paper its table, and the row, column and key of each name in it."""
Types = Mapping[str, Sequence[tuple[int, int, int, EntityType]]]


class Lesson(NamedTuple):
    """A sure column of a benchmark that the catalogue lacks."""

    key: str
    benchmark: str
    task: str
    metric: str
    has_metric: bool


class Outline(NamedTuple):
    """What the knowledge base needs of a proposal."""

    unlisted: list[str]
    benchmarks: list[str]
    """The keys of its columns'."""
    lone: list[str]
    """The names of those that have none."""
    lessons: list[Lesson]
    quotes: Quotes


def outline_of(proposal: Proposal) -> Outline:
    columns = [column for table in proposal.tables for column in table.columns]
    lessons = [
        Lesson(one.benchmark.key, one.benchmark.text, one.task.text, one.metric.text, bool(one.metric.key))
        for one in columns
        if one.benchmark.key and not one.benchmark.listed and one.confidence >= SURE
    ]
    unnamed = [one for one in columns if not one.benchmark.key]
    lone = {text for one in unnamed for text in (titled(one.task.text), one.benchmark.text, one.metric.text)}
    benchmarks = {one.benchmark.key for one in columns}
    return Outline(sorted(proposal.unlisted), sorted(benchmarks), sorted(lone), lessons, quotes_of(proposal))


def headers_of(proposal: Proposal) -> Headers:
    return [
        (table.number, [(one.row, one.col, name_key(one.text)) for one in header.labels if can_be_name(one.text)])
        for table in proposal.tables
        for header in table.headers
    ]


def propagated(
    alone: Mapping[str, Outline],
    facts: Facts,
    types: Types,
    propose: Callable[[Mapping[str, Hints]], Mapping[str, Outline]],
) -> tuple[dict[str, Hints], dict[str, Hints]]:
    """Each paper's hints from the review's answers alone, and then with what the papers teach each other too.

    It proposes again for the papers that learn something, until none does. A name is learned once and never changes,
    and each round sees only the one before, so the order of the papers and of the answers does not matter.
    """
    known = Quoting({name: outline.quotes for name, outline in alone.items()}).settled()
    marked = {
        name: tuple((table, _FIELDS[kind], text) for (table, text), kind in of.in_captions.items() if kind in _FIELDS)
        for name, of in facts.papers.items()
    }
    taught = {
        name_key(text): (Benchmark(text), set[str]())
        for (_, text), kind in facts.types.items()
        if kind is EntityType.DATASET
    }

    def hints_for(name: str, quoted: tuple[Known, ...]) -> Hints:
        learned = tuple(taught[key][0] for key in alone[name].unlisted if key in taught and name not in taught[key][1])
        return Hints(Catalogue(learned), quoted, tuple(types.get(name, ())), marked.get(name, ()))

    given = own = {name: hints_for(name, ()) for name in alone}
    outlines = {**alone, **propose({name: one for name, one in own.items() if one != Hints()})}
    unlisted = {key for outline in alone.values() for key in outline.unlisted}
    for _ in range(_MOST_ROUNDS):
        taught.update(_taught(outlines, unlisted - taught.keys()))
        hints = {name: hints_for(name, known.get(name, ())) for name in alone}
        if not (changed := {name: one for name, one in hints.items() if one != given[name]}):
            break
        outlines, given = {**outlines, **propose(changed)}, hints
    return own, given


def _taught(outlines: Mapping[str, Outline], keys: Set[str]) -> Iterator[tuple[str, tuple[Benchmark, set[str]]]]:
    """Those of the benchmarks that some paper is sure of, each with the papers that need not be told."""
    lessons = defaultdict(list)
    for paper, outline in outlines.items():
        for lesson in outline.lessons:
            if lesson.key in keys:
                lessons[lesson.key].append((paper, lesson))
    for key, found in lessons.items():
        name, task, metric = (
            _commonest([getattr(lesson, field) for _, lesson in found]) for field in ("benchmark", "task", "metric")
        )
        knowing = {paper for paper, lesson in found if lesson.has_metric or not metric}
        yield key, (Benchmark(name, (), (Use(task, (metric,) if metric else ()),)), knowing)


def _commonest(texts: list[str]) -> str:
    counts = Counter(filter(None, texts))
    return min(counts, key=lambda text: (-counts[text], text), default="")


def can_be_name(text: str) -> bool:
    return bool(name_key(WHOLE.sub("", NO_NAME.sub("", text))).strip("0123456789.")) and not COSTS.fullmatch(text)


def spread_types(headers: Mapping[str, Headers], facts: Facts) -> Types:
    """A reviewer's type holds for that name in every paper, and passes to each header that it has a majority in."""
    confirmed = {name_key(text): kind for (_, text), kind in facts.types.items() if can_be_name(text)}
    with_key = defaultdict[str, list[frozenset[str]]](list)
    for _, labels in (header for of_paper in headers.values() for header in of_paper):
        for key in (keys := frozenset(key for *_, key in labels)):
            with_key[key].append(keys)
    new = confirmed
    while new:
        votes = defaultdict(list)
        # A header with no new name has cast its votes.
        for keys in {id(keys): keys for key in new for keys in with_key[key]}.values():
            for kind, count in Counter(confirmed[key] for key in keys if key in confirmed).items():
                if 2 * count > len(keys):
                    for key in (key for key in keys if key not in confirmed):
                        votes[key].append(kind.value)
        new = {key: EntityType(_commonest(kinds)) for key, kinds in votes.items()}
        confirmed |= new
    types = defaultdict[str, list[tuple[int, int, int, EntityType]]](list)
    for paper, of_paper in headers.items():
        for table, labels in of_paper:
            types[paper] += [(table, row, col, confirmed[key]) for row, col, key in labels if key in confirmed]
    for paper, of in facts.papers.items():
        types[paper] += [(key.table, key.row, key.col, kind) for key, kind in of.header_types.items()]
    return types
