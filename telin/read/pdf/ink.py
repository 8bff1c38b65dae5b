"""What is printed on a page: glyphs and rules."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from telin.read.pdf.fonts import ASCENT, DESCENT, UNKNOWN_CHARACTER, draws_lines, judged_size
from telin.records import Box

OVERPRINT_EMS = 0.12
SIGN_GAP_EMS = 0.14
STEPS_A_POINT = 20
BLACK, WHITE = 0x000000, 0xFFFFFF


class Glyph(NamedTuple):
    """Measured along its own direction, which is `angle` degrees anticlockwise from upright."""

    text: str
    start: float
    end: float
    baseline: float
    size: float
    angle: int = 0
    bold: bool = False
    font: str = ""
    colour: int = 0

    @property
    def box(self) -> Box:
        top, bottom = self.baseline - ASCENT * self.size, self.baseline + DESCENT * self.size
        return on_page(Box(self.start, top, self.end, bottom), self.angle)


@dataclass(frozen=True, slots=True)
class Ink:
    glyphs: tuple[Glyph, ...]
    """In the order in which the page draws them."""
    rules: tuple[Box, ...]
    """Each without thickness, along one edge of the page. The borders of shaded areas are rules too."""


def along(x: float, y: float, angle: int) -> tuple[float, float]:
    """A point of the page, measured along and across text of this angle."""
    if angle == 0:
        return x, y
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos - y * sin, x * sin + y * cos


def on_page(box: Box, angle: int) -> Box:
    if angle == 0:
        return box
    xs, ys = zip(*(along(x, y, -angle) for x in (box.left, box.right) for y in (box.top, box.bottom)), strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def with_true_sizes(glyphs: Sequence[Glyph]) -> list[Glyph]:
    advances: dict[tuple[str, float], list[float]] = defaultdict(list)
    for (font, size), run in groupby(glyphs, attrgetter("font", "size")):
        advances[font, size] += [glyph.end - glyph.start for glyph in run]
    sizes = {key: judged_size(key[1], sum(widths) / len(widths)) for key, widths in advances.items()}
    if all(size == stated for (_, stated), size in sizes.items()):
        return list(glyphs)
    return [glyph._replace(size=sizes[glyph.font, glyph.size]) for glyph in glyphs]


def without_overprints(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """Each glyph once; one that is printed again a hair away is bold."""
    kept = dict(enumerate(glyphs))
    places: dict[tuple[str, int], list[int]] = defaultdict(list)
    for number in _crowded(glyphs):
        glyph = glyphs[number]
        reach = min(OVERPRINT_EMS * glyph.size, (glyph.end - glyph.start) / 2)
        slots = range(int(glyph.start - reach), int(glyph.start + reach) + 1)
        for index in (index for slot in slots for index in places.get((glyph.text, slot), ())):
            shift = max(abs(kept[index].start - glyph.start), abs(kept[index].baseline - glyph.baseline))
            if shift <= reach:
                kept[index] = kept[index]._replace(bold=kept[index].bold or shift > 0)
                del kept[number]
                break
        else:
            places[glyph.text, int(glyph.start)].append(number)
    return list(kept.values())


def without_places(glyphs: Sequence[Glyph], origins: NDArray[np.float64]) -> list[Glyph]:
    """Without those that start at one of these points."""
    steps = (origins * STEPS_A_POINT).round().tolist()
    places = {(x + dx, y + dy) for x, y in steps for dx in (-1, 0, 1) for dy in (-1, 0, 1)}

    def place(glyph: Glyph) -> tuple[int, int]:
        x, y = along(glyph.start, glyph.baseline, -glyph.angle)
        return round(x * STEPS_A_POINT), round(y * STEPS_A_POINT)

    return [glyph for glyph in glyphs if not places or place(glyph) not in places]


def with_signs_in_order(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """A sign in a font of its own may be drawn after its number, and is then put before it."""

    def leads(sign: Glyph, glyph: Glyph) -> bool:
        reach = SIGN_GAP_EMS * sign.size
        return abs(glyph.start - sign.end) <= reach and abs(glyph.baseline - sign.baseline) <= reach

    places: dict[int, float] = {}
    for index, sign in enumerate(glyphs):
        if sign.text in ("−", "-", "–", "+", UNKNOWN_CHARACTER) and index and sign.font != glyphs[index - 1].font:
            before = index - 1
            if any(leads(sign, glyph) for glyph in glyphs[index + 1 : index + 2]):
                continue
            while (
                before
                and not leads(sign, glyphs[before])
                and sign.start < glyphs[before - 1].start < glyphs[before].start
            ):
                before -= 1
            if leads(sign, glyphs[before]) and glyphs[before].text in "0123456789.":
                places[index] = before - 0.5
    if not places:
        return list(glyphs)
    return [glyphs[index] for index in sorted(range(len(glyphs)), key=lambda index: places.get(index, index))]


def _crowded(glyphs: Sequence[Glyph]) -> list[int]:
    """The few glyphs that start close to another on about the same baseline."""
    if not glyphs:
        return []
    starts, baselines, sizes = (np.array([*map(attrgetter(name), glyphs)]) for name in ("start", "baseline", "size"))
    reaches = OVERPRINT_EMS * sizes
    downwards = np.argsort(baselines)
    bands = np.zeros(len(glyphs), dtype=int)
    bands[downwards[1:]] = np.cumsum(np.diff(baselines[downwards]) > reaches[downwards[1:]])
    order = np.lexsort((starts, bands))
    close = (np.diff(bands[order]) == 0) & (np.diff(starts[order]) <= reaches[order[1:]])
    return sorted({*order[1:][close].tolist(), *order[:-1][close].tolist()})


def visible_glyphs(glyphs: Sequence[Glyph], page: Box, shades: Sequence[Box]) -> list[Glyph]:
    """Without those off the page, those that draw lines, and white ones on white, which pad numbers."""
    drawing = set(filter(draws_lines, set(map(attrgetter("font"), glyphs))))
    left, top, right, bottom = page
    return [
        glyph
        for glyph in glyphs
        if glyph.size > 0
        and glyph.font not in drawing
        and (
            (
                not glyph.angle
                and left <= glyph.start <= glyph.end <= right
                and top + glyph.size <= glyph.baseline <= bottom
            )
            or page.holds_centre_of(glyph.box)
        )
        and (glyph.colour != WHITE or any(shade.holds_centre_of(glyph.box) for shade in shades))
    ]
