"""From the gaps that part cells to the fewest separators that pass through them all."""

from collections.abc import Sequence
from itertools import pairwise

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


def _gaps_to_next(starts: Array, ends: Array, in_line: Array) -> Array:
    following = np.where(in_line & (ends[:, None] < starts), starts, np.inf).min(axis=1)
    return np.asarray(np.stack([ends, following], axis=1)[np.isfinite(following)])


def _stabbed(gaps: Array, rules: Sequence[Box], box: Box, avoided: tuple[Array, Array] | None) -> list[float]:
    inner = [rule for rule in rules if box.left < rule.left < box.right]
    binding = [(rule.left, rule.left) for rule in inner if rule.shared_height(box) >= BINDING_RULE_SHARE * box.height]
    gaps = np.concatenate([gaps, np.reshape(binding, (-1, 2))])
    places: list[float] = []
    for start, end in gaps[np.argsort(gaps[:, 1], kind="stable")]:
        if not places or places[-1] < start:
            places.append(end)
    # Each lies at the far end of its freedom, and now moves to the best place within it.
    for index in range(len(places)):
        hit = (gaps[:, :1] <= places) & (places <= gaps[:, 1:])
        own = gaps[hit[:, index] & (hit.sum(axis=1) == 1)]
        if len(own):
            places[index] = _best_place(own[:, 0].max(), own[:, 1].min(), inner, avoided)
    return sorted(places)


def _best_place(start: float, end: float, rules: Sequence[Box], avoided: tuple[Array, Array] | None) -> float:
    if within := [rule for rule in rules if start <= rule.left <= end]:
        return max(within, key=lambda rule: rule.height).left
    if avoided is None:
        return (start + end) / 2
    edges = np.unique(np.clip(np.concatenate([*avoided, [start, end]]), start, end))
    if len(edges) == 1:
        return start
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
    added = []
    for start, end in pairwise([-np.inf, *places, np.inf]):
        inside = np.flatnonzero((start <= starts) & (ends <= end))
        inside = inside[np.argsort(low[inside])]
        reached = np.maximum.accumulate(high[inside])
        for count in np.flatnonzero(reached[:-1] < low[inside][1:]) + 1:
            if min(count, len(inside) - count) >= fewest:
                added.append((reached[count - 1] + low[inside[count]]) / 2)
    return sorted([*places, *added])


def _without_empty_tracks(places: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    def tracks(places: Array) -> Array:
        return np.stack([np.searchsorted(places, starts, "right"), np.searchsorted(places, ends, "left")], axis=1)

    firsts, lasts = tracks(places).T
    needed = []
    last_open = -1
    # A separator is needed where a piece starts after it, and another has ended since the last needed one.
    for index in range(len(places)):
        if (firsts == index + 1).any() and ((last_open < lasts) & (lasts <= index)).any():
            needed.append(index)
            last_open = index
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
