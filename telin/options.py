"""What a user may choose for a run."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from telin.errors import TelinError

MB = 1_000_000
DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
NO_CATALOGUE = "none"
DEFAULT_SPLITTER = "learned"
DEFAULT_TUPLE_MODEL = "tablelm"


@dataclass(frozen=True)
class Limits:
    """How much one input may cost: well above what real papers need. The flag of each is `--max-` and its name."""

    file_mb: float = 500.0
    pages: int = 2000
    page_area: float = 2500.0
    """In square inches; A0 has 1,550."""
    page_glyphs: int = 200_000
    table_cells: int = 5_000
    seconds: float = 900.0
    memory_mb: float = 4096.0
    unpacked_mb: float = 1024.0
    """Of a compressed taxonomy or gold file."""

    def __post_init__(self) -> None:
        for name, limit in asdict(self).items():
            if not 0 < limit < math.inf:
                raise TelinError(f"--max-{name.replace('_', '-')} is {limit:g}; a limit is a number above 0")


LIMITS = Limits()


class Kept(StrEnum):
    """What a run takes over from the last one, unless it is given anew or forgotten."""

    TAXONOMY = "taxonomy"
    ALIASES = "aliases"
    CATALOGUE = "catalogue"
    ALL = "all"


@dataclass(frozen=True, kw_only=True)
class Options:
    """Those of `telin run` and `telin.extract`, under the names of their flags."""

    out: Path
    taxonomy: Path | None = None
    aliases: Path | None = None
    catalogue: Path | None = None
    """A file or folder that adds to the shipped one, or "none"."""
    forget: frozenset[Kept] = frozenset()
    min_confidence: float = 0.0
    workers: int | None = None
    retry_failed: bool = False
    prune: bool = False
    ray: str | None = None
    limits: Limits = LIMITS
    device: str = "auto"
    reference: bool = False
    layout_weights: Path | None = None
    layout_classes: Mapping[str, str] = field(default_factory=dict)
    splitter: str = DEFAULT_SPLITTER
    tuple_model: str = DEFAULT_TUPLE_MODEL
    spert: Path | None = None
    sbert: str = DEFAULT_ENCODER
    linker: Path | None = None

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise TelinError(f"workers is {self.workers}; it must be 1 or more")
        checked_confidence(self.min_confidence)


def checked_confidence(least: float) -> float:
    if not 0 <= least <= 1:
        raise TelinError(f"The least confidence is {least}; it must lie between 0 and 1")
    return least


def named_kept(given: str | Iterable[str]) -> frozenset[Kept]:
    names = [given] if isinstance(given, str) else list(given)
    if unknown := [name for name in names if name not in tuple(Kept)]:
        raise TelinError(f"'{unknown[0]}' cannot be forgotten; name {', '.join(Kept)}")
    return frozenset(map(Kept, names))


def named_limits(given: Mapping[str, float]) -> Limits:
    """The defaults, but for those given."""
    defaults = asdict(LIMITS)
    if unknown := sorted(given.keys() - defaults.keys()):
        raise TelinError(f"'{unknown[0]}' is no limit; they are {', '.join(defaults)}")
    try:
        return Limits(**{name: type(defaults[name])(limit) for name, limit in given.items()})
    except (TypeError, ValueError, OverflowError) as error:
        raise TelinError(f"A limit is a number above 0: {error}") from error
