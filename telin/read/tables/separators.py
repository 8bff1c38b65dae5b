"""From the gaps that part cells to the fewest separators that pass through them all."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import inf
from operator import itemgetter

import numpy as np

from telin.read.pdf.arrays import sides
from telin.read.pdf.rules import flip
from telin.read.tables.content import Content
from telin.read.tables.evidence import Array, overlaps
from telin.read.tables.pieces import Piece
from telin.records import Box

BINDING_RULE_SHARE = 0.4
OVERHANG_EMS = 0.05
# Descenders and ascenders reach over row separators; the core of a line does not.
CORE_INSET_EMS = 0.28
SIDE_BY_SIDE_EMS = 0.15
PIECES_IN_A_LONE_COLUMN = 2
FEWEST_RULES_IN_A_GRID = 3
RULED_SHARE = 0.9

_Gap = tuple[float, float]


def split_columns(content: Content, phrases: Sequence[Piece]) -> tuple[Array, Array]:
    """The separators' places, and the first and last column of each phrase."""
    left, top, right, bottom = sides([phrase.box for phrase in phrases])
    inset = np.minimum(OVERHANG_EMS * content.em, (right - left) / 4)
    starts, ends = left + inset, right - inset
    gaps = _gaps_to_next(starts, ends, overlaps(top, bottom, top, bottom) > SIDE_BY_SIDE_EMS * content.em)
    places = _stabbed(gaps, content.plumb_rules, content.box, avoided=(starts, ends))
    completed = (
        places
        if _is_ruled(places, content.plumb_rules)
        else _with_clear_gaps(places, starts, ends, left, right, PIECES_IN_A_LONE_COLUMN)
    )
    return _without_shared_tracks(*_without_empty_tracks(np.array(completed), starts, ends))


def split_rows(content: Content, blocks: Sequence[Piece], columns: Array) -> tuple[Array, Array]:
    """The separators' places, and the first and last row of each block."""
    _, top, _, bottom = sides([block.box for block in blocks])
    inset = np.minimum(CORE_INSET_EMS * content.em, (bottom - top) / 3)
    starts, ends = top + inset, bottom - inset
    gaps = _gaps_to_next(starts, ends, overlaps(*columns.T, *columns.T) >= 0)
    rules = [flip(rule) for rule in content.level_rules]
    places = _stabbed(gaps, rules, flip(content.box), avoided=None)
    completed = places if _is_ruled(places, rules) else _with_clear_gaps(places, starts, ends, top, bottom, 1)
    return _without_empty_tracks(np.array(completed), starts, ends)


def _gaps_to_next(starts: Array, ends: Array, in_line: Array) -> set[_Gap]:
    following = np.where(in_line & (ends[:, None] < starts), starts, np.inf).min(axis=1)
    found = np.isfinite(following)
    return set(zip(ends[found].tolist(), following[found].tolist(), strict=True))


def _stabbed(gaps: set[_Gap], rules: Sequence[Box], box: Box, avoided: tuple[Array, Array] | None) -> list[float]:
    inner = [rule for rule in rules if box.left < rule.left < box.right]
    binding = {(rule.left, rule.left) for rule in inner if rule.shared_height(box) >= BINDING_RULE_SHARE * box.height}
    places: list[float] = []
    by_end = sorted(gaps | binding, key=itemgetter(1))
    for start, end in by_end:
        if not places or places[-1] < start:
            places.append(end)
    # Each lies at the far end of its freedom, and now moves to the best place within it.
    for index, place in enumerate(places):
        before, after = places[index - 1] if index else -inf, places[index + 1] if index + 1 < len(places) else inf
        own = [(start, end) for start, end in by_end if before < start <= place <= end < after]
        places[index] = _best_place(max(own)[0], own[0][1], inner, avoided)
    return places


def _best_place(start: float, end: float, rules: Sequence[Box], avoided: tuple[Array, Array] | None) -> float:
    if within := [rule for rule in rules if start <= rule.left <= end]:
        return max(within, key=lambda rule: rule.height).left
    if avoided is None:
        return (start + end) / 2
    edges = np.concatenate(avoided)
    within_gap = edges[(start < edges) & (edges < end)].tolist()
    if not within_gap:
        return (start + end) / 2
    edges = np.array(sorted({start, *within_gap, end}))
    middles = (edges[:-1] + edges[1:]) / 2
    crossed = ((avoided[0] < middles[:, None]) & (middles[:, None] < avoided[1])).sum(axis=1)
    return float(middles[np.lexsort((-np.diff(edges), crossed))[0]])


def _is_ruled(places: Sequence[float], rules: Sequence[Box]) -> bool:
    """In a full grid, clear space within a cell parts nothing."""
    ruled = len({*places} & {rule.left for rule in rules})
    return ruled >= max(FEWEST_RULES_IN_A_GRID, RULED_SHARE * len(places))


def _with_clear_gaps(
    places: list[float], starts: Array, ends: Array, low: Array, high: Array, fewest: int
) -> list[float]:
    """Tracks that never hold text on the same line have no gap between them, only clear space."""
    tracks: dict[int, list[_Gap]] = defaultdict(list)
    for start, end, near, far in np.array([starts, ends, low, high]).T.tolist():
        for track in range(bisect_left(places, end), bisect_right(places, start) + 1):
            tracks[track].append((near, far))
    added = []
    for extents in map(sorted, tracks.values()):
        reached = accumulate((end for _, end in extents), max)
        for count, (end, (start, _)) in enumerate(zip(reached, extents[1:], strict=False), 1):
            if end < start and min(count, len(extents) - count) >= fewest:
                added.append((end + start) / 2)
    return sorted([*places, *added])


def _without_empty_tracks(places: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    def tracks(places: Array) -> Array:
        return np.array([places.searchsorted(starts, "right"), places.searchsorted(ends, "left")]).T

    firsts, lasts = map(set, tracks(places).T.tolist())
    needed, ended = [], False
    # A separator is needed where a piece starts after it, and another has ended since the last needed one.
    for index in range(len(places)):
        ended = ended or index in lasts
        if ended and index + 1 in firsts:
            needed.append(index)
            ended = False
    kept = places[needed]
    return kept, np.sort(tracks(kept), axis=1)


def _without_shared_tracks(places: Array, tracks: Array) -> tuple[Array, Array]:
    """A long label may reach under its neighbour's wide head. The strip that they share is no column."""
    for track in range(len(places) - 1, 0, -1):
        firsts, lasts = tracks.T
        if not ((firsts == track) & (lasts == track)).any():
            tracks = np.stack([firsts - (firsts > track), lasts - (lasts >= track)], axis=1)
            places = np.r_[places[: track - 1], places[track - 1 : track + 1].mean(), places[track + 1 :]]
    return places, tracks
