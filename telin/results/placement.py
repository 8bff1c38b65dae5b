"""Where a number goes, and what it takes to bring it to that board's scale."""

from dataclasses import dataclass
from decimal import Decimal

from telin.entities.metrics import is_share
from telin.results.candidates import Candidate

_HUNDRED = Decimal(100)
_ERRORS_BELOW = 45


@dataclass(frozen=True)
class Placement:
    task: str
    dataset: str
    metric: str
    split: str
    confidence: float
    higher_is_better: bool
    ranked: bool
    percent: bool | None = None
    """Whether the board is in percent or in fractions; None leaves the number as it is."""
    complement: bool = False
    """The table prints an error where the board has an accuracy, or the reverse."""

    @property
    def board(self) -> tuple[str, str, str]:
        return self.task, self.dataset, self.metric


def printed_in_percent(candidate: Candidate, placement: Placement) -> bool | None:
    """None where the metric is no share, or where the number could be either, as an error of 0.4 can."""
    if not is_share(placement.metric):
        return None
    prints_errors = placement.higher_is_better == placement.complement
    announced = any("%" in head for head in candidate.place.heads) and (prints_errors or candidate.largest > 1)
    if announced or candidate.number.unit == "%" or max(candidate.typical, candidate.value) > 1:
        return True
    return None if prints_errors else False


def looks_like_errors(typical: Decimal) -> bool:
    return (typical if typical > 1 else 100 * typical) < _ERRORS_BELOW


def on_scale(value: Decimal, in_percent: bool | None, placement: Placement, *, is_spread: bool = False) -> Decimal:
    if placement.complement and not is_spread:
        value = (_HUNDRED if in_percent else 1) - value
    if in_percent is None or placement.percent in (None, in_percent):
        return value
    return value.scaleb(-2 if in_percent else 2)
