"""What speaks for and against each span that is open to a block. Written for spans across."""

import numpy as np

from telin.read.pdf.arrays import sides
from telin.read.tables.evidence import Array, Evidence, picked, squashed, text_shapes
from telin.read.tables.grid import Grid
from telin.read.tables.spans import by_block

RULE_ON_EDGE_EMS = 0.7

_Sides = tuple[Array, Array]
"""What lies to the left, and what to the right."""


def describe_spans(grid: Grid, spans: Array) -> Evidence:
    blocks, firsts, lasts = spans.T
    owners = grid.owners()
    before, after = grid.columns[blocks, 0] - firsts, lasts - grid.columns[blocks, 1]
    spare_before, spare_after = (
        firsts - by_block(np.minimum, firsts, blocks),
        by_block(np.maximum, lasts, blocks) - lasts,
    )
    looks, texts, neighbours = _looks(grid, owners), _text_edges(grid), _neighbours(grid, owners, spans)
    return (
        picked("block", looks, blocks)
        | {
            "unchanged": before + after == 0,
            "single": firsts == lasts,
            "before": np.log1p(before),
            "after": np.log1p(after),
            "spare_before": np.log1p(spare_before),
            "spare_after": np.log1p(spare_after),
            "from_first": firsts == 0,
            "from_second": firsts == 1,
            "to_last": lasts == owners.shape[1] - 1,
            "share": (lasts - firsts + 1) / owners.shape[1],
        }
        | _centring(grid, spans, texts)
        | _neighbours_centring(grid, spans, texts, neighbours)
        | _spacing(grid, spans, neighbours)
        | _crossing_rules(grid, spans)
        | _rule_along(grid, spans, texts, "below", grid.rows[:, 1] + 1)
        | _rule_along(grid, spans, texts, "above", grid.rows[:, 0])
        | _neighbour_row(grid, owners, spans, looks["numeric"], "below", grid.rows[blocks, 1] + 1)
        | _neighbour_row(grid, owners, spans, looks["numeric"], "above", grid.rows[blocks, 0] - 1)
        | _columns_taken(owners, spans, np.maximum(looks["numeric"], looks["symbol"]))
    )


def _within(marks: Array, lines: Array, firsts: Array, ends: Array) -> Array:
    """The sum of `marks[line, first:end]` for each span."""
    totals = np.pad(np.cumsum(marks, axis=1), ((0, 0), (1, 0)))
    return np.asarray(totals[lines, ends] - totals[lines, firsts])


def _looks(grid: Grid, owners: Array) -> Evidence:
    shapes = text_shapes(block.text for block in grid.blocks)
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
    left, _, right, _ = sides(grid.boxes)
    owners = np.pad(grid.owners(), ((0, 0), (1, 1)))
    rows, (firsts, lasts) = grid.rows[:, 0], grid.columns.T
    hemmed = (owners[rows, firsts] >= 0) & (owners[rows, lasts + 2] >= 0)
    starts, ends = grid.column_edges[:-1].copy(), grid.column_edges[1:].copy()
    for column in range(len(starts)):
        own = (firsts == column) & (lasts == column)
        own = own & hemmed if (own & hemmed).any() else own
        if own.any():
            starts[column], ends[column] = left[own].min(), right[own].max()
    return starts, ends


def _neighbours(grid: Grid, owners: Array, spans: Array) -> _Sides:
    """For each span, the nearest blocks in its row, or -1."""
    blocks, firsts, lasts = spans.T
    padded, rows = np.pad(owners, ((0, 0), (1, 1)), constant_values=-1), grid.rows[blocks, 0]
    return padded[rows, by_block(np.minimum, firsts, blocks)], padded[rows, by_block(np.maximum, lasts, blocks) + 2]


def _centring(grid: Grid, spans: Array, texts: _Sides) -> Evidence:
    blocks, firsts, lasts = spans.T
    left, _, right, _ = sides(grid.boxes)[:, blocks]
    starts, ends = texts
    shift = (left + right - starts[firsts] - ends[lasts]) / 2 / grid.em
    edge_shift = (left + right - grid.column_edges[firsts] - grid.column_edges[lasts + 1]) / 2 / grid.em
    return {
        "shift": squashed(shift),
        "off_centre": squashed(np.abs(shift)),
        "off_best_centre": squashed(np.abs(shift) - by_block(np.minimum, np.abs(shift), blocks)),
        "off_edges_centre": squashed(np.abs(edge_shift)),
        "start_margin": squashed((left - starts[firsts]) / grid.em),
        "end_margin": squashed((ends[lasts] - right) / grid.em),
        "off_start": squashed(np.abs(left - starts[firsts]) / grid.em),
    }


def _neighbours_centring(grid: Grid, spans: Array, texts: _Sides, beside: _Sides) -> Evidence:
    """Heads share out a row: how well each neighbour can be centred if it takes all up to this span."""
    _, firsts, lasts = spans.T
    left, _, right, _ = sides(grid.boxes)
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
    left, _, right, _ = sides(grid.boxes)
    widths, centres = grid.column_edges[lasts + 1] - grid.column_edges[firsts], (left + right) / 2
    evidence: Evidence = {}
    for side, neighbours in zip(("previous", "next"), beside, strict=True):
        ratios = np.log(np.clip(np.abs(centres[neighbours] - centres[blocks]) / widths, 0.1, 10)) * (neighbours >= 0)
        evidence |= {f"has_{side}": neighbours >= 0, f"{side}_spacing": ratios, f"{side}_off_spacing": np.abs(ratios)}
    return evidence


def _crossing_rules(grid: Grid, spans: Array) -> Evidence:
    """A rule that stops short of a block's row says that the block spans it."""
    blocks, firsts, lasts = spans.T
    xs, tops, _, bottoms = sides(grid.plumb_rules)
    _, top, _, bottom = sides(grid.boxes)
    on_edge = np.abs(xs[:, None] - grid.column_edges) < RULE_ON_EDGE_EMS * grid.em
    middles = (top + bottom)[:, None] / 2
    here = ((tops <= middles) & (middles <= bottoms)).astype(np.float32) @ on_edge > 0
    here[:, [0, -1]] = True
    broken = on_edge.any(axis=0) & ~here
    inner = np.maximum(lasts - firsts, 1)
    return {
        "blocked": _within(here, blocks, firsts + 1, lasts + 1) > 0,
        "broken_rules": _within(broken, blocks, firsts + 1, lasts + 1) / inner,
        "starts_at_rule": here[blocks, firsts],
        "ends_at_rule": here[blocks, lasts + 1],
        "starts_at_broken_rule": broken[blocks, firsts],
        "ends_at_broken_rule": broken[blocks, lasts + 1],
        "ruled_edges": here.mean(axis=1)[blocks],
    }


def _rule_along(grid: Grid, spans: Array, texts: _Sides, side: str, edges: Array) -> Evidence:
    """How well a span agrees with the rule that runs over or under its block."""
    blocks, firsts, lasts = spans.T
    rule_starts, ys, rule_ends, _ = sides(grid.level_rules)
    left, _, right, _ = sides(grid.boxes)
    middles, centres = sum(texts) / 2, (left + right)[:, None] / 2
    near = np.abs(ys - grid.row_edges[edges, None]) < RULE_ON_EDGE_EMS * grid.em
    own = near & (rule_starts <= centres) & (centres <= rule_ends)
    covered = own.astype(np.float32) @ ((rule_starts[:, None] <= middles) & (middles <= rule_ends[:, None])) > 0
    shared, ruled = _within(covered, blocks, firsts, lasts + 1), covered.sum(axis=1)[blocks]
    return {
        f"rule_{side}": ruled / covered.shape[1],
        f"rule_{side}_is_partial": (ruled > 0) & (ruled < covered.shape[1]),
        f"rule_{side}_covers": shared == lasts - firsts + 1,
        f"rule_{side}_matches": (shared == ruled) & (shared == lasts - firsts + 1),
        f"rule_{side}_starts": (ruled > 0) & (covered.argmax(axis=1)[blocks] == firsts),
        f"rule_{side}_ends": (ruled > 0) & (covered[:, ::-1].argmax(axis=1)[blocks] == covered.shape[1] - 1 - lasts),
        f"rule_{side}_elsewhere": (near & ~own).any(axis=1)[blocks],
    }


def _neighbour_row(grid: Grid, owners: Array, spans: Array, numeric: Array, side: str, rows: Array) -> Evidence:
    """Headers repeat under their parents (P R F1, P R F1), and spans nest."""
    _, firsts, lasts = spans.T
    padded, rows = np.pad(owners, 1, constant_values=-1), rows + 1
    _, codes = np.unique([block.text for block in grid.blocks], return_inverse=True)
    texts = np.where(padded < 0, -1, codes[padded])
    first, last = texts[rows, firsts + 1], texts[rows, lasts + 1]
    previous, following = texts[rows, firsts], texts[rows, lasts + 2]
    joined = (padded[:, :-1] == padded[:, 1:]) & (padded[:, 1:] >= 0)
    lengths = lasts - firsts + 1
    repeats = (texts[rows] == first[:, None]) & (first[:, None] >= 0)
    return {
        f"{side}_filled": _within(padded >= 0, rows, firsts + 1, lasts + 2) / lengths,
        f"{side}_numeric": _within((padded >= 0) * numeric[padded], rows, firsts + 1, lasts + 2) / lengths,
        f"{side}_first_filled": first >= 0,
        f"{side}_last_filled": last >= 0,
        f"{side}_repeats_after": (first >= 0) & (first == following),
        f"{side}_repeats_before": (last >= 0) & (last == previous),
        f"{side}_repeats_within": _within(repeats, np.arange(len(spans)), firsts + 1, lasts + 2) > 1,
        f"{side}_first_recurs": repeats.sum(axis=1) > 1,
        f"{side}_span_cut": joined[rows, firsts] | joined[rows, lasts + 1],
        f"{side}_span_within": _within(joined, rows, firsts + 1, lasts + 1) / lengths,
    }


def _columns_taken(owners: Array, spans: Array, values: Array) -> Evidence:
    _, firsts, lasts = spans.T
    filled = (owners >= 0).sum(axis=0)
    numbers = ((owners >= 0) * values[owners]).sum(axis=0) / np.maximum(filled, 1)
    beside = np.pad(numbers, 1, constant_values=-1)
    return {
        "first_column_numbers": numbers[firsts],
        "last_column_numbers": numbers[lasts],
        "previous_column_numbers": beside[firsts],
        "next_column_numbers": beside[lasts + 2],
        "first_column_fill": filled[firsts] / len(owners),
        "last_column_fill": filled[lasts] / len(owners),
    }
