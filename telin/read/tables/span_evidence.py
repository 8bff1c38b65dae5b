"""What speaks for and against each span that is open to a block. Written for spans across."""

import numpy as np

from telin.read.pdf.arrays import Strings
from telin.read.tables.evidence import Array, Evidence, all_squashed, bordered, picked, squashed
from telin.read.tables.grid import Grid
from telin.read.tables.spans import by_block

RULE_ON_EDGE_EMS = 0.7

_Sides = tuple[Array, Array]
"""What lies to the left, and what to the right."""


def describe_spans(grid: Grid, spans: Array) -> Evidence:
    blocks, firsts, lasts = spans.T
    owners = grid.owners
    before, after = grid.columns[blocks, 0] - firsts, lasts - grid.columns[blocks, 1]
    first_open, last_open = by_block(np.minimum, firsts, blocks), by_block(np.maximum, lasts, blocks)
    padded, rows = bordered(owners, -1), grid.rows[blocks, 0] + 1
    # For each span, the nearest blocks in its row, or -1.
    neighbours = padded[rows, first_open], padded[rows, last_open + 2]
    looks, texts = _looks(grid, owners), _text_edges(grid)
    return (
        picked("block", looks, blocks)
        | {
            "unchanged": before + after == 0,
            "single": firsts == lasts,
            "before": np.log1p(before),
            "after": np.log1p(after),
            "spare_before": np.log1p(firsts - first_open),
            "spare_after": np.log1p(last_open - lasts),
            "from_first": firsts == 0,
            "from_second": firsts == 1,
            "to_last": lasts == owners.shape[1] - 1,
            "share": (lasts - firsts + 1) / owners.shape[1],
        }
        | _centring(grid, spans, texts)
        | _neighbours_centring(grid, spans, texts, neighbours)
        | _spacing(grid, spans, neighbours)
        | _crossing_rules(grid, spans)
        | _rules_along(grid, spans, texts)
        | _neighbour_rows(grid, padded, spans)
        | _columns_taken(owners, spans, np.maximum(looks["numeric"], looks["symbol"]))
    )


def _within(marks: Array, lines: Array, firsts: Array, ends: Array) -> Array:
    """The sum of `marks[line, first:end]` for each span."""
    totals = np.zeros((len(marks), marks.shape[1] + 1))
    np.add.accumulate(marks, axis=1, dtype=totals.dtype, out=totals[:, 1:])
    return np.asarray(totals[lines, ends] - totals[lines, firsts])


def _looks(grid: Grid, owners: Array) -> Evidence:
    shapes = grid.shapes
    rows = grid.rows[:, 0]
    numbers_by_row = np.bincount(rows, shapes["numeric"], len(owners))
    blocks_in_row = np.bincount(rows, minlength=len(owners))[rows]
    return {name: shapes[name] for name in ("numeric", "decimal", "length", "symbol", "bracket_start")} | {
        "bold": np.array([block.bold for block in grid.blocks]),
        "italic": np.array([block.main_word.italic for block in grid.blocks]),
        "upright": np.array([block.main_word.upright for block in grid.blocks]),
        "lines": np.log([block.lines for block in grid.blocks]),
        "row": np.log1p(rows),
        "last_row": grid.rows[:, 1] == len(owners) - 1,
        "tall": grid.rows[:, 0] < grid.rows[:, 1],
        "column": np.log1p(grid.columns[:, 0]),
        "crosses": grid.columns[:, 0] < grid.columns[:, 1],
        "alone": blocks_in_row == 1,
        "row_fill": blocks_in_row / owners.shape[1],
        "row_numbers": numbers_by_row[rows] / blocks_in_row,
        "numbers_before": np.log1p(np.cumsum(numbers_by_row)[rows] - numbers_by_row[rows]),
    }


def _text_edges(grid: Grid) -> _Sides:
    """Where the text of each column starts and ends, leaving out blocks that may span."""
    left, _, right, _ = grid.sides
    rows, (firsts, lasts) = grid.rows[:, 0] + 1, grid.columns.T
    taken = bordered(grid.owners >= 0, True)
    hemmed = taken[rows, firsts] & taken[rows, lasts + 2]
    starts, ends = grid.column_edges[:-1].copy(), grid.column_edges[1:].copy()
    for own in (firsts == lasts, (firsts == lasts) & hemmed):
        columns = firsts[own]
        starts[columns], ends[columns] = np.inf, -np.inf
        np.minimum.at(starts, columns, left[own])
        np.maximum.at(ends, columns, right[own])
    return starts, ends


def _centring(grid: Grid, spans: Array, texts: _Sides) -> Evidence:
    blocks, firsts, lasts = spans.T
    left, _, right, _ = grid.sides[:, blocks]
    starts, ends = texts
    shift = (left + right - starts[firsts] - ends[lasts]) / 2 / grid.em
    edge_shift = (left + right - grid.column_edges[firsts] - grid.column_edges[lasts + 1]) / 2 / grid.em
    off_centre, margin = np.abs(shift), (left - starts[firsts]) / grid.em
    return all_squashed(
        shift=shift,
        off_centre=off_centre,
        off_best_centre=off_centre - by_block(np.minimum, off_centre, blocks),
        off_edges_centre=np.abs(edge_shift),
        start_margin=margin,
        end_margin=(ends[lasts] - right) / grid.em,
        off_start=np.abs(margin),
    )


def _neighbours_centring(grid: Grid, spans: Array, texts: _Sides, beside: _Sides) -> Evidence:
    """Heads share out a row: how well each neighbour can be centred if it takes all up to this span."""
    _, firsts, lasts = spans.T
    left, _, right, _ = grid.sides
    starts, ends = texts
    earlier, later = beside
    evidence: Evidence = {}
    for side, neighbours, near, far in (
        ("previous", earlier, ends[firsts - 1], starts),
        ("next", later, starts[np.minimum(lasts + 1, len(starts) - 1)], ends),
    ):
        shifts = np.abs(((left + right)[neighbours] - near)[:, None] - far).min(axis=1) / 2 / grid.em
        evidence[f"{side}_off_centre"] = squashed(shifts) * (neighbours >= 0)
    return evidence


def _spacing(grid: Grid, spans: Array, beside: _Sides) -> Evidence:
    """Headers that share out a row stand about one span apart."""
    blocks, firsts, lasts = spans.T
    left, _, right, _ = grid.sides
    widths, centres = grid.column_edges[lasts + 1] - grid.column_edges[firsts], (left + right) / 2
    evidence: Evidence = {}
    for side, neighbours in zip(("previous", "next"), beside, strict=True):
        ratios = np.log((np.abs(centres[neighbours] - centres[blocks]) / widths).clip(0.1, 10)) * (neighbours >= 0)
        evidence |= {f"has_{side}": neighbours >= 0, f"{side}_spacing": ratios, f"{side}_off_spacing": np.abs(ratios)}
    return evidence


def _crossing_rules(grid: Grid, spans: Array) -> Evidence:
    """A rule that stops short of a block's row says that the block spans it."""
    blocks, firsts, lasts = spans.T
    xs, tops, _, bottoms = grid.plumb_rules
    _, top, _, bottom = grid.sides
    on_edge = np.abs(xs[:, None] - grid.column_edges) < RULE_ON_EDGE_EMS * grid.em
    middles = (top + bottom)[:, None] / 2
    here = ((tops <= middles) & (middles <= bottoms)).astype(np.float32) @ on_edge > 0
    here[:, 0] = here[:, -1] = True
    broken = on_edge.any(axis=0) & ~here
    inner = np.maximum(lasts - firsts, 1)
    return {
        "blocked": _within(here, blocks, firsts + 1, lasts + 1) > 0,
        "broken_rules": _within(broken, blocks, firsts + 1, lasts + 1) / inner,
        "starts_at_rule": here[blocks, firsts],
        "ends_at_rule": here[blocks, lasts + 1],
        "starts_at_broken_rule": broken[blocks, firsts],
        "ends_at_broken_rule": broken[blocks, lasts + 1],
        "ruled_edges": here.sum(axis=1)[blocks] / here.shape[1],
    }


def _rules_along(grid: Grid, spans: Array, texts: _Sides) -> Evidence:
    """How well a span agrees with the rule that runs under its block, and with the one over it."""
    blocks, firsts, lasts = spans.T
    rule_starts, ys, rule_ends, _ = grid.level_rules
    left, _, right, _ = grid.sides[:, blocks]
    middles, centres, count = (texts[0] + texts[1]) / 2, (left + right)[:, None] / 2, len(texts[0])
    edges = grid.row_edges[np.array([grid.rows[blocks, 1] + 1, grid.rows[blocks, 0]])]
    near = np.abs(ys - edges[..., None]) < RULE_ON_EDGE_EMS * grid.em
    own = near & (rule_starts <= centres) & (centres <= rule_ends)
    covered = own.astype(np.float32) @ ((rule_starts[:, None] <= middles) & (middles <= rule_ends[:, None])) > 0
    columns, ruled = np.arange(count), covered.sum(axis=2)
    covers = (covered | (columns < firsts[:, None]) | (lasts[:, None] < columns)).all(axis=2)
    both = {
        "": ruled / count,
        "_is_partial": (ruled > 0) & (ruled < count),
        "_covers": covers,
        "_matches": covers & (ruled == lasts - firsts + 1),
        "_starts": (ruled > 0) & (covered.argmax(axis=2) == firsts),
        "_ends": (ruled > 0) & (covered[..., ::-1].argmax(axis=2) == count - 1 - lasts),
        "_elsewhere": (near & ~own).any(axis=2),
    }
    return {
        f"rule_{side}{name}": values[at] for at, side in enumerate(("below", "above")) for name, values in both.items()
    }


def _neighbour_rows(grid: Grid, padded: Array, spans: Array) -> Evidence:
    """Headers repeat under their parents (P R F1, P R F1), and spans nest. Each measure is taken below and above."""
    blocks, firsts, lasts = spans.T
    rows = np.array([grid.rows[blocks, 1] + 2, grid.rows[blocks, 0]])
    starts, ends, lengths = firsts + 1, lasts + 2, lasts - firsts + 1
    texts = np.append(Strings.of([block.text for block in grid.blocks]).codes, -1)[padded]
    previous, first, last, following = texts[rows, np.array([firsts, starts, lasts + 1, ends])[:, None]]
    filled, first_filled, last_filled = padded >= 0, first >= 0, last >= 0
    joined = (padded[:, :-1] == padded[:, 1:]) & filled[:, 1:]
    repeats = (texts[rows] == first[..., None]) & first_filled[..., None]
    places = np.arange(padded.shape[1])
    both = {
        "filled": _within(filled, rows, starts, ends) / lengths,
        "numeric": _within(filled * grid.shapes["numeric"][padded], rows, starts, ends) / lengths,
        "first_filled": first_filled,
        "last_filled": last_filled,
        "repeats_after": first_filled & (first == following),
        "repeats_before": last_filled & (last == previous),
        "repeats_within": (repeats & (starts[:, None] <= places) & (places < ends[:, None])).sum(axis=2) > 1,
        "first_recurs": repeats.sum(axis=2) > 1,
        "span_cut": joined[rows, firsts] | joined[rows, lasts + 1],
        "span_within": _within(joined, rows, starts, lasts + 1) / lengths,
    }
    return picked("below", both, 0) | picked("above", both, 1)


def _columns_taken(owners: Array, spans: Array, values: Array) -> Evidence:
    _, firsts, lasts = spans.T
    filled = (owners >= 0).sum(axis=0)
    numbers = ((owners >= 0) * values[owners]).sum(axis=0) / np.maximum(filled, 1)
    beside = bordered(numbers, -1)
    return {
        "first_column_numbers": numbers[firsts],
        "last_column_numbers": numbers[lasts],
        "previous_column_numbers": beside[firsts],
        "next_column_numbers": beside[lasts + 2],
        "first_column_fill": filled[firsts] / len(owners),
        "last_column_fill": filled[lasts] / len(owners),
    }
