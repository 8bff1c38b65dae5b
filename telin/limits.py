"""How much one input may cost. Each limit lies well above what real papers need."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from telin.errors import TelinError

MB = 1_000_000


@dataclass(frozen=True)
class Limits:
    """The flag of each is `--max-` and its name, with hyphens."""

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


def named_limits(given: Mapping[str, float]) -> Limits:
    """The defaults, but for those given."""
    defaults = asdict(LIMITS)
    if unknown := sorted(given.keys() - defaults.keys()):
        raise TelinError(f"'{unknown[0]}' is no limit; they are {', '.join(defaults)}")
    try:
        return Limits(**{name: type(defaults[name])(limit) for name, limit in given.items()})
    except (TypeError, ValueError, OverflowError) as error:
        raise TelinError(f"A limit is a number above 0: {error}") from error
