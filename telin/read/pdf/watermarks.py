"""Text that is stamped across a page, and is no part of what it crosses."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from telin.read.pdf.arrays import kinds_of
from telin.read.pdf.characters import along_each
from telin.read.pdf.ink import Glyphs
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


def without_watermarks(glyphs: Glyphs) -> Glyphs:
    """A watermark is large, pale or slanted. So may a title, a row or a head be, but they cross no other text."""
    styles, style = kinds_of(glyphs.size, glyphs.angle, glyphs.colour, glyphs.font.codes)
    usual = styles[np.bincount(style).argmax()][0] if styles else 0
    oddities = [
        (size >= max(LARGE_POINTS, LARGE_RATIO * usual)) + _is_pale(colour) + bool(angle % 90)
        for size, angle, colour, _ in styles
    ]
    if not any(oddities):
        return glyphs
    is_letter = glyphs.text.where(str.isalnum)
    centres = np.stack(glyphs.centres(LETTER_HEIGHT_EMS / 2), axis=-1)[is_letter & (np.array(oddities) == 0)[style]]
    stamped = np.zeros(len(styles), dtype=bool)
    for number, ((size, *_), odd) in enumerate(zip(styles, oddities, strict=True)):
        if odd and len(letters := np.flatnonzero(is_letter & (style == number))) >= FEWEST_LETTERS:
            crossings = _crossings(glyphs[letters[:: len(letters) // MOST_GLYPHS_TRIED + 1]], centres)
            huge = size >= max(HUGE_POINTS, HUGE_RATIO * usual)
            if huge or odd > 1:
                stamped[number] = (huge and odd > 1) or crossings.sum() >= FEWEST_CROSSINGS
            else:
                stamped[number] = crossings.sum() >= FEWEST_CROSSINGS and (crossings > 0).mean() >= CROSSING_SHARE
    return glyphs.only(~stamped[style])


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


def _crossings(letters: Glyphs, centres: np.ndarray) -> np.ndarray:
    """How many of these points lie in each letter. The letters have one angle."""
    xs, ys = along_each(centres, letters.angle[:1])
    starts, ends, baselines, sizes = np.array([letters.start, letters.end, letters.baseline, letters.size])[..., None]
    tops = baselines - LETTER_HEIGHT_EMS * sizes
    near = (tops.min() <= ys) & (ys <= baselines.max()) & (starts.min() <= xs) & (xs <= ends.max())
    xs, ys = xs[near], ys[near]
    return np.asarray(((starts < xs) & (xs < ends) & (tops < ys) & (ys < baselines)).sum(axis=1))
