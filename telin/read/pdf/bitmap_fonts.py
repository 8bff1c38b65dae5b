"""Type 3 fonts have no names, so their weight and their role are judged from how they print."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

import numpy as np
from numpy.typing import NDArray

from telin.read.pdf.fonts import BITMAP_FONT
from telin.read.pdf.ink import Glyph
from telin.records import Box

PIXELS_PER_POINT = 4
GLYPHS_SAMPLED = 40
BOLD_STEM_RATIO = 1.3
_MATHS_ITALIC_PUNCTUATION = {":": ".", ";": ",", "=": "/"}


def has_bitmap_text(glyphs: Sequence[Glyph]) -> bool:
    return any(glyph.font.startswith(BITMAP_FONT) and glyph.text.isalnum() for glyph in glyphs)


def with_maths_punctuation(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """TeX's maths italic keeps its point where text fonts keep the colon, so that $77.3$ reads "77:3"."""
    with_digits = {glyph.font for glyph in glyphs if glyph.text.isdigit()}
    mended = list(glyphs)
    for index, glyph in enumerate(glyphs[:-1]):
        if glyph.font.startswith(BITMAP_FONT) and glyph.font not in with_digits and glyphs[index + 1].text.isdigit():
            mended[index] = glyph._replace(text=_MATHS_ITALIC_PUNCTUATION.get(glyph.text, glyph.text))
    return mended


def with_measured_weights(glyphs: Sequence[Glyph], image: NDArray[np.uint8]) -> list[Glyph]:
    """A bitmap font is bold where its stems are thicker than those of the page's commonest font."""
    by_font = defaultdict(list)
    for glyph in glyphs:
        if glyph.text.isalnum():
            by_font[glyph.font].append(glyph)
    stems = {font: median(_stem_ems(glyph, image) for glyph in used[:GLYPHS_SAMPLED]) for font, used in by_font.items()}
    regular = stems[max(by_font, key=lambda font: len(by_font[font]))]
    bold = {font for font, stem in stems.items() if font.startswith(BITMAP_FONT) and stem > BOLD_STEM_RATIO * regular}
    return [glyph._replace(bold=True) if glyph.font in bold else glyph for glyph in glyphs]


def stem_pixels(image: NDArray[np.uint8], box: Box) -> float:
    """Twice the inked area over its outline's length, in a part of a grey image."""
    left, top, right, bottom = (max(0, round(side)) for side in box)
    ink = np.pad(1 - image[top:bottom, left:right] / 255, 1)
    outline = np.abs(np.diff(ink, axis=0)).sum() + np.abs(np.diff(ink, axis=1)).sum()
    return float(2 * ink.sum() / max(outline, 1))


def _stem_ems(glyph: Glyph, image: NDArray[np.uint8]) -> float:
    return stem_pixels(image, Box(*(side * PIXELS_PER_POINT for side in glyph.box))) / PIXELS_PER_POINT / glyph.size
