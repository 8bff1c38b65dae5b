"""Tables as their papers print them."""

import hashlib
import io
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from PIL import Image

from telin.pdf import Document
from telin.records import Box, Table, enclosing

_MARGIN_POINTS = 8
_PIXELS_PER_POINT = 2.0
_MOST_PIXELS = 1800
_GREYS = 16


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


def table_picture(document: Document, table: Table) -> tuple[bytes, Box]:
    """A PNG file of the table with its caption, and the part of the page that it shows."""
    box = enclosing([table.box, *filter(None, [table.caption_box])])
    with closing(document.page(table.page)) as page:
        box = Box(
            max(box.left - _MARGIN_POINTS, 0),
            max(box.top - _MARGIN_POINTS, 0),
            min(box.right + _MARGIN_POINTS, page.width),
            min(box.bottom + _MARGIN_POINTS, page.height),
        )
        pixels = page.crop(box, min(_PIXELS_PER_POINT, _MOST_PIXELS / max(box.width, box.height)))
    # Sixteen greys look the same on print, in half the bytes.
    image = Image.fromarray(pixels // _GREYS)
    image.putpalette([255 * grey // (_GREYS - 1) for grey in range(_GREYS) for _ in "RGB"])
    packed = io.BytesIO()
    image.save(packed, "PNG", bits=4)
    return packed.getvalue(), box
