"""The names that a column takes, each with its odds and the place that gave it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

SOURCES = {
    "in_heads": "the heads",
    "in_notes": "a group's title or a side column",
    "in_caption": "the caption",
    "in_citing": "a sentence that cites the table",
    "in_section": "the section that cites the table",
}
TASK_SOURCES = {
    "pairs_in_caption": "the caption or the heads",
    "pairs_in_title": "the title",
    "pairs_in_opening": "the abstract",
}


@dataclass(frozen=True)
class Found:
    key: str = ""
    odds: float = 0.0
    source: str = "nowhere"


@dataclass(frozen=True)
class Naming:
    dataset: Found
    metric: Found
    """Its key is its spelling."""
    details: tuple[str, ...]
    """What keeps the columns of one table on boards of their own: "Easy", "aeroplane", "x4"."""
    split: str
    tasks: Mapping[str, Found] = field(default_factory=dict)

    @property
    def metric_in_heads(self) -> bool:
        return self.metric.source == SOURCES["in_heads"]
