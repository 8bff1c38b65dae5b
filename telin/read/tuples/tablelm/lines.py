"""A table's rows, or its columns, and how each of them stands to a cell that may describe it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from telin.read.tables.numbers import parse_numbers
from telin.read.tuples.tablelm.split import CellSets
from telin.records import Cell

Array = NDArray[Any]

LINE_FEATURES = 25
RELATION_FEATURES = LINE_FEATURES * 2 + 63
TOTAL = re.compile(r"(?i)\b(?:totals?|all|overall|both|average|avg|mean)\b")
_INDENT_STEP = 2.0
_MOST_SUMMED, _MOST_PARTS = 6, 64


class Lines:
    """The rows, or with `across` the columns. A line's places are its columns, or its rows."""

    def __init__(self, cells: Sequence[Cell], sets: CellSets, ruled: Sequence[int], *, across: bool) -> None:
        spans = np.array([(cell.row, cell.rows.stop, cell.col, cell.cols.stop) for cell in cells])
        self.start, self.stop, self.place, self.place_stop = (np.roll(spans, 2, axis=1) if across else spans).T
        self.count = int(self.stop.max())
        self.is_text = np.array([cell in sets.texts for cell in cells])
        is_value = np.array([cell in sets.values for cell in cells])
        self.bold = np.array([cell.bold for cell in cells])
        self.indent = np.array([cell.indent for cell in cells])
        self._is_total = np.array([bool(TOTAL.search(cell.text)) for cell in cells])
        self._dashed = np.array([cell.text.startswith(("-", "–", "—")) for cell in cells])
        self._capitals = np.array([cell.text.isupper() for cell in cells])
        self._wording = np.unique([cell.text for cell in cells], return_inverse=True)[1]
        self._ruled = np.isin(np.arange(self.count + 1), ruled)

        filled = self._tally(np.ones(len(cells), dtype=bool))
        scores = is_value & (self.place > 0) & (filled[self.start] > 1)
        self.has_numbers, self.has_values = self._tally(scores) > 0, self._tally(is_value & ~self.is_text) > 0
        self.is_title = (filled == 1) & (self._tally(self.is_text) == 1)
        self.is_wordy = 2 * self._tally(self.is_text) > self._tally(is_value | self.is_text)
        self.is_head = ~self.has_values & (self._tally(self.is_text & (self.place > 0)) > 1)
        # The text that starts in each line and place, and each line's first and last text before its numbers.
        self._texts = np.full((self.count, self.place_stop.max()), -1)
        self._lead, self._key = np.full((2, self.count), -1)
        first_score = np.full(self.count, self.place_stop.max())
        np.minimum.at(first_score, self.start[scores & ~self.is_text], self.place[scores & ~self.is_text])
        for index in sorted(np.flatnonzero(self.is_text).tolist(), key=self.place.__getitem__):
            line = self.start[index]
            self._texts[line, self.place[index] : self.place_stop[index]] = index
            self._lead[line] = index if self._lead[line] < 0 else self._lead[line]
            self._key[line] = self._wording[index] if self.place[index] < first_score[line] else self._key[line]
        keys = Counter(self._key.tolist())
        self._recurs = np.array([key >= 0 and keys[key] > 1 for key in self._key.tolist()])
        self._amounts = self._first_amounts(cells, scores)
        self._last_part = self._last_parts()
        self.features = self._features(cells, scores, filled)

    def _tally(self, chosen: Array) -> Array:
        return np.bincount(self.start[chosen], minlength=self.count)

    def cover(self, cells: Array, lines: Array) -> Array:
        return np.asarray((self.start[cells, None] <= lines) & (lines < self.stop[cells, None]))

    def _first_amounts(self, cells: Sequence[Cell], scores: Array) -> Array:
        places = np.unique(self.place[scores])[:_MOST_SUMMED].tolist()
        amounts = np.zeros((self.count, max(1, len(places))))
        for index in np.flatnonzero(scores & np.isin(self.place, places)).tolist():
            amount = float(parse_numbers(cells[index].text)[0].value)
            amounts[self.start[index], places.index(self.place[index])] = min(abs(amount), 1e15)
        return amounts

    def _last_parts(self) -> Array:
        """Where indents are lost, the parts under a total still add up to it. A line without parts is its own last."""
        amounts, last = self._amounts, np.arange(self.count)
        for line in np.flatnonzero(amounts.any(axis=1))[::-1].tolist():
            parts, part = list[int](), line + 1
            while part < self.count and len(parts) < _MOST_PARTS:
                parts.append(part)
                part = last[part] + 1
            known = amounts[line] > 0
            totals = amounts[line, known]
            errors = np.abs(np.cumsum(amounts[parts][:, known], axis=0) - totals) / totals
            fits = (errors < 0.015).mean(axis=1) + (errors < 0.002).mean(axis=1)
            if len(parts) > 1 and fits[1:].max() > 0.75:
                last[line] = last[parts[1 + fits[1:].argmax()]]
        return last

    def _features(self, cells: Sequence[Cell], scores: Array, filled: Array) -> Array:
        lines = np.arange(self.count)
        signed = np.array([cell.text.lstrip("(")[:1] in "+-−↑↓" for cell in cells])
        whole = np.array(["." not in cell.text for cell in cells])
        numbers, texts = np.maximum(self._tally(scores), 1), np.maximum(self._tally(self.is_text), 1)
        earliest = np.full(len(cells), self.count)
        np.minimum.at(earliest, self._wording, self.start)
        first_place = np.flatnonzero(self.is_text & (self.place == 0))
        covered = self.cover(first_place, lines)
        grouped = covered[(self.stop - self.start > 1)[first_place] & (self.start[first_place] > 0)].any(axis=0)
        deep = covered[self.place_stop[first_place] > 1].any(axis=0)
        size = np.log10(0.01 + self._amounts.sum(axis=1) / np.maximum((self._amounts > 0).sum(axis=1), 1)).clip(max=6)
        bracketed = np.array([cell.text.startswith("(") for cell in cells])
        columns = (
            *(grouped, np.cumsum(grouped) == 0, deep, covered.any(axis=0), self.is_wordy),
            *(size / 2, np.diff(size, prepend=size[0]).clip(-2, 2), self._tally(scores & bracketed) / numbers),
            *(self.has_numbers, self.has_values, self.is_title, self.is_head, self._ruled[:-1], self._ruled[1:]),
            *(lines == 0, lines == self.count - 1, np.cumsum(self.has_numbers) == 0, np.cumsum(self.has_values) == 0),
            self._recurs,
            filled / self._texts.shape[1],
            self._last_part > lines,
            self._tally(scores & signed) / numbers,
            self._tally(scores & whole) / numbers,
            self._tally(self.is_text & (earliest[self._wording] < self.start)) / texts,
            self._tally(self.is_text) / np.maximum(filled, 1),
        )
        return np.stack(columns, axis=-1, dtype=np.float32)

    def relations(self, lines: Array, cells: Array) -> Array:
        """By line, cell and feature. They take in the whole table, also what a window leaves out."""
        cell, every = cells[:, None], np.arange(self.count)
        start, last = self.start[cell], self.stop[cell] - 1
        after, before = every > last, every < start
        distance = np.maximum(every - last, 0) + np.maximum(start - every, 0)
        following = np.minimum(last + 1, self.count - 1)

        def stacked_up(found: Sequence[Array]) -> Array:
            stack = np.empty((len(found), *after.shape), dtype=np.float32)
            for layer, one in zip(stack, found, strict=True):
                layer[:] = one
            return stack

        def on_the_way(*found: Array, edge: bool = False) -> Array:
            """How many are found from the cell up to and with each line; with `edge`, on the lines' leading edges."""
            total = np.cumsum(stack := stacked_up(found), axis=2)
            earlier, rows = total if edge else total - stack, np.arange(len(cells))[:, None]
            down, up = total - total[:, rows, last], earlier[:, rows, start] - earlier
            return np.asarray(1 - np.exp2(-2 * (down * after + up * before)))

        # A line's peer is its text in the same place as the cell.
        peer = self._texts[:, self.place[cells]].T
        there = (peer >= 0) & (after | before)
        step = self.indent[peer] - self.indent[cell]
        deeper, shallower = there & (step > _INDENT_STEP), there & (step < -_INDENT_STEP)
        level = there & ~deeper & ~shallower
        same_kind = there & (self.is_title == self.is_title[start]) & (self.place[peer] == self.place[cell])
        alike = same_kind & level & (self.bold[peer] == self.bold[cell])
        plainer = (self.bold[cell] & ~self.bold[peer]) | (self._dashed[peer] & ~self._dashed[cell])
        lesser = deeper | (level & plainer)
        twin = there & (self._wording[peer] == self._wording[cell])
        stacked = self.is_title & np.r_[self.is_title[1:], False]
        outer = (self._lead >= 0) & (self.place[self._lead] < self.place[cell])
        first_member = np.where(self.has_numbers[start], start, following)
        restart = (self._key == self._key[first_member]) & (self._key >= 0) & (every != first_member)
        # Under heads such as "P R F1 P R F1", a group starts at each "P".
        cycle = self._recurs & (self._key == self._key[(self._recurs & self.has_numbers).argmax()])
        block = np.cumsum(self._ruled[:-1])
        rivals = np.where(there, every, -(self.count + 1))
        ahead = np.minimum.accumulate(np.where(there, every, 3 * self.count)[:, ::-1], axis=1)[:, ::-1]
        nearest_rival = np.minimum(every - np.maximum.accumulate(rivals, axis=1), ahead - every)
        here = (
            *(~after & ~before, after, before, distance == 1, distance == 2, np.log1p(distance) / 3),
            *(there, deeper, shallower, there & self.bold[peer], alike, twin, outer, there & self._is_total[peer]),
            lesser,
            *(distance < nearest_rival, distance == nearest_rival, restart, self._lead < 0),
            (there & (block == block[start])).any(axis=1, keepdims=True),
            *(np.take_along_axis(found, following, 1) for found in (there, deeper, alike, lesser)),
            self.is_title[following],
            self.is_title[np.maximum(start - 1, 0)] & (start > 0),
            *(self.has_numbers[following], self._recurs[following], self.is_title[0], self.is_title[-1], cycle),
        )
        passed = (
            *(there, there & ~deeper, shallower, there & self.bold[peer], alike, twin, outer, restart),
            *(self.is_title, self.is_title & same_kind, self.is_title & ~deeper, stacked, self.is_head),
            *(self.is_title & (self.place[self._lead] > 0), self.has_numbers, there & self._is_total[peer]),
            *(there & self._capitals[peer], self.features[:, -2] > 0.5, ~self._recurs, there & ~lesser),
        )
        edges = (self._ruled[:-1], self._ruled[:-1] & (every != last + 1), cycle, cycle & (distance > 1))
        smaller, *sums = self._sums(start[:, 0], after)
        parts = (
            *(stacked_up(here), on_the_way(*passed), on_the_way(*edges, edge=True)),
            *(stacked_up([smaller]), on_the_way(self.has_numbers & (smaller < 0.5)), stacked_up(sums)),
        )
        own = np.concatenate(parts)[:, :, lines].T
        shape = (len(lines), len(cells), LINE_FEATURES)
        ends = (self.features[lines, None], self.features[self.start[cells]])
        return np.concatenate([own, *(np.broadcast_to(end, shape) for end in ends)], axis=-1)

    def _sums(self, starts: Array, after: Array) -> tuple[Array, ...]:
        totals = self._amounts[starts, None]
        known = totals > 0
        parts = np.cumsum(self._amounts * after[:, :, None], axis=1)

        def share(holds: Array) -> Array:
            return np.asarray((holds & known).sum(axis=2) / np.maximum(known.sum(axis=2), 1))

        complete = (share(np.abs(parts - totals) <= 0.012 * totals) > 0.45) & after
        return (
            share(self._amounts <= totals),
            share(parts <= 1.012 * totals) * after,
            (np.cumsum(complete[:, ::-1], axis=1)[:, ::-1] > 0) & after,
            np.asarray(complete.any(axis=1, keepdims=True)),
            share(totals == 100),
            after & (np.arange(self.count) <= self._last_part[starts, None]),
            (self._last_part[starts] > starts)[:, None],
        )
