"""Tables that are stacked within one frame, each with columns of its own."""

from itertools import pairwise

import numpy as np

from telin.read.tables.cells import ruled_rows
from telin.read.tables.grid import Grid
from telin.records import Box

MISFIT_SHARE = 0.08
FEWEST_HEADERS = 3


def stacked_parts(grid: Grid, box: Box) -> list[Box]:
    """`box` cut above each header that follows a rule, if the parts' numbers share no one set of columns."""
    numeric = grid.shapes["numeric"] > 0
    rows, (firsts, lasts) = grid.rows[numeric, 0], grid.columns[numeric].T
    row_count = len(grid.row_edges) - 1
    numbers, labels = np.bincount(rows, minlength=row_count), np.bincount(grid.rows[~numeric, 0], minlength=row_count)
    headers = [
        row
        for row in ruled_rows(grid)
        if row and numbers[row - 1] and not numbers[row] and labels[row] >= FEWEST_HEADERS and numbers[row:].any()
    ]
    widest = max(len(set(firsts[(top <= rows) & (rows < end)])) for top, end in pairwise([0, *headers, row_count]))
    if widest == len(set(firsts)) and (firsts < lasts).sum() <= MISFIT_SHARE * len(firsts):
        return [box]
    cuts = grid.row_edges[headers].tolist()
    return [box._replace(top=top, bottom=bottom) for top, bottom in pairwise([box.top, *cuts, box.bottom])]
