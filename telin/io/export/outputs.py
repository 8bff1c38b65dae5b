"""The tables of a run, as CSV files and as DataFrames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from operator import attrgetter

from telin.boards.conflicts import conflicts
from telin.boards.ranking import Leaderboard
from telin.records import Paper, Result

_LATER_COLUMNS = ("setting", "higher_is_better", "params", "flops", "converted")
_RESULT_COLUMNS = (
    *("paper", "title", "task", "dataset", "metric", "score", "model", "own", "confidence", "split", "spread"),
    *("printed", "page", "table", "row", "col", "ocr", *_LATER_COLUMNS),
)
_LEADERBOARD_COLUMNS = (
    *("task", "dataset", "metric", "rank", "score", "model", "paper", "title", "confidence"),
    *("page", "table", "row", "col", "ocr", *_LATER_COLUMNS, "own", "printed"),
)
_CONFLICT_SIDE = ("model", "score", "paper", "own", "page", "table", "row", "col", "ocr")
_CONFLICT_COLUMNS = (
    *("task", "dataset", "metric", *_CONFLICT_SIDE, *(f"other_{name}" for name in _CONFLICT_SIDE)),
    *("setting", "converted", "printed", "other_converted", "other_printed"),
)
OUTPUT_NAMES = ("results", "best", "leaderboards", "papers", "conflicts")


@dataclass(frozen=True)
class PaperReport:
    paper: str
    file: str
    status: str
    message: str
    pages: int
    tables: int
    results: int
    arxiv_id: str = ""
    date: str = ""


@dataclass(frozen=True)
class Sheet:
    columns: Sequence[str]
    rows: list[list[object]]

    @property
    def lines(self) -> list[Sequence[str]]:
        """The header and the rows, as text."""
        return [self.columns, *([value if type(value) is str else _text(value) for value in row] for row in self.rows)]


def sheets(
    results: Sequence[Result], best: Sequence[Result], boards: Sequence[Leaderboard], reports: Sequence[PaperReport]
) -> dict[str, Sheet]:
    contents = (
        result_sheet(results),
        result_sheet(best),
        leaderboard_sheet(boards),
        report_sheet(reports),
        conflict_sheet(results),
    )
    return dict(zip(OUTPUT_NAMES, contents, strict=True))


def result_sheet(results: Sequence[Result]) -> Sheet:
    return _sheet(_RESULT_COLUMNS, results)


def report_sheet(reports: Sequence[PaperReport]) -> Sheet:
    return _sheet([field.name for field in fields(PaperReport)], reports)


def leaderboard_sheet(boards: Sequence[Leaderboard]) -> Sheet:
    ranked = [
        [entry.rank if column == "rank" else getattr(entry.result, column) for column in _LEADERBOARD_COLUMNS]
        for board in boards
        for entry in board.entries
    ]
    return Sheet(_LEADERBOARD_COLUMNS, ranked)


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


def conflict_sheet(results: Sequence[Result]) -> Sheet:
    rows = [
        [
            getattr(one.other if column.startswith("other_") else one.reference, column.removeprefix("other_"))
            for column in _CONFLICT_COLUMNS
        ]
        for one in conflicts(results)
    ]
    return Sheet(_CONFLICT_COLUMNS, rows)


def _sheet(columns: Sequence[str], records: Sequence[object]) -> Sheet:
    return Sheet(columns, list(map(list, map(attrgetter(*columns), records))))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Decimal):
        return f"{value:f}"
    return "" if value is None else str(value)
