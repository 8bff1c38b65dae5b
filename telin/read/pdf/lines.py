"""Lines of text from PDFium, which is asked about words and not about each character, for speed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from telin.read.pdf.characters import Characters, along_each
from telin.read.pdf.fonts import ASCENT, DESCENT, is_bold, judged_size, printable
from telin.read.pdf.frame import quarter_turns, turn_upright
from telin.read.pdf.watermarks import without_stamped_lines
from telin.records import Box, TextLine

WIDE_GAP_EMS = 1.5
GUTTER_EMS = 0.9
SPACE_EMS = 0.47
BASELINE_SHIFT_EMS = 0.6
BACKSTEP_EMS = 1.0

# PDFium marks a hyphen at a line's end as \x02, and puts no break after it.
_WORD = re.compile(r"[^ \t\r\n\xa0\x02]+\x02?|\x02")


class PlacedWord(NamedTuple):
    """Measured along its own direction, as if it were upright."""

    text: str
    start: float
    end: float
    baseline: float
    size: float
    turn: int
    font: str


def read_lines(characters: Characters) -> tuple[TextLine, ...]:
    """The visible lines, in the order in which the page draws them."""
    words = _measured(characters, [found.span() for found in _WORD.finditer(characters.text)])
    return words_to_lines(_with_true_sizes([words[start] for start in sorted(words)]), characters.frame.visible)


def words_to_lines(words: Sequence[PlacedWord], visible: Box) -> tuple[TextLine, ...]:
    lines = (_line(run) for run in _runs(words, visible.centre[0]))
    return without_stamped_lines([line for line in lines if line.text and visible.holds_centre_of(line.box)])


def _measured(characters: Characters, spans: Sequence[tuple[int, int]]) -> dict[int, PlacedWord]:
    """The words, by the index of their first character."""
    if not spans:
        return {}
    firsts, lasts = [start for start, _ in spans], [end - 1 for _, end in spans]
    fonts, angles, sizes, _ = zip(*map(characters.style, characters.owners(firsts), firsts), strict=True)
    turn_of = {angle: quarter_turns(angle) for angle in set(angles)}
    turns = np.array([turn_of[angle] for angle in angles])
    upright = 90 * turns.clip(0)
    (head, head_across), (tail, tail_across) = (along_each(characters.boxes(one), upright) for one in (firsts, lasts))
    left, tail_left, height = head.min(axis=1), tail.min(axis=1), np.ptp(head_across, axis=1)
    lengths = np.subtract(lasts, firsts) + 1
    reach = 2 * np.max([height, np.ptp(tail_across, axis=1), np.ptp(head, axis=1)], axis=0) * lengths
    texts = [printable(characters.text[start:end].replace("\x02", "-")) for start, end in spans]
    starts, ends = np.minimum(left, tail_left).tolist(), np.maximum(head, tail).max(axis=1).tolist()
    baselines = along_each(characters.origins(firsts), upright)[1].tolist()
    fields = zip(texts, starts, ends, baselines, sizes, turns.tolist(), fonts, strict=True)
    words = dict(zip(firsts, map(PlacedWord._make, fields), strict=True))
    # PDFium may run two distant pieces of text together.
    distant = (lengths > 1) & (turns >= 0) & ((tail_left < left - height) | (tail_left > left + reach))
    joined = [spans[index] for index in np.flatnonzero(distant).tolist()]
    halves = [half for start, end in joined for half in ((start, (start + end) // 2), ((start + end) // 2, end))]
    return words | _measured(characters, halves)


def _with_true_sizes(words: Sequence[PlacedWord]) -> list[PlacedWord]:
    widths: dict[tuple[str, float], float] = defaultdict(float)
    counts: dict[tuple[str, float], int] = defaultdict(int)
    for word in words:
        widths[word.font, word.size] += word.end - word.start
        counts[word.font, word.size] += len(word.text)
    sizes = {key: judged_size(key[1], widths[key] / max(count, 1)) for key, count in counts.items()}
    return [word if (size := sizes[word.font, word.size]) == word.size else word._replace(size=size) for word in words]


def _runs(words: Sequence[PlacedWord], page_middle: float) -> Iterator[list[PlacedWord]]:
    run: list[PlacedWord] = []
    largest = None
    for word in words:
        if largest and not _continues(run[-1], largest, word, page_middle):
            yield run
            run, largest = [], None
        run.append(word)
        if largest is None or word.size > largest.size:
            largest = word
    if run:
        yield run


def _continues(previous: PlacedWord, largest: PlacedWord, word: PlacedWord, page_middle: float) -> bool:
    em = max(largest.size, word.size)
    over_gutter = word.turn == 0 and previous.end < page_middle < word.start
    return (
        word.turn == previous.turn
        and abs(word.baseline - largest.baseline) <= BASELINE_SHIFT_EMS * em
        and word.start >= previous.start - BACKSTEP_EMS * em
        and word.start - previous.end <= (GUTTER_EMS if over_gutter else WIDE_GAP_EMS) * em
    )


def _line(words: Sequence[PlacedWord]) -> TextLine:
    letters = sum(len(word.text) for word in words)
    smaller = 0
    for typical in sorted(words, key=attrgetter("size")):
        smaller += len(typical.text)
        if smaller > letters // 2:
            break
    top, bottom = typical.baseline - ASCENT * typical.size, typical.baseline + DESCENT * typical.size
    box = Box(min(word.start for word in words), top, max(word.end for word in words), bottom)
    shown = [word for word in words if word.text]
    return TextLine(
        " ".join(word.text for word in shown),
        turn_upright(box, -max(typical.turn, 0)),
        round(typical.size, 2),
        bold=2 * sum(len(word.text) for word in words if is_bold(word.font)) > letters,
        upright=typical.turn == 0,
        gaps=tuple(at for at in range(1, len(shown)) if shown[at].start - shown[at - 1].end > SPACE_EMS * typical.size),
    )
