"""The boards of the closed mode, and in the seeded mode the scores that they already hold."""

import re
from dataclasses import dataclass
from decimal import Decimal

_ARXIV_ID = re.compile(r"(?<!\d)(\d{4}\.\d{4,5})(?!\d)")


@dataclass(frozen=True)
class Board:
    task: str
    dataset: str
    metric: str
    range: str
    higher_is_better: bool | None
    """None where the taxonomy does not say."""

    @property
    def names(self) -> tuple[str, str, str]:
        return self.task, self.dataset, self.metric


@dataclass(frozen=True, slots=True)
class KnownScore:
    board: int
    """An index into the taxonomy's boards."""
    score: Decimal
    model: str
    arxiv_id: str
    title: str


@dataclass(frozen=True)
class Taxonomy:
    boards: tuple[Board, ...]
    """Sorted, and each once."""
    known: tuple[KnownScore, ...] = ()


def arxiv_id(text: str) -> str:
    """The id in a link or a file's name, without its version; empty if there is none."""
    found = _ARXIV_ID.search(text)
    return found[1] if found else ""
