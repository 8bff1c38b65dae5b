"""Ticks and crosses that are drawings or small pictures, as glyphs."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from telin.read.pdf.frame import Frame
from telin.read.pdf.ink import Glyph, Glyphs, along
from telin.read.pdf.pdfium_paint import Drawn, bounds_of
from telin.read.pdf.shapes import CROSS, TICK, sign_of
from telin.records import Box, enclosing

SMALLEST, LARGEST = 2.5, 20.0
SIZE_EMS = (0.35, 2.0)
MIDDLE_EMS, REACH_EMS = 0.3, 0.4
"""How far a mark's middle is above the baseline, and by how much that may vary."""
MOST_PIECES, MOST_PICTURES = 1000, 12
PIXELS_A_SIDE = 48
LEAST_CONTRAST = 30
FONT = "drawn"

Crop = Callable[[Box, float], NDArray[np.uint8]]


def drawn_marks(drawn: Drawn, glyphs: Glyphs, frame: Frame, crop: Crop) -> list[Glyph]:
    """Those that stand in a line of text, as the markers of a plot seldom do."""
    in_one_form = len(drawn.texts_in_forms) == len(drawn.texts)
    sides = bounds_of([*drawn.paths, *drawn.pictures] if in_one_form else drawn.outermost, frame)
    extents = sides[:, 2:] - sides[:, :2]
    pieces = sides[(extents.min(axis=1) >= SMALLEST / 2) & (extents.max(axis=1) <= LARGEST)]
    if not (glyphs and 0 < len(pieces) <= MOST_PIECES):
        return []
    signs: dict[tuple[float, float, int], str] = {}
    marks = []
    for box, count in _joined(pieces):
        shape = round(box.width, 1), round(box.height, 1), count
        if min(box.width, box.height) < SMALLEST or not signs.get(shape, len(signs) < MOST_PICTURES):
            continue
        if not (frame.visible.shared_area(box) == box.area and (glyph := _in_line(box, glyphs))):
            continue
        if shape not in signs:
            signs[shape] = _sign(crop(box, PIXELS_A_SIDE / max(box.width, box.height)), glyph.angle)
        if signs[shape]:
            marks.append(glyph._replace(text=signs[shape]))
    return marks


def _joined(pieces: NDArray[np.float64]) -> list[tuple[Box, int]]:
    """A mark's strokes are drawn one after another."""
    groups: list[list[Box]] = []
    for piece in map(Box._make, pieces.tolist()):
        if groups and enclosing(groups[-1]).shared_area(piece):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return [(enclosing(group), len(group)) for group in groups]


def _in_line(box: Box, glyphs: Glyphs) -> Glyph | None:
    """A glyph in the box, on the baseline of the nearest text beside it."""
    starts, ends, baselines, sizes = glyphs.start, glyphs.end, glyphs.baseline, glyphs.size
    for angle in (0, 90, 270):
        (x, y), ems = along(*box.centre, angle), max(box.width, box.height) / sizes
        half = (box.height if angle else box.width) / 2
        level = (glyphs.angle == angle) & (abs(baselines - MIDDLE_EMS * sizes - y) <= REACH_EMS * sizes)
        beside = np.flatnonzero(level & (SIZE_EMS[0] <= ems) & (ems <= SIZE_EMS[1]))
        if len(beside):
            distances = abs((starts + ends)[beside] / 2 - x)
            nearest = beside[distances.argmin()]
            baseline, size = float(baselines[nearest]), float(sizes[nearest])
            half = min(half, size / 2)
            return Glyph("", x - half, x + half, baseline, size, angle, font=FONT) if distances.min() > half else None
    return None


def _sign(picture: NDArray[np.uint8], angle: int) -> str:
    contrast = abs(picture - np.median(np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])))
    mask = contrast > max(LEAST_CONTRAST, contrast.max() / 2)
    # The box of a stroke is wide of its ink, and may reach a rule.
    mask[mask.all(axis=1)] = mask[:, mask.all(axis=0)] = False
    sign = sign_of(np.rot90(mask, -angle // 90))
    return sign if sign in (TICK, CROSS) else ""
