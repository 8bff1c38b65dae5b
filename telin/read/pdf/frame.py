"""From a PDF's own coordinates to a viewer's."""

import math
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from telin.records import Box

SLANT_TOLERANCE_DEGREES = 5
SLANTED = -1
"""The `turn` of text that runs along neither edge of the page."""

Place = TypeVar("Place", float, NDArray[np.float64])


@dataclass(frozen=True, slots=True)
class Frame:
    """The visible part of a page in PDF coordinates, and its clockwise rotation in degrees."""

    left: float
    bottom: float
    right: float
    top: float
    rotation: int

    def point(self, x: Place, y: Place) -> tuple[Place, Place]:
        if self.rotation == 0:
            return x - self.left, self.top - y
        if self.rotation == 90:
            return y - self.bottom, x - self.left
        if self.rotation == 180:
            return self.right - x, y - self.bottom
        return self.top - y, self.right - x

    def points(self, xs: NDArray[np.float64], ys: NDArray[np.float64]) -> NDArray[np.float64]:
        """With a last axis of x and y."""
        return np.stack(self.point(xs, ys), axis=-1)

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x0, y0), (x1, y1) = self.point(left, top), self.point(right, bottom)
        return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))

    def boxes(self, xs: NDArray[np.float64], ys: NDArray[np.float64]) -> NDArray[np.float64]:
        """The left, top, right and bottom around each row of points."""
        across, down = self.point(xs.T.copy(), ys.T.copy())
        return np.stack([across.min(axis=0), down.min(axis=0), across.max(axis=0), down.max(axis=0)], axis=1)

    @property
    def visible(self) -> Box:
        return self.box(self.left, self.bottom, self.right, self.top)

    def angle(self, dx: float, dy: float) -> float:
        """The degrees anticlockwise at which a viewer shows a direction."""
        return (math.degrees(math.atan2(dy, dx)) - self.rotation) % 360


def quarter_turns(angle: float) -> int:
    turns = round(angle / 90)
    return turns % 4 if abs(angle - 90 * turns) <= SLANT_TOLERANCE_DEGREES else SLANTED


def snapped_angle(angle: float) -> int:
    turns = quarter_turns(angle)
    return round(angle) if turns == SLANTED else 90 * turns


def turn_upright(box: Box, turn: int) -> Box:
    """`box` after turning the plane so that text of this many anticlockwise quarter turns reads left to right."""
    for _ in range(turn % 4):
        box = Box(-box.bottom, box.left, -box.top, box.right)
    return box
