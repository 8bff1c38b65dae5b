"""Marks in a LaTeX document that make pdfTeX write down where each region lands."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from telin.lab.latex.text import escaped
from telin.records import Box, Region, RegionKind

MARKS_SUFFIX = ".marks"
# A line of the file: region number, kind, font size (0 for a corner of a block), page, x, y.
MARK_MACROS = rf"""
\makeatletter
\newwrite\marksfile \immediate\openout\marksfile=\jobname{MARKS_SUFFIX}
\newcount\regions \newbox\blockbox
\def\newregion#1{{\global\advance\regions1 \edef\region{{\the\regions\space#1}}}}
\def\putmark#1{{\pdfsavepos\edef\writemark{{\write\marksfile{{\region\space#1\space
  \noexpand\the\ReadonlyShipoutCounter\space\noexpand\the\pdflastxpos\space\noexpand\the\pdflastypos}}}}\writemark}}
\def\W{{\leavevmode\putmark\f@size}}
\long\def\block#1#2{{\leavevmode{{\sbox\blockbox{{#2}}\newregion{{#1}}%
  \hbox{{\lower\dp\blockbox\hbox{{\putmark0}}\copy\blockbox\raise\ht\blockbox\hbox{{\putmark0}}}}}}}}
\makeatother
"""
_SCALED_POINTS_A_POINT = 65536 * 72.27 / 72


class _Mark(NamedTuple):
    x: float
    y: float
    font_size: float


def block(kind: RegionKind, latex: str) -> str:
    """A region that TeX sets as one box. It must not be scaled or turned from outside: marks ignore that."""
    return rf"\block{{{kind}}}{{{latex}}}"


def flowing_paragraph(text: str, lead: str = "") -> str:
    """A paragraph that may break over columns and pages, after the LaTeX of its `lead`. Every word is marked."""
    words = " ".join(rf"\W {word}\W{{}}" for word in escaped(text).split())
    return rf"\newregion{{{RegionKind.PARAGRAPH}}}\W {lead}{words}"


def marked_regions(marks_file: str, page_number: int, page_height: float) -> list[Region]:
    marks: dict[tuple[str, RegionKind], list[_Mark]] = defaultdict(list)
    for line in marks_file.splitlines():
        region, kind, font_size, page, x, y = line.split()
        if int(page) == page_number:
            place = int(x) / _SCALED_POINTS_A_POINT, page_height - int(y) / _SCALED_POINTS_A_POINT
            marks[region, RegionKind(kind)].append(_Mark(*place, float(font_size)))
    return [Region(kind, _box(piece), 1.0) for (_, kind), found in marks.items() for piece in _pieces(found)]


def _pieces(marks: list[_Mark]) -> Iterator[list[_Mark]]:
    """A paragraph's marks, cut where it goes on in the next column or below a float."""
    piece = [marks[0]]
    for before, mark in pairwise(marks):
        size = mark.font_size
        if size and (not -1 < mark.y - before.y < 3 * size or mark.x - before.x > 18 * size):
            yield piece
            piece = []
        piece.append(mark)
    yield piece


def _box(marks: list[_Mark]) -> Box:
    xs, ys, sizes = zip(*marks, strict=True)
    return Box(min(xs), min(ys) - 0.72 * sizes[0], max(xs), max(ys) + 0.2 * sizes[0])
