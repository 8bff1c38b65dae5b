"""Glyphs from PDFium, which reads them several times as fast as pdfplumber."""

import ctypes
import re
from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pypdfium2.raw as raw

from telin.read.pdf.arrays import Floats, Ints, Strings, kinds_of
from telin.read.pdf.characters import Characters, address_of, along_each, by_address, pointer, row_pointers
from telin.read.pdf.fonts import (
    BITMAP_FONT,
    UNKNOWN_CHARACTER,
    has_dingbats,
    is_bold,
    mended_character,
    printable,
    unmapped_character,
)
from telin.read.pdf.frame import snapped_angle
from telin.read.pdf.ink import Glyphs
from telin.read.pdf.pdfium_paint import Drawn, fill_colours, handle_of, text_colour

LEAST_ADVANCE_SHARE = 0.65
MOST_UNMAPPED_SHARE = 0.1
_LINE_END_HYPHEN = "\x02"
# A letter of the maths alphabets comes as the two halves of its UTF-16.
_HALVES = re.compile(r"[\ud800-\udbff][\udc00-\udfff]")

_font = by_address(raw.FPDFTextObj_GetFont, ctypes.c_size_t)
_render_mode = by_address(raw.FPDFTextObj_GetTextRenderMode, ctypes.c_int)
_font_size = by_address(raw.FPDFText_GetFontSize, ctypes.c_double)
_matrix = by_address(raw.FPDFText_GetMatrix, None)
_glyph_width = by_address(raw.FPDFFont_GetGlyphWidth, None)
_is_embedded = by_address(raw.FPDFFont_GetIsEmbedded, ctypes.c_int)


class _Look(NamedTuple):
    """What the glyphs of one text object share."""

    size: float
    angle: int
    bold: bool
    font: str
    colour: int
    stretch: float
    font_address: int


def read_glyphs(characters: Characters, drawn: Drawn, unread: Collection[slice] = ()) -> tuple[Glyphs, bool]:
    """The glyphs in the order of drawing, and whether those outside figures can be relied on.

    They cannot where PDFium dropped overprinted text, which is bold, or where the fonts are bitmaps or have no map.
    """
    printed, codes = _printed(characters, unread)
    addresses = np.array(characters.owners(printed.tolist()), dtype=np.uintp)
    distinct, firsts, owner = np.unique(addresses, return_index=True, return_inverse=True)
    owners, ranks = distinct.tolist(), {address: rank for rank, address in enumerate(drawn.texts)}
    shown = ranks.keys() - _left_out(characters, drawn, ranks, unread).difference(owners)
    own = (shown - drawn.texts_in_forms) or shown
    if not owners:
        return Glyphs.of(()), not own
    looks, look = _looks(characters, owners, printed[firsts].tolist())
    # PDFium sorts the pieces of a line from the left, which parts an accent from its letter.
    order = np.array([ranks.get(address, 0) for address in owners])[owner].argsort(kind="stable")
    indexes, owner = printed[order].tolist(), owner[order]
    unmapped = np.array(characters.unmapped(indexes), dtype=bool)
    glyphs = _glyphs(characters, indexes, 2 * codes[order] + unmapped, looks, look[owner])
    judged = np.fromiter(map(own.__contains__, owners), bool)[owner]
    bitmaps = glyphs.font.where(lambda font: font.startswith(BITMAP_FONT))[judged].any()
    reliable = own.issubset(owners) and not bitmaps and unmapped[judged].sum() <= MOST_UNMAPPED_SHARE * judged.sum()
    return _with_ligatures_whole(glyphs, owner), bool(reliable)


def _left_out(characters: Characters, drawn: Drawn, ranks: Mapping[int, int], unread: Collection[slice]) -> set[int]:
    """The text objects that have hidden characters, or are drawn with an unread line."""
    ends = characters.owners([index for line in unread for index in (line.start, line.stop - 1)])
    left_out = set(characters.owners(list(characters.hidden)))
    for first, last in zip(ends[::2], ends[1::2], strict=True):
        if first in ranks and last in ranks:
            left_out.update(drawn.texts[ranks[first] : ranks[last] + 1])
    return left_out


def _printed(characters: Characters, unread: Collection[slice]) -> tuple[Ints, Ints]:
    """The indexes and the code points of the characters that the page itself prints."""
    codes = np.frombuffer(characters.text.encode("utf-32-le", "surrogatepass"), dtype="<u4").astype(np.intp)
    printed = np.ones(len(codes), dtype=bool)
    printed[list(characters.hidden)] = False
    for place in unread:
        printed[place] = False
    blanks = np.flatnonzero(printed & ((codes == ord(" ")) | (codes == ord("\r")) | (codes == ord("\n"))))
    printed[list(characters.generated(blanks.tolist()))] = False
    for found in _HALVES.finditer(characters.text):
        codes[found.start()], printed[found.start() + 1] = ord(printable(found[0])), False
    return np.flatnonzero(printed), codes[printed]


def _looks(characters: Characters, owners: list[int], indexes: list[int]) -> tuple[list[_Look], Ints]:
    """The few looks of these text objects, given a character of each, and which of them each object has."""
    objects, page = list(map(pointer, owners)), repeat(pointer(address_of(characters.handle)))
    matrices = np.zeros((len(owners), 6), dtype=np.float32)
    deque(map(_matrix, page, indexes, row_pointers(matrices)), 0)
    modes = np.fromiter(map(_render_mode, objects), int)
    _, look = kinds_of(
        np.fromiter(map(_font, objects), np.uintp),
        np.fromiter(map(_font_size, page, indexes), float),
        modes,
        # The colour of outlined text is not that of its fill.
        np.arange(len(owners)) * (modes == raw.FPDF_TEXTRENDERMODE_STROKE),
        *matrices.T[:4],
        *fill_colours(owners).T,
    )
    firsts = np.unique(look, return_index=True)[1].tolist()
    owners, indexes = [owners[first] for first in firsts], [indexes[first] for first in firsts]
    fonts, *measures = characters.styles(owners, indexes)
    return list(map(_look, owners, fonts, *np.array(measures).tolist())), look


def _look(owner: int, font: str, angle: float, size: float, stretch: float) -> _Look:
    text_object, font_address = handle_of(owner), _font(pointer(owner))
    font = font or f"{BITMAP_FONT}{font_address}"
    bold = is_bold(font) or raw.FPDFTextObj_GetTextRenderMode(text_object) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
    return _Look(round(size, 2), snapped_angle(angle), bold, font, text_colour(text_object), stretch, font_address)


def _glyphs(characters: Characters, indexes: list[int], letters: Ints, looks: list[_Look], look: Ints) -> Glyphs:
    """A letter is twice its code point, and one more if it is unmapped."""
    sizes, angles, bolds, fonts, colours, stretches, addresses = zip(*looks, strict=True)
    in_its_font = letters * len(looks) + np.array([*map(addresses.index, addresses)])[look]
    kinds, kind = np.unique(in_its_font, return_inverse=True)
    texts, ems = _meanings(kinds // len(looks), [looks[number] for number in (kinds % len(looks)).tolist()])
    turned = np.array(angles)[look]
    starts, baselines = along_each(characters.origins(indexes), turned)
    widths = np.maximum(*along_each(characters.boxes(indexes), turned)[0].T) - starts
    # PDFium's box takes in ink that overhangs, as an f's does, and would narrow the space after it.
    advances = ems[kind] * np.array(stretches)[look]
    overhanging = (LEAST_ADVANCE_SHARE * widths < advances) & (advances < widths)
    ends = starts + np.where(overhanging | ((turned % 90 > 0) & (advances > 0)), advances, widths.clip(0))
    size, bold, colour = (np.array(values)[look] for values in (sizes, bolds, colours))
    return Glyphs(texts[kind], starts, ends, baselines, size, turned, bold, Strings.of(fonts)[look], colour)


def _meanings(letters: Ints, looks: list[_Look]) -> tuple[Strings, Floats]:
    """The text of each letter, and its advance in ems."""
    codes, fonts = (letters // 2).tolist(), [pointer(look.font_address) for look in looks]
    names = [look.font for look in looks]
    texts = Strings.of(map(_mended_text, codes, (letters % 2).tolist(), names, map(_is_embedded, fonts)))
    ems = np.zeros(len(codes), dtype=np.float32)
    deque(map(_glyph_width, fonts, codes, repeat(ctypes.c_float(1)), row_pointers(ems)), 0)
    return texts, np.where(texts.where(UNKNOWN_CHARACTER.__eq__), 0, ems.astype(np.float64))


def _with_ligatures_whole(glyphs: Glyphs, owner: Ints) -> Glyphs:
    """The letters of a ligature come one by one, all in one place."""
    start, baseline, end = glyphs.start, glyphs.baseline, glyphs.end.copy()
    seconds = (
        np.flatnonzero((start[1:] == start[:-1]) & (baseline[1:] == baseline[:-1]) & (owner[1:] == owner[:-1])) + 1
    )
    texts: dict[int, str] = {}
    for second in seconds[::-1].tolist():
        texts[second - 1] = glyphs.text.at(second - 1) + texts.pop(second, glyphs.text.at(second))
        end[second - 1] = max(end[second - 1], end[second])
    kept = np.ones(len(glyphs), dtype=bool)
    kept[seconds] = False
    return replace(glyphs, text=glyphs.text.changed(texts), end=end).only(kept)


@lru_cache(maxsize=4096)
def _mended_text(code: int, unmapped: int, font: str, embedded: int) -> str:
    text = _text(chr(code), unmapped, font)
    return mended_character(font, code, text) if has_dingbats(font) or not embedded else text


def _text(letter: str, unmapped: int, font: str) -> str:
    if letter == _LINE_END_HYPHEN and not unmapped:
        return "-"
    if unmapped and not (font.startswith(BITMAP_FONT) and letter.isprintable()):
        return unmapped_character(font, ord(letter))
    return printable(letter) or unmapped_character(font, ord(letter))
