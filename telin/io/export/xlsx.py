"""A workbook: an index of the boards, and a sheet a task."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import groupby

from openpyxl import Workbook
from openpyxl.cell import Cell, MergedCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from telin.boards.ranking import Entry, Leaderboard
from telin.errors import TelinError
from telin.io.export.destination import BLANK_SEAL
from telin.io.export.findings import Findings, Source
from telin.io.export.wording import CONVERTED_MARK, conversion, model_label, plain
from telin.io.files.formulas import guarded
from telin.records import Result

_INDEX = "Index"
_INDEX_WIDTHS = {"task": 36, "dataset": 36, "metric": 22, "better": 9, "entries": 10, "best": 10, "model": 44}
_TASK_WIDTHS = {
    **{"dataset": 30, "metric": 20, "better": 9, "rank": 8, "score": 10, "spread": 9, "model": 40, "own": 8},
    **{"paper": 16, "title": 50, "date": 12, "confidence": 13, "page": 8, "table": 8, "row": 7, "col": 7, "ocr": 8},
}
_WHERE_FILLED: dict[str, tuple[int, Callable[[Result], str | int | None]]] = {
    "setting": (18, lambda result: result.setting),
    "converted": (50, conversion),
    "params": (18, lambda result: result.params),
    "flops": (18, lambda result: result.flops),
}
"""The width and the value of the columns that a sheet has only if one of its rows fills them."""
_LONGEST_SHEET_NAME, _GROUPED_FROM = 31, 10_000
_BOLD, _LINK = Font(name="Calibri", bold=True), Font(name="Calibri", color="2456C4", underline="single")


def xlsx(findings: Findings) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    of_leaders = _filled(board.entries[0].result for board in findings.boards)
    index, listed = new_sheet(book, _INDEX, _INDEX_WIDTHS | of_leaders), 1
    boards = sorted(findings.boards, key=lambda board: (not _task(board), _task(board).casefold(), _task(board)))
    for task, group in groupby(boards, key=_task):
        of_task = list(group)
        of_entries = _filled(entry.result for board in of_task for entry in board.entries)
        sheet, row = new_sheet(book, _sheet_name(task, book.sheetnames), _TASK_WIDTHS | of_entries), 1
        for board in of_task:
            leader, listed = board.entries[0].result, listed + 1
            better = "higher" if leader.higher_is_better else "lower"
            values = [*leader.board, better, len(board.entries), leader.score, model_label(leader)]
            put_row(index, listed, values + _further(of_leaders, leader))
            _mark(index.cell(listed, list(_INDEX_WIDTHS).index("best") + 1), leader)
            link = index.cell(listed, 2)
            link.hyperlink = Hyperlink(link.coordinate, location=f"{quote_sheetname(sheet.title)}!A{row + 1}")
            link.font = _LINK
            for entry in board.entries:
                row += 1
                values = _values(entry, better, findings.sources[entry.result.paper])
                put_row(sheet, row, values + _further(of_entries, entry.result), bold=entry.rank == 1)
                _mark(sheet.cell(row, list(_TASK_WIDTHS).index("score") + 1), entry.result)
        sheet.auto_filter.ref = sheet.dimensions
    index.auto_filter.ref = index.dimensions
    return packed(book)


def packed(book: Workbook) -> bytes:
    content = io.BytesIO()
    try:
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            # A spreadsheet that saves the file drops the archive's comment.
            archive.comment = BLANK_SEAL.encode()
            ExcelWriter(book, archive).save()
    except OSError as error:
        raise TelinError(
            f"The workbook cannot be built in the folder for temporary files (TMPDIR): {error.strerror}"
        ) from error
    return content.getvalue()


def _task(board: Leaderboard) -> str:
    return board.entries[0].result.task


def _filled(results: Iterable[Result]) -> dict[str, int]:
    listed = list(results)
    return {column: width for column, (width, text) in _WHERE_FILLED.items() if any(map(text, listed))}


def _further(columns: Iterable[str], result: Result) -> list[object]:
    return [_WHERE_FILLED[column][1](result) for column in columns]


def _mark(score: Cell | MergedCell, result: Result) -> None:
    """In the format, so that the score stays a number."""
    if result.converted:
        score.number_format += f'" {CONVERTED_MARK}"'


def _values(entry: Entry, better: str, source: Source) -> list[object]:
    one = entry.result
    return [
        *(one.dataset, one.metric, better, entry.rank, one.score, one.spread, model_label(one), one.own, one.paper),
        *(one.title, source.paper.date, one.confidence, one.page, one.table, one.row, one.col, one.ocr),
    ]


def new_sheet(book: Workbook, name: str, widths: dict[str, int]) -> Worksheet:
    sheet: Worksheet = book.create_sheet(name)
    put_row(sheet, 1, list(widths), bold=True)
    for column, width in enumerate(widths.values(), 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = "A2"
    return sheet


def _sheet_name(task: str, taken: Sequence[str]) -> str:
    """Excel wants few characters, and not all; it ignores case, and keeps "History" for itself."""
    wanted = plain(re.sub(r"[\[\]:*?/\\'\U00010000-\U0010ffff]", " ", task)) or "Task not known"
    used = {name.casefold() for name in (*taken, "History")}
    name, count = wanted[:_LONGEST_SHEET_NAME].strip(), 1
    while name.casefold() in used:
        ending = f" ({(count := count + 1)})"
        name = wanted[: _LONGEST_SHEET_NAME - len(ending)] + ending
    return name


def put_row(sheet: Worksheet, row: int, values: Sequence[object], *, bold: bool = False) -> None:
    for column, value in enumerate(values, 1):
        cell = sheet.cell(row, column)
        if isinstance(value, str):
            cell.value = text = plain(value)
            # openpyxl takes "=..." for a formula, and so would Excel once the cell is edited.
            cell.data_type = "s"
            if guarded(text) != text:
                cell.quotePrefix = True
        elif isinstance(value, Decimal):
            cell.value = float(value)
            cell.number_format = re.sub(r"\d", "0", "0." + f"{value:f}".partition(".")[2]).removesuffix(".")
        elif isinstance(value, int | float):
            cell.value = value
            if value >= _GROUPED_FROM:
                cell.number_format = "#,##0"
        if bold:
            cell.font = _BOLD
