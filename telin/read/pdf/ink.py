"""What is printed on a page: glyphs and rules."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from telin.read.pdf.arrays import Floats, Ints, Mask, Strings, rows_of
from telin.read.pdf.characters import along_each
from telin.read.pdf.fonts import ASCENT, DESCENT
from telin.records import Box, TextLine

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


@dataclass(frozen=True, slots=True, eq=False)
class Glyphs:
    """Many, as a column for each field of `Glyph`. A page has thousands, too many to be looked at one by one."""

    text: Strings
    start: Floats
    end: Floats
    baseline: Floats
    size: Floats
    angle: Ints
    bold: Mask
    font: Strings
    colour: Ints

    @classmethod
    def of(cls, glyphs: Iterable[Glyph]) -> "Glyphs":
        text, *places, angle, bold, font, colour = [*zip(*glyphs, strict=True)] or [()] * len(Glyph._fields)
        start, end, baseline, size = np.array(places, dtype=np.float64)
        angles, colours = np.array([angle, colour], dtype=np.intp)
        return cls(
            Strings.of(text), start, end, baseline, size, angles, np.array(bold, bool), Strings.of(font), colours
        )

    def __len__(self) -> int:
        return len(self.start)

    def __iter__(self) -> Iterator[Glyph]:
        return iter(rows_of(Glyph, *(getattr(self, name).tolist() for name in Glyph._fields)))

    def __getitem__(self, picked: Ints | Mask | slice) -> "Glyphs":
        return Glyphs(*(getattr(self, name)[picked] for name in Glyph._fields))

    def only(self, kept: Mask) -> "Glyphs":
        return self if kept.all() else self[kept]

    def centres(self, height_ems: float) -> tuple[Floats, Floats]:
        """On the page, the point of each glyph's middle that is so high above its baseline."""
        middles = np.array([(self.start + self.end) / 2, self.baseline - height_ems * self.size]).T
        return along_each(middles, -self.angle)


@dataclass(frozen=True, slots=True)
class Ink:
    glyphs: Glyphs
    """In the order in which the page draws them."""
    rules: tuple[Box, ...]
    """Each without thickness, along one edge of the page. The borders of shaded areas are rules too."""
    unread: tuple[TextLine, ...] = ()
    """The lines whose glyphs are not among these."""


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
