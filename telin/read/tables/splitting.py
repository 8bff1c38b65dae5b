"""Split, then merge: from a table's words and rules to its grid."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np

from telin.read.pdf.arrays import sides
from telin.read.pdf.words import SCRIPT_SIZE_SHARE
from telin.read.tables import heads
from telin.read.tables.content import Content
from telin.read.tables.drawing_order import describe_drawn_rows
from telin.read.tables.evidence import Array, Evidence, text_shapes
from telin.read.tables.grid import Grid, without_collisions
from telin.read.tables.line_gaps import describe_line_gaps, find_line_gaps
from telin.read.tables.pieces import Piece, chains, pieces_to_block, word_to_piece, words_to_phrase
from telin.read.tables.separators import BINDING_RULE_SHARE, split_columns, split_rows
from telin.read.tables.span_evidence import describe_spans
from telin.read.tables.spans import find_spans, with_best_spans
from telin.read.tables.word_gaps import describe_word_gaps, find_word_gaps, is_bare_score

SPACE_EMS = 0.35
RELATIONS, RELATION_SPACE_EMS = frozenset("=±≤≥"), 0.4
OUTER_MARGIN_EMS = 0.3
UNDERLINED_HEAD_BONUS = 8.0


class Choice(StrEnum):
    SPLIT_COLUMNS = "split_columns"
    SPLIT_ROWS = "split_rows"
    MERGE_ACROSS = "merge_across"
    MERGE_DOWN = "merge_down"


class Question(NamedTuple):
    choice: Choice
    evidence: Evidence
    options: Array
    """A gap is two indexes into `pieces`; a span is one, then its first and last track."""
    pieces: Sequence[Piece]
    tracks: Array | None = None
    """For spans, the first and last track that each piece holds already."""


class Splitter(Protocol):
    def score(self, question: Question) -> Array:
        """One score an option. A gap above 0 is a separator; of a block's spans the highest wins."""


def content_to_grid(content: Content, splitter: Splitter) -> Grid:
    phrases = _words_to_phrases(content, splitter)
    xs, columns = split_columns(content, phrases)
    if len(parted := heads.with_heads_parted(phrases, columns, content.em)) > len(phrases):
        phrases, (xs, columns) = parted, split_columns(content, parted)
    blocks, columns = _phrases_to_blocks(content, phrases, columns, splitter)
    ys, rows = split_rows(content, blocks, columns)
    blocks, rows, columns = without_collisions(blocks, rows, columns)
    box, margin = content.box, OUTER_MARGIN_EMS * content.em
    grid = Grid(
        tuple(blocks),
        sides([block.box for block in blocks]),
        text_shapes([block.text for block in blocks]),
        rows,
        columns,
        np.array([box.top - margin, *ys, box.bottom + margin]),
        np.array([box.left - margin, *xs, box.right + margin]),
        sides(content.level_rules),
        sides(content.plumb_rules),
        content.em,
    )
    return heads.with_titles_whole(_merged_down(heads.with_groups_whole(_merged_across(grid, splitter)), splitter))


def _words_to_phrases(content: Content, splitter: Splitter) -> list[Piece]:
    gaps = find_word_gaps(content)
    if len(gaps):
        words = list(map(word_to_piece, content.words))
        evidence = describe_word_gaps(content, gaps)
        spaces = splitter.score(Question(Choice.SPLIT_COLUMNS, evidence, gaps, words)) <= 0
        beside_a_relation = np.array([word.text in RELATIONS for word in words])[gaps].sum(axis=1) > 0
        # Two bare scores are never one cell.
        gaps = gaps[(spaces | _surely_spaces(evidence, beside_a_relation)) & ~evidence["two_scores"]]
    return [words_to_phrase(run) for run in chains(content.words, gaps.tolist())]


def _surely_spaces(gap: Evidence, beside_a_relation: Array) -> Array:
    # A rule that stops short of a space makes way for a spanning cell.
    makes_way = (gap["ruled_share"] > BINDING_RULE_SHARE) & (gap["ems"] < SPACE_EMS)
    before_an_arrow = gap["lone_arrow"] & ~gap["wide"]
    after_an_arrow = (gap["left_arrow_start"] * gap["left_symbol"] > 0) & (gap["ems"] < 1)
    in_a_change = after_an_arrow & (gap["right_size"] < SCRIPT_SIZE_SHARE) & (gap["right_numeric"] > 0)
    in_a_formula = beside_a_relation & (gap["ems"] < RELATION_SPACE_EMS)
    joined = makes_way | before_an_arrow | in_a_change | in_a_formula | heads.within_a_head(gap)
    return np.asarray(joined & ~gap["ruled"])


def _phrases_to_blocks(
    content: Content, phrases: Sequence[Piece], columns: Array, splitter: Splitter
) -> tuple[list[Piece], Array]:
    gaps = find_line_gaps(content, phrases, columns)
    if len(gaps):
        evidence = describe_line_gaps(content, phrases, columns, gaps)
        wraps = splitter.score(Question(Choice.SPLIT_ROWS, evidence, gaps, phrases)) <= 0
        wraps = heads.wraps_in_heads(phrases, columns, gaps, evidence, wraps, content.em)
        scores = np.array([is_bare_score(phrase.text) for phrase in phrases])
        gaps = gaps[wraps & ~(scores[gaps[:, 0]] & scores[gaps[:, 1]]) & ~evidence["ruled"]]
    runs = chains(range(len(phrases)), gaps.tolist())
    blocks = [pieces_to_block([phrases[index] for index in run]) for run in runs]
    firsts, lasts = columns[list(chain(*runs))].T
    starts = np.cumsum([0, *map(len, runs[:-1])])
    return blocks, np.array([np.minimum.reduceat(firsts, starts), np.maximum.reduceat(lasts, starts)]).T


def _merged_across(grid: Grid, splitter: Splitter) -> Grid:
    spans = find_spans(grid)
    if not len(spans):
        return grid
    evidence = describe_spans(grid, spans)
    scores = splitter.score(Question(Choice.MERGE_ACROSS, evidence, spans, grid.blocks, grid.columns))
    # A short rule under one head alone says which columns that head has.
    head = (evidence["block_numbers_before"] == 0) & (evidence["block_decimal"] == 0) & (evidence["below_filled"] == 1)
    underlined = head & evidence["rule_below_matches"] & evidence["rule_below_is_partial"] & ~evidence["from_first"]
    return with_best_spans(grid, spans, scores + UNDERLINED_HEAD_BONUS * underlined)


def _merged_down(grid: Grid, splitter: Splitter) -> Grid:
    flipped = grid.flipped()
    spans = find_spans(flipped)
    if not len(spans):
        return grid
    evidence = describe_spans(flipped, spans) | describe_drawn_rows(grid, spans)
    scores = splitter.score(Question(Choice.MERGE_DOWN, evidence, spans, grid.blocks, grid.rows))
    return with_best_spans(flipped, spans, scores).flipped()
