"""From a page and its regions to its tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from pathlib import Path

from telin.errors import TelinError
from telin.options import DEFAULT_SPLITTER
from telin.read.layout.captions import Subject
from telin.read.layout.running_text import reaches_unread_text, running_text
from telin.read.layout.sheet import Sheet, sheets_of
from telin.read.layout.table_regions import TableRegion, find_table_regions
from telin.read.layout.table_signs import may_hold_table
from telin.read.pdf import Page
from telin.read.pdf.frame import turn_upright
from telin.read.pdf.words import Word
from telin.read.runtime.shipped import shipped_model
from telin.read.tables.cell_limit import CellLimit
from telin.read.tables.cells import grid_to_cells, ruled_rows
from telin.read.tables.content import gather_content
from telin.read.tables.geometric import GeometricSplitter
from telin.read.tables.grid import Grid
from telin.read.tables.learned import WEIGHTS_FILE, LearnedSplitter, load_networks
from telin.read.tables.plausibility import is_table, may_be_table
from telin.read.tables.splitting import Splitter, content_to_grid
from telin.read.tables.stacked import stacked_parts
from telin.records import Box, Region, Table, TextLine


@dataclass(frozen=True, slots=True)
class SplitTable:
    """A table with the grid behind it, which lies on the page turned by `turn` quarters."""

    table: Table
    grid: Grid
    turn: int


class TableReader:
    def __init__(self, splitter: Splitter) -> None:
        self._splitter = splitter

    def read(self, page: Page, regions: Sequence[Region], limit: CellLimit | None = None) -> tuple[Table, ...]:
        """The page's tables in reading order. No two overlap."""
        return tuple(reading.table for reading in self.readings(page, regions, limit or CellLimit()))

    def readings(self, page: Page, regions: Sequence[Region], limit: CellLimit) -> list[SplitTable]:
        if not may_hold_table(page, regions):
            return []
        found = [
            reading
            for sheet, tables in _table_regions(page, regions, running_text(page.lines(), regions, page.rules()))
            for reading in self._on_sheet(sheet, tables, page, limit)
        ]
        kept: list[SplitTable] = []
        for reading in sorted(found, key=lambda reading: -len(reading.table.cells)):
            if not any(reading.table.box.shared_area(other.table.box) for other in kept):
                kept.append(reading)
        return _in_reading_order(kept, page.width)

    def _on_sheet(
        self, sheet: Sheet, regions: Sequence[TableRegion], page: Page, limit: CellLimit
    ) -> Iterator[SplitTable]:
        rules = (*sheet.level_rules, *sheet.plumb_rules)
        for region in regions:
            words = sheet.words_in(region.box)
            if not (words and limit.allows(page.number, len(words), "words")):
                continue
            if not may_be_table(content := gather_content(words, rules), region, sheet):
                continue
            grid = content_to_grid(content, self._splitter)
            if is_table(grid, region, sheet) and limit.allows(page.number, grid.owners.size, "cells"):
                for box in stacked_parts(grid, region.box):
                    if part := grid if box == region.box else self._grid(sheet.words_in(box), rules):
                        yield SplitTable(_table(part, replace(region, box=box), sheet.turn, page), part, sheet.turn)

    def _grid(self, words: Sequence[Word], rules: Sequence[Box]) -> Grid | None:
        return content_to_grid(gather_content(words, rules), self._splitter) if words else None


def load_table_reader(splitter: str = DEFAULT_SPLITTER) -> TableReader:
    return TableReader(load_splitter(splitter))


def load_splitter(splitter: str) -> Splitter:
    """`splitter` is "learned", "geometric", or a folder that `telin train splitter` wrote."""
    if splitter == "geometric":
        return GeometricSplitter()
    folder = shipped_model("splitter") if splitter == "learned" else Path(splitter)
    if splitter != "learned" and not folder.is_dir():
        raise TelinError(f"{splitter}: a splitter is 'learned', 'geometric' or a folder of trained weights")
    return LearnedSplitter(load_networks(folder / WEIGHTS_FILE))


def _table_regions(
    page: Page, regions: Sequence[Region], needless: Sequence[TextLine]
) -> list[tuple[Sheet, list[TableRegion]]]:
    found = [(sheet, find_table_regions(sheet)) for sheet in sheets_of(page.ink(needless), regions)]
    return _table_regions(page, regions, ()) if any(starmap(reaches_unread_text, found)) else found


def _table(grid: Grid, region: TableRegion, turn: int, page: Page) -> Table:
    def on_page(box: Box) -> Box:
        left, top, right, bottom = turn_upright(box, -turn)
        return Box(round(left, 2), round(top, 2), round(right, 2), round(bottom, 2))

    caption = region.caption
    return Table(
        page.number,
        on_page(region.box),
        grid_to_cells(grid, lambda box: page.as_printed(on_page(box))),
        caption=" ".join(part.text for part in (caption, region.part_caption) if part),
        caption_box=on_page(caption.box) if caption else None,
        label=caption.label if caption and caption.subject == Subject.TABLE else "",
        ruled_rows=ruled_rows(grid),
    )


def _in_reading_order(readings: Sequence[SplitTable], page_width: float) -> list[SplitTable]:
    """Down the left column and then the right, between the tables and captions that cross the page's middle."""

    def extent(reading: SplitTable) -> Box:
        return reading.table.caption_box or reading.table.box

    def crosses(reading: SplitTable) -> bool:
        return any(box.left < page_width / 2 < box.right for box in (extent(reading), reading.table.box))

    def place(reading: SplitTable) -> tuple[float, ...]:
        box = turn_upright(reading.table.box, reading.turn)
        beside = [turn_upright(other.table.box, reading.turn) for other in readings]
        row_top = min(other.top for other in beside if other == box or 2 * other.shared_height(box) > box.height)
        wide_above = sum(crosses(other) and other.table.box.bottom <= reading.table.box.top for other in readings)
        if reading.turn or crosses(reading):
            return (len(readings) if reading.turn else wide_above), 2, row_top, box.left
        return wide_above, box.left > page_width / 2, row_top, box.left

    return sorted(readings, key=place)
