"""What the stages pass to each other: frozen, typed and serialisable.

Coordinates are points from the top left of the page as a viewer shows it.
Pages and a paper's tables count from 1; rows and columns from 0.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def shared_width(self, other: "Box") -> float:
        return _shared(self.left, self.right, other.left, other.right)

    def shared_height(self, other: "Box") -> float:
        return _shared(self.top, self.bottom, other.top, other.bottom)

    def shared_area(self, other: "Box") -> float:
        return self.shared_width(other) * self.shared_height(other)

    def iou(self, other: "Box") -> float:
        shared = self.shared_area(other)
        return shared / (self.area + other.area - shared) if shared else 0.0

    def holds_centre_of(self, other: "Box") -> bool:
        x, y = other.centre
        return self.left <= x <= self.right and self.top <= y <= self.bottom


def _shared(start: float, end: float, other_start: float, other_end: float) -> float:
    # Calls of `min` and `max` would take three times as long.
    length = (other_end if other_end < end else end) - (other_start if other_start > start else start)
    return length if length > 0 else 0.0


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class RegionKind(StrEnum):
    PARAGRAPH = "paragraph"
    HEADING = "heading"
    CAPTION = "caption"
    TABLE = "table"
    FIGURE = "figure"


@dataclass(frozen=True, slots=True)
class Region:
    kind: RegionKind
    box: Box
    confidence: float


@dataclass(frozen=True, slots=True)
class TextLine:
    """A run of text on one baseline, within one column."""

    text: str
    box: Box
    size: float
    bold: bool = False
    upright: bool = True
    gaps: tuple[int, ...] = field(default=(), compare=False)
    """The places of the words that have more than a space before them."""


@dataclass(frozen=True, slots=True)
class Cell:
    row: int
    col: int
    text: str
    row_span: int = 1
    col_span: int = 1
    bold: bool = False
    indent: float = 0.0
    """Points by which the text starts right of the others in a left-aligned column."""
    box: Box | None = None

    def __hash__(self) -> int:
        return self.row << 16 ^ self.col ^ hash(self.text)

    @property
    def rows(self) -> range:
        return range(self.row, self.row + self.row_span)

    @property
    def cols(self) -> range:
        return range(self.col, self.col + self.col_span)


@dataclass(frozen=True, slots=True)
class Table:
    page: int
    box: Box
    cells: tuple[Cell, ...]
    """The cells that hold text, by row and then by column."""
    caption: str = ""
    caption_box: Box | None = None
    label: str = ""
    """What the paper cites it as: "2", "IV", "A1"."""
    ruled_rows: tuple[int, ...] = ()
    """The rows that have a rule above them, across most of the table."""
    continues: bool = False
    """It goes on from the table before it, over a page break."""


@dataclass(frozen=True, slots=True)
class Number:
    """One number of a cell, apart from its spread and marks."""

    value: str
    """A plain decimal with the printed digits: "-0.30", "1234"."""
    spread: str = ""
    unit: str = ""
    """What follows the digits: "%", "M", "ms"."""
    marks: str = ""
    signed: bool = False
    """Printed with a plus sign or an arrow, as a change is."""


@dataclass(frozen=True, slots=True)
class NumericTuple:
    """A numerical cell with the cells that describe it, outermost first."""

    cell: Cell
    descriptions: tuple[Cell, ...]


class Role(StrEnum):
    """What a head or a label says of its numbers."""

    MODEL = "model"
    BENCHMARK = "benchmark"
    METRIC = "metric"
    SUBSET = "subset"
    SPLIT = "split"
    SETTING = "setting"
    COST = "cost"
    """They are no scores: sizes, times, statistics or hyper-parameters."""
    NOTHING = "nothing"


class CellRoles(NamedTuple):
    row: int
    col: int
    distribution: tuple[float, ...]
    """The probability of each `Role`, in its order."""


class EntityType(StrEnum):
    TASK = "task"
    DATASET = "dataset"
    METRIC = "metric"
    MODEL = "model"
    OTHER = "other"


_ENTITY_TYPES = tuple(EntityType)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    page: int
    section: str = ""


@dataclass(frozen=True, slots=True)
class Mention:
    """A name in the characters `start:end` of one of the paper's sentences."""

    text: str
    sentence: int
    start: int
    end: int
    distribution: tuple[float, ...]
    """The probability of each `EntityType`, in its order; the rest to 1 is that of no entity."""

    @property
    def probability(self) -> float:
        return max(self.distribution)

    @property
    def type(self) -> EntityType:
        return _ENTITY_TYPES[self.distribution.index(self.probability)]


@dataclass(frozen=True, slots=True)
class PaperTable:
    """A table in its paper. Sentences are given as indexes into the paper's."""

    number: int
    table: Table
    tuples: tuple[NumericTuple, ...]
    citing_sentences: tuple[int, ...] = ()
    roles: tuple[CellRoles, ...] = ()
    """As TableLM tagged its texts."""


DAMAGED_FONT = "the file is damaged in a font or another shared part, so signs may be wrong or missing"
"""One of a paper's `problems`."""
DOUBTED_NAMES, DOUBTED_NUMBER = "its names are in doubt", "it is too doubtful"
"""The `remark` of a result that is too unsure to be ranked."""


@dataclass(frozen=True, slots=True)
class Paper:
    """All that the read phase keeps of one PDF. The title is its first sentence."""

    title: str
    pages: int
    sentences: tuple[Sentence, ...] = ()
    tables: tuple[PaperTable, ...] = ()
    mentions: tuple[Mention, ...] = ()
    problems: tuple[str, ...] = ()
    """Why parts of the paper were not read."""
    ocr_pages: tuple[int, ...] = ()
    arxiv_id: str = ""
    """With its version where that is known: "1810.04805v2"."""
    date: str = ""
    """ISO 8601, to the day or the month."""
    authors: tuple[str, ...] = ()
    """As the first page prints them, given names first. A team is one name."""
    doi: str = ""
    """Its own, where the first page prints one: "10.18653/v1/N19-1423"."""
    created: str = ""
    """When the file was made, by its metadata: ISO 8601, in UTC."""


@dataclass(frozen=True, slots=True)
class Result:
    """One score, and the cell that prints it. An unknown name is empty."""

    paper: str
    title: str
    task: str
    dataset: str
    metric: str
    score: Decimal
    model: str
    own: bool
    confidence: float
    split: str
    spread: Decimal | None
    printed: str
    page: int
    table: int
    row: int
    col: int
    higher_is_better: bool = True
    ranked: bool = True
    """Whether it stands on its board."""
    best: bool = False
    """It is its paper's best on its board."""
    ocr: bool = False
    """Its page was read by OCR."""
    setting: str = ""
    """How the system was run: "5-shot CoT"."""
    params: int | None = None
    flops: int | None = None
    converted: str = ""
    """How the score differs from the printed number: "x100", "/100", "complement", or two of these."""
    part: int = 0
    """Its place among its cell's numbers."""
    remark: str = field(default="", compare=False)
    """Why it stands on no board, or is not its paper's best."""
    sources: tuple[str, ...] = field(default=(), compare=False)
    """Where its task, dataset and metric were found, in words."""

    @property
    def board(self) -> tuple[str, str, str]:
        return self.task, self.dataset, self.metric

    @property
    def place(self) -> tuple[str, int, int, int, int]:
        return self.paper, self.table, self.row, self.col, self.part


class Rejection(NamedTuple):
    """A number that gives no result."""

    paper: str
    table: int
    row: int
    col: int
    part: int | None
    """None where the cell gave no number that an answer could name."""
    reason: str
