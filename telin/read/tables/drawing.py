"""A page with the reader's working drawn on it."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from telin.read.pdf import Page
from telin.read.pdf.frame import turn_upright
from telin.read.tables.cell_limit import CellLimit
from telin.read.tables.reader import SplitTable, TableReader
from telin.read.tables.splitting import Splitter
from telin.records import Box, Region, RegionKind

LONGEST_SIDE = 1600
REGION_COLOURS = {
    RegionKind.PARAGRAPH: (150, 150, 150),
    RegionKind.HEADING: (140, 90, 200),
    RegionKind.CAPTION: (0, 170, 170),
    RegionKind.TABLE: (255, 150, 0),
    RegionKind.FIGURE: (170, 130, 80),
}
TABLE_COLOUR = (230, 0, 0)
SEPARATOR_COLOUR = (0, 80, 255)
SPAN_COLOUR = (255, 220, 0, 80)
CAPTION_COLOUR = (0, 160, 0)


class DrawingReader(TableReader):
    """Saves each page that it reads as `{stem}-page-{number}.png`."""

    def __init__(self, splitter: Splitter, stem: Path) -> None:
        super().__init__(splitter)
        self._stem = stem

    def readings(self, page: Page, regions: Sequence[Region], limit: CellLimit) -> list[SplitTable]:
        readings = super().readings(page, regions, limit)
        self._stem.parent.mkdir(parents=True, exist_ok=True)
        draw_page(page, regions, readings).save(f"{self._stem}-page-{page.number}.png", compress_level=1)
        return readings


def draw_page(page: Page, regions: Sequence[Region], readings: Sequence[SplitTable]) -> Image.Image:
    """The model's regions thin; tables red, separators blue, spans yellow; captions green, each joined to its table."""
    image = Image.fromarray(page.image(LONGEST_SIDE))
    pen = ImageDraw.Draw(image, "RGBA")
    scale = LONGEST_SIDE / max(page.width, page.height)

    def pixels(box: Box) -> Box:
        return Box(*(side * scale for side in box))

    for region in regions:
        box = pixels(region.box)
        pen.rectangle(box, outline=REGION_COLOURS[region.kind])
        pen.text((box.left, box.top - 11), f"{region.kind} {region.confidence:.2f}", REGION_COLOURS[region.kind])
    for reading in readings:
        table = reading.table
        for box, spanning in _cell_frames(reading):
            pen.rectangle(pixels(box), SPAN_COLOUR if spanning else None, SEPARATOR_COLOUR)
        pen.rectangle(pixels(table.box), outline=TABLE_COLOUR, width=2)
        if table.caption_box:
            pen.rectangle(pixels(table.caption_box), outline=CAPTION_COLOUR, width=2)
            pen.line(_shortest_link(pixels(table.box), pixels(table.caption_box)), CAPTION_COLOUR, width=3)
    return image


def _shortest_link(table: Box, caption: Box) -> list[tuple[float, float]]:
    def nearest(box: Box, x: float, y: float) -> tuple[float, float]:
        return min(max(x, box.left), box.right), min(max(y, box.top), box.bottom)

    start = nearest(caption, *table.centre)
    return [start, nearest(table, *start)]


def _cell_frames(reading: SplitTable) -> list[tuple[Box, bool]]:
    """The frame of each cell, empty or not, and whether it spans."""
    grid = reading.grid
    xs, ys = grid.column_edges, grid.row_edges
    places = [(*rows, *columns) for rows, columns in zip(grid.rows, grid.columns, strict=True)]
    places += [(row, row, column, column) for row, column in zip(*(grid.owners < 0).nonzero(), strict=True)]
    return [
        (
            turn_upright(Box(xs[left], ys[top], xs[right + 1], ys[bottom + 1]), -reading.turn),
            top < bottom or left < right,
        )
        for top, bottom, left, right in places
    ]
