"""Numbers that a stray space breaks, and those that a tight column runs into their neighbours."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from telin.read.pdf.ink import Glyph, Glyphs

STRAY_SPACE_EMS = 0.36
LEAST_GAP_EMS = 0.05
"""Kerning seldom parts digits, or a name from its version."""

_BROKEN = re.compile(r"[-−+]?\d{1,3}(?:\. \d{1,3}| \.\d{1,3})(?:[%*∗†‡]*|[±(].*)")
_GLUED = re.compile(r"(?:[^\W\d]{2}|[)\]%]|\.\d)[-−]?\d+\.\d")
_LEFT = re.compile(r"(?:[^\W\d]{2}|[)\]]|\.\d+%?|[^\W\d]-?\d+[BMK]?)$")
_RIGHT = re.compile(r"[-−]?\d+\.\d+(?![\d.]*[^\W\d])")

Run = list[Glyph]


def mended_numbers(
    glyphs: Glyphs, bounds: Sequence[int], texts: Sequence[str], upright_angle: int
) -> Iterator[tuple[slice, list[Run]]]:
    """The runs of glyphs to replace, and by what, from the last to the first. Each run goes up to the next bound."""

    def run(index: int) -> Run:
        return list(glyphs[bounds[index] : bounds[index + 1]])

    done = len(texts)
    for index in reversed([index for index, text in enumerate(texts) if "." in text]):
        text = texts[index]
        first = index - (text[0] == ".")
        if index >= done or glyphs.angle[bounds[index]] != upright_angle:
            continue
        if (
            "." in (text[0], text[-1])
            and 0 <= first < done - 1
            and _BROKEN.fullmatch(" ".join(texts[first : first + 2]))
        ):
            left, right = run(first), run(first + 1)
            if _near(left[-1], right[0]):
                # The glyph before the space takes it up, so that nothing later sees one.
                yield slice(first, first + 2), [[*left[:-1], left[-1]._replace(end=right[0].start), *right]]
                done = first
        elif _GLUED.search(text):
            yield slice(index, index + 1), _parted(run(index))
            done = index


def _near(one: Glyph, other: Glyph) -> bool:
    in_line = (one.angle, one.size) == (other.angle, other.size) and abs(one.baseline - other.baseline) < LEAST_GAP_EMS
    return in_line and 0 <= other.start - one.end <= STRAY_SPACE_EMS * one.size


def _parted(run: Run) -> list[Run]:
    texts = [glyph.text for glyph in run]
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
