"""The gaps between words on a line, each of which may be a column separator. No separator can cut a word."""

import re

import numpy as np

from telin.read.pdf.arrays import sides
from telin.read.tables.content import Content
from telin.read.tables.evidence import Array, Evidence, overlaps, picked, projected, squashed, text_shapes
from telin.read.tables.word_runs import describe_runs

SAME_LINE_SHARE = 0.55
WIDE_EMS = 0.6
NATURAL_SPACES_EMS = (0.222, 0.226, 0.25, 0.278, 0.333, 0.343, 0.354, 0.383, 0.394, 0.408)
"""Those of Calibri, Times, Helvetica, and Computer Modern in its sizes and weights."""
ALIGNED_POINTS = 0.3
PROJECTION_STEP_EMS = 0.08
NEAR_RULE_EMS = 1.3
_BARE_SCORE = re.compile(r"[-−]?\d*\.\d+%?")
_ARROW = re.compile(r"\(?[↑↓]\)?")
_POOLED = (
    *("width", "wide", "ruled", "both_numeric", "is_natural_space", "left_numeric", "right_numeric", "left_decimal"),
    *("right_decimal", "left_joining_end", "right_joining_start", "right_bracket_start", "right_small_start"),
)


def find_word_gaps(content: Content) -> Array:
    """Pairs of words that are each other's nearest neighbour on a line, left then right."""
    left, top, right, bottom = sides([word.box for word in content.words])
    heights, middles = bottom - top, left + right
    same_line = overlaps(top, bottom, top, bottom) >= SAME_LINE_SHARE * np.minimum(heights[:, None], heights)
    distances = np.where(same_line & (middles[:, None] < middles), left - right[:, None], np.inf)
    return mutually_nearest(distances)


def is_bare_score(text: str) -> bool:
    return _BARE_SCORE.fullmatch(text) is not None


def mutually_nearest(distances: Array) -> Array:
    firsts, seconds = np.arange(len(distances)), distances.argmin(axis=1)
    mutual = np.isfinite(distances[firsts, seconds]) & (distances.argmin(axis=0)[seconds] == firsts)
    return np.array([firsts[mutual], seconds[mutual]]).T


def describe_word_gaps(content: Content, gaps: Array) -> Evidence:
    words, (firsts, seconds) = content.words, gaps.T
    left, top, right, bottom = sides([word.box for word in words])
    sizes = np.array([word.size for word in words])
    starts, ends, heights = right[firsts], left[seconds], (top + bottom)[firsts] / 2
    ems = (ends - starts) / np.maximum(sizes[firsts], sizes[seconds])
    line_count = len(set((bottom / content.em).round().tolist()))
    looks = text_shapes([word.text for word in words]) | _alignments(left, right, line_count)
    looks |= {
        "column_mates": np.log1p(_column_mates(left, right)),
        "size": sizes / content.em,
        "bold": np.array([word.bold for word in words]),
        "upright": np.array([word.upright for word in words]),
    }
    scores = np.array([is_bare_score(word.text) for word in words])
    arrows = np.array([_ARROW.fullmatch(word.text) is not None for word in words])
    evidence = picked("left", looks, firsts) | picked("right", looks, seconds)
    evidence |= _widths(ems, gaps, len(words)) | _rules(content, starts, ends, heights)
    evidence |= describe_runs(left, right, looks["numeric"] > 0, gaps, ems, content.em)
    evidence |= {
        "both_numeric": looks["numeric"][firsts] * looks["numeric"][seconds],
        "two_scores": scores[firsts] & scores[seconds] & (sizes[firsts] == sizes[seconds]),
        "lone_arrow": arrows[seconds] & (evidence["width"] <= evidence["next_width"]),
        "smaller": np.clip(sizes[seconds] / sizes[firsts], 0.5, 1.5),
        "baseline_shift": squashed(np.abs(bottom[firsts] - bottom[seconds]) / content.em),
        "depth": squashed((heights - content.box.top) / content.em),
        "lines": np.full(len(gaps), np.log(line_count)),
    }
    narrow = ems < WIDE_EMS
    by_words = _least_cover(left, right, starts, ends, content.em)
    by_phrases = _least_cover(np.append(left, starts[narrow]), np.append(right, ends[narrow]), starts, ends, content.em)
    same_column = (overlaps(starts, ends, starts, ends) > 0) & ~np.eye(len(gaps), dtype=bool)
    narrowest = np.where(same_column, ems, ems[:, None]).min(axis=1)
    channels = (ems <= narrowest) & (by_words == 0) & (same_column @ evidence["both_numeric"] > 0)
    evidence |= {
        "crossing_words": np.log1p(by_words),
        "crossing_share": by_words / line_count,
        "crossing_phrase_share": (by_phrases - narrow) / line_count,
        "gaps_in_line": same_column.sum(axis=1) / line_count,
        "narrowest_in_line": squashed(narrowest),
        # Each pair of columns is as far apart as any other, where its widest cells meet.
        "like_other_columns": np.log1p(
            (~same_column[:, channels] & (np.abs(ems[:, None] - ems[channels]) < 0.01)).sum(axis=1)
        ),
    }
    same_row = np.abs(heights[:, None] - heights) < content.em / 2
    return (
        evidence | projected("column", evidence, _POOLED, same_column) | projected("row", evidence, _POOLED, same_row)
    )


def _alignments(left: Array, right: Array, line_count: int) -> Evidence:
    def share(places: Array) -> Array:
        ordered = np.sort(places)
        after = np.searchsorted(ordered, places + ALIGNED_POINTS)
        return np.asarray((after - np.searchsorted(ordered, places - ALIGNED_POINTS) - 1) / line_count)

    return {"starts_aligned": share(left), "ends_aligned": share(right), "centres_aligned": share((left + right) / 2)}


def _column_mates(left: Array, right: Array) -> Array:
    """How many other words stand above or below each. A word with none hardly makes a column."""
    return np.asarray(np.searchsorted(np.sort(left), right) - np.searchsorted(np.sort(right), left, "right") - 1).clip(
        0
    )


def _widths(ems: Array, gaps: Array, word_count: int) -> Evidence:
    before, after = np.full(word_count, 30.0), np.full(word_count, 30.0)
    before[gaps[:, 1]], after[gaps[:, 0]] = ems, ems
    previous, following = before[gaps[:, 0]], after[gaps[:, 1]]
    narrow = ems[(ems > 0.15) & (ems < WIDE_EMS)]
    space = sorted(narrow.tolist())[(len(narrow) - 1) // 4] if len(narrow) else 0.25
    return {
        "ems": np.clip(ems, 0, 1.5),
        "width": squashed(ems),
        "wide": ems >= WIDE_EMS,
        "over_space": squashed(2 * (ems - space)),
        "is_usual_space": np.abs(ems - space) < 0.015,
        "is_natural_space": np.abs(ems[:, None] - NATURAL_SPACES_EMS).min(axis=1) < 0.004,
        "previous_width": squashed(previous),
        "next_width": squashed(following),
        "justified": np.minimum(np.abs(ems - previous), np.abs(ems - following)) < 0.01,
    }


def _rules(content: Content, starts: Array, ends: Array, heights: Array) -> Evidence:
    xs, tops, _, bottoms = sides(content.plumb_rules)
    within = (starts[:, None] - 0.5 <= xs) & (xs <= ends[:, None] + 0.5)
    beside = (tops <= heights[:, None]) & (heights[:, None] <= bottoms)
    lefts, ys, rights, _ = sides(content.level_rules)
    ending = (starts[:, None] <= rights) & (rights <= ends[:, None])
    ending |= (starts[:, None] <= lefts) & (lefts <= ends[:, None])
    near = np.abs(ys - heights[:, None]) < NEAR_RULE_EMS * content.em
    return {
        "ruled": (within & beside).any(axis=1),
        "ruled_share": np.minimum(within @ (bottoms - tops) / content.box.height, 1),
        "rules_on_line": np.log1p(beside.sum(axis=1)),
        "rule_ends_near": (ending & near).any(axis=1),
        "rule_ends": ending.any(axis=1),
    }


def _least_cover(lefts: Array, rights: Array, starts: Array, ends: Array, em: float) -> Array:
    """For each gap, the fewest of these intervals that a plumb line through it must cross."""
    xs = np.arange(lefts.min(), rights.max() + em, PROJECTION_STEP_EMS * em)
    opened, closed = (np.bincount(xs.searchsorted(edges, "right"), minlength=len(xs) + 1) for edges in (lefts, rights))
    cover = (opened - closed).cumsum()
    firsts, lasts = np.searchsorted(xs, starts), np.searchsorted(xs, ends)
    # Every other range is a gap. One that is empty gives its first place.
    return np.minimum.reduceat(cover, np.array([firsts, lasts]).ravel("F"))[::2]
