"""Tables as their papers print them."""

import hashlib
import io
import sys
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image

from telin.options import Limits
from telin.read.pdf import Document
from telin.records import Box, Table, enclosing

READ_BEFORE = Limits(file_mb=sys.maxsize, pages=sys.maxsize)
"""For a file that a run has read: its limits may have been above the defaults."""

_MARGIN_POINTS = 8
_PIXELS_PER_POINT = 2.0
_MOST_PIXELS = 1800
_GREYS = 16


@dataclass(frozen=True)
class Picture:
    png: bytes
    box: Box
    """The part of the page that it shows."""
    turn: int
    """The quarters by which it was turned anticlockwise, to stand upright."""

    @property
    def size(self) -> tuple[float, float]:
        """In points."""
        return (self.box.height, self.box.width) if self.turn % 2 else (self.box.width, self.box.height)

    def place_of(self, part: Box) -> Box:
        """Where a part of the page lies, in shares of the picture's sides."""
        left, right = ((x - self.box.left) / self.box.width for x in (part.left, part.right))
        top, bottom = ((y - self.box.top) / self.box.height for y in (part.top, part.bottom))
        for _ in range(self.turn):
            left, top, right, bottom = top, 1 - right, bottom, 1 - left
        return Box(left, top, right, bottom)


def unchanged_file(files: Iterable[Path], sha256: str) -> Path | None:
    """The first that still holds the bytes that were read."""
    for path in files:
        try:
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() == sha256:
                    return path
        except OSError:
            continue
    return None


def table_picture(document: Document, table: Table, sharpness: float = 1) -> Picture:
    """The table with its caption."""
    box = enclosing([table.box, *filter(None, [table.caption_box])])
    with closing(document.page(table.page)) as page:
        box = Box(
            max(box.left - _MARGIN_POINTS, 0),
            max(box.top - _MARGIN_POINTS, 0),
            min(box.right + _MARGIN_POINTS, page.width),
            min(box.bottom + _MARGIN_POINTS, page.height),
        )
        pixels = page.crop(box, sharpness * min(_PIXELS_PER_POINT, _MOST_PIXELS / max(box.width, box.height)))
    turn = _turn(table)
    # Print looks the same in sixteen greys, and takes half the bytes.
    image = Image.fromarray(np.rot90(pixels, turn) // _GREYS)
    image.putpalette([255 * grey // (_GREYS - 1) for grey in range(_GREYS) for _ in "RGB"])
    packed = io.BytesIO()
    image.save(packed, "PNG", bits=4)
    return Picture(packed.getvalue(), box, turn)


def _turn(table: Table) -> int:
    """By the way in which a row's cells follow each other on the page."""
    placed = [(cell.row, cell.box.centre) for cell in table.cells if cell.box]
    steps = [np.subtract(two, one) for (row, one), (next_row, two) in pairwise(placed) if row == next_row]
    across, down = np.sum(steps, axis=0) if steps else (1, 0)
    return int(np.argmax([across, down, -across, -down]))
