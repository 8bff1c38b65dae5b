"""The merge step: how far each block reaches into the empty places beside it. Written for spans across."""

from dataclasses import replace

import numpy as np

from telin.read.pdf.arrays import run_lengths, run_starts
from telin.read.tables.evidence import Array
from telin.read.tables.grid import Grid

FURTHEST_REACH = 16


def find_spans(grid: Grid) -> Array:
    """(block, first column, last column) for every span open to a block that has a choice, by block."""
    free = (grid.owners < 0).tolist()
    spans = []
    for block, ((top, bottom), (left, right)) in enumerate(zip(grid.rows.tolist(), grid.columns.tolist(), strict=True)):
        empty = free[top] if top == bottom else list(map(all, zip(*free[top : bottom + 1], strict=True)))
        first, last = left, right
        while first > 0 and empty[first - 1]:
            first -= 1
        while last + 1 < len(empty) and empty[last + 1]:
            last += 1
        if (first, last) != (left, right):
            starts = sorted({first, *range(max(first, left - FURTHEST_REACH), left + 1)})
            ends = sorted({last, *range(right, min(last, right + FURTHEST_REACH) + 1)})
            spans += [(block, start, end) for start in starts for end in ends]
    return np.array(spans, dtype=np.int64).reshape(-1, 3)


def with_best_spans(grid: Grid, spans: Array, scores: Array) -> Grid:
    """Each block takes its best span that is still free, the surest first."""
    odds = np.exp(scores - by_block(np.maximum, scores, spans[:, 0]))
    owners, columns, settled = grid.owners.tolist(), grid.columns.copy(), set()
    for block, first, last in spans[np.argsort(-odds / by_block(np.add, odds, spans[:, 0]), kind="stable")].tolist():
        if block not in settled:
            rows = owners[grid.rows[block, 0] : grid.rows[block, 1] + 1]
            if all({-1, block}.issuperset(row[first : last + 1]) for row in rows):
                for row in rows:
                    row[first : last + 1] = [block] * (last - first + 1)
                columns[block] = first, last
                settled.add(block)
    return replace(grid, columns=columns)


def by_block(reduction: np.ufunc, values: Array, blocks: Array) -> Array:
    """For each span, the reduction of `values` over all the spans of its block."""
    starts = run_starts(blocks[1:] == blocks[:-1])
    return np.asarray(reduction.reduceat(values, starts).repeat(run_lengths(starts, len(blocks))))
