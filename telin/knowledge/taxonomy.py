"""The boards of the closed setting."""

from dataclasses import dataclass
from pathlib import Path

from telin.entities.metrics import higher_is_better
from telin.errors import TelinError
from telin.tabular import read_rows

_NAMES = ("task", "dataset", "metric")
_RANGES = ("0-1", "1-100", "")
_TRUTHS = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)


@dataclass(frozen=True)
class Board:
    task: str
    dataset: str
    metric: str
    range: str
    higher_is_better: bool


@dataclass(frozen=True)
class Taxonomy:
    boards: tuple[Board, ...]
    """Sorted, and each once."""


def read_taxonomy(path: Path) -> Taxonomy:
    if ".json" in path.suffixes:
        raise TelinError(
            f"{path}: a taxonomy is a CSV file with the columns task, dataset and metric; JSON is not read"
        )
    boards: dict[tuple[str, ...], Board] = {}
    for line, row in read_rows(path, _NAMES):
        board = _board(row, f"{path}, line {line}")
        if boards.setdefault((board.task, board.dataset, board.metric), board) != board:
            raise TelinError(f"{path}, line {line}: this board stands earlier with another range or direction")
    if not boards:
        raise TelinError(f"{path}: the taxonomy lists no board")
    return Taxonomy(tuple(boards[names] for names in sorted(boards)))


def _board(row: dict[str, str], place: str) -> Board:
    if empty := [name for name in _NAMES if not row[name]]:
        raise TelinError(f"{place}: the {empty[0]} is empty")
    scale = "".join(row.get("range", "").replace("–", "-").split())
    if scale not in _RANGES:
        raise TelinError(f"{place}: the range is '{row['range']}', not 0-1, 1-100 or empty")
    direction = row.get("higher_is_better", "").lower()
    if direction and direction not in _TRUTHS:
        raise TelinError(f"{place}: higher_is_better is '{row['higher_is_better']}', not true, false or empty")
    higher = _TRUTHS[direction] if direction else higher_is_better(row["metric"])
    return Board(row["task"], row["dataset"], row["metric"], scale, higher)
