"""A page's words, lines, rules and regions, turned so that the text of one direction is upright."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

import numpy as np

from telin.read.pdf.arrays import Floats, Mask, boxes_of, rows_of, run_lengths, run_starts, sides
from telin.read.pdf.fonts import DESCENT
from telin.read.pdf.frame import turn_upright
from telin.read.pdf.ink import Ink
from telin.read.pdf.words import SCRIPT_SIZE_SHARE, WORD_GAP_EMS, Word, glyphs_to_words, phrase_text
from telin.records import Box, Region, RegionKind, enclosing

LINE_GAP_EMS = 1.6
BASELINE_SHIFT_EMS = 0.6
PROSE_GAP_EMS = 1.0
PROSE_CHARACTERS = 32
PROSE_LETTER_SHARE = 0.6
FEWEST_LINE_NUMBERS = 5
FEWEST_TURNED_GLYPHS = 40


class Line(NamedTuple):
    text: str
    box: Box
    size: float
    prose: bool


@dataclass(frozen=True)
class Sheet:
    turn: int
    words: tuple[Word, ...]
    lines: tuple[Line, ...]
    """Of the upright words, in the order in which the page draws them. Those that were left unread come last."""
    level_rules: tuple[Box, ...]
    plumb_rules: tuple[Box, ...]
    regions: tuple[Region, ...]
    em: float
    unread: tuple[Box, ...]
    """The lines of running text that have no words here."""

    def words_in(self, box: Box, but: Sequence[Box] = ()) -> list[Word]:
        inside = self._holds(box)
        for other in but:
            inside &= ~self._holds(other)
        return list(map(self.words.__getitem__, inside.nonzero()[0].tolist()))

    def lines_at(self, box: Box) -> list[Line]:
        """Those that reach into the box or touch it."""
        left, top, right, bottom = self._line_sides
        touching = (box.top <= bottom) & (top <= box.bottom) & (box.left <= right) & (left <= box.right)
        return list(map(self.lines.__getitem__, touching.nonzero()[0].tolist()))

    def _holds(self, box: Box) -> Mask:
        xs, ys = self._centres
        return (box.top <= ys) & (ys <= box.bottom) & (box.left <= xs) & (xs <= box.right)

    @cached_property
    def _centres(self) -> tuple[Floats, Floats]:
        left, top, right, bottom = sides([word.box for word in self.words])
        return (left + right) / 2, (top + bottom) / 2

    @cached_property
    def _line_sides(self) -> tuple[Floats, ...]:
        return tuple(sides([line.box for line in self.lines]).copy())

    def boxes_of(self, kind: RegionKind) -> list[Box]:
        return [region.box for region in self.regions if region.kind == kind]


def sheets_of(ink: Ink, regions: Sequence[Region]) -> Iterator[Sheet]:
    """The upright sheet, and one for each other direction that has enough text to hold a table."""
    for turn in range(4):
        if np.count_nonzero(ink.glyphs.angle == 90 * turn) >= (FEWEST_TURNED_GLYPHS if turn else 1):
            rules = [turn_upright(rule, turn) for rule in ink.rules]
            level = sorted((rule for rule in rules if rule.width > rule.height), key=lambda rule: rule.top)
            unread = tuple(turn_upright(line.box, turn) for line in ink.unread)
            words = _without_line_numbers(glyphs_to_words(ink.glyphs, turn), [*level, *unread])
            if upright := tuple(word for word in words if word.upright):
                prose = () if turn else ink.unread
                sizes = [word.size for word in upright]
                for line in prose:
                    sizes += [line.size] * (line.text.count(" ") + 1)
                yield Sheet(
                    turn,
                    tuple(words),
                    (*_lines(upright), *(Line(line.text, line.box, line.size, prose=True) for line in prose)),
                    tuple(level),
                    tuple(rule for rule in rules if rule.width < rule.height),
                    tuple(Region(one.kind, turn_upright(one.box, turn), one.confidence) for one in regions),
                    median_high(sizes),
                    unread,
                )


def is_mostly_letters(text: str) -> bool:
    return sum(map(str.isalpha, text)) >= PROSE_LETTER_SHARE * len(text)


def _lines(words: tuple[Word, ...]) -> list[Line]:
    texts, boxes, word_sizes, _, _, upright, word_colours = zip(*words, strict=True)
    (left, top, right, bottom), size, colour = sides(boxes), np.array(word_sizes), np.array(word_colours)
    ems, gaps = np.maximum(size[1:], size[:-1]), left[1:] - right[:-1]
    level = np.abs(np.diff(bottom - DESCENT * size)) <= BASELINE_SHIFT_EMS * ems
    firsts = run_starts((-ems <= gaps) & (gaps <= LINE_GAP_EMS * ems) & level)
    lengths, bounds = run_lengths(firsts, len(words)), list(pairwise([*firsts.tolist(), len(words)]))
    usual = np.lexsort((size, firsts.repeat(lengths)))[firsts + lengths // 2]
    largest = np.maximum.reduceat(size, firsts).repeat(lengths)
    gaps, recoloured = np.append(0, gaps), np.append(False, colour[1:] != colour[:-1])
    gaps[firsts] = recoloured[firsts] = 0
    spaced = [
        " " + text if apart else text
        for text, apart in zip(texts, (gaps > WORD_GAP_EMS * largest).tolist(), strict=True)
    ]
    line_texts = ["".join(spaced[first:end]) for first, end in bounds]
    mixed = np.logical_or.reduceat((size < SCRIPT_SIZE_SHARE * largest) | recoloured | np.logical_not(upright), firsts)
    for index in np.flatnonzero(mixed).tolist():
        line_texts[index] = phrase_text(words[slice(*bounds[index])])
    close = (np.maximum.reduceat(gaps, firsts) < PROSE_GAP_EMS * size[usual]).tolist()
    prose = [
        len(text) >= PROSE_CHARACTERS and is_close and is_mostly_letters(text)
        for text, is_close in zip(line_texts, close, strict=True)
    ]
    line_boxes = boxes_of(
        np.minimum.reduceat(left, firsts), top[usual], np.maximum.reduceat(right, firsts), bottom[usual]
    )
    return rows_of(Line, line_texts, line_boxes, size[usual].tolist(), prose)


def _without_line_numbers(words: list[Word], spanned: Sequence[Box]) -> list[Word]:
    """Line numbers count up in a margin, beside the prose and outside all that rules and unread lines span."""
    numbers = [word for word in words if word.text.isdecimal()]
    if len(numbers) <= FEWEST_LINE_NUMBERS:
        return words
    boxes = [word.box for word in words if word.upright and not word.text.isdecimal()]
    if not boxes:
        return words
    text = enclosing([*boxes, *spanned])
    margin = [word for word in numbers if not word.box.shared_width(text)]
    counting = sum(int(word.text) == int(previous.text) + 1 for previous, word in pairwise(margin))
    if counting < FEWEST_LINE_NUMBERS or not (spanned or any(line.prose for line in _lines(tuple(words)))):
        return words
    dropped = set(margin)
    return [word for word in words if word not in dropped]
