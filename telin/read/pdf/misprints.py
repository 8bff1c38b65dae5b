"""Glyphs that a page draws otherwise than a reader sees them: twice, out of order, out of sight or at a false size."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from telin.read.pdf.arrays import Floats, Ints, kinds_of
from telin.read.pdf.characters import along_each
from telin.read.pdf.fonts import ASCENT, DESCENT, UNKNOWN_CHARACTER, draws_lines, judged_size
from telin.read.pdf.ink import WHITE, Glyph, Glyphs
from telin.records import Box

OVERPRINT_EMS = 0.12
SIGN_GAP_EMS = 0.14
STEPS_A_POINT = 20
_SIGNS = frozenset(("−", "-", "–", "+", UNKNOWN_CHARACTER))


def with_true_sizes(glyphs: Glyphs) -> Glyphs:
    kinds, kind = kinds_of(glyphs.font.codes, glyphs.size)
    advances = np.bincount(kind, glyphs.end - glyphs.start) / np.bincount(kind)
    sizes = [judged_size(size, advance) for (_, size), advance in zip(kinds, advances.tolist(), strict=True)]
    return replace(glyphs, size=np.array(sizes)[kind])


def visible_glyphs(glyphs: Glyphs, page: Box, shades: Floats) -> Glyphs:
    """Without those off the page, those that draw lines, and white ones on white, which pad numbers."""
    xs, ys = glyphs.centres((ASCENT - DESCENT) / 2)
    visible = (page.left <= xs) & (xs <= page.right) & (page.top <= ys) & (ys <= page.bottom)
    visible &= (glyphs.size > 0) & ~glyphs.font.where(draws_lines)
    left, top, right, bottom = shades
    for index in np.flatnonzero(visible & (glyphs.colour == WHITE)).tolist():
        x, y = xs[index], ys[index]
        visible[index] = ((left <= x) & (x <= right) & (top <= y) & (y <= bottom)).any()
    return glyphs.only(visible)


def without_overprints(glyphs: Glyphs) -> Glyphs:
    """Each glyph once; one that is printed again a hair away is bold."""
    crowded = _crowded(glyphs)
    kept, bold = np.ones(len(glyphs), dtype=bool), glyphs.bold.copy()
    places: dict[tuple[str, int], list[tuple[int, Glyph]]] = defaultdict(list)
    for number, glyph in zip(crowded.tolist(), glyphs[crowded], strict=True):
        reach = min(OVERPRINT_EMS * glyph.size, (glyph.end - glyph.start) / 2)
        slots = range(int(glyph.start - reach), int(glyph.start + reach) + 1)
        for index, first in (place for slot in slots for place in places.get((glyph.text, slot), ())):
            shift = max(abs(first.start - glyph.start), abs(first.baseline - glyph.baseline))
            if shift <= reach:
                bold[index] |= shift > 0
                kept[number] = False
                break
        else:
            places[glyph.text, int(glyph.start)].append((number, glyph))
    return replace(glyphs, bold=bold).only(kept)


def without_places(glyphs: Glyphs, origins: Floats) -> Glyphs:
    """Without those that start at one of these points."""
    steps = (origins * STEPS_A_POINT).round().tolist()
    if not (places := {(x + dx, y + dy) for x, y in steps for dx in (-1, 0, 1) for dy in (-1, 0, 1)}):
        return glyphs
    own = np.stack(along_each(np.stack([glyphs.start, glyphs.baseline], axis=1), -glyphs.angle), axis=1)
    return glyphs.only(np.array([(x, y) not in places for x, y in (own * STEPS_A_POINT).round().tolist()]))


def with_signs_in_order(glyphs: Glyphs) -> Glyphs:
    """A sign in a font of its own may be drawn after its number, and is then put before it."""
    start, fonts = glyphs.start, glyphs.font.codes

    def leads(sign: Glyph, index: int) -> bool:
        reach = SIGN_GAP_EMS * sign.size
        return bool(abs(start[index] - sign.end) <= reach and abs(glyphs.baseline[index] - sign.baseline) <= reach)

    signs = np.flatnonzero(glyphs.text.where(_SIGNS.__contains__)[1:] & (fonts[1:] != fonts[:-1])) + 1
    places: dict[int, float] = {}
    for index, sign in zip(signs.tolist(), glyphs[signs], strict=True):
        if index + 1 < len(glyphs) and leads(sign, index + 1):
            continue
        before = index - 1
        while before and not leads(sign, before) and sign.start < start[before - 1] < start[before]:
            before -= 1
        if leads(sign, before) and glyphs.text.at(before) in "0123456789.":
            places[index] = before - 0.5
    if not places:
        return glyphs
    return glyphs[np.argsort([places.get(index, index) for index in range(len(glyphs))], kind="stable")]


def _crowded(glyphs: Glyphs) -> Ints:
    """The few glyphs that start close to another on about the same baseline."""
    reaches = OVERPRINT_EMS * glyphs.size
    downwards = glyphs.baseline.argsort(kind="stable")
    bands = np.zeros(len(glyphs), dtype=int)
    bands[downwards[1:]] = np.cumsum(np.diff(glyphs.baseline[downwards]) > reaches[downwards[1:]])
    # With the bands laid end to end, one sort of what is nearly in order does it.
    places = glyphs.start + bands * (np.abs(glyphs.start).max(initial=0) * 2 + reaches.max(initial=0) * 2)
    order = places.argsort(kind="stable")
    close = np.diff(places[order]) <= reaches[order[1:]]
    return np.union1d(order[1:][close], order[:-1][close])
