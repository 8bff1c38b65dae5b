"""Text that is stamped across a page, and is no part of what it crosses."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from statistics import median

import numpy as np

from telin.read.pdf.characters import along_each
from telin.read.pdf.ink import Glyph
from telin.records import TextLine

LARGE_POINTS, LARGE_RATIO = 14.0, 1.5
HUGE_POINTS, HUGE_RATIO = 18.0, 2.0
PALE = 0.45
FEWEST_LETTERS = 3
FEWEST_CROSSINGS = 3
CROSSING_SHARE = 0.2
MOST_GLYPHS_TRIED = 300
LETTER_HEIGHT_EMS = 0.7
FEWEST_CROSSED_LINES = 2
SHORTEST_CROSSED_LINE = 8

_style = attrgetter("size", "angle", "colour", "font")


def without_watermarks(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """A watermark is large, pale or slanted. So may a title, a row or a head be, but they cross no other text."""
    counts = Counter(map(_style, glyphs))
    usual = max(counts, key=counts.__getitem__)[0] if counts else 0
    oddities = {
        (size, angle, colour, font): (size >= max(LARGE_POINTS, LARGE_RATIO * usual))
        + _is_pale(colour)
        + bool(angle % 90)
        for size, angle, colour, font in counts
    }
    suspects: dict[object, list[Glyph]] = {style: [] for style, odd in oddities.items() if odd}
    if not suspects:
        return list(glyphs)
    plain: list[Glyph] = []
    for glyph in glyphs:
        if glyph.text.isalnum():
            suspects.get(_style(glyph), plain).append(glyph)
    starts, ends, baselines, sizes, angles = np.array([glyph[1:6] for glyph in plain]).reshape(-1, 5).T
    middles = np.stack([(starts + ends) / 2, baselines - LETTER_HEIGHT_EMS / 2 * sizes], axis=-1)
    centres = np.stack(along_each(middles, -angles), axis=-1)
    stamped = set()
    for style, letters in suspects.items():
        if len(letters) >= FEWEST_LETTERS:
            size, odd = letters[0].size, oddities[_style(letters[0])]
            crossings = _crossings(letters[:: len(letters) // MOST_GLYPHS_TRIED + 1], centres)
            huge = size >= max(HUGE_POINTS, HUGE_RATIO * usual)
            if huge or odd > 1:
                found = (huge and odd > 1) or crossings.sum() >= FEWEST_CROSSINGS
            else:
                found = crossings.sum() >= FEWEST_CROSSINGS and (crossings > 0).mean() >= CROSSING_SHARE
            if found:
                stamped.add(style)
    return [glyph for glyph in glyphs if _style(glyph) not in stamped] if stamped else list(glyphs)


def without_stamped_lines(lines: Sequence[TextLine]) -> tuple[TextLine, ...]:
    """A level watermark would pass for the title, or for part of a paragraph."""
    least = max(HUGE_POINTS, HUGE_RATIO * median(line.size for line in lines)) if lines else 0

    def crosses(stamp: TextLine, line: TextLine) -> bool:
        covered = stamp.box.shared_width(line.box) and 2 * stamp.box.shared_height(line.box) > line.box.height
        return bool(covered) and line.size < least and len(line.text) >= SHORTEST_CROSSED_LINE

    return tuple(
        stamp
        for stamp in lines
        if stamp.size < least or not stamp.upright or sum(crosses(stamp, line) for line in lines) < FEWEST_CROSSED_LINES
    )


def _is_pale(colour: int) -> bool:
    return 0.3 * (colour >> 16) + 0.59 * (colour >> 8 & 255) + 0.11 * (colour & 255) >= 255 * PALE


def _crossings(letters: Sequence[Glyph], centres: np.ndarray) -> np.ndarray:
    """How many of these points lie in each letter. The letters have one angle."""
    xs, ys = along_each(centres, np.array([letters[0].angle]))
    starts, ends, baselines, sizes = np.array([letter[1:5] for letter in letters]).T[..., None]
    tops = baselines - LETTER_HEIGHT_EMS * sizes
    near = (tops.min() <= ys) & (ys <= baselines.max()) & (starts.min() <= xs) & (xs <= ends.max())
    xs, ys = xs[near], ys[near]
    return np.asarray(((starts < xs) & (xs < ends) & (tops < ys) & (ys < baselines)).sum(axis=1))
