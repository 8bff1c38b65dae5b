"""How much one input may cost. Each limit lies well above what real papers need."""

from dataclasses import dataclass

MB = 1_000_000


@dataclass(frozen=True)
class Limits:
    """The flag of each is `--max-` and its name, with hyphens."""

    file_mb: float = 500.0
    pages: int = 2000
    page_area: float = 2500.0
    """In square inches; A0 has 1,550."""
    page_glyphs: int = 200_000
    table_cells: int = 20_000
    seconds: float = 900.0
    memory_mb: float = 4096.0
    unpacked_mb: float = 1024.0
    """Of a compressed taxonomy or gold file."""


LIMITS = Limits()
