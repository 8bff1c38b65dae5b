"""What is known of benchmarks and metrics before any paper is read. It is a prior, and never a gate."""

import math
from dataclasses import dataclass
from functools import cache

from telin.link.names import name_key

SHARE = "share"
"""The range of a metric that is printed as a fraction or as a percentage."""


@dataclass(frozen=True, slots=True)
class Use:
    """A task that a benchmark serves."""

    task: str
    metrics: tuple[str, ...] = ()
    """The usual one first."""
    split: str = ""
    """The usual one; empty for test."""
    subsets: tuple[tuple[str, ...], ...] = ()
    """Each with its spellings, the usual one first."""

    def __hash__(self) -> int:
        return hash(self.task)


@dataclass(frozen=True, slots=True)
class Benchmark:
    name: str
    aliases: tuple[str, ...] = ()
    uses: tuple[Use, ...] = ()
    """The main one first."""


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    """A "#" in it stands for any number."""
    aliases: tuple[str, ...] = ()
    higher_is_better: bool | None = None
    range: str = ""
    """"share", "LOW..HIGH" with either end left out, or empty."""
    complement: str = ""

    @property
    def bounds(self) -> tuple[float, float]:
        return _bounds(self.range)


@cache
def _bounds(text: str) -> tuple[float, float]:
    low, _, high = ("0..100" if text == SHARE else text).partition("..")
    return float(low or -math.inf), float(high or math.inf)


@dataclass(frozen=True)
class Catalogue:
    benchmarks: tuple[Benchmark, ...] = ()
    metrics: tuple[Metric, ...] = ()

    @property
    def entries(self) -> tuple[Benchmark | Metric, ...]:
        return *self.benchmarks, *self.metrics

    def overridden_by(self, other: "Catalogue") -> "Catalogue":
        """An entry of the other replaces the one of its name. Of two entries with one alias, the later has it."""
        benchmarks = {name_key(one.name) for one in other.benchmarks}
        metrics = {pattern_key(one.name) for one in other.metrics}
        return Catalogue(
            (*(one for one in self.benchmarks if name_key(one.name) not in benchmarks), *other.benchmarks),
            (*(one for one in self.metrics if pattern_key(one.name) not in metrics), *other.metrics),
        )


def pattern_key(metric: str) -> str:
    return "#".join(map(name_key, metric.split("#")))
