"""The four tables of a run, as CSV files and as DataFrames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from pathlib import Path

from telin.export.csv_files import write_csv
from telin.records import Paper, Result
from telin.results.ranking import Leaderboard

_RESULT_COLUMNS = (
    *("paper", "title", "task", "dataset", "metric", "score", "model", "own", "confidence", "split", "spread"),
    *("printed", "page", "table", "row", "col"),
)
_LEADERBOARD_COLUMNS = (
    *("task", "dataset", "metric", "rank", "score", "model", "paper", "title", "confidence"),
    *("page", "table", "row", "col"),
)
OUTPUT_NAMES = ("results", "best", "leaderboards", "papers")


@dataclass(frozen=True)
class PaperReport:
    paper: str
    file: str
    status: str
    message: str
    pages: int
    tables: int
    results: int


@dataclass(frozen=True)
class Sheet:
    columns: Sequence[str]
    rows: list[list[object]]


def sheets(
    results: Sequence[Result], best: Sequence[Result], boards: Sequence[Leaderboard], reports: Sequence[PaperReport]
) -> dict[str, Sheet]:
    ranked = [
        [entry.rank if column == "rank" else getattr(entry.result, column) for column in _LEADERBOARD_COLUMNS]
        for board in boards
        for entry in board.entries
    ]
    contents = (
        _sheet(_RESULT_COLUMNS, results),
        _sheet(_RESULT_COLUMNS, best),
        Sheet(_LEADERBOARD_COLUMNS, ranked),
        _sheet([field.name for field in fields(PaperReport)], reports),
    )
    return dict(zip(OUTPUT_NAMES, contents, strict=True))


def tuple_sheet(papers: Mapping[str, Paper]) -> Sheet:
    rows: list[list[object]] = [
        [
            name,
            item.table.page,
            item.number,
            one.cell.row,
            one.cell.col,
            one.cell.text,
            tuple(cell.text for cell in one.descriptions),
        ]
        for name in sorted(papers)
        for item in papers[name].tables
        for one in item.tuples
    ]
    return Sheet(("paper", "page", "table", "row", "col", "value", "descriptions"), rows)


def write_sheets(out: Path, named: dict[str, Sheet]) -> None:
    for name, sheet in named.items():
        write_csv(out / f"{name}.csv", [sheet.columns, *([_text(value) for value in row] for row in sheet.rows)])


def _sheet(columns: Sequence[str], records: Sequence[object]) -> Sheet:
    return Sheet(columns, [[getattr(record, column) for column in columns] for record in records])


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Decimal):
        return f"{value:f}"
    return "" if value is None else str(value)
