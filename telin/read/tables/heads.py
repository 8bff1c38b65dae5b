"""What holds for the heads of columns and the titles of rows, whatever the splitter has chosen."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np

from telin.read.pdf.arrays import sides
from telin.read.tables.evidence import Array, Evidence, text_shapes
from telin.read.tables.grid import Grid
from telin.read.tables.pieces import Piece, words_to_phrase

ALIGNED_EMS = 0.05
NEARLY_CENTRED_EMS = 0.25
CENTRED_EMS = 0.5
SAME_LINE_EMS = 0.3
WIDEST_SPACE_EMS = 0.45
FEWEST_IN_A_SERIES = 3

_DIGITS = re.compile(r"\d+(?:\.\d+)?")
_AVERAGE = re.compile(r"(?:avg|average|mean)\b\W*", re.IGNORECASE)


def within_a_head(gap: Evidence) -> Array:
    """A plain space between words of which neither stands in line with a column."""
    lines_up = gap["left_on_numbers"] + gap["right_on_numbers"] + gap["left_ends_aligned"] + gap["right_starts_aligned"]
    lines_up += (gap["left_on_runs"] > 0) & (gap["right_on_runs"] > 0)
    is_a_space = (gap["is_natural_space"] | gap["is_usual_space"]) & (gap["ems"] < WIDEST_SPACE_EMS)
    return np.asarray(is_a_space & (lines_up == 0) & (gap["row_left_decimal"] + gap["row_right_decimal"] == 0))


def with_heads_parted(phrases: Sequence[Piece], columns: Array, em: float) -> list[Piece]:
    """Words that stand right over the numbers of several columns, each in line with its own, are several heads."""
    if (single := columns[:, 0] == columns[:, 1]).all():
        return list(phrases)
    left, top, right, _ = sides([phrase.box for phrase in phrases])
    numeric = text_shapes([phrase.text for phrase in phrases])["numeric"] > 0
    places = np.array([left, (left + right) / 2, right]).T

    def parts(index: int) -> Iterator[Piece]:
        words, (first, last) = list(phrases[index].words), columns[index]
        a_word_each = len(words) == last - first + 1 and not any(word.text.islower() for word in words)
        for column in range(first, last + 1):
            under = np.flatnonzero(single & (columns[:, 0] == column) & (top > top[index] + em / 2))
            if not len(under) or (column and not numeric[under[top[under].argmin()]]):
                return
            below, middle = places[under], median(places[under, 1].tolist())
            for count in range(len(words), 0, -1):
                part = words_to_phrase(words[:count])
                own = part.box.left, part.box.centre[0], part.box.right
                aligned = 2 * (np.abs(below - own) < ALIGNED_EMS * em).sum(axis=0).max() > len(under)
                # Heads that are wider than their columns stick out to one side.
                off_centre = abs(own[1] - middle)
                reach = part.box.width / 2 if last - first > 1 else NEARLY_CENTRED_EMS * em
                aligned |= a_word_each and count == 1 and off_centre < reach
                if aligned and (count == len(words)) == (column == last):
                    yield part
                    words = words[count:]
                    break
            else:
                return

    parted = list(phrases)
    for index in np.flatnonzero(~single & ~numeric)[::-1].tolist():
        found = list(parts(index)) if (np.abs(top - top[index]) < em / 2).sum() > 1 else []
        if len(found) == columns[index, 1] - columns[index, 0] + 1:
            parted[index : index + 1] = found
    return parted


def wraps_in_heads(
    phrases: Sequence[Piece], columns: Array, gaps: Array, evidence: Evidence, wraps: Array, em: float
) -> Array:
    """The lines that one column has to itself in the header are one head, however its author broke them."""
    _, top, _, _ = sides([phrase.box for phrase in phrases])
    uppers, lowers = gaps.T
    heads = evidence["first_band"] & (evidence["numbers_above"] == 0) & (evidence["band_most_numbers"] < np.log(3))
    heads &= evidence["same_columns"] & ~evidence["upper_spanning"] & ~evidence["ruled"] & (evidence["inner_rules"] > 0)
    heads &= (evidence["lower_decimal"] == 0) & (evidence["lower_dash"] == 0)
    joined = wraps.copy()
    for gap in np.flatnonzero(heads):
        upper_line, lower_line = (np.abs(top - top[ends[gap]]) < SAME_LINE_EMS * em for ends in (uppers, lowers))
        peers = heads & upper_line[uppers] & lower_line[lowers]
        texts = Counter(phrases[other].text for other in np.flatnonzero(lower_line).tolist())
        recurs = np.array([texts[phrases[other].text] > 1 for other in lowers.tolist()])
        # A short head over the middle of its group has neighbours with nothing above them.
        beside = np.abs(columns[:, 0] - columns[uppers[gap], 0]) == 1
        headed = columns[beside & ~lower_line & (top < top[lowers[gap]]), 0]
        over_a_group = not {*headed.tolist()}.issuperset(columns[beside & lower_line, 0].tolist())
        if over_a_group:
            joined[gap] &= not recurs[gap] or evidence["drawn_together"][gap]
        elif recurs[peers].mean() < 0.5:
            # Lines whose heads recur, or that each have a label of their own, are levels.
            joined[gap] |= wraps[peers & evidence["first_column"]].all()
    return joined


def with_groups_whole(grid: Grid) -> Grid:
    """Authors add a column and forget to widen the head over it, which stays centred on the others."""
    owners, columns = grid.owners.copy(), grid.columns.copy()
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


def with_titles_whole(grid: Grid) -> Grid:
    """The title of a group of rows has all columns, if it is centred on them or has most."""
    owners, columns, (left, _, right, _) = grid.owners, grid.columns.copy(), grid.sides
    (tops, bottoms), (firsts, lasts), count = grid.rows.T, grid.columns.T, owners.shape[1]
    first_scores = tops[grid.shapes["decimal"] > 0].min(initial=len(owners))
    middle = (grid.column_edges[0] + grid.column_edges[-1]) / 2
    labels = (tops == bottoms) & (tops >= max(first_scores - 1, 2)) & (grid.shapes["numeric"] == 0)
    alone = (owners >= 0).sum(axis=1)[tops] == lasts - firsts + 1
    centred = np.abs((left + right) / 2 - middle) < CENTRED_EMS * grid.em
    columns[labels & alone & (centred | (2 * (lasts - firsts + 1) > count))] = 0, count - 1
    return replace(grid, columns=columns)


def _goes_on(series: Sequence[str], text: str) -> bool:
    """Whether these differ in a number alone, as 4k, 32k and 64k do. Bare numbers may be scores."""
    forms = {_DIGITS.sub("0", one) for one in (*series, text)}
    return len(forms) == 1 and forms != {"0"} and len({*series, text}) == len(series) + 1
