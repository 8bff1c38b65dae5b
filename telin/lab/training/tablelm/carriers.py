"""The pairs of a paper's table, from labels that say what each number is and point at no cell.

A text describes a number if it carries one of the number's names and stands where a description can. It does not if it
stands elsewhere, or if it is another line's and a rival carries this number's name. Of the rest the labels say nothing.
"""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from telin.lab.evaluation.cell_labels import Labelled, loose_key, shots, telling
from telin.link.names import plain_label
from telin.read.tuples.tablelm.lines import Array
from telin.read.tuples.tablelm.picture import grid_size
from telin.read.tuples.tablelm.split import split_cells
from telin.records import Cell, Table

Pairs = dict[Cell, list[Cell]]

_NOT, _PART, _WHOLE = range(3)
_SPLITS = {"dev": ("dev", "val", "valid", "validation", "development", "minival")}
_INDENT_STEP = 2.0
_FAR = 10_000


def labelled_pairs(table: Table, results: Mapping[Cell, Labelled]) -> tuple[Pairs, Pairs]:
    """For each result, the texts that describe it and those that may."""
    may_describe = split_cells(table.cells).texts
    texts = [cell for cell in table.cells if cell in may_describe and cell not in results]
    if not (texts and results):
        return {}, {}
    places = _Places(table, list(results), texts)
    carried = np.array([[_carries(text.text, one) for text in texts] for one in results.values()])
    carries = carried > _NOT
    wording = np.unique([text.text for text in texts], return_inverse=True)[1]
    twins = wording[:, None] == wording

    # A name that every number has cannot say which of them a cell reaches.
    tells = ~carries.all(axis=0) & ((carried == _WHOLE) | places.in_body | places.alone)
    candidates = carries & (places.aligned | (places.apart & tells))
    cost = np.where(candidates, places.distance + _FAR * ~places.aligned, np.inf)
    true = candidates & (cost == np.where(twins, cost[:, None], np.inf).min(axis=2))

    of_others = ~carries & (carries & (places.aligned | places.apart)).any(axis=0)
    displaced = of_others & np.where(places.aligned, true @ places.later_rivals.T, true @ places.rivals.T)
    misplaced = ~places.aligned & ~places.apart & (places.in_body | ~carries)
    repeated = np.where(places.aligned, true @ (twins & places.later_rivals).T, true @ twins)
    unknown = ~(true | displaced | misplaced | repeated | (places.stub_head & ~carries))

    def pairs(chosen: Array) -> Pairs:
        return {value: [texts[at] for at in np.flatnonzero(row)] for value, row in zip(results, chosen, strict=True)}

    return pairs(true), pairs(unknown)


class _Places:
    """How the texts stand to the results, by result and text, and to each other."""

    def __init__(self, table: Table, results: Sequence[Cell], texts: Sequence[Cell]) -> None:
        top, bottom, left, right = np.array([(c.row, c.rows.stop, c.col, c.cols.stop) for c in texts]).T
        row, row_stop, col, col_stop = np.array([(c.row, c.rows.stop, c.col, c.cols.stop) for c in results]).T[
            ..., None
        ]
        filled, indent = np.zeros(grid_size(table), dtype=bool), np.zeros(grid_size(table))
        for cell in table.cells:
            place = np.s_[cell.row : cell.rows.stop, cell.col : cell.cols.stop]
            filled[place], indent[place] = True, cell.indent
        in_row, in_column = (top < row_stop) & (row < bottom), (left < col_stop) & (col < right)
        above, before = bottom <= row, right <= col
        self.in_body = in_row.any(axis=0)
        self.alone = np.bincount([cell.row for cell in table.cells])[top] == 1
        self.aligned = (in_row & before) | (in_column & above & ~self.in_body)
        self.distance = np.abs(top - row) + np.abs(left - col) + 0.5 * (top > row)

        down, across = filled.cumsum(axis=0), filled.cumsum(axis=1)
        nothing_between = down[row, left] == np.where(above, down[bottom - 1, left], down[top, left] - 1)
        blank_label = ~filled[row, left] & nothing_between
        parent = above & (indent[row, left] > indent[top, left] + _INDENT_STEP)
        nothing_beside = across[top, col] == np.where(before, across[top, right - 1], across[top, left] - 1)
        short_head = above & ~filled[top, col] & nothing_beside
        title = above & (self.alone | (right <= col.min()) & ~filled[top, col])
        corner = above & (left == 0) & (right <= col.min())
        self.stub_head = corner & filled[top, col] & ~self.in_body & ~self.aligned
        label = before & (blank_label | parent)
        self.apart = ~self.aligned & np.where(self.in_body, label, short_head | title | corner | label & ~above)
        """Where else a description may stand: as a group's name, or as a span cut short."""

        same_row, same_column = top[:, None] == top, (left[:, None] < right) & (left < right[:, None])
        same_kind = (self.in_body[:, None] == self.in_body) & (self.alone[:, None] == self.alone)
        self.rivals = same_kind & (same_row | same_column | self.alone)
        rows_before, columns_before = (row < top).sum(axis=0), (col < left).sum(axis=0)
        self.later_rivals = self.rivals & np.where(
            self.in_body, same_row & (columns_before[:, None] < columns_before), rows_before[:, None] < rows_before
        )
        """Those that stand behind some results, as in a second table beside or below the first."""


def _carries(text: str, label: Labelled) -> int:
    fields = label.model, label.dataset, label.subset, label.metric, _SPLITS.get(label.split, (label.split,))
    return max(_names(text, names) for names in (*fields, (label.setting,)))


@cache
def _names(text: str, names: tuple[str, ...]) -> int:
    plain, found = plain_label(text), _NOT
    own = set(telling(plain))
    for name in names:
        if own and (theirs := set(telling(name))):
            if theirs <= own or loose_key(plain) == loose_key(name) or shots(plain) & shots(name):
                return _WHOLE
            found = _PART if own <= theirs else found
    return found
