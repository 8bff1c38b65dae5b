"""A page's words, lines, rules and regions, turned so that the text of one direction is upright."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from telin.read.pdf.frame import turn_upright
from telin.read.pdf.ink import Ink
from telin.read.pdf.words import Word, glyphs_to_words, phrase_text
from telin.records import Box, Region, RegionKind, enclosing

LINE_GAP_EMS = 1.6
BASELINE_SHIFT_EMS = 0.6
PROSE_GAP_EMS = 1.0
PROSE_CHARACTERS = 32
PROSE_LETTER_SHARE = 0.6
FEWEST_LINE_NUMBERS = 5
FEWEST_TURNED_GLYPHS = 40


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    box: Box
    size: float
    prose: bool
    words: tuple[Word, ...]


@dataclass(frozen=True)
class Sheet:
    turn: int
    words: tuple[Word, ...]
    lines: tuple[Line, ...]
    """Of the upright words, in the order in which the page draws them."""
    level_rules: tuple[Box, ...]
    plumb_rules: tuple[Box, ...]
    regions: tuple[Region, ...]
    em: float

    def words_in(self, box: Box) -> list[Word]:
        xs, ys = self._centres
        inside = (box.top <= ys) & (ys <= box.bottom) & (box.left <= xs) & (xs <= box.right)
        return [self.words[index] for index in np.flatnonzero(inside).tolist()]

    @cached_property
    def _centres(self) -> NDArray[np.float64]:
        return np.array([word.box.centre for word in self.words]).reshape(-1, 2).T.copy()

    def boxes_of(self, kind: RegionKind) -> list[Box]:
        return [region.box for region in self.regions if region.kind == kind]


def sheets_of(ink: Ink, regions: Sequence[Region]) -> Iterator[Sheet]:
    """The upright sheet, and one for each other direction that has enough text to hold a table."""
    directions = Counter(map(attrgetter("angle"), ink.glyphs))
    for turn in range(4):
        if directions[90 * turn] >= (FEWEST_TURNED_GLYPHS if turn else 1):
            rules = [turn_upright(rule, turn) for rule in ink.rules]
            level = sorted((rule for rule in rules if rule.width > rule.height), key=lambda rule: rule.top)
            words = _without_line_numbers(glyphs_to_words(ink.glyphs, turn), level)
            sizes = sorted(word.size for word in words if word.upright)
            if sizes:
                yield Sheet(
                    turn,
                    tuple(words),
                    tuple(map(_line, _runs([word for word in words if word.upright]))),
                    tuple(level),
                    tuple(rule for rule in rules if rule.width < rule.height),
                    tuple(replace(region, box=turn_upright(region.box, turn)) for region in regions),
                    sizes[len(sizes) // 2],
                )


def _runs(words: Sequence[Word]) -> Iterator[list[Word]]:
    run = list(words[:1])
    for previous, word in pairwise(words):
        em = max(previous.size, word.size)
        gap = word.box.left - previous.box.right
        if -em <= gap <= LINE_GAP_EMS * em and abs(word.baseline - previous.baseline) <= BASELINE_SHIFT_EMS * em:
            run.append(word)
        else:
            yield run
            run = [word]
    yield run


def _line(words: Sequence[Word]) -> Line:
    text = phrase_text(words)
    usual = sorted(words, key=lambda word: word.size)[len(words) // 2]
    widest_gap = max((word.box.left - previous.box.right for previous, word in pairwise(words)), default=0)
    prose = (
        len(text) >= PROSE_CHARACTERS
        and widest_gap < PROSE_GAP_EMS * usual.size
        and sum(map(str.isalpha, text)) >= PROSE_LETTER_SHARE * len(text)
    )
    box = enclosing(word.box for word in words)._replace(top=usual.box.top, bottom=usual.box.bottom)
    return Line(text, box, usual.size, prose, tuple(words))


def _without_line_numbers(words: Sequence[Word], rules: Sequence[Box]) -> list[Word]:
    """Line numbers count up in a margin, beside the prose and outside every rule."""
    boxes = [word.box for word in words if not word.text.isdecimal() and word.upright]
    if not boxes:
        return list(words)
    text = enclosing([*boxes, *rules])
    if not rules and not any(_line(run).prose for run in _runs(words)):
        return list(words)
    margin = [word for word in words if word.text.isdecimal() and not word.box.shared_width(text)]
    counting = sum(int(word.text) == int(previous.text) + 1 for previous, word in pairwise(margin))
    numbers = set(margin) if counting >= FEWEST_LINE_NUMBERS else set()
    return [word for word in words if word not in numbers] if numbers else list(words)
