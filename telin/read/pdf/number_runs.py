"""Numbers that a stray space breaks, and those that a tight column runs into their neighbours."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import attrgetter

from telin.read.pdf.ink import Glyph

STRAY_SPACE_EMS = 0.36
LEAST_GAP_EMS = 0.05
"""Kerning seldom parts digits, or a name from its version."""

_BROKEN = re.compile(r"[-−+]?\d{1,3}(?:\. \d{1,3}| \.\d{1,3})(?:[%*∗†‡]*|[±(].*)")
_GLUED = re.compile(r"(?:[^\W\d]{2}|[)\]%]|\.\d)[-−]?\d+\.\d")
_LEFT = re.compile(r"(?:[^\W\d]{2}|[)\]]|\.\d+%?|[^\W\d]-?\d+[BMK]?)$")
_RIGHT = re.compile(r"[-−]?\d+\.\d+(?![\d.]*[^\W\d])")
_text = attrgetter("text")


def with_whole_numbers(runs: Iterable[list[Glyph]], upright_angle: int) -> Iterator[list[Glyph]]:
    last: list[Glyph] = []
    last_text = ""
    for run in runs:
        text = "".join(map(_text, run))
        if (last_text[-1:] == "." or text[0] == ".") and _BROKEN.fullmatch(f"{last_text} {text}") and _near(last, run):
            # The point takes up the space, so that nothing later sees one.
            run, text = [*last[:-1], last[-1]._replace(end=run[0].start), *run], last_text + text
        elif last:
            yield last
        if "." in text and run[0].angle == upright_angle and _GLUED.search(text):
            *parts, run = _parted(run)
            yield from parts
            text = "".join(map(_text, run))
        last, last_text = run, text
    if last:
        yield last


def _near(left: list[Glyph], right: list[Glyph]) -> bool:
    one, other = left[-1], right[0]
    in_line = (one.angle, one.size) == (other.angle, other.size) and abs(one.baseline - other.baseline) < LEAST_GAP_EMS
    return in_line and 0 <= other.start - one.end <= STRAY_SPACE_EMS * one.size


def _parted(run: list[Glyph]) -> list[list[Glyph]]:
    texts = list(map(_text, run))
    cuts = [0]
    for index, (one, other) in enumerate(pairwise(run), 1):
        apart = other.start - one.end > LEAST_GAP_EMS * one.size or (one.text == "%" and other.text.isdigit())
        if (
            apart
            and one.size == other.size
            and _LEFT.search("".join(texts[cuts[-1] : index]))
            and _RIGHT.match("".join(texts[index:]))
        ):
            cuts.append(index)
    return [run[start:end] for start, end in pairwise([*cuts, len(run)])]
