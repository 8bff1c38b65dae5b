"""Heads that differ in a number alone (4k, 32k, 64k) are a series, and the head above them has it whole."""

import re
from dataclasses import replace

from telin.read.tables.grid import Grid

FEWEST_IN_A_SERIES = 3
_DIGITS = re.compile(r"\d+(?:\.\d+)?")


def with_series_whole(grid: Grid) -> Grid:
    """Authors add a column and forget to widen the head, which is then centred on the others."""
    owners, columns = grid.owners(), grid.columns.copy()
    for head, ((_, row), (first, last)) in enumerate(zip(grid.rows.tolist(), grid.columns.tolist(), strict=True)):
        if last - first + 1 < FEWEST_IN_A_SERIES or row + 1 == len(owners) or not first:
            continue
        texts = [grid.blocks[block].text if block >= 0 else "" for block in owners[row + 1]]
        forms = [_DIGITS.sub("0", text) for text in texts]
        if len(set(forms[first : last + 1])) > 1 or "0" not in forms[first] or forms[first] == "0":
            continue
        for side, step, stop in ((0, -1, 0), (1, 1, len(texts))):
            for column in range(columns[head, side] + step, stop, step):
                if owners[row, column] >= 0 or forms[column] != forms[first] or texts[column] in texts[first : last + 1]:
                    break
                owners[row, column], columns[head, side] = head, column
    return replace(grid, columns=columns)
