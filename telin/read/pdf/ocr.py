"""A page's lines, glyphs and rules from its picture."""

import re
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from telin.read.pdf.bitmap_fonts import stem_pixels
from telin.read.pdf.fonts import UNKNOWN_CHARACTER, printable
from telin.read.pdf.ink import Glyph, Glyphs, Ink
from telin.read.pdf.lines import PlacedWord, words_to_lines
from telin.read.pdf.rules import paint_to_rules
from telin.read.pdf.scans import INK_LEVEL, Grey, lift_rules, skew_degrees, turned
from telin.read.pdf.seen_numbers import checked_numbers
from telin.read.pdf.tesseract import SPARSE_TEXT, WHOLE_PAGE, SeenWord, see_words
from telin.records import Box, TextLine

DPI = 300
MOST_PIXELS = 20e6
LINE_HEIGHT_EMS = 0.92
SAME_SIZE_SHARE = 0.8
SIDE_BEARING_EMS = 0.04
LEAST_STRAY_CONFIDENCE = 50
FEWEST_STRAY_PIXELS = 200
BOLD_STEM_RATIO = 1.22
REGULAR, BOLD = "OCR", "OCR-Bold"

_IMAGINED = re.compile(r"^[_|«»][_|«»—=~]*(?=\w)")
_MISREAD_F1 = re.compile(r"\bF[lI]\b")
_SPECK = re.compile(r"[|_.,:;'‘’`°~]+")


class Recognised(NamedTuple):
    """Measured on the page straightened, which is after an anticlockwise turn of `skew` degrees."""

    lines: tuple[TextLine, ...]
    ink: Ink
    skew: float


def ocr_scale(page: Box) -> float:
    """Pixels a point."""
    return min(DPI / 72, float(np.sqrt(MOST_PIXELS / page.area)))


def recognise(program: str, picture: Grey, page: Box) -> Recognised:
    scale, skew = picture.shape[1] / page.width, skew_degrees(picture)
    image, paint = lift_rules(turned(picture, skew), scale)
    seen = see_words(program, image, 72 * scale, WHOLE_PAGE)
    seen += _strays(program, image, 72 * scale, seen)
    seen = checked_numbers(program, image, 72 * scale, list(_fitted(seen, image)))
    words = _placed(seen, image, scale) if seen else []
    glyphs = [
        Glyph(text, start, word.end, word.baseline, word.size, bold=word.font == BOLD, font=word.font)
        for word in words
        for text, start in ((word.text, word.start), (" ", word.end))
    ]
    return Recognised(words_to_lines(words, page), Ink(Glyphs.of(glyphs), paint_to_rules(paint)), skew)


def _strays(program: str, image: Grey, dpi: float, seen: Sequence[SeenWord]) -> list[SeenWord]:
    """Tesseract's page analysis drops lone numbers as noise, so what it left is read again."""
    rest = image.copy()
    for word in seen:
        left, top, right, bottom = map(int, word.box)
        rest[max(0, top - 2) : bottom + 2, max(0, left - 2) : right + 2] = 255
    if np.count_nonzero(rest < INK_LEVEL) < FEWEST_STRAY_PIXELS:
        return []
    strays = see_words(program, rest, dpi, SPARSE_TEXT)
    return [word for word in strays if word.confidence >= LEAST_STRAY_CONFIDENCE and any(map(str.isalnum, word.text))]


def _fitted(seen: Sequence[SeenWord], image: Grey) -> Iterator[SeenWord]:
    """In the wide gaps of a table, tesseract stretches its boxes and imagines signs."""
    for word in seen:
        left, top, right, bottom = map(int, word.box)
        inked = np.flatnonzero((image[top:bottom, left:right] < INK_LEVEL).any(axis=0))
        if len(inked) and not _SPECK.fullmatch(word.text):
            box = Box(left + int(inked[0]), top, left + int(inked[-1]) + 1, bottom)
            yield word._replace(text=_IMAGINED.sub("", word.text), box=box)


def _placed(seen: Sequence[SeenWord], image: Grey, scale: float) -> list[PlacedWord]:
    usual_height = median(word.line_height for word in seen)
    stems = [stem_pixels(image, word.box) for word in seen]
    usual_stem = median(stems)
    words, ratio = [], 1.0
    for word, stem in zip(seen, stems, strict=True):
        # The height of a line without ascenders or descenders is a guess, so like sizes are taken for one.
        seen_ratio = word.line_height / usual_height
        alike = (known for known in (1.0, ratio) if SAME_SIZE_SHARE <= seen_ratio / known <= 1 / SAME_SIZE_SHARE)
        ratio = next(alike, seen_ratio)
        size = round(usual_height * ratio / LINE_HEIGHT_EMS / scale, 1)
        start, end = word.box.left / scale - SIDE_BEARING_EMS * size, word.box.right / scale + SIDE_BEARING_EMS * size
        font = BOLD if stem > BOLD_STEM_RATIO * usual_stem * max(1.0, ratio) else REGULAR
        text = _MISREAD_F1.sub("F1", printable(word.text)) or UNKNOWN_CHARACTER
        words.append(PlacedWord(text, start, end, word.baseline / scale, size, 0, font))
    return words
