"""The matrix as a workbook: a comment on each score, and a sheet of sources."""

from collections.abc import Mapping

from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Font

from telin.io.export.findings import Findings
from telin.io.export.matrix.flat import flat_sheet
from telin.io.export.matrix.sources import DISPUTED_MARK, filled, head, legend, source_note, source_sheet
from telin.io.export.matrix.table import Matrix
from telin.io.export.outputs import Sheet
from telin.io.export.wording import CONVERTED_MARK, OCR_MARK
from telin.io.export.xlsx import new_sheet, packed, put_row

_PODIUM = Font(name="Calibri", bold=True), Font(name="Calibri", underline="single")
_NARROWEST, _WIDEST = 16, 48


def xlsx(matrix: Matrix, findings: Findings, keys: Mapping[str, str]) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    flat = flat_sheet(matrix, keys, heads_say_all=True)
    meanings = {"bold": "The best score.", "underlined": "The second."} | legend([one for *_, one in filled(matrix)])
    notes: list[list[object]] = [[mark, note] for mark, note in meanings.items()]
    for name, sheet in {
        "Matrix": flat,
        "Sources": source_sheet(matrix, findings, keys),
        "Marks": Sheet(("mark", "means"), notes),
    }.items():
        _add(book, name, sheet)
    table = book["Matrix"]
    table.freeze_panes = "B2"
    lines = {row.model: line for line, row in enumerate(matrix.rows, 2)}
    for row, column, cell in filled(matrix):
        score = table.cell(lines[row.model], list(flat.columns).index(head(column)) + 1)
        marks = DISPUTED_MARK * bool(cell.disagreeing) + OCR_MARK * cell.result.ocr
        # In the format, so that the score stays a number.
        if marks := marks + CONVERTED_MARK * bool(cell.result.converted):
            score.number_format += f'" {marks}"'
        if font := dict(zip(column.podium, _PODIUM, strict=False)).get(cell.result.score):
            score.font = font
        score.comment = Comment(source_note(cell, findings), "telin", height=120, width=360)
    return packed(book)


def _add(book: Workbook, name: str, sheet: Sheet) -> None:
    _, *texts = sheet.lines
    longest = (max(map(len, column)) + 2 for column in zip(*texts, strict=True))
    widths = [min(max(width, _NARROWEST), _WIDEST) for width in longest]
    added = new_sheet(book, name, dict(zip(sheet.columns, widths, strict=True)))
    for cell in added[1]:
        cell.alignment = Alignment(wrap_text=True, vertical="top")
    for line, values in enumerate(sheet.rows, 2):
        put_row(added, line, values)
    added.auto_filter.ref = added.dimensions
