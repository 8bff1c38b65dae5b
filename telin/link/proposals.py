"""What the linker makes of one paper: small records, from which the collection is resolved."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from telin.records import EntityType, Role

Names = tuple[str, str, str]
"""A board's task, dataset and metric."""


class Spot(NamedTuple):
    """A column of the collection."""

    paper: str
    table: int
    column: int


class Named(NamedTuple):
    text: str = ""
    key: str = ""
    source: str = ""
    """Where it was found, in words."""
    probability: float = 0.0
    listed: bool = False
    """The catalogue gives this spelling."""


class OnBoard(NamedTuple):
    """A column's place in a taxonomy."""

    board: int
    probability: float
    complement: bool
    """The table prints an error where the board has an accuracy, or the reverse."""


@dataclass(frozen=True, slots=True)
class ProposedColumn:
    benchmark: Named
    subset: Named
    metric: Named
    task: Named
    split: str
    usual_split: str
    confidence: float
    """Of most of its numbers."""
    holds_scores: bool
    """False for sizes, costs and averages over several benchmarks."""
    typical: float
    arrow: bool | None
    bolded: bool | None
    percent: bool | None
    """Whether its numbers are percentages or fractions; None where they could be either."""
    on_board: OnBoard | None = None


@dataclass(frozen=True, slots=True)
class ProposedLine:
    model: str
    own: float
    params: int | None
    flops: int | None
    unranked: str
    """Why it is no system that a board would list."""


class Doubted(StrEnum):
    CELL = "cell"
    HEAD = "head"
    """What names its board."""
    LABEL = "label"
    """What names its model."""


class Doubt(NamedTuple):
    """A fault in the reading of a table, which keeps a number off its board."""

    about: Doubted
    why: str


@dataclass(frozen=True, slots=True)
class ProposedNumber:
    row: int
    col: int
    part: int
    """Its place among the cell's numbers."""
    line: int
    column: int
    value: Decimal
    spread: Decimal | None
    printed: str
    setting: str
    confidence: float
    rejected: str
    """Why it is no score."""
    entry: float = 0.0
    """Under a taxonomy, the probability that the paper would enter it on its board."""
    doubts: tuple[Doubt, ...] = ()


class ProposedLabel(NamedTuple):
    row: int
    col: int
    text: str
    role: Role
    probability: float


@dataclass(frozen=True, slots=True)
class ProposedHeader:
    place: str
    labels: tuple[ProposedLabel, ...]
    type: EntityType | None
    """That of more than half of its names."""
    confirmed: bool


@dataclass(frozen=True, slots=True)
class ProposedTable:
    number: int
    comparison: float
    """The probability that it compares named systems."""
    headers: tuple[ProposedHeader, ...]
    columns: tuple[ProposedColumn, ...]
    lines: tuple[ProposedLine, ...]
    numbers: tuple[ProposedNumber, ...]
    unread: tuple[tuple[int, int, str], ...]
    """The row and column of each numerical cell that gave no number, and why."""
    faults: int = 0
    """How many of its cells are fused or unreadable."""


@dataclass(frozen=True, slots=True)
class Proposal:
    tables: tuple[ProposedTable, ...] = ()
    unlisted: frozenset[str] = frozenset()
    """The keys of its heads and captions' names that the catalogue lacks: those that another paper may explain."""


def dataset_name(benchmark: str, subset: str, split: str = "") -> str:
    """ "MMLU", "MMLU (STEM)", "SQuAD 1.1 (dev)"."""
    details = ", ".join(filter(None, (subset, split)))
    return f"{benchmark} ({details})" if benchmark and details else benchmark
