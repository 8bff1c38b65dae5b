"""Glyphs that their fonts do not name, or name wrongly, read by their shapes."""

import ctypes
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from telin.read.pdf.characters import Characters
from telin.read.pdf.fonts import BITMAP_FONT, ICON, UNKNOWN_CHARACTER, has_icons
from telin.read.pdf.ink import Glyph, along
from telin.read.pdf.shapes import CROSS, MINUS, TICK, sign_of

MOST_SYMBOLS_IN_A_FONT = 12
"""A font with more unknown glyphs holds text, in which an x is no cross."""
MOST_PICTURES = 400
PIXELS_AN_EM = 48
MOST_PIXELS = 4_000_000
SAME_PLACE_POINTS = 0.2
SMALLEST_SIGN_EMS = 0.35
"""A point is no disc."""
MINUS_HEIGHT_EMS = (0.12, 0.5)
_NO_CODES = "\0" + UNKNOWN_CHARACTER
# Where bbding, a bitmap font, keeps its ticks and crosses.
_BITMAP_SYMBOLS = frozenset('!"#$%&')


def with_symbols_read(glyphs: Sequence[Glyph], characters: Characters, page: pdfium.PdfPage) -> list[Glyph]:
    read = list(glyphs)
    doubtful = {pair for pair in set(map(attrgetter("font", "text"), glyphs)) if _is_doubtful(*pair)}
    if not doubtful:
        return read
    printed = characters.printed()
    origins = characters.origins(printed)
    fonts: dict[str, dict[tuple[object, ...], list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for number, glyph in enumerate(glyphs):
        if printed and (glyph.font, glyph.text) in doubtful and len(fonts[glyph.font]) <= MOST_SYMBOLS_IN_A_FONT:
            distances = abs(origins - along(glyph.start, glyph.baseline, -glyph.angle)).max(axis=1)
            if distances.min() <= SAME_PLACE_POINTS and not glyph.angle % 90:
                index = printed[int(distances.argmin())]
                left, bottom, right, top = characters.inked_sides(index)
                shape = characters.text[index], round(right - left, 1), round(top - bottom, 1), glyph.angle
                fonts[glyph.font][shape].append((number, index))
    symbols = [places for font in fonts.values() if len(font) <= MOST_SYMBOLS_IN_A_FONT for places in font.values()]
    # Where a bad map gives many glyphs one code, two of a size may still differ, as arrows do.
    symbols = [
        alike
        for places in symbols
        for alike in ([[one] for one in places] if characters.text[places[0][1]] in _NO_CODES else [places])
    ]
    for places in symbols[:MOST_PICTURES]:
        first, index = places[0]
        if sign := _sign(glyphs[first], index, characters, page):
            for number, _ in places:
                read[number] = read[number]._replace(text=sign)
    return [
        glyph._replace(text=ICON) if (glyph.font, glyph.text) in doubtful and has_icons(glyph.font) else glyph
        for glyph in read
    ]


def _is_doubtful(font: str, text: str) -> bool:
    if not text.strip():
        return False
    if text[0] == UNKNOWN_CHARACTER or unicodedata.category(text[0]) == "Co":
        return True
    return text in _BITMAP_SYMBOLS if font.startswith(BITMAP_FONT) else text.isascii() and has_icons(font)


def _sign(glyph: Glyph, index: int, characters: Characters, page: pdfium.PdfPage) -> str:
    """Its text object is rendered alone, so that no shade, rule or watermark is in the picture."""
    owner = raw.FPDFText_GetTextObject(characters.handle, index)
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(owner, *sides)
    left, bottom, right, top = (side.value for side in sides)
    # The object is measured in its form's space, and the glyph in the page's.
    own, on_page = raw.FS_MATRIX(), raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(owner, own)
    raw.FPDFText_GetMatrix(characters.handle, index, on_page)
    placing = _matrix(on_page) @ np.linalg.pinv(_matrix(own))
    scale = PIXELS_AN_EM / glyph.size * abs(np.linalg.det(placing)) ** 0.5
    if not 1 <= (right - left) * (top - bottom) * scale**2 <= MOST_PIXELS:
        return ""
    if not (rendered := raw.FPDFTextObj_GetRenderedBitmap(page.pdf, page, owner, scale)):
        return ""
    bitmap = pdfium.PdfBitmap.from_raw(rendered)
    opacity = np.array(bitmap.to_numpy()[:, :, 3])
    inked = characters.inked_sides(index)
    xs, ys, _ = np.linalg.pinv(placing) @ [inked[::2], inked[1::2], (1, 1)]
    columns = (np.sort(xs) - left) * scale + (-1, 2)
    rows = (top - np.sort(ys)[::-1]) * scale + (-1, 2)
    part = opacity[slice(*rows.clip(0).astype(int)), slice(*columns.clip(0).astype(int))]
    turns = round(np.degrees(np.arctan2(own.b, own.a)) / 90)
    sign = sign_of(np.rot90(part > part.max(initial=0) / 2, -turns))
    if sign == MINUS:
        height = glyph.baseline - along(*characters.frame.box(*inked).centre, glyph.angle)[1]
        return sign if MINUS_HEIGHT_EMS[0] <= height / glyph.size <= MINUS_HEIGHT_EMS[1] else ""
    if max(part.shape) < SMALLEST_SIGN_EMS * PIXELS_AN_EM:
        return ""
    return sign if glyph.text not in _BITMAP_SYMBOLS or sign in (TICK, CROSS) else ""


def _matrix(matrix: raw.FS_MATRIX) -> np.ndarray:
    return np.array([[matrix.a, matrix.c, matrix.e], [matrix.b, matrix.d, matrix.f], [0, 0, 1]])
