"""Glyphs that their fonts do not name, or name wrongly, read by their shapes."""

import ctypes
import unicodedata
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from telin.read.pdf.arrays import Ints
from telin.read.pdf.characters import Characters
from telin.read.pdf.fonts import BITMAP_FONT, ICON, UNKNOWN_CHARACTER, has_icons
from telin.read.pdf.ink import Glyph, Glyphs, along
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


def with_symbols_read(glyphs: Glyphs, characters: Characters, page: pdfium.PdfPage) -> Glyphs:
    if not len(numbers := _doubtful(glyphs)):
        return glyphs
    doubtful = dict(zip(numbers.tolist(), glyphs[numbers], strict=True))
    printed = characters.printed()
    xs, ys = characters.origins(printed).T.copy()
    fonts: dict[str, dict[tuple[object, ...], list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for number, glyph in doubtful.items():
        if printed and len(fonts[glyph.font]) <= MOST_SYMBOLS_IN_A_FONT and not glyph.angle % 90:
            x, y = along(glyph.start, glyph.baseline, -glyph.angle)
            distances = np.maximum(abs(xs - x), abs(ys - y))
            if distances[nearest := int(distances.argmin())] <= SAME_PLACE_POINTS:
                index = printed[nearest]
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
    texts = {number: ICON for number, glyph in doubtful.items() if has_icons(glyph.font)}
    for places in symbols[:MOST_PICTURES]:
        first, index = places[0]
        if sign := _sign(doubtful[first], index, characters, page):
            texts |= {number: sign for number, _ in places}
    return replace(glyphs, text=glyphs.text.changed(texts))


def _doubtful(glyphs: Glyphs) -> Ints:
    doubtful = glyphs.text.where(lambda text: text[:1] == UNKNOWN_CHARACTER or _is_private(text))
    if (bitmaps := glyphs.font.where(lambda font: font.startswith(BITMAP_FONT))).any():
        doubtful |= bitmaps & glyphs.text.where(_BITMAP_SYMBOLS.__contains__)
    if (icons := glyphs.font.where(has_icons)).any():
        doubtful |= icons & glyphs.text.where(lambda text: text.isascii() and text.strip())
    return np.flatnonzero(doubtful)


def _is_private(text: str) -> bool:
    return not text.isascii() and unicodedata.category(text[0]) == "Co"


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
