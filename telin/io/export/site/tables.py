"""The printed tables that the site shows, and where a score and its heads lie on them."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property

from telin.errors import UnreadablePaperError
from telin.io.export.findings import Findings, Source
from telin.io.export.pictures import READ_BEFORE, Picture, table_picture, unchanged_file
from telin.io.export.wording import plain
from telin.read.pdf import open_pdf
from telin.records import Box, Cell, PaperTable, enclosing

logger = logging.getLogger(__name__)

Json = dict[str, object]

_AROUND_HEADS = 2
"""Points."""
_SHARE_DECIMALS = 4


@dataclass(frozen=True)
class ShownTable:
    read: PaperTable
    picture: Picture | None = None
    """None where the PDF is gone."""

    @property
    def file(self) -> str:
        return f"tables/{hashlib.sha256(self.picture.png).hexdigest()[:16]}.png" if self.picture else ""

    def as_json(self) -> Json:
        table = self.read.table
        about: Json = {"page": table.page, "caption": plain(table.caption)}
        if self.picture:
            body, size = self.picture.place_of(table.box), [round(side) for side in self.picture.size]
            return about | {"picture": self.file, "size": size, "body": _rounded(body.top, body.bottom)}
        return about | {"cells": [[one.row, one.col, one.row_span, one.col_span, one.text] for one in table.cells]}

    def marks(self, row: int, col: int) -> Json:
        """In shares of the picture: a cell's box, the rows that head its column and the columns that label its row."""
        if not self.picture:
            return {"cell": [row, col]}
        described = self._descriptions.get((row, col), ())
        mark = self._place([self._cells[row, col]] if (row, col) in self._cells else [], 0)
        # A band across the table starts in its first column, and may be far below the heads.
        heads = self._place((one for one in described if one.row < row and col in one.cols and one.col), _AROUND_HEADS)
        stub = {one.cols for one in described if one.col < col and row in one.rows}
        labels = self._place((one for one in self.read.table.cells if one.cols in stub), _AROUND_HEADS)
        return {
            "mark": mark and _rounded(mark.left, mark.top, mark.width, mark.height),
            "heads": heads and _rounded(heads.top, heads.bottom),
            "labels": labels and _rounded(labels.left, labels.right),
        }

    def _place(self, cells: Iterable[Cell], margin: float) -> Box | None:
        if not (self.picture and (boxes := [cell.box for cell in cells if cell.box])):
            return None
        left, top, right, bottom = enclosing(boxes)
        return self.picture.place_of(Box(left - margin, top - margin, right + margin, bottom + margin))

    @cached_property
    def _cells(self) -> dict[tuple[int, int], Cell]:
        return {(cell.row, cell.col): cell for cell in self.read.table.cells}

    @cached_property
    def _descriptions(self) -> dict[tuple[int, int], tuple[Cell, ...]]:
        return {(one.cell.row, one.cell.col): one.descriptions for one in self.read.tuples}


def shown_tables(findings: Findings) -> dict[tuple[str, int], ShownTable]:
    """By paper and number, those that print a result."""
    wanted = defaultdict(set)
    for result in findings.results:
        wanted[result.paper].add(result.table)
    shown = {
        (paper, number): one
        for paper in sorted(wanted)
        for number, one in _pictured(findings.sources[paper], wanted[paper]).items()
    }
    if lost := sorted({paper for (paper, _), one in shown.items() if not one.picture}):
        logger.warning(
            "Tables are shown as text where the PDF has moved or changed: %s, %d in all. "
            "`telin run` on the new place, with the same --out, brings the pictures back.",
            lost[0],
            len(lost),
        )
    return shown


def _pictured(source: Source, numbers: Set[int]) -> dict[int, ShownTable]:
    tables = [one for one in source.paper.tables if one.number in numbers]
    found = {one.number: ShownTable(one) for one in tables}
    if path := unchanged_file(source.files, source.sha256):
        try:
            with open_pdf(path, READ_BEFORE) as document:
                for one in tables:
                    found[one.number] = ShownTable(one, table_picture(document, one.table))
        except UnreadablePaperError as error:
            logger.warning("%s: %s", path, error)
    return found


def _rounded(*shares: float) -> list[float]:
    return [round(share, _SHARE_DECIMALS) for share in shares]
