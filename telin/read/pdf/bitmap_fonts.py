"""Type 3 fonts have no names, so their weight and their role are judged from how they print."""

from dataclasses import replace
from statistics import median

import numpy as np
from numpy.typing import NDArray

from telin.read.pdf.arrays import Mask, kinds_of
from telin.read.pdf.fonts import BITMAP_FONT
from telin.read.pdf.ink import Glyph, Glyphs
from telin.records import Box

PIXELS_PER_POINT = 4
GLYPHS_SAMPLED = 40
BOLD_STEM_RATIO = 1.3
_MATHS_ITALIC_PUNCTUATION = {":": ".", ";": ",", "=": "/"}


def has_bitmap_text(glyphs: Glyphs) -> bool:
    return bool((_are_bitmaps(glyphs) & glyphs.text.where(str.isalnum)).any())


def with_maths_punctuation(glyphs: Glyphs) -> Glyphs:
    """TeX's maths italic keeps its point where text fonts keep the colon, so that $77.3$ reads "77:3"."""
    digits, fonts = glyphs.text.where(str.isdigit), glyphs.font.codes
    signs = _are_bitmaps(glyphs) & ~np.isin(fonts, fonts[digits])
    signs &= glyphs.text.where(_MATHS_ITALIC_PUNCTUATION.__contains__)
    before_digits = np.flatnonzero(signs[:-1] & digits[1:]).tolist()
    mended = {index: _MATHS_ITALIC_PUNCTUATION[glyphs.text.at(index)] for index in before_digits}
    return replace(glyphs, text=glyphs.text.changed(mended))


def with_measured_weights(glyphs: Glyphs, image: NDArray[np.uint8]) -> Glyphs:
    """A bitmap font is bold where its stems are thicker than those of the page's commonest font."""
    letters = glyphs[glyphs.text.where(str.isalnum)]
    fonts, font = kinds_of(letters.font.codes)

    def stem(number: int) -> float:
        return median(_stem_ems(glyph, image) for glyph in letters[np.flatnonzero(font == number)[:GLYPHS_SAMPLED]])

    regular = stem(int(np.bincount(font).argmax()))
    bitmaps = np.unique(font[_are_bitmaps(letters)]).tolist()
    bold = [fonts[number][0] for number in bitmaps if stem(number) > BOLD_STEM_RATIO * regular]
    return replace(glyphs, bold=glyphs.bold | np.isin(glyphs.font.codes, bold))


def stem_pixels(image: NDArray[np.uint8], box: Box) -> float:
    """Twice the inked area over its outline's length, in a part of a grey image."""
    left, top, right, bottom = (max(0, round(side)) for side in box)
    part = image[top:bottom, left:right]
    ink = np.zeros((part.shape[0] + 2, part.shape[1] + 2))
    ink[1:-1, 1:-1] = 1 - part / 255
    outline = np.abs(ink[1:] - ink[:-1]).sum() + np.abs(ink[:, 1:] - ink[:, :-1]).sum()
    return float(2 * ink.sum() / max(outline, 1))


def _stem_ems(glyph: Glyph, image: NDArray[np.uint8]) -> float:
    return stem_pixels(image, Box(*(side * PIXELS_PER_POINT for side in glyph.box))) / PIXELS_PER_POINT / glyph.size


def _are_bitmaps(glyphs: Glyphs) -> Mask:
    return glyphs.font.where(lambda font: font.startswith(BITMAP_FONT))
