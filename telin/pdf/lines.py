"""Lines of text from PDFium, which is asked about words and not about each character, for speed."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from telin.pdf.fonts import ASCENT, DESCENT, is_bold, judged_size, printable
from telin.pdf.frame import Frame, quarter_turns, turn_upright
from telin.records import Box, TextLine, enclosing

WIDE_GAP_EMS = 1.5
GUTTER_EMS = 0.9
BASELINE_SHIFT_EMS = 0.6
BACKSTEP_EMS = 1.0

# PDFium marks a hyphen at a line's end as \x02, and puts no break after it.
_WORD = re.compile(r"[^ \t\r\n\xa0\x02]+\x02?|\x02")


class _Word(NamedTuple):
    """Measured along its own direction, as if it were upright."""

    text: str
    start: float
    end: float
    baseline: float
    size: float
    turn: int
    font: str


def read_lines(text_page: pdfium.PdfTextPage, frame: Frame) -> tuple[TextLine, ...]:
    """The visible lines, in the order in which the page draws them."""
    handle = text_page.raw
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text_page.count_chars()))
    text = "".join(chr(code) if code <= 0x10FFFF else "\0" for code in codes)
    words = [word for found in _WORD.finditer(text) for word in _measure(handle, frame, text, *found.span())]
    visible = frame.visible
    lines = (_line(run) for run in _runs(_with_true_sizes(words), visible.centre[0]))
    return tuple(line for line in lines if line.text and visible.holds_centre_of(line.box))


def _measure(handle: object, frame: Frame, text: str, start: int, end: int) -> Iterator[_Word]:
    matrix, first, last = raw.FS_MATRIX(), raw.FS_RECTF(), raw.FS_RECTF()
    x, y, name = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(handle, start, matrix)
    raw.FPDFText_GetLooseCharBox(handle, start, first)
    raw.FPDFText_GetLooseCharBox(handle, end - 1, last)
    raw.FPDFText_GetCharOrigin(handle, start, x, y)
    raw.FPDFText_GetFontInfo(handle, start, name, len(name), None)
    signed_size = raw.FPDFText_GetFontSize(handle, start)
    turn = quarter_turns(frame.angle(matrix.a * signed_size, matrix.b * signed_size))
    head = turn_upright(frame.box(first.left, first.bottom, first.right, first.top), max(turn, 0))
    tail = turn_upright(frame.box(last.left, last.bottom, last.right, last.top), max(turn, 0))
    reach = 2 * max(head.height, tail.height, head.width) * (end - start)
    if end - start > 1 and turn >= 0 and not head.left - head.height <= tail.left <= head.left + reach:
        # PDFium ran two distant pieces of text together.
        middle = (start + end) // 2
        yield from _measure(handle, frame, text, start, middle)
        yield from _measure(handle, frame, text, middle, end)
        return
    yield _Word(
        printable(text[start:end].replace("\x02", "-")),
        min(head.left, tail.left),
        max(head.right, tail.right),
        turn_upright(frame.box(x.value, y.value, x.value, y.value), max(turn, 0)).top,
        abs(signed_size) * math.hypot(matrix.c, matrix.d),
        turn,
        name.value.decode("latin-1"),
    )


def _with_true_sizes(words: Sequence[_Word]) -> list[_Word]:
    widths: dict[tuple[str, float], float] = defaultdict(float)
    counts: dict[tuple[str, float], int] = defaultdict(int)
    for word in words:
        widths[word.font, word.size] += word.end - word.start
        counts[word.font, word.size] += len(word.text)
    sizes = {key: judged_size(key[1], widths[key] / max(count, 1)) for key, count in counts.items()}
    return [word if (size := sizes[word.font, word.size]) == word.size else word._replace(size=size) for word in words]


def _runs(words: Sequence[_Word], page_middle: float) -> Iterator[list[_Word]]:
    run: list[_Word] = []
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


def _continues(previous: _Word, largest: _Word, word: _Word, page_middle: float) -> bool:
    em = max(largest.size, word.size)
    over_gutter = word.turn == 0 and previous.end < page_middle < word.start
    return (
        word.turn == previous.turn
        and abs(word.baseline - largest.baseline) <= BASELINE_SHIFT_EMS * em
        and word.start >= previous.start - BACKSTEP_EMS * em
        and word.start - previous.end <= (GUTTER_EMS if over_gutter else WIDE_GAP_EMS) * em
    )


def _line(words: Sequence[_Word]) -> TextLine:
    letters = sum(len(word.text) for word in words)
    by_size = [word for word in sorted(words, key=lambda word: word.size) for _ in word.text] or words
    typical = by_size[len(by_size) // 2]
    top, bottom = typical.baseline - ASCENT * typical.size, typical.baseline + DESCENT * typical.size
    box = enclosing(Box(word.start, top, word.end, bottom) for word in words)
    return TextLine(
        " ".join(word.text for word in words if word.text),
        turn_upright(box, -max(typical.turn, 0)),
        round(typical.size, 2),
        bold=2 * sum(len(word.text) for word in words if is_bold(word.font)) > letters,
        upright=typical.turn == 0,
    )
