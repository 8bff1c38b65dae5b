"""A reviewer's answers. They point at places on the page, not in the grid, so they outlive a new reading."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from telin.link.aliases import Alias
from telin.link.taxonomy import Taxonomy
from telin.link.vocabulary import CHANGES, COSTS
from telin.read.tables.numbers import cell_parts
from telin.records import Box, Cell, EntityType, Paper, PaperTable

BOARD_TYPES = (EntityType.TASK, EntityType.DATASET, EntityType.METRIC)
MEASURE = frozenset((EntityType.DATASET, EntityType.METRIC))
_SAME_TABLE_SHARE = 0.5

BoardNames = tuple[str, str, str]


class Kind(StrEnum):
    TYPE = "type"
    """The header with these cells holds names of `type`."""
    ENTITY = "entity"
    """`text`, in the caption, is a name of `type`."""
    NAME = "name"
    """The task, dataset or metric of these numbers is `text`."""
    SETTING = "setting"
    """The setting of these numbers is `text`; they have none if it is empty."""
    MODEL = "model"
    OWN = "own"
    QUOTED = "quoted"
    CORRECT = "correct"
    """This number's score is `text` and its model `other`; an empty one stays as it is."""
    REJECT = "reject"
    RESTORE = "restore"
    """These numbers are results."""
    RANK = "rank"
    UNRANK = "unrank"
    """These numbers are results that stand on no board, as those of an ablation."""
    NO_RESULTS = "no-results"
    JOIN = "join"
    """The first of `boards` is the second."""
    MERGE = "merge"
    """`other` is an alias of `text`."""
    PART = "part"
    SKIP = "skip"
    DONE = "done"


@dataclass(frozen=True, slots=True)
class CellAnchor:
    text: str
    box: Box | None
    part: int | None = None
    """Which of the cell's numbers is meant."""


@dataclass(frozen=True, slots=True)
class TableAnchor:
    paper: str
    sha256: str
    page: int
    box: Box
    caption: str


@dataclass(frozen=True, slots=True)
class Answer:
    """It covers its cells and no others, and sets one thing of them."""

    kind: Kind
    table: TableAnchor | None = None
    cells: tuple[CellAnchor, ...] = ()
    type: EntityType | None = None
    text: str = ""
    other: str = ""
    simulated: bool = False
    by: str = ""
    """The language model that gave it; empty for a person."""
    boards: tuple[BoardNames, ...] = ()
    local: bool = False
    """This type holds in its table alone, and teaches no other."""

    @property
    def fields(self) -> tuple[str, ...]:
        """What it sets of its numbers. `standing` is whether they are results, and ranked."""
        if self.kind is Kind.CORRECT:
            return ("score",) * bool(self.text) + ("model",) * bool(self.other) or ("standing",)
        if self.kind in (Kind.REJECT, Kind.RESTORE, Kind.RANK, Kind.UNRANK):
            return ("standing",)
        return ((self.type or (Kind.OWN if self.kind is Kind.QUOTED else self.kind)).value,)


class NumberKey(NamedTuple):
    table: int
    row: int
    col: int
    part: int


@dataclass
class PaperFacts:
    names: dict[NumberKey, dict[EntityType, str]] = field(default_factory=dict)
    own: dict[NumberKey, bool] = field(default_factory=dict)
    scores: dict[NumberKey, Decimal] = field(default_factory=dict)
    models: dict[NumberKey, str] = field(default_factory=dict)
    settings: dict[NumberKey, str] = field(default_factory=dict)
    rejected: set[NumberKey] = field(default_factory=set)
    restored: set[NumberKey] = field(default_factory=set)
    ranked: dict[NumberKey, bool] = field(default_factory=dict)
    spoken_of: dict[NumberKey, str] = field(default_factory=dict)
    """The numbers that have an answer, since their table was last said to hold no results; each with who gave it."""
    given_by: dict[NumberKey, dict[str, str]] = field(default_factory=dict)
    """Whose answer holds for each field of a number."""
    header_types: dict[NumberKey, EntityType] = field(default_factory=dict)
    in_captions: dict[tuple[int, str], EntityType] = field(default_factory=dict)
    no_results: set[int] = field(default_factory=set)
    done: set[int] = field(default_factory=set)
    skipped: set[int] = field(default_factory=set)
    asked: dict[int, str] = field(default_factory=dict)
    """The tables that a language model has replied about, each with its name."""
    ended_by: dict[int, str] = field(default_factory=dict)
    """Who finished each table that is done."""

    def is_named_by_a_person(self, key: NumberKey) -> bool:
        """A person's word on its setting or its model does not vouch for a language model's names."""
        by = self.given_by[key]
        return not any([by[kind] for kind in MEASURE if kind in by] or [by.get(EntityType.TASK)])


@dataclass
class Facts:
    """What the answers say of the papers as they are read now.

    A later answer overrides an earlier one, but a person's wins over a language model's whichever came first.
    """

    papers: dict[str, PaperFacts] = field(default_factory=dict)
    types: dict[tuple[str, str], EntityType] = field(default_factory=dict)
    """By paper and text."""
    aliases: tuple[Alias, ...] = ()
    joins: tuple[tuple[BoardNames, BoardNames], ...] = ()
    unfit: list[Answer] = field(default_factory=list)
    """Those whose paper, table or cells are no longer there, or whose name is not the taxonomy's."""

    given: int = 0
    simulated: int = 0

    @property
    def summary(self) -> str:
        """Empty where there are no answers."""
        simulated = f" ({self.simulated} of them simulated from a gold file)" * bool(self.simulated)
        unfit = f" {len(self.unfit)} no longer fit: `telin review OUT --unfit` lists them." * bool(self.unfit)
        return f"The workspace has {self.given} review answers{simulated}.{unfit}" * bool(self.given)

    def of(self, paper: str) -> PaperFacts:
        return self.papers.get(paper) or PaperFacts()


class Places:
    """Where each answer stands in the papers as they are read now. Each is looked up once."""

    def __init__(self, papers: Mapping[str, Paper], names: Mapping[str, str]) -> None:
        """`names` gives the paper of each content hash. A file that has changed is known by its name."""
        self._papers, self._names = papers, names
        self.find = cache(self._find)

    def _find(self, table: TableAnchor, cells: tuple[CellAnchor, ...]) -> tuple[str, list[PaperTable], list[NumberKey]]:
        name, same_file = self._names.get(table.sha256, table.paper), table.sha256 in self._names
        tables = _tables(table, self._papers[name], moved=not same_file) if name in self._papers else []
        return name, tables, [key for anchor in cells for key in _cells(anchor, tables, same_file)]


def facts_from(answers: Sequence[Answer], places: Places, taxonomy: Taxonomy | None) -> Facts:
    facts = Facts(given=len(answers), simulated=sum(answer.simulated for answer in answers))
    of_paper = defaultdict[str, PaperFacts](PaperFacts)
    boards = taxonomy.boards if taxonomy else ()
    listed = {pair for board in boards for pair in zip(BOARD_TYPES, map(str.casefold, board.names), strict=True)}
    for answer in _people_last(answers, places):
        if answer.kind is Kind.JOIN:
            facts.joins += ((answer.boards[0], answer.boards[1]),)
            continue
        if not answer.table:
            facts.aliases += (Alias(answer.text, answer.other, answer.kind is Kind.MERGE),)
            continue
        name, tables, keys = places.find(answer.table, answer.cells)
        if answer.type and answer.kind in (Kind.TYPE, Kind.ENTITY) and not answer.local:
            texts = [anchor.text for anchor in answer.cells] or [answer.text]
            for text in texts if answer.kind is Kind.ENTITY else filter(_may_spread(answer.type), texts):
                facts.types.pop((name, text), None)
                facts.types[name, text] = answer.type
        if not tables or (answer.cells and not keys) or not _is_listed(answer, listed):
            facts.unfit.append(answer)
        else:
            _note(answer, {key.table for key in keys} or {item.number for item in tables}, keys, of_paper[name])
    facts.papers = dict(of_paper)
    return facts


def _people_last(answers: Sequence[Answer], places: Places) -> Iterator[Answer]:
    """A model changes no table that a person had finished, and rejects no number that a person had spoken of."""
    people = [answer for answer in answers if not answer.by]
    if len(people) == len(answers):
        yield from people
        return
    finished: set[tuple[str, int]] = set()
    spoken_of: set[tuple[str, NumberKey]] = set()
    for answer in answers:
        if not answer.table:
            continue
        name, tables, keys = places.find(answer.table, answer.cells)
        about = {(name, item.number) for item in tables}
        if not answer.by:
            finished |= about if answer.kind in (Kind.DONE, Kind.NO_RESULTS) else set()
            spoken_of.update((name, key) for key in keys)
        elif finished.isdisjoint(about):
            if answer.kind not in (Kind.REJECT, Kind.UNRANK):
                yield answer
            elif cells := tuple(
                cell
                for cell in answer.cells
                if spoken_of.isdisjoint((name, key) for key in places.find(answer.table, (cell,))[2])
            ):
                yield replace(answer, cells=cells)
    yield from people


def _may_spread(kind: EntityType) -> Callable[[str], bool]:
    """That one header holds no one type says nothing of its names elsewhere; nor is "Params" a metric beside "F1"."""
    return lambda text: (
        kind is not EntityType.OTHER
        and not (kind is EntityType.METRIC and (COSTS.search(text) or CHANGES.search(text)))
    )


def _is_listed(answer: Answer, listed: Set[tuple[EntityType, str]]) -> bool:
    return answer.kind is not Kind.NAME or not listed or (answer.type, answer.text.casefold()) in listed


def _note(answer: Answer, tables: set[int], keys: Sequence[NumberKey], facts: PaperFacts) -> None:
    kind = answer.kind
    facts.asked |= dict.fromkeys(tables if answer.by else (), answer.by)
    # What a model cannot tell keeps its place, for a person.
    if kind in (Kind.DONE, Kind.NO_RESULTS) or (kind is Kind.SKIP and not answer.by):
        (facts.skipped if kind is Kind.SKIP else facts.done).update(tables)
        facts.ended_by |= {} if kind is Kind.SKIP else dict.fromkeys(tables, answer.by)
    if kind is Kind.NO_RESULTS:
        facts.no_results |= tables
        facts.spoken_of = {key: by for key, by in facts.spoken_of.items() if key.table not in tables}
    elif kind in (Kind.TYPE, Kind.ENTITY):
        facts.no_results -= tables
    if kind is Kind.ENTITY and answer.type:
        facts.in_captions |= {(table, answer.text): answer.type for table in tables}
    elif kind is Kind.TYPE and answer.type:
        facts.header_types |= dict.fromkeys(keys, answer.type)
    else:
        given_by = dict.fromkeys(answer.fields, answer.by)
        for key in keys:
            facts.given_by.setdefault(key, {}).update(given_by)
            _note_number(answer, key, facts)


def _note_number(answer: Answer, key: NumberKey, facts: PaperFacts) -> None:
    kind = answer.kind
    facts.spoken_of[key] = answer.by
    if kind is Kind.NAME and answer.type:
        facts.names.setdefault(key, {})[answer.type] = answer.text
    elif kind is Kind.SETTING:
        facts.settings[key] = answer.text
    elif kind is Kind.MODEL:
        facts.models[key] = answer.text
    elif kind in (Kind.OWN, Kind.QUOTED):
        facts.own[key] = kind is Kind.OWN
    elif kind is Kind.REJECT:
        facts.rejected.add(key)
    elif kind is Kind.CORRECT:
        facts.rejected.discard(key)
        facts.scores |= {key: Decimal(answer.text)} if answer.text else {}
        facts.models |= {key: answer.other} if answer.other else {}
    elif kind in (Kind.RESTORE, Kind.RANK, Kind.UNRANK):
        facts.rejected.discard(key)
        facts.restored.add(key)
        facts.ranked |= {} if kind is Kind.RESTORE else {key: kind is Kind.RANK}


def _tables(anchor: TableAnchor, paper: Paper, *, moved: bool) -> list[PaperTable]:
    """Several, if the table is now read as two. In a changed file it may stand anywhere, under the same caption."""
    if moved:
        return [item for item in paper.tables if anchor.caption and item.table.caption == anchor.caption]
    return [
        item
        for item in paper.tables
        if item.table.page == anchor.page
        and item.table.box.shared_area(anchor.box) > _SAME_TABLE_SHARE * min(item.table.box.area, anchor.box.area)
    ]


def _cells(anchor: CellAnchor, tables: Sequence[PaperTable], same_file: bool) -> Iterator[NumberKey]:
    """The cell in that place that still says the same; failing a place, the only one that does."""
    box = anchor.box if same_file else None
    alike = [
        (item, cell)
        for item in tables
        for cell in item.table.cells
        if (not box or (cell.box and (cell.box.holds_centre_of(box) or box.holds_centre_of(cell.box))))
        and _part(cell, anchor) is not None
    ]
    if not box and len(alike) > 1:
        alike = []
    return (NumberKey(item.number, cell.row, cell.col, _part(cell, anchor) or 0) for item, cell in alike)


def _part(cell: Cell, anchor: CellAnchor) -> int | None:
    """Where the cell says what the anchor's did, if it does."""
    if cell.text == anchor.text:
        return anchor.part or 0
    if anchor.part is None:
        return 0 if anchor.text in cell.text or cell.text in anchor.text else None
    was, now = ([[number.value for number in part] for part in cell_parts(text)] for text in (anchor.text, cell.text))
    return next((now.index(part) for part in was[anchor.part : anchor.part + 1] if part in now), None)
