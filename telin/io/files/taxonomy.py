"""A taxonomy from the file that a user gives."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from telin.errors import TelinError
from telin.io.files.datafiles import read_text
from telin.io.files.evaluation_tables import read_evaluation_tables
from telin.io.files.tabular import read_rows, read_truth
from telin.link.taxonomy import Board, Taxonomy
from telin.options import LIMITS, Limits

_NAMES = ("task", "dataset", "metric")
_RANGES = {"0-1": "0-1", "1-100": "1-100", "0-100": "1-100", "abs": "", "": ""}
"""AxCell's metrics.json has "abs" for a metric that is no share."""


def read_taxonomy(path: Path, limits: Limits = LIMITS) -> Taxonomy:
    if ".json" not in map(str.lower, path.suffixes[-2:]):
        return _taxonomy(path, ((f"line {line}", row) for line, row in read_rows(path, _NAMES, limits)))
    try:
        entries = msgspec.json.decode(read_text(path, limits), type=list[dict[str, msgspec.Raw]])
        if entries and not {"dataset", "metric"}.isdisjoint(map(str.lower, entries[0])):
            return _taxonomy(path, _listed(entries))
    except (msgspec.DecodeError, RecursionError) as error:
        raise TelinError(
            f"{path}: this is no list of boards, and these are not Papers with Code's evaluation tables: {error}"
        ) from error
    return read_evaluation_tables(path, limits)


def _listed(entries: Iterable[dict[str, msgspec.Raw]]) -> Iterator[tuple[str, dict[str, str]]]:
    for number, entry in enumerate(entries, 1):
        row = {key.lower(): _text(msgspec.json.decode(value)) for key, value in entry.items()}
        yield f"entry {number}", dict.fromkeys(_NAMES, "") | row


def _text(value: Any) -> str:
    """A range may be a pair of numbers."""
    if isinstance(value, list):
        return "-".join(f"{part:g}" if isinstance(part, float) else str(part) for part in value)
    return "" if value is None else str(value).strip()


def _taxonomy(path: Path, rows: Iterable[tuple[str, dict[str, str]]]) -> Taxonomy:
    boards: dict[tuple[str, ...], Board] = {}
    for place, row in rows:
        board = _board(row, f"{path}, {place}")
        if boards.setdefault(board.names, board) != board:
            raise TelinError(f"{path}, {place}: this board stands earlier with another range or direction")
    if not boards:
        raise TelinError(f"{path}: the taxonomy lists no board")
    return Taxonomy(tuple(boards[names] for names in sorted(boards)))


def _board(row: dict[str, str], place: str) -> Board:
    if empty := [name for name in _NAMES if not row[name]]:
        raise TelinError(f"{place}: the {empty[0]} is empty")
    scale = _RANGES.get("".join(row.get("range", "").lower().replace("–", "-").split()))
    if scale is None:
        raise TelinError(f"{place}: the range is '{row['range']}', not 0-1, 1-100 or empty")
    return Board(row["task"], row["dataset"], row["metric"], scale, read_truth(row, "higher_is_better", place))
