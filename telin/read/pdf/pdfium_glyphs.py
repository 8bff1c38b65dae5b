"""Glyphs from PDFium, which reads them several times as fast as pdfplumber."""

import ctypes
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as raw

from telin.read.pdf.characters import Characters, address_of, along_each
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
from telin.read.pdf.ink import Glyph
from telin.read.pdf.pdfium_paint import Drawn, text_colour

LEAST_ADVANCE_SHARE = 0.65
MOST_UNMAPPED_SHARE = 0.1
_LINE_END_HYPHEN = "\x02"
_SPACE = re.compile(r"[ \r\n]")
# A letter of the maths alphabets comes as the two halves of its UTF-16.
_SECOND_HALF = re.compile(r"(?<=[\ud800-\udbff])[\udc00-\udfff]")


class _Run(NamedTuple):
    """One text object."""

    size: float
    angle: int
    bold: bool
    font: str
    colour: int
    stretch: float
    font_address: int


def read_glyphs(characters: Characters, drawn: Drawn) -> tuple[list[Glyph], bool]:
    """The glyphs in the order of drawing, and whether those outside figures can be relied on.

    They cannot where PDFium dropped overprinted text, which is bold, or where the fonts are bitmaps or have no map.
    """
    text = characters.text
    added = {found.start() for found in _SECOND_HALF.finditer(text)}
    added.update(characters.hidden, characters.generated([found.start() for found in _SPACE.finditer(text)]))
    printed = [index for index in range(len(text)) if index not in added]
    owner_of = dict(zip(printed, characters.owners(printed), strict=True))
    # PDFium sorts the pieces of a line from the left, which parts an accent from its letter.
    ranks = {owner: rank for rank, owner in enumerate(drawn.texts)}
    printed.sort(key=lambda index: ranks.get(owner_of[index], 0))
    runs = {owner: _run(characters, owner, index) for owner, index in _one_index_each(owner_of).items()}
    unmapped = characters.unmapped(printed)
    glyphs = _glyphs(characters, printed, unmapped, [runs[owner_of[index]] for index in printed]) if printed else []
    shown = ranks.keys() - (set(characters.owners(list(characters.hidden))) - runs.keys())
    own = (shown - drawn.texts_in_forms) or shown
    if not own <= runs.keys() or any(runs[owner].font.startswith(BITMAP_FONT) for owner in own):
        return glyphs, False
    judged = [flag for index, flag in zip(printed, unmapped, strict=True) if owner_of[index] in own]
    return glyphs, sum(judged) <= MOST_UNMAPPED_SHARE * len(judged)


def _one_index_each(owner_of: Mapping[int, int]) -> dict[int, int]:
    return dict(zip(owner_of.values(), owner_of, strict=True))


def _run(characters: Characters, owner: int, index: int) -> _Run:
    style, text_object = characters.style(owner, index), raw.FPDFText_GetTextObject(characters.handle, index)
    font_address = address_of(raw.FPDFTextObj_GetFont(text_object))
    font = style.font or f"{BITMAP_FONT}{font_address}"
    bold = is_bold(font) or raw.FPDFTextObj_GetTextRenderMode(text_object) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
    colour = text_colour(text_object)
    return _Run(round(style.size, 2), snapped_angle(style.angle), bold, font, colour, style.stretch, font_address)


def _glyphs(
    characters: Characters, indexes: Sequence[int], unmapped: Sequence[int], runs: Sequence[_Run]
) -> list[Glyph]:
    @cache
    def meaning(letter: str, unmapped: int, font: str, font_address: int) -> tuple[str, float]:
        handle = ctypes.cast(font_address, raw.FPDF_FONT)
        text = _text(letter, unmapped, font)
        if has_dingbats(font) or not raw.FPDFFont_GetIsEmbedded(handle):
            text = mended_character(font, ord(letter), text)
        return text, 0.0 if text == UNKNOWN_CHARACTER else _advance_ems(handle, letter)

    sizes, angles, bolds, fonts, colours, stretches, addresses = zip(*runs, strict=True)
    pairs = {
        found.start() - 1: printable(characters.text[found.start() - 1 : found.end()])
        for found in _SECOND_HALF.finditer(characters.text)
    }
    letters = [pairs.get(index) or characters.text[index] for index in indexes]
    texts, ems = zip(*map(meaning, letters, unmapped, fonts, addresses), strict=True)
    turned, corners = np.array(angles), characters.boxes(indexes)
    starts, baselines = along_each(characters.origins(indexes), turned)
    widths = along_each(corners, turned)[0].max(axis=1) - starts
    # PDFium's box takes in ink that overhangs, as an f's does, and would narrow the space after it.
    advances = np.multiply(ems, stretches)
    overhanging = (LEAST_ADVANCE_SHARE * widths < advances) & (advances < widths)
    ends = starts + np.where(overhanging | ((turned % 90 > 0) & (advances > 0)), advances, widths.clip(0))
    fields = zip(texts, starts.tolist(), ends.tolist(), baselines.tolist(), sizes, angles, bolds, fonts, colours)  # noqa: B905
    glyphs = list(map(Glyph._make, fields))
    # The letters of a ligature come one by one, all in one place.
    for index in np.flatnonzero((starts[1:] == starts[:-1]) & (baselines[1:] == baselines[:-1]))[::-1].tolist():
        if runs[index] is runs[index + 1]:
            first, second = glyphs[index], glyphs.pop(index + 1)
            glyphs[index] = first._replace(text=first.text + second.text, end=max(first.end, second.end))
    return glyphs


def _text(letter: str, unmapped: int, font: str) -> str:
    if letter == _LINE_END_HYPHEN and not unmapped:
        return "-"
    if unmapped and not (font.startswith(BITMAP_FONT) and letter.isprintable()):
        return unmapped_character(font, ord(letter))
    return printable(letter) or unmapped_character(font, ord(letter))


def _advance_ems(font: Any, letter: str) -> float:
    advance = ctypes.c_float()
    raw.FPDFFont_GetGlyphWidth(font, ord(letter), 1, advance)
    return advance.value
