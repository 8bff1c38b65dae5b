"""A long or wide table in parts, each with the heads and titles that its values may need."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from telin.read.tuples.tablelm.layout import Layout
from telin.read.tuples.tablelm.lines import Array

_MOST_ROWS, _MOST_COLUMNS = 48, 32
_MOST_HEADER_ROWS = 8
_MOST_REPEATED_LABELS = 16
_ROWS_OF_OVERLAP, _COLUMNS_OF_OVERLAP = 2, 3


@dataclass(frozen=True, slots=True)
class Window:
    """Indexes into the table's cells."""

    texts: Array
    values: Array


def windows(layout: Layout, tokens: int) -> Iterator[Window]:
    """Every value is in exactly one. What a window repeats may take it over `tokens`."""
    rows, columns = layout.rows, layout.columns
    costs = np.zeros(len(layout.cells))
    costs[list(layout.tokens)] = [len(ids) + 1 for ids in layout.tokens.values()]
    head_costs = np.bincount(columns.start, costs * rows.is_head[rows.start], columns.count)
    left = 0
    while left < columns.count:
        right = _band_end(head_costs, left, tokens if costs.sum() <= tokens else tokens / 2, _MOST_COLUMNS)
        texts = _for_columns(layout, left, right)
        values = layout.is_value & (left <= columns.start) & (columns.start < right)
        row_costs = np.bincount(rows.start, costs * texts, rows.count)
        top = 0
        while top < rows.count:
            repeated = _in_force(layout, texts, top)
            bottom = _band_end(row_costs, top, max(tokens - costs[repeated].sum(), tokens / 2), _MOST_ROWS)
            # A label in the middle of its group also describes the rows above it.
            own = texts & (rows.stop > top) & (rows.start < bottom + 1)
            window = Window(
                np.flatnonzero(own | repeated), np.flatnonzero(values & (top <= rows.start) & (rows.start < bottom))
            )
            if len(window.texts) and len(window.values):
                yield window
            top = bottom
        left = right


def _band_end(costs: Array, start: int, budget: float, most: int) -> int:
    return start + max(1, int((np.cumsum(costs[start : start + most]) <= budget).sum()))


def _for_columns(layout: Layout, left: int, right: int) -> Array:
    """The texts over these columns, the nearest head on either side, the row labels and the titles."""
    rows, columns = layout.rows, layout.columns
    near = (columns.stop > left - _COLUMNS_OF_OVERLAP) & (columns.start < right)
    labels = columns.is_wordy[columns.start] & (columns.start < left) & rows.has_numbers[rows.start]
    chosen = layout.is_text & (near | labels | rows.is_title[rows.start] | (columns.start == 0))
    for row in np.flatnonzero(rows.is_head):
        heads = np.flatnonzero(layout.is_text & (rows.start == row))
        chosen[heads[columns.start[heads] < left][-1:]] = chosen[heads[columns.start[heads] >= right][:1]] = True
    return np.asarray(chosen)


def _in_force(layout: Layout, texts: Array, top: int) -> Array:
    """Of the texts above a row: the header, the latest repeated one, and the latest label or title of each look."""
    rows = layout.rows
    repeated = {*range(min(int(rows.has_values.argmax()) + 1, _MOST_HEADER_ROWS)), *range(top - _ROWS_OF_OVERLAP, top)}
    row = max(np.flatnonzero(rows.is_head[:top]).tolist(), default=-1)
    for above in range(row, max(row - _MOST_HEADER_ROWS, -1), -1):
        if rows.has_values[above]:
            break
        repeated.add(above)
    earlier = texts & (rows.start < top)
    chosen = earlier & np.isin(rows.start, list(repeated))
    titled = np.r_[rows.is_title, False]
    latest = {}
    for index in np.flatnonzero(earlier & ~rows.is_head[rows.start]).tolist():
        cell = layout.cells[index]
        if titled[cell.row] or cell.col == 0 or layout.columns.is_wordy[cell.col]:
            around = titled[cell.row - 1], titled[cell.row], titled[cell.row + 1] and titled[cell.row]
            latest[cell.col, cell.col_span, round(cell.indent), cell.bold, *around] = index
    chosen[sorted(latest.values())[-_MOST_REPEATED_LABELS:]] = True
    return np.asarray(chosen)
