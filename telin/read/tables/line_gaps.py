"""The gaps between a phrase and the one beneath it, each of which may be a row separator or a cell's own line break."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from telin.read.pdf.arrays import sides
from telin.read.tables.content import Content
from telin.read.tables.drawing_order import describe_drawn_lines
from telin.read.tables.evidence import Array, Evidence, overlaps, picked, projected, squashed, text_shapes
from telin.read.tables.pieces import Piece
from telin.read.tables.word_gaps import mutually_nearest

SAME_LINE_EMS = 0.25
LONG_RULE_SHARE = 0.6
_POOLED = (
    *("pitch", "ruled", "both_numeric", "upper_numeric", "lower_numeric", "lower_small_start", "lower_bracket_start"),
    *("upper_joining_end", "would_overflow", "upper_length", "lower_length", "neighbours_between", "same_columns"),
    *("drawn_together", "drawn_before_a_higher"),
)


def find_line_gaps(content: Content, phrases: Sequence[Piece], columns: Array) -> Array:
    """Pairs of phrases, upper then lower, where neither has a second neighbour as near on that side."""
    _, top, _, bottom = sides([phrase.box for phrase in phrases])
    middles = (top + bottom) / 2
    drops = middles - middles[:, None]
    distances = np.where((overlaps(*columns.T, *columns.T) >= 0) & (drops > 0), drops, np.inf)
    gaps = mutually_nearest(distances)
    reach = distances[gaps[:, 0], gaps[:, 1]][:, None] + SAME_LINE_EMS * content.em
    rivals = (distances[gaps[:, 0]] <= reach).sum(axis=1) + (distances.T[gaps[:, 1]] <= reach).sum(axis=1)
    return np.asarray(gaps[rivals == 2])


def describe_line_gaps(content: Content, phrases: Sequence[Piece], columns: Array, gaps: Array) -> Evidence:
    em, (uppers, lowers) = content.em, gaps.T
    left, top, right, bottom = sides([phrase.box for phrase in phrases])
    middles = (top + bottom) / 2
    looks = _looks(phrases, columns, middles, em)
    between = (middles[uppers, None] + SAME_LINE_EMS * em < middles) & (
        middles < middles[lowers, None] - SAME_LINE_EMS * em
    )
    single = columns[:, 0] == columns[:, 1]
    in_column = (columns[uppers, :1] == columns[:, 0]) & single
    widest = np.where(in_column, right - left, 0).max(axis=1)
    fullest_column = np.bincount(columns[:, 0]).max()
    first_words = np.array([phrase.words[0].box.width for phrase in phrases])
    evidence = picked("upper", looks, uppers) | picked("lower", looks, lowers)
    evidence |= _pitches(middles / em, gaps) | _bands(content, phrases, columns, gaps, looks["numeric"])
    evidence |= describe_drawn_lines(middles / em, gaps)
    evidence |= {
        "both_numeric": looks["numeric"][uppers] * looks["numeric"][lowers],
        "same_columns": (columns[uppers] == columns[lowers]).all(axis=1),
        "first_column": columns[uppers, 0] == 0,
        "column_count": np.full(len(gaps), np.log1p(columns.max())),
        "indent": squashed((left[lowers] - left[uppers]) / em),
        "left_shift": squashed(np.abs(left[lowers] - left[uppers]) / em),
        "centre_shift": squashed(np.abs((left + right)[lowers] - (left + right)[uppers]) / 2 / em),
        "right_shift": squashed(np.abs(right[lowers] - right[uppers]) / em),
        "upper_fill": np.minimum((right - left)[uppers] / np.maximum(widest, em), 2),
        "would_overflow": (right - left)[uppers] + first_words[lowers] + em / 4 > widest,
        "neighbours_between": between.any(axis=1),
        "numbers_between": between @ looks["numeric"] > 0,
        "column_fill": (in_column.sum(axis=1) - 1) / fullest_column,
        "depth": squashed((middles[uppers] - content.box.top) / em),
        "numbers_above": np.log1p((middles < middles[uppers, None] - em / 2) @ looks["decimal"]),
        "numeric_table": np.full(len(gaps), looks["numeric"].mean()),
    }
    others = ~np.eye(len(gaps), dtype=bool)
    same_row = (overlaps(middles[uppers], middles[lowers], middles[uppers], middles[lowers]) > em / 2) & others
    same_column = (columns[uppers, :1] == columns[uppers, 0]) & others
    evidence["gaps_in_line"] = same_row.sum(axis=1) / (columns.max() + 1)
    evidence["numbers_in_line"] = same_row @ evidence["both_numeric"] > 0
    return (
        evidence | projected("row", evidence, _POOLED, same_row) | projected("column", evidence, _POOLED, same_column)
    )


def _looks(phrases: Sequence[Piece], columns: Array, middles: Array, em: float) -> Evidence:
    looks = text_shapes([phrase.text for phrase in phrases])
    same_line = np.abs(middles[:, None] - middles) < SAME_LINE_EMS * em
    on_line, numbers, column_count = same_line.sum(axis=1), same_line @ looks["numeric"], columns.max() + 1
    return looks | {
        "size": np.array([phrase.main_word.size / em for phrase in phrases]),
        "bold": np.array([phrase.bold for phrase in phrases]),
        "italic": np.array([phrase.main_word.italic for phrase in phrases]),
        "upright": np.array([phrase.main_word.upright for phrase in phrases]),
        "spanning": columns[:, 0] < columns[:, 1],
        "alone": on_line == 1,
        "line_fill": on_line / column_count,
        "line_numbers": numbers / column_count,
        "line_has_number": numbers > 0,
        "line_has_stub": same_line @ (columns[:, 0] == 0),
    }


def _pitches(middles: Array, gaps: Array) -> Evidence:
    pitches = middles[gaps[:, 1]] - middles[gaps[:, 0]]
    before, after = np.full(len(middles), 30.0), np.full(len(middles), 30.0)
    before[gaps[:, 1]], after[gaps[:, 0]] = pitches, pitches
    return {
        "pitch": np.minimum(pitches, 4),
        "over_least_pitch": squashed(2 * (pitches - pitches.min())),
        "over_usual_pitch": squashed(2 * (pitches - median(pitches.tolist()))),
        "over_previous_pitch": squashed(2 * (pitches - before[gaps[:, 0]])),
        "over_next_pitch": squashed(2 * (pitches - after[gaps[:, 1]])),
    }


def _bands(content: Content, phrases: Sequence[Piece], columns: Array, gaps: Array, numeric: Array) -> Evidence:
    """A band is the part of the table between the rules above and below a phrase."""
    (uppers, lowers), em = gaps.T, content.em
    left, top, right, bottom = sides([phrase.box for phrase in phrases])
    middles, centres = (top + bottom) / 2, (left + right)[uppers, None] / 2
    starts, ys, ends, _ = sides(content.level_rules)
    over = (starts <= centres) & (centres <= ends)
    between = (middles[uppers, None] < ys) & (ys < middles[lowers, None])
    ceilings = np.where(over & (ys < middles[uppers, None]), ys, -np.inf).max(axis=1, initial=content.box.top - em)
    floors = np.where(over & (ys > middles[lowers, None]), ys, np.inf).min(axis=1, initial=content.box.bottom + em)
    in_band = (ceilings[:, None] < middles) & (middles < floors[:, None])
    by_column = (columns[:, :1] == np.arange(columns.max() + 1)).astype(np.float32)
    counts = in_band.astype(np.float32) @ by_column
    numbers = (in_band * numeric).astype(np.float32) @ by_column
    inner = (ends - starts > LONG_RULE_SHARE * content.box.width) & (middles.min() < ys) & (ys < middles.max())
    inner_ys = set((ys[inner] / em).round().tolist())
    return {
        "ruled": (over & between).any(axis=1),
        "ruled_elsewhere": (~over & between).any(axis=1),
        "rule_above": squashed((middles[uppers] - ceilings) / em),
        "rule_below": squashed((floors - middles[lowers]) / em),
        "band_lines": np.log1p(counts[np.arange(len(gaps)), columns[uppers, 0]]),
        "band_stubs": np.log1p(counts[:, 0]),
        "band_least_lines": np.log1p(np.where(counts > 0, counts, len(phrases)).min(axis=1)),
        "band_most_lines": np.log1p(counts.max(axis=1)),
        "band_most_numbers": np.log1p(numbers.max(axis=1)),
        "band_share": np.minimum((floors - ceilings) / content.box.height, 1),
        "first_band": ~(inner & (ys < middles[uppers, None])).any(axis=1),
        "inner_rules": np.full(len(gaps), np.log1p(len(inner_ys))),
        "plumb_rule_share": np.full(len(gaps), min(len(content.plumb_rules) / (columns.max() + 2), 1)),
    }
