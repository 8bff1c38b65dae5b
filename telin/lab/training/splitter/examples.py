"""The right answers to a splitter's questions, from the labels of a typeset table."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from telin.lab.training.splitter.typeset import LabelledTable
from telin.read.tables.evidence import Array, as_matrix
from telin.read.tables.splitting import Choice, Question, content_to_grid
from telin.records import Cell

MOST_EASY_GAPS = 25
MOST_NUMERIC_BLOCKS = 6
MOST_OPTIONS_OF_A_BLOCK = 64
SURE = 20.0


@dataclass(frozen=True, slots=True)
class Examples:
    names: tuple[str, ...]
    evidence: Array
    right: Array
    """Whether each option is a separator, or the true span."""
    groups: Array
    """The first option of each block; for gaps, every option."""


class Oracle:
    """A splitter that knows the cells, and keeps what it was asked. Each step so learns from right earlier steps."""

    def __init__(self, cells: tuple[Cell, ...]) -> None:
        self._cells = cells
        self.answered: list[tuple[Question, Array]] = []

    def score(self, question: Question) -> Array:
        owners = np.array([piece.main_word.colour for piece in question.pieces])
        if question.tracks is None:
            right = owners[question.options[:, 0]] != owners[question.options[:, 1]]
        else:
            across = question.choice == Choice.MERGE_ACROSS
            ranges = [self._cells[owner].cols if across else self._cells[owner].rows for owner in owners]
            right = _true_spans(question.options, question.tracks, ranges)
        self.answered.append((question, right))
        return np.where(right, SURE, -SURE)


def gather_examples(tables: Iterable[LabelledTable], rng: random.Random) -> dict[Choice, Examples]:
    names: dict[Choice, tuple[str, ...]] = {}
    parts: dict[Choice, list[tuple[Array, Array, Array]]] = defaultdict(list)
    for table in tables:
        oracle = Oracle(table.cells)
        content_to_grid(table.content, oracle)
        for question, right in oracle.answered:
            if groups := _gap_groups(question, rng) if question.tracks is None else _span_groups(question, right, rng):
                kept = np.concatenate(groups)
                names[question.choice] = tuple(question.evidence)
                sizes = np.array([len(group) for group in groups])
                parts[question.choice].append((as_matrix(question.evidence)[kept], right[kept], sizes))
    examples = {}
    for choice, collected in parts.items():
        evidence, right, sizes = map(np.concatenate, zip(*collected, strict=True))
        examples[choice] = Examples(names[choice], evidence, right, np.cumsum(sizes) - sizes)
    return examples


def _true_spans(spans: Array, tracks: Array, ranges: list[range]) -> Array:
    """A track of the grid is the source's column or row whose unspanned cells it holds."""
    sources = defaultdict(set)
    for (first, last), true in zip(tracks.tolist(), ranges, strict=True):
        if first == last and len(true) == 1:
            sources[first].add(true[0])
    if any(len(sources[track]) != 1 for track in range(tracks.max() + 1)):
        return np.zeros(len(spans), dtype=bool)
    source = np.array([min(sources[track]) for track in range(tracks.max() + 1)])
    firsts = np.searchsorted(source, [true.start for true in ranges])
    lasts = np.searchsorted(source, [true.stop for true in ranges]) - 1
    return np.asarray((spans[:, 1] == firsts[spans[:, 0]]) & (spans[:, 2] == lasts[spans[:, 0]]))


def _gap_groups(question: Question, rng: random.Random) -> list[Array]:
    """Gaps between two numbers are most of a table and teach little."""
    both_numeric = question.evidence["both_numeric"] > 0
    easy = np.flatnonzero(both_numeric).tolist()
    kept = [*np.flatnonzero(~both_numeric), *rng.sample(easy, min(len(easy), MOST_EASY_GAPS))]
    return list(np.array(kept).reshape(-1, 1))


def _span_groups(question: Question, right: Array, rng: random.Random) -> list[Array]:
    numeric, others = list[Array](), list[Array]()
    for answer in np.flatnonzero(right).tolist():
        rivals = np.flatnonzero((question.options[:, 0] == question.options[answer, 0]) & ~right).tolist()
        group = np.array([answer, *rng.sample(rivals, min(len(rivals), MOST_OPTIONS_OF_A_BLOCK - 1))])
        (numeric if question.evidence["block_numeric"][answer] else others).append(group)
    return [*others, *rng.sample(numeric, min(len(numeric), MOST_NUMERIC_BLOCKS))]
