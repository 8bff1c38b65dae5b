"""Where a column's numbers go, and what it takes to bring them to that board's scale."""

from dataclasses import dataclass
from decimal import Decimal

from telin.link.metrics import is_share
from telin.link.results.candidates import Candidate
from telin.link.results.columns import Column
from telin.link.results.learned.features import Features, Vector
from telin.link.results.study import Study
from telin.read.entities.words import name_words

Score = tuple[Decimal, Decimal | None]
"""With its spread."""

_HUNDRED = Decimal(100)
_ERRORS_BELOW = 45
_UNBOUNDED = frozenset(("correlation", "pearson", "spearman", "wer", "cer", "mota"))


@dataclass(frozen=True)
class Placement:
    task: str
    dataset: str
    metric: str
    split: str
    confidence: float
    sources: tuple[str, str, str]
    """Where the task, the dataset and the metric were found, in words."""
    unranked: str = ""
    """Why the column stands on no board."""
    higher_is_better: bool | None = None
    percent: bool | None = None
    """Whether the board is in percent or in fractions; None leaves the number as it is."""
    complement: bool = False
    """The table prints an error where the board has an accuracy, or the reverse."""
    confirmed: bool = False
    """A reviewer chose the board."""

    @property
    def board(self) -> tuple[str, str, str]:
        return self.task, self.dataset, self.metric


@dataclass(frozen=True)
class Placed:
    """A paper's columns, each with its placement or the reason why it has none."""

    study: Study
    placements: list[Placement | str]
    features: Features
    """What chose each column's placement: it also bears on whether the paper enters that board."""
    score_odds: Vector
    """For each column, the probability that some leaderboard lists such numbers."""


def printed_in_percent(column: Column, placement: Placement) -> bool | None:
    """None where the metric is no share, or where the numbers could be either, as an error of 0.4 can."""
    if not is_share(placement.metric):
        return None
    prints_errors = (placement.higher_is_better is False) != placement.complement
    announced = any("%" in head for head in column.place.heads) and (prints_errors or column.largest > 1)
    if announced or column.typical > 1 or any(candidate.number.unit == "%" for candidate in column.candidates):
        return True
    return None if prints_errors else False


def printed_forms(score: Decimal, *, converted: bool) -> set[Decimal]:
    """How a table may print a score, or its complement."""
    if converted:
        score = (1 if score <= 1 else 100) - score
    return {score, score.scaleb(2) if score <= 1 else score.scaleb(-2)}


def looks_like_errors(typical: Decimal) -> bool:
    return (typical if typical > 1 else 100 * typical) < _ERRORS_BELOW


def scaled(candidate: Candidate, column: Column, placement: Placement) -> Score | str:
    """The score on the board's scale, or why the number cannot be one of its scores."""
    value, unit = candidate.value, candidate.number.unit.strip("%")
    in_percent = printed_in_percent(column, placement)
    if value > 1 and is_share(placement.metric):
        in_percent = True
    if unit and (in_percent is not None or placement.unranked):
        return f"it has the unit '{unit}'"
    if in_percent is None and placement.complement:
        return "it would have to be converted, and the table does not say whether it is in percent"
    if in_percent is not None and not 0 <= value <= _HUNDRED and _UNBOUNDED.isdisjoint(name_words(placement.metric)):
        return f"{placement.metric} lies between nothing and the whole"
    if placement.complement:
        value = (_HUNDRED if in_percent else 1) - value
    shift = 0 if in_percent is None or placement.percent in (None, in_percent) else -2 if in_percent else 2
    spread = candidate.number.spread
    return value.scaleb(shift), Decimal(spread).scaleb(shift) if spread else None
