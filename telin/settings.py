"""The thresholds that decide what a run links and keeps."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    seconds_a_paper: float = 900.0
    most_default_workers: int = 4
    """A worker holds its own models, about 1 GB."""

    match_score: float = 0.85
    """TELIN's Eq. 2, from which a cell's text and a mention are the same name."""
    match_candidates: int = 3
    """How many of the names that are closest by Eq. 1 are embedded and compared by Eq. 2."""
    match_block: int = 60
    """A word or letter group that more names share is too common to find candidates by."""

    link_confidence: float = 0.38
    """From which a number is put on a board."""
    rival_confidence: float = 0.9
    """Of a paper's results on one board, those with this share of the top confidence compete for `best.csv`."""


SETTINGS = Settings()
