"""Lines of text from PDFium, which is asked about words and not about each character, for speed."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from telin.read.pdf.characters import Characters, Floats, along_each
from telin.read.pdf.fonts import ASCENT, DESCENT, is_bold, judged_size, printable
from telin.read.pdf.frame import quarter_turns, turn_upright
from telin.read.pdf.watermarks import without_stamped_lines
from telin.records import Box, TextLine

WIDE_GAP_EMS = 1.5
GUTTER_EMS = 0.9
SPACE_EMS = 0.47
BASELINE_SHIFT_EMS = 0.6
BACKSTEP_EMS = 1.0

Integers = NDArray[np.intp]

# PDFium marks a hyphen at a line's end as \x02, and puts no break after it.
_WORD = re.compile(r"([^ \t\r\n\xa0\x02]+\x02?|\x02)")


class PlacedWord(NamedTuple):
    """Measured along its own direction, as if it were upright."""

    text: str
    start: float
    end: float
    baseline: float
    size: float
    turn: int
    font: str


class _Words(NamedTuple):
    """The same, as a column for each field."""

    texts: Sequence[str]
    starts: Floats
    ends: Floats
    baselines: Floats
    sizes: Floats
    turns: Integers
    bold: NDArray[np.bool_]


def read_lines(characters: Characters) -> tuple[TextLine, ...]:
    """The visible lines, in the order in which the page draws them."""
    parts = _WORD.split(characters.text)
    if len(parts) == 1:
        return ()
    edges = _lengths(parts).cumsum()
    return _lines(_measured(characters, edges[:-1:2], edges[1::2]), characters.frame.visible)


def words_to_lines(words: Sequence[PlacedWord], visible: Box) -> tuple[TextLine, ...]:
    if not words:
        return ()
    texts, *measures, fonts = zip(*words, strict=True)
    return _lines(_Words(texts, *map(np.array, (*measures, [*map(is_bold, fonts)]))), visible)


def _lengths(texts: Sequence[str]) -> Integers:
    return np.fromiter(map(len, texts), np.intp, len(texts))


def _measured(characters: Characters, firsts: Integers, stops: Integers) -> _Words:
    """The words that span these characters."""
    indexes = firsts.tolist()
    owners, at, owner_of = np.unique(characters.owners(indexes), return_index=True, return_inverse=True)
    fonts, angles, sizes, _ = characters.styles(owners.tolist(), firsts[at].tolist())
    turn_of = {angle: quarter_turns(angle) for angle in set(angles.tolist())}
    turns = np.array([*map(turn_of.__getitem__, angles.tolist())])[owner_of]
    upright = 90 * turns.clip(0)
    (left, right, height), (tail_left, tail_right, tail_height) = (
        _extents(characters.boxes(one), upright) for one in (indexes, (stops - 1).tolist())
    )
    # PDFium may run two distant pieces of text together.
    reach = 2 * np.maximum(np.maximum(height, tail_height), right - left) * (stops - firsts)
    distant = (stops - firsts > 1) & (turns >= 0) & ((tail_left < left - height) | (tail_left > left + reach))
    if distant.any():
        middles = (firsts[distant] + stops[distant]) // 2
        return _measured(characters, np.union1d(firsts, middles), np.union1d(stops, middles))
    printed = "\n".join(map(characters.text.__getitem__, map(slice, indexes, stops.tolist())))
    texts = [
        text if text.isascii() and text.isprintable() else printable(text)
        for text in printed.replace("\x02", "-").split("\n")
    ]
    starts, ends = np.minimum(left, tail_left), np.maximum(right, tail_right)
    baselines = along_each(characters.origins(indexes), upright)[1]
    styles: dict[tuple[str, float], int] = {}
    style_of = np.array([styles.setdefault(style, len(styles)) for style in zip(fonts, sizes.tolist(), strict=True)])[
        owner_of
    ]
    advances = np.bincount(style_of, ends - starts) / np.bincount(style_of, _lengths(texts)).clip(1)
    true_sizes = [judged_size(size, advance) for (_, size), advance in zip(styles, advances.tolist(), strict=True)]
    bold = [is_bold(font) for font, _ in styles]
    return _Words(texts, starts, ends, baselines, np.array(true_sizes)[style_of], turns, np.array(bold)[style_of])


def _extents(boxes: Floats, angles: Integers) -> tuple[Floats, Floats, Floats]:
    """Where each box starts and ends along its text, and its height."""
    (one, other), (top, bottom) = (side.T for side in along_each(boxes, angles))
    return np.minimum(one, other), np.maximum(one, other), abs(bottom - top)


def _lines(words: _Words, visible: Box) -> tuple[TextLine, ...]:
    firsts = np.array(_line_starts(words, visible.centre[0]))
    stops = np.append(firsts[1:], len(words.texts))
    line_of, lengths = np.arange(len(firsts)).repeat(stops - firsts), _lengths(words.texts)
    letters = np.add.reduceat(lengths, firsts)
    # A line has the type of the word that holds its median letter by size.
    by_size = np.lexsort((words.sizes, line_of))
    medians = np.searchsorted(lengths[by_size].cumsum(), letters.cumsum() - letters + letters // 2, side="right")
    typical = by_size[np.minimum(medians, stops - 1)]
    sizes, baselines = words.sizes[typical], words.baselines[typical]
    lefts, rights = np.minimum.reduceat(words.starts, firsts), np.maximum.reduceat(words.ends, firsts)
    sides = np.stack([lefts, baselines - ASCENT * sizes, rights, baselines + DESCENT * sizes], axis=1)
    bold = 2 * np.add.reduceat(lengths * words.bold, firsts) > letters
    texts, gaps = _texts_and_gaps(words, np.flatnonzero(lengths), line_of, sizes)
    fields = zip(
        texts,
        map(Box._make, sides.tolist()),
        sizes.tolist(),
        bold.tolist(),
        words.turns[typical].tolist(),
        gaps,
        strict=True,
    )
    lines = (
        TextLine(text, turn_upright(box, -turn) if turn > 0 else box, round(size, 2), bold, turn == 0, gaps)
        for text, box, size, bold, turn, gaps in fields
        if text
    )
    return without_stamped_lines([line for line in lines if visible.holds_centre_of(line.box)])


def _line_starts(words: _Words, page_middle: float) -> list[int]:
    """Each word is measured against the largest of its line so far."""
    starts, ends, turns = words.starts, words.ends, words.turns
    over_gutter = (turns[1:] == 0) & (ends[:-1] < page_middle) & (page_middle < starts[1:])
    forward = (starts[1:] - ends[:-1]) / np.where(over_gutter, GUTTER_EMS, WIDE_GAP_EMS)
    least_ems = np.maximum(forward, (starts[:-1] - starts[1:]) / BACKSTEP_EMS)
    least_ems[turns[1:] != turns[:-1]] = np.nan
    firsts, largest, level = [], 0.0, 0.0
    for at, (least_em, size, baseline) in enumerate(
        zip([np.nan, *least_ems.tolist()], words.sizes.tolist(), words.baselines.tolist(), strict=True)
    ):
        em = size if size > largest else largest
        if not (least_em <= em and abs(baseline - level) <= BASELINE_SHIFT_EMS * em):
            firsts.append(at)
            largest, level = size, baseline
        elif size > largest:
            largest, level = size, baseline
    return firsts


def _texts_and_gaps(
    words: _Words, shown: Integers, line_of: Integers, sizes: Floats
) -> tuple[list[str], list[tuple[int, ...]]]:
    """For each line, from its words that have any letters."""
    texts, line_of = list(filter(None, words.texts)), line_of[shown]
    edges = np.searchsorted(line_of, np.arange(len(sizes) + 1)).tolist()
    spaces = words.starts[shown[1:]] - words.ends[shown[:-1]]
    wide = np.flatnonzero((spaces > SPACE_EMS * sizes[line_of[1:]]) & (line_of[1:] == line_of[:-1])) + 1
    gaps: list[tuple[int, ...]] = [()] * len(sizes)
    for at, line in zip(wide.tolist(), line_of[wide].tolist(), strict=True):
        gaps[line] += (at - edges[line],)
    return [" ".join(texts[start:stop]) for start, stop in pairwise(edges)], gaps
