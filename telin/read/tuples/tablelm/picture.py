"""A table's image, resampled so that each place of its grid takes the same number of pixels."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from telin.read.pdf import Page
from telin.read.pdf.frame import turn_upright
from telin.records import Box, Cell, Table, enclosing

SLOT_HEIGHT, SLOT_WIDTH = 12, 48
_PIXELS_PER_POINT = 1.25
_MARGIN_POINTS = 3
_FONT_PIXELS, _LINE_PIXELS, _GAP_PIXELS = 10, 14, 5
_MOST_DRAWN_CHARACTERS = 48

Picture = NDArray[np.uint8]
"""Ink by row, pixel row, column and pixel column: 0 is paper."""


def grid_size(table: Table) -> tuple[int, int]:
    return max(cell.rows.stop for cell in table.cells), max(cell.cols.stop for cell in table.cells)


def table_picture(table: Table, page: Page | None) -> Picture:
    """The table as its page shows it. What no page shows, such as an inherited header, is drawn from the grid."""
    printed = [(cell, cell.box) for cell in table.cells if cell.box]
    if page is None or not printed:
        return _drawn(table)
    picture = _cropped(printed, page, *grid_size(table))
    if inherited := [row for cell in table.cells if not cell.box for row in cell.rows]:
        picture[inherited] = _drawn(table)[inherited]
    return picture


def _cropped(printed: Sequence[tuple[Cell, Box]], page: Page, rows: int, columns: int) -> Picture:
    left, top, right, bottom = enclosing(box for _, box in printed)
    area = Box(left - _MARGIN_POINTS, top - _MARGIN_POINTS, right + _MARGIN_POINTS, bottom + _MARGIN_POINTS)
    turn = max(range(4), key=lambda turn: _agreement(printed, turn))
    ink = np.rot90(255 - page.crop(area, _PIXELS_PER_POINT), -turn)
    frame = turn_upright(area, turn)
    boxes = np.array([turn_upright(box, turn) for _, box in printed]) - [frame.left, frame.top] * 2
    ys = _edges([cell.rows for cell, _ in printed], boxes[:, 1::2] / frame.height, rows)
    xs = _edges([cell.cols for cell, _ in printed], boxes[:, ::2] / frame.width, columns)
    return _in_slots(ink, ys * ink.shape[0], xs * ink.shape[1])


def _agreement(printed: Sequence[tuple[Cell, Box]], turn: int) -> float:
    """Highest for the turn after which rows count downwards and columns rightwards."""
    places = np.array([(cell.col, cell.row) for cell, _ in printed])
    centres = np.array([turn_upright(box, turn).centre for _, box in printed])
    return float(((places - places.mean(axis=0)) * centres).sum())


def _edges(spans: Sequence[range], extents: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    """Between 0 and 1: halfway between the text that ends before an edge and the text that starts after it."""
    ends, starts = np.full(count + 1, np.nan), np.full(count + 1, np.nan)
    np.fmax.at(ends, [span.stop for span in spans], extents[:, 1])
    np.fmin.at(starts, [span.start for span in spans], extents[:, 0])
    edges = (np.fmax(ends, starts) + np.fmin(ends, starts)) / 2
    edges[[0, -1]] = 0, 1
    known = np.flatnonzero(~np.isnan(edges))
    return np.maximum.accumulate(np.interp(np.arange(count + 1), known, edges[known]))


def _drawn(table: Table) -> Picture:
    rows, columns = grid_size(table)
    texts = [
        np.hstack([_glyph(character, cell.bold) for character in f" {cell.text[:_MOST_DRAWN_CHARACTERS]}"])
        for cell in table.cells
    ]
    widths = np.zeros(columns, dtype=int)
    for cell, text in zip(table.cells, texts, strict=True):
        needed = (text.shape[1] + round(cell.indent)) // cell.col_span + 1
        widths[cell.col : cell.cols.stop] = np.maximum(widths[cell.col : cell.cols.stop], needed)
    xs, ys = np.r_[0, np.cumsum(widths + 2 * _GAP_PIXELS)], np.arange(rows + 1) * _LINE_PIXELS
    ink = np.zeros((ys[-1], xs[-1]), dtype=np.uint8)
    for cell, text in zip(table.cells, texts, strict=True):
        centred = (xs[cell.col] + xs[cell.cols.stop] - text.shape[1]) // 2
        x = centred if cell.col and not cell.indent else xs[cell.col] + round(cell.indent)
        y = ys[cell.row] + (cell.row_span - 1) * _LINE_PIXELS // 2
        ink[y : y + _LINE_PIXELS, x : x + text.shape[1]] = text
    ink[[ys[row] for row in table.ruled_rows if row < rows]] = 160
    return _in_slots(ink, ys.astype(float), xs.astype(float))


@lru_cache(maxsize=4096)
def _glyph(character: str, bold: bool) -> NDArray[np.uint8]:
    font = ImageFont.load_default(_FONT_PIXELS)
    character = character if character.isprintable() else " "
    image = Image.new("L", (round(font.getlength(character)) + bold, _LINE_PIXELS))
    for x in range(1 + bold):
        ImageDraw.Draw(image).text((x, 1), character, 255, font)
    return np.asarray(image)


def _in_slots(ink: NDArray[np.uint8], ys: NDArray[np.float64], xs: NDArray[np.float64]) -> Picture:
    slots = _in_strips(_in_strips(ink, ys, SLOT_HEIGHT).T, xs, SLOT_WIDTH).T
    return slots.reshape(len(ys) - 1, SLOT_HEIGHT, len(xs) - 1, SLOT_WIDTH).copy()


def _in_strips(ink: NDArray[np.uint8], edges: NDArray[np.float64], height: int) -> NDArray[np.uint8]:
    image = Image.fromarray(np.ascontiguousarray(ink))
    boxes = ((0, top, image.width, bottom) for top, bottom in pairwise(edges.tolist()))
    strips = (image.resize((image.width, height), Image.Resampling.BILINEAR, box) for box in boxes)
    return np.vstack([np.asarray(strip) for strip in strips])
