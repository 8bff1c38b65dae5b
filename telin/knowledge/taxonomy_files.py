"""A taxonomy from the file that a user gives."""

from pathlib import Path

from telin.errors import TelinError
from telin.knowledge.evaluation_tables import read_evaluation_tables
from telin.knowledge.taxonomy import Board, Taxonomy
from telin.tabular import read_rows, read_truth

_NAMES = ("task", "dataset", "metric")
_RANGES = ("0-1", "1-100", "")


def read_taxonomy(path: Path) -> Taxonomy:
    if ".json" in map(str.lower, path.suffixes[-2:]):
        return read_evaluation_tables(path)
    boards: dict[tuple[str, ...], Board] = {}
    for line, row in read_rows(path, _NAMES):
        board = _board(row, f"{path}, line {line}")
        if boards.setdefault(board.names, board) != board:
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
    return Board(row["task"], row["dataset"], row["metric"], scale, read_truth(row, "higher_is_better", place))
