"""From a page's painted paths to its rules."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from telin.read.pdf.arrays import Floats, Ints, Mask, run_lengths, sides
from telin.read.pdf.ink import BLACK, WHITE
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
LINES_AT_ONCE = 256
NO_COLOUR = -1


class Paint(NamedTuple):
    """Stroked lines and filled rectangles."""

    sides: Floats
    """Their lefts, tops, rights and bottoms."""
    colours: Ints

    @classmethod
    def black(cls, boxes: Sequence[Box]) -> "Paint":
        return cls(sides(boxes), np.full(len(boxes), BLACK))

    @classmethod
    def joined(cls, parts: Sequence["Paint"]) -> "Paint":
        return cls(np.hstack([part.sides for part in parts]), np.hstack([part.colours for part in parts]))

    @property
    def shades(self) -> Floats:
        return self.sides[:, _are_shades(self.sides) & (self.colours != WHITE)]


def paths_to_paint(xs: Floats, ys: Floats, firsts: Ints, strokes: Ints, fills: Ints) -> Paint:
    """The level and plumb parts of paths of straight lines.

    The points of all lie end to end. Each path has its first point, and the colours that it is stroked and filled with.
    """
    if not len(firsts):
        return Paint.black(())
    lengths = run_lengths(firsts, len(xs))
    straight = np.concatenate([[True], np.minimum(np.abs(np.diff(xs)), np.abs(np.diff(ys))) <= STRAIGHT])
    straight[firsts] = True
    colours = strokes.repeat(lengths)
    colours[firsts] = NO_COLOUR
    ends = np.flatnonzero(straight & (colours != NO_COLOUR))
    lines = [edge(places[ends - 1], places[ends]) for edge in (np.minimum, np.maximum) for places in (xs, ys)]
    areas = np.array([edge.reduceat(places, firsts) for edge in (np.minimum, np.maximum) for places in (xs, ys)])
    filled = (fills != NO_COLOUR) & (lengths > 3) & (np.logical_and.reduceat(straight, firsts) | ~_are_shades(areas))
    return Paint(np.concatenate([lines, areas[:, filled]], axis=1), np.concatenate([colours[ends], fills[filled]]))


def is_plain_picture(picture: Box, pixels: int) -> bool:
    """dvips draws its rules and shades as stretched pictures of a few pixels."""
    return min(picture.width, picture.height) <= THICKEST_RULE or pixels <= MOST_PIXELS_IN_A_SHADE


def paint_to_rules(paint: Paint) -> tuple[Box, ...]:
    boxes, colours = paint
    if not len(colours):
        return ()
    wide, white = _are_shades(boxes), colours == WHITE
    shades = np.flatnonzero(wide & ~white)[:MOST_SHADES]
    stroked = ~wide & ~white
    if len(shades) and len(white_lines := np.flatnonzero(~wide & white)):
        for some in np.array_split(white_lines, len(white_lines) // LINES_AT_ONCE + 1):
            stroked[some] = _border(boxes[:, some], boxes[:, shades])

    def level_rules(left: Floats, top: Floats, right: Floats, bottom: Floats) -> list[Box]:
        lines = np.array([left, (top + bottom) / 2, right])[:, stroked & (right - left > bottom - top)]
        edges = _level_edges(left[shades], top[shades], right[shades], bottom[shades], colours[shades])
        return _joined(*np.concatenate([lines, *edges], axis=1))

    return (*level_rules(*boxes), *map(flip, level_rules(*boxes[[1, 0, 3, 2]])))


def flip(box: Box) -> Box:
    """`box` mirrored in the diagonal, so that code for rows serves columns."""
    return Box(box.top, box.left, box.bottom, box.right)


def _are_shades(boxes: Floats) -> Mask:
    left, top, right, bottom = boxes
    return np.asarray(np.minimum(right - left, bottom - top) > THICKEST_RULE)


def _border(lines: Floats, shades: Floats) -> Mask:
    """Whether each line borders on a shade."""
    starts, ends = lines[:2, :, None] - JOINT, lines[2:, :, None] + JOINT
    overlaps = (starts < shades[2:, None]) & (shades[:2, None] < ends)
    return np.asarray(np.any(overlaps.all(axis=0), axis=1))


def _level_edges(left: Floats, top: Floats, right: Floats, bottom: Floats, colours: Ints) -> Iterator[Floats]:
    """The left, height and right of the tops and bottoms of shades, but not where the same colour goes on."""
    if len(colours):
        middles = (left + right)[:, None] / 2
        in_line = (colours[:, None] == colours) & (left <= middles) & (middles <= right)
        for ys, beyond in ((top, top[:, None] - STRAIGHT), (bottom, bottom[:, None] + STRAIGHT)):
            yield np.array([left, ys, right])[:, ~(in_line & (top <= beyond) & (beyond <= bottom)).any(axis=1)]


def _joined(lefts: Floats, ys: Floats, rights: Floats) -> list[Box]:
    """Level pieces and dashes as whole rules."""
    lines: list[list[tuple[float, float, float]]] = []
    for piece in zip(*np.array([lefts, ys, rights])[:, ys.argsort(kind="stable")].tolist(), strict=True):
        if lines and piece[1] - lines[-1][0][1] <= SAME_LINE:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [rule for line in lines for rule in _runs(sorted(line))]


def _runs(pieces: Sequence[tuple[float, float, float]]) -> Iterator[Box]:
    left, y, right = pieces[0]
    after_a_dash = False
    for start, height, end in pieces:
        dash = end - start <= LONGEST_DASH
        if start - right > (DASH_GAP if dash and after_a_dash else JOINT):
            if right - left >= SHORTEST_RULE:
                yield Box(left, y, right, y)
            left, y = start, height
        right, after_a_dash = max(right, end), dash
    if right - left >= SHORTEST_RULE:
        yield Box(left, y, right, y)
