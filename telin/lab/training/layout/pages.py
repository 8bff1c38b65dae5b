"""Labelled page images, kept on disk so that a training can resume."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from telin.records import Box, Region, RegionKind

_INK_BELOW = 243
# A line of text is thinner than the model's finest grid; a margin makes it learnable, and holds every glyph.
_MARGIN = 1.0


@dataclass(frozen=True, slots=True)
class LabelledPage:
    image: Path
    boxes: tuple[tuple[RegionKind, Box], ...]
    """In pixels."""


class _StoredPage(msgspec.Struct):
    image: str
    """A file beside the labels, so that the folder may be moved."""
    boxes: tuple[tuple[RegionKind, Box], ...]


def save_page(path: Path, image: NDArray[np.uint8], page_height: float, regions: Iterable[Region]) -> LabelledPage:
    """Write the image, and shrink each region, given in points, to the ink that it holds."""
    Image.fromarray(image).save(path, compress_level=1)
    ink = ink_of(image)
    scale = image.shape[0] / page_height
    boxes = ((region.kind, ink_box(ink, Box(*(edge * scale for edge in region.box)))) for region in regions)
    return LabelledPage(path, tuple((kind, _widened(box)) for kind, box in boxes if box))


def ink_of(image: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.asarray((image[:, :, 0] < _INK_BELOW) | (image[:, :, 1] < _INK_BELOW) | (image[:, :, 2] < _INK_BELOW))


def ink_box(ink: NDArray[np.bool_], within: Box) -> Box | None:
    left, top = max(0, int(within.left)), max(0, int(within.top))
    rows, columns = np.nonzero(ink[top : max(0, int(within.bottom) + 1), left : max(0, int(within.right) + 1)])
    if not len(rows):
        return None
    return Box(
        left + int(columns.min()), top + int(rows.min()), left + int(columns.max()) + 1, top + int(rows.max()) + 1
    )


def write_labels(path: Path, pages: list[LabelledPage]) -> None:
    """The file appears whole or not at all: its presence says that a document is done."""
    partial = path.with_suffix(".partial")
    partial.write_bytes(msgspec.json.encode([_StoredPage(page.image.name, page.boxes) for page in pages]))
    partial.replace(path)


def read_labels(path: Path) -> list[LabelledPage]:
    stored = msgspec.json.decode(path.read_bytes(), type=list[_StoredPage])
    return [LabelledPage(path.with_name(page.image), page.boxes) for page in stored]


def _widened(box: Box) -> Box:
    return Box(box.left - _MARGIN, box.top - _MARGIN, box.right + _MARGIN, box.bottom + _MARGIN)
