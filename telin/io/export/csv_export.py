"""A run's CSV files for a part of its results, or one file a board."""

import codecs
from collections.abc import Iterator

from telin.io.export.csv_files import csv_bytes
from telin.io.export.findings import Findings
from telin.io.export.outputs import Sheet, leaderboard_sheet
from telin.io.export.wording import board_label, distinct_slugs


def run_files(findings: Findings) -> Iterator[tuple[str, bytes]]:
    return ((f"{name}.csv", csv_content(sheet)) for name, sheet in findings.sheets.items())


def board_files(findings: Findings) -> Iterator[tuple[str, bytes]]:
    names = distinct_slugs([board_label(board.entries[0].result.board) for board in findings.boards])
    for name, board in zip(names, findings.boards, strict=True):
        yield f"{name}.csv", csv_content(leaderboard_sheet([board]))


def csv_content(sheet: Sheet) -> bytes:
    """Without the mark, Excel reads the file in the system's code page."""
    return codecs.BOM_UTF8 + csv_bytes(sheet.lines)
