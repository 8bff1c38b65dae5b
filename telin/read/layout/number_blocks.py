"""Rows of numbers, which mark a table that has neither rules nor caption, as the later pages of a long one."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from telin.read.pdf.arrays import run_starts, sides
from telin.read.pdf.fonts import DESCENT
from telin.read.pdf.words import Word
from telin.records import Box, TextLine, enclosing

FEWEST_ROWS = 5
FEWEST_NUMBERS_IN_A_ROW = 2
NUMBER_SHARE = 0.3
FURTHEST_ROW_EMS = 3.0
FEWEST_NUMBERS_ON_A_PAGE = 20

_NUMBER = re.compile(r"[-−–+($]?\.?\d[\d.,]*%?\)?\*?")


def has_many_numbers(lines: Sequence[TextLine], figures: Sequence[Box]) -> bool:
    outside = (line for line in lines if not any(figure.holds_centre_of(line.box) for figure in figures))
    words = (line.text.split() for line in outside)
    return sum(len(line) for line in words if all(map(_NUMBER.fullmatch, line))) >= FEWEST_NUMBERS_ON_A_PAGE


def number_blocks(words: Sequence[Word]) -> list[Box]:
    """`words` are in the order in which the page draws them, which keeps its text columns apart."""
    blocks: list[list[Box]] = []
    for row in filter(_is_numerical, _drawn_rows(words)):
        box = enclosing(word.box for word in row)
        last = blocks[-1][-1] if blocks else None
        if last and 0 < box.bottom - last.bottom <= FURTHEST_ROW_EMS * row[-1].size and box.shared_width(last):
            blocks[-1].append(box)
        else:
            blocks.append([box])
    return [enclosing(rows) for rows in blocks if len(rows) >= FEWEST_ROWS]


def _drawn_rows(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    left, _, _, bottom = sides([word.box for word in words])
    sizes = np.array([word.size for word in words])
    level = np.abs(np.diff(bottom - DESCENT * sizes)) <= sizes[1:] / 2
    firsts = run_starts(level & (left[1:] >= left[:-1])).tolist()
    return (words[first:end] for first, end in pairwise([*firsts, len(words)]))


def _is_numerical(row: Sequence[Word]) -> bool:
    numbers = len(
        [word for word in row[1:] if not word.text.isalpha() and word.upright and _NUMBER.fullmatch(word.text)]
    )
    return numbers >= max(FEWEST_NUMBERS_IN_A_ROW, NUMBER_SHARE * len(row))
