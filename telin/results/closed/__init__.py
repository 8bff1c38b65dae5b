"""The closed setting: which of a taxonomy's boards a number belongs on.

A board's confidence is the product of how near its dataset and its metric stand to the number, how fully it explains
the number's heads, whether the split and the values agree, and how much the paper speaks of its task.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from telin.entities.metrics import is_share
from telin.entities.words import name_words
from telin.knowledge.lexicon import Lexicon
from telin.knowledge.tables import LabelledTable
from telin.records import EntityType
from telin.results.candidates import Place, split_of
from telin.results.closed import fits, tasks
from telin.results.closed.context import Level, Text, has_other_number, levels, read_text
from telin.results.closed.paper import PaperEvidence
from telin.results.closed.patterns import BoardPattern, Pattern
from telin.results.placement import Placement
from telin.settings import SETTINGS

_CITED_TASK, _CAPTIONED_TASK = 0.8, 0.95
_LEAST_TASK, _LEAST_ONLY_TASK = 0.35, 0.7
_NEARER_RIVAL, _NOTED_RIVAL = 0.55, 0.4
_PINNED_DATASET = 0.75
_CONVERTED = 0.95
# What tips the balance between boards of like confidence: the task, more words matched, a dataset named more often.
_TASK_RANK, _WORDS_RANK, _COUNT_RANK = 0.1, 0.015, 0.01


@dataclass(frozen=True)
class _Column:
    heads: Sequence[fits.Head]
    near: Sequence[Text]
    split: str
    typical: Decimal
    noted_dataset: bool
    """A group's title or a side column names a dataset."""


@dataclass(frozen=True)
class _Link:
    pattern: BoardPattern
    confidence: float
    rank: float
    complement: bool


class TableLinker:
    def __init__(self, table: LabelledTable, paper: PaperEvidence, lexicon: Lexicon) -> None:
        self._table, self._paper, self._lexicon = table, paper, lexicon
        around = table.around
        caption = read_text(Level.CAPTION, [around.caption], paper.aliases)
        caption.forms.update(paper.captioned(around.caption))
        self._texts = (caption, read_text(Level.CITING, around.citing, paper.aliases), *paper.far)
        self._levels = {dataset: levels(dataset, self._texts) for dataset in paper.datasets}

        likeliest = sorted(table.task_evidence, key=lambda key: (-table.task_evidence[key], key))[:2]
        prominence = tasks.raised(paper.prominence, [*around.citing, *map(lexicon.spelling, likeliest)], _CITED_TASK)
        prominence = tasks.raised(prominence, [around.caption], _CAPTIONED_TASK)
        named = {pattern.board.task for dataset in paper.datasets for pattern in paper.index.boards[dataset]}
        self._tasks = {task: tasks.task_fit(task, prominence) for task in named}
        self._has_test = any(
            word.startswith("test")
            for one in table.headers
            for cell in one.header.cells
            for word in name_words(cell.text)
        )

    def place(self, place: Place, typical: Decimal) -> Placement | None:
        column = self._column(place, typical)
        links = [link for dataset in self._paper.datasets for link in self._links(dataset, column)]
        best = max(links, key=lambda link: link.rank, default=None)
        if not best or best.confidence < SETTINGS.link_confidence:
            return None
        board = best.pattern.board
        percent = {"1-100": True, "0-1": False}.get(board.range) if is_share(board.metric) else None
        return Placement(
            board.task,
            board.dataset,
            board.metric,
            column.split,
            best.confidence,
            board.higher_is_better,
            ranked=True,
            percent=True if "%" in board.metric or "percent" in board.metric.lower() else percent,
            complement=best.complement,
        )

    def _column(self, place: Place, typical: Decimal) -> _Column:
        names = (EntityType.DATASET, EntityType.METRIC)
        heads = [
            fits.Head(
                name_words(text), self._paper.abbreviated(text), self._lexicon.type_of(self._table.paper, text) in names
            )
            for text in place.heads
        ]
        # Read as one text, so that "Hits" above "10" is "Hits@10".
        in_heads = read_text(Level.HEAD, [" ".join(place.heads)], self._paper.aliases)
        in_heads.forms.update(long for head in heads for longs in head.short_for.values() for long in longs)
        near = (in_heads, read_text(Level.NOTE, place.notes, self._paper.aliases))
        noted = any(self._lexicon.type_of(self._table.paper, note) is EntityType.DATASET for note in place.notes)
        return _Column(heads, near, split_of(place, self._table.around.caption), typical, noted)

    def _links(self, dataset: Pattern, column: _Column) -> Iterator[_Link]:
        texts = (*column.near, *self._texts)
        dataset_levels = levels(dataset, column.near, self._levels[dataset])
        if has_other_number(dataset, dataset_levels, texts):
            return
        nearness = fits.dataset_fit(dataset, dataset_levels) * self._against_caption(EntityType.DATASET, dataset_levels)
        nearness *= self._paper.datasets[dataset]
        if column.noted_dataset and max(dataset_levels) < Level.NOTE:
            nearness *= _NOTED_RIVAL
        count = max(self._paper.whole.forms[form] for form, place in dataset.forms if place.start == 0)
        for pattern in self._paper.index.boards[dataset]:
            if nearness < SETTINGS.link_confidence and not pattern.only_dataset:
                continue
            fit = fits.value_fit(pattern, column.typical)
            fit *= fits.split_fit(column.split, pattern.split, table_has_test=self._has_test)
            metric_levels = levels(pattern.metric, texts)
            if fit < SETTINGS.link_confidence or has_other_number(pattern.metric, metric_levels, texts):
                continue
            if converted := fits.complemented(pattern.metric, metric_levels, texts, column.typical):
                metric_levels, fit = converted, fit * _CONVERTED
            fit *= fits.metric_fit(pattern, metric_levels) * self._against_caption(EntityType.METRIC, metric_levels)
            # A metric that only one dataset has, such as "Laptop (Acc)", names that dataset.
            pinned = (
                pattern.only_dataset
                and len(metric_levels) > 1
                and metric_levels[0] is Level.HEAD
                and min(metric_levels) > 0
            )
            fit *= max(nearness, _PINNED_DATASET * pinned)
            task, task_rank = self._tasks[pattern.board.task]
            least = _LEAST_ONLY_TASK if pattern.only_task and min(dataset_levels[:2]) >= Level.CAPTION else _LEAST_TASK
            fit *= least + (1 - least) * task
            if fit >= SETTINGS.link_confidence:
                fit *= fits.heads_fit(column.heads, pattern)
                near_words = sum(level >= Level.CAPTION for level in (*dataset_levels, *metric_levels))
                tip = _TASK_RANK * task_rank + _WORDS_RANK * near_words + _COUNT_RANK * math.log1p(count)
                yield _Link(pattern, fit, fit * (1 + tip), bool(converted))

    def _against_caption(self, kind: EntityType, found: Sequence[Level]) -> float:
        """The caption names something of this kind, and it is not this."""
        rival = any(name.type is kind for name in self._table.in_caption)
        return _NEARER_RIVAL if rival and found and max(found) < Level.CAPTION else 1.0
