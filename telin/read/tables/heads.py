"""What holds for the heads of columns, whatever the splitter has chosen."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from telin.read.tables.evidence import Array, Evidence, sides, text_shapes
from telin.read.tables.grid import Grid
from telin.read.tables.pieces import Piece, words_to_phrase

ALIGNED_EMS = 0.05
SAME_LINE_EMS = 0.3
WRAPPED_SHARE = 0.25
FEWEST_IN_A_SERIES = 3

_DIGITS = re.compile(r"\d+(?:\.\d+)?")
_AVERAGE = re.compile(r"(?:avg|average|mean)\b\W*", re.IGNORECASE)


def with_heads_parted(phrases: Sequence[Piece], columns: Array, em: float) -> list[Piece]:
    """Words that stand right over the numbers of several columns, each in line with its own, are several heads."""
    left, top, right, _ = sides([phrase.box for phrase in phrases])
    single, numeric = columns[:, 0] == columns[:, 1], text_shapes(phrase.text for phrase in phrases)["numeric"] > 0
    places = np.stack([left, (left + right) / 2, right], axis=1)

    def parts(index: int) -> Iterator[Piece]:
        words, (first, last) = list(phrases[index].words), columns[index]
        for column in range(first, last + 1):
            under = np.flatnonzero(single & (columns[:, 0] == column) & (top > top[index] + em / 2))
            if not len(under) or (column and not numeric[under[top[under].argmin()]]):
                return
            for count in range(len(words), 0, -1):
                part = words_to_phrase(words[:count])
                own = part.box.left, part.box.centre[0], part.box.right
                aligned = 2 * (np.abs(places[under] - own) < ALIGNED_EMS * em).sum(axis=0).max() > len(under)
                if aligned and (count == len(words)) == (column == last):
                    yield part
                    words = words[count:]
                    break
            else:
                return

    parted = []
    for index, phrase in enumerate(phrases):
        may_be_heads = not single[index] and not numeric[index] and (np.abs(top - top[index]) < em / 2).sum() > 1
        found = list(parts(index)) if may_be_heads else []
        parted += found if len(found) == np.ptp(columns[index]) + 1 > 1 else [phrase]
    return parted


def wrapped_like_their_neighbours(
    phrases: Sequence[Piece], columns: Array, gaps: Array, evidence: Evidence, wraps: Array, em: float
) -> Array:
    """Where some heads wrap from one line to the next, so do the others that stand on both."""
    _, top, _, _ = sides([phrase.box for phrase in phrases])
    uppers, lowers = gaps.T
    heads = evidence["first_band"] & (evidence["numbers_above"] == 0) & (evidence["band_most_numbers"] < np.log(3))
    heads &= evidence["same_columns"] & ~evidence["upper_spanning"] & ~evidence["ruled"] & (evidence["inner_rules"] > 0)
    heads &= (evidence["lower_decimal"] == 0) & (evidence["lower_dash"] == 0)
    joined = wraps.copy()
    for gap in np.flatnonzero(heads & ~wraps):
        upper_line, lower_line = (np.abs(top - top[ends[gap]]) < SAME_LINE_EMS * em for ends in (uppers, lowers))
        peers = heads & upper_line[uppers] & lower_line[lowers]
        peers &= evidence["drawn_together"] == evidence["drawn_together"][gap]
        # A short head over the middle of its group has neighbours with nothing above them.
        beside = np.abs(columns[:, 0] - columns[uppers[gap], 0]) == 1
        over_a_group = {*columns[beside & lower_line, 0]} - {
            *columns[beside & ~lower_line & (top < top[lowers[gap]]), 0]
        }
        a_level = sum(phrases[other].text == phrases[lowers[gap]].text for other in lowers[peers]) > 2
        joined[gap] = wraps[peers].mean() >= WRAPPED_SHARE and not over_a_group and not a_level
    return joined


def with_groups_whole(grid: Grid) -> Grid:
    """Authors add a column and forget to widen the head over it, which stays centred on the others."""
    owners, columns = grid.owners(), grid.columns.copy()
    for head, ((_, row), (first, last)) in enumerate(zip(grid.rows.tolist(), grid.columns.tolist(), strict=True)):
        if last - first + 1 < FEWEST_IN_A_SERIES or row + 1 == len(owners) or not first:
            continue
        texts = [grid.blocks[block].text if block >= 0 else "" for block in owners[row + 1]]
        only_group = sum(one == other >= 0 for one, other in pairwise(owners[row])) == last - first
        for side, step, stop in ((0, -1, 0), (1, 1, len(texts))):
            for column in range(columns[head, side] + step, stop, step):
                belongs = _goes_on(texts[first : last + 1], texts[column])
                if owners[row, column] >= 0 or not (belongs or (only_group and _AVERAGE.fullmatch(texts[column]))):
                    break
                owners[row, column], columns[head, side] = head, column
    return replace(grid, columns=columns)


def _goes_on(series: Sequence[str], text: str) -> bool:
    """Whether these differ in a number alone, as 4k, 32k and 64k do. Bare numbers may be scores."""
    forms = {_DIGITS.sub("0", one) for one in (*series, text)}
    return len(forms) == 1 and forms != {"0"} and len({*series, text}) == len(series) + 1
