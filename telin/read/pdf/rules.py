"""From a page's painted paths to its rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from telin.read.pdf.ink import WHITE
from telin.records import Box

THICKEST_RULE = 3.2
SAME_LINE = 0.8
JOINT = 1.2
LONGEST_DASH = 6.5
DASH_GAP = 5.0
SHORTEST_RULE = 2.0
STRAIGHT = 0.3
MOST_PIXELS_IN_A_SHADE = 16
MOST_SHADES = 1500

Point = tuple[float, float]


class Paint(NamedTuple):
    """A stroked line or a filled rectangle."""

    box: Box
    colour: int

    @property
    def is_shade(self) -> bool:
        return min(self.box.width, self.box.height) > THICKEST_RULE


def path_to_paint(points: Sequence[Point], stroke: int | None, fill: int | None) -> Iterator[Paint]:
    """The level and plumb parts of a path of straight lines, given the colours that it is stroked and filled with."""
    sides = [Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)) for (x0, y0), (x1, y1) in pairwise(points)]
    straight = [side for side in sides if min(side.width, side.height) <= STRAIGHT]
    if stroke is not None:
        yield from (Paint(side, stroke) for side in straight)
    if fill is not None and len(sides) >= 3:
        xs, ys = zip(*points, strict=True)
        paint = Paint(Box(min(xs), min(ys), max(xs), max(ys)), fill)
        if len(straight) == len(sides) or not paint.is_shade:
            yield paint


def is_plain_picture(picture: Paint, pixels: int) -> bool:
    """dvips draws its rules and shades as stretched pictures of a few pixels."""
    return not picture.is_shade or pixels <= MOST_PIXELS_IN_A_SHADE


def shades_of(paints: Iterable[Paint]) -> list[Paint]:
    return [paint for paint in paints if paint.is_shade and paint.colour != WHITE]


def paint_to_rules(paints: Sequence[Paint]) -> tuple[Box, ...]:
    shades = shades_of(paints)[:MOST_SHADES]
    strokes = [
        paint.box for paint in paints if not paint.is_shade and (paint.colour != WHITE or _borders(paint.box, shades))
    ]
    level = _joined([box for box in strokes if box.width > box.height] + _level_edges(shades))
    flipped_shades = [Paint(flip(shade.box), shade.colour) for shade in shades]
    plumb = _joined([flip(box) for box in strokes if box.width < box.height] + _level_edges(flipped_shades))
    return (*level, *map(flip, plumb))


def flip(box: Box) -> Box:
    """`box` mirrored in the diagonal, so that code for rows serves columns."""
    return Box(box.top, box.left, box.bottom, box.right)


def _borders(box: Box, shades: Sequence[Paint]) -> bool:
    wider = Box(box.left - JOINT, box.top - JOINT, box.right + JOINT, box.bottom + JOINT)
    return any(wider.shared_area(shade.box) for shade in shades)


def _level_edges(shades: Sequence[Paint]) -> list[Box]:
    """The tops and bottoms of shades, but not where the same colour goes on."""
    by_colour = defaultdict(list)
    for shade in shades:
        by_colour[shade.colour].append(shade.box)
    edges = []
    for boxes in by_colour.values():
        left, top, right, bottom = np.array(boxes).T
        for box in boxes:
            above_or_below = (left <= box.centre[0]) & (box.centre[0] <= right)
            for y, beyond in ((box.top, box.top - STRAIGHT), (box.bottom, box.bottom + STRAIGHT)):
                if not (above_or_below & (top <= beyond) & (beyond <= bottom)).any():
                    edges.append(Box(box.left, y, box.right, y))
    return edges


def _joined(pieces: Sequence[Box]) -> list[Box]:
    """Level pieces and dashes as whole rules."""
    lines: list[list[Box]] = []
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom):
        if lines and piece.centre[1] - lines[-1][0].centre[1] <= SAME_LINE:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [rule for line in lines for rule in _runs(sorted(line)) if rule.width >= SHORTEST_RULE]


def _runs(pieces: Sequence[Box]) -> Iterator[Box]:
    left, right, y = pieces[0].left, pieces[0].right, pieces[0].centre[1]
    for previous, piece in pairwise(pieces):
        dashed = max(previous.width, piece.width) <= LONGEST_DASH
        if piece.left - right > (DASH_GAP if dashed else JOINT):
            yield Box(left, y, right, y)
            left, y = piece.left, piece.centre[1]
        right = max(right, piece.right)
    yield Box(left, y, right, y)
