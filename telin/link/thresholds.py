"""The thresholds that decide what a run links and keeps."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    match_score: float = 0.85
    """TELIN's Eq. 2, from which a cell's text and a mention are the same name."""
    match_candidates: int = 3
    """How many of the names that are closest by Eq. 1 are embedded and compared by Eq. 2."""
    match_block: int = 60
    """A word or letter group that more names share is too common to find candidates by."""

    board_options: int = 12
    """How many of a taxonomy's boards the linker chooses between for one column."""

    # Probabilities that the linker gives.
    least_scores: float = 0.01
    """From which a column that no taxonomy claims counts as one of scores."""
    least_board: float = 0.1
    """From which a column is put on a taxonomy's board."""
    least_name: float = 0.15
    """From which a name found in the paper is given to a column."""
    least_own: float = 0.35
    least_quoted: float = 0.3
    """From which a quoted baseline stands on a leaderboard."""
    least_entry: float = 0.08
    """From which a paper's result on a board enters `best.csv`."""
    least_entry_share: float = 0.2
    """The same, as a share of the odds of the paper's likeliest entry."""
    least_open_entry: float = 0.4
    """With no taxonomy to vouch for a board, an entry's names and model need this, and its confidence half of it."""


SETTINGS = Settings()
