"""What the order of drawing says. TeX and word processors draw a table cell by cell, and a cell's lines together.

Phrases and blocks stand in that order. OCR and some programs go line by line, so the order is evidence and no rule.
"""

import numpy as np

from telin.read.tables.evidence import Array, Evidence
from telin.read.tables.grid import Grid

OTHER_LINE_EMS = 0.3


def describe_drawn_lines(middles: Array, gaps: Array) -> Evidence:
    """For each phrase and the one beneath it. `middles` are the phrases' heights, in ems."""
    uppers, lowers = gaps.T
    highest_later = np.append(np.minimum.accumulate(middles[::-1])[::-1], np.inf)[lowers + 1]
    lowest_earlier = np.append(-np.inf, np.maximum.accumulate(middles))[uppers]
    together = lowers == uppers + 1
    return {
        "drawn_together": together,
        "drawn_backwards": lowers < uppers,
        "drawn_before_a_higher": together & (highest_later < middles[lowers] - OTHER_LINE_EMS),
        "drawn_after_a_lower": together & (lowest_earlier > middles[uppers] + OTHER_LINE_EMS),
        "drawn_by_cells": np.full(len(gaps), (np.diff(middles) < -OTHER_LINE_EMS).any()),
        "share_drawn_together": np.full(len(gaps), together.mean()),
        "share_drawn_backwards": np.full(len(gaps), (lowers < uppers).mean()),
    }


def describe_drawn_rows(grid: Grid, spans: Array) -> Evidence:
    """For spans down. A cell is drawn with the first of its rows, or with the last."""
    blocks, firsts, lasts = spans.T
    drawn = _drawn_rows(grid)
    elsewhere = (drawn < grid.rows[:, 0]) | (grid.rows[:, 1] < drawn)
    row = drawn[blocks]
    return {
        "drawn_with_first": row == firsts,
        "drawn_with_last": row == lasts,
        "drawn_outside": (row < firsts) | (lasts < row),
        "drawn_elsewhere": elsewhere[blocks],
        "any_drawn_elsewhere": np.full(len(spans), elsewhere.any()),
    }


def _drawn_rows(grid: Grid) -> Array:
    """The row that most of a pass from left to right stands in, for each block of that pass."""
    passes = np.append(0, np.cumsum(grid.columns[1:, 0] <= grid.columns[:-1, 0]))
    counts = np.zeros((passes[-1] + 1, len(grid.row_edges)), dtype=int)
    np.add.at(counts, (passes, grid.rows[:, 0]), 1)
    return np.asarray(counts.argmax(axis=1)[passes])
