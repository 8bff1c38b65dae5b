"""A page's picture made ready for OCR: straightened, and its rules taken out."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from telin.read.pdf.rules import THICKEST_RULE, Paint, flip
from telin.records import Box, enclosing

Grey = NDArray[np.uint8]
Mask = NDArray[np.bool_]

INK_LEVEL = 150
MOST_SKEW_DEGREES = 3.0
SKEW_STEP_DEGREES = 0.05
SKEW_SAMPLE = 60_000
SHORTEST_LEVEL_RULE_POINTS = 20.0
SHORTEST_PLUMB_RULE_POINTS = 10.5
TALLEST_LETTER_POINTS = 24.0
FRINGE_PIXELS = 2


def skew_degrees(image: Grey) -> float:
    """The anticlockwise turn after which the ink gathers in the fewest rows."""
    ys, xs = np.nonzero(image < INK_LEVEL)
    step = len(xs) // SKEW_SAMPLE + 1
    ys, xs = ys[::step], xs[::step]

    def sharpness(degrees: float) -> float:
        rows = np.round(ys - xs * np.tan(np.radians(degrees))).astype(int)
        return float(np.square(np.bincount(rows - rows.min())).sum())

    steps = round(MOST_SKEW_DEGREES / SKEW_STEP_DEGREES)
    turns = [SKEW_STEP_DEGREES * step for step in sorted(range(-steps, steps + 1), key=abs)]
    return max(turns, key=sharpness) if len(xs) else 0.0


def turned(image: Grey, degrees: float) -> Grey:
    if not degrees:
        return image
    return np.array(Image.fromarray(image).rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255))


def lift_rules(image: Grey, pixels_per_point: float) -> tuple[Grey, Paint]:
    """The image without its rules, which OCR would take for letters, and the rules in points."""
    ink, clean = image < INK_LEVEL, image.copy()
    level = _thin_runs(ink, SHORTEST_LEVEL_RULE_POINTS * pixels_per_point, THICKEST_RULE * pixels_per_point)
    plumb = _thin_runs(ink.T, SHORTEST_PLUMB_RULE_POINTS * pixels_per_point, THICKEST_RULE * pixels_per_point)
    rules = level + [box for box in map(flip, plumb) if _is_plumb_rule(box, level, pixels_per_point)]
    for box in rules:
        left, top, right, bottom = map(int, box)
        rows = slice(max(0, top - FRINGE_PIXELS), bottom + FRINGE_PIXELS)
        clean[rows, max(0, left - FRINGE_PIXELS) : right + FRINGE_PIXELS] = 255
    return clean, Paint.black([Box(*(side / pixels_per_point for side in box)) for box in rules])


def _is_plumb_rule(box: Box, level: list[Box], pixels_per_point: float) -> bool:
    """A short one is the stem of a large letter, unless it meets a level rule."""
    reach = THICKEST_RULE * pixels_per_point
    wider = Box(box.left - reach, box.top - reach, box.right + reach, box.bottom + reach)
    return box.height > TALLEST_LETTER_POINTS * pixels_per_point or any(map(wider.shared_area, level))


def _thin_runs(ink: Mask, shortest: float, thickest: float) -> list[Box]:
    """Long runs of ink along the rows, joined with those that they touch in the next row."""
    rows, edges = np.nonzero(np.diff(np.pad(ink, ((0, 0), (1, 1))), axis=1))
    runs = np.c_[rows[::2], edges[::2], edges[1::2]]
    done: list[Box] = []
    growing: list[Box] = []
    for row, start, end in runs[runs[:, 2] - runs[:, 1] >= shortest].tolist():
        done += (box for box in growing if box.bottom < row)
        run = Box(start, row, end, row + 1)
        touched = [box for box in growing if box.bottom >= row and box.shared_width(run)]
        growing = [box for box in growing if box.bottom >= row and box not in touched]
        growing.append(enclosing([run, *touched]))
    return [box for box in done + growing if box.height <= thickest]
