"""A paper's columns under the names that the paper itself gives them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from telin.link.knowledge.base import KnowledgeBase
from telin.link.knowledge.headers import is_no_score
from telin.link.knowledge.lexicon import can_be_name, entity_words
from telin.link.metrics import is_metric_name
from telin.link.results.hinted import name_terms
from telin.link.results.learned import Linker, Question
from telin.link.results.learned.features import Features, Vector
from telin.link.results.learned.hints import Hints, terms
from telin.link.results.open.details import with_telling_details
from telin.link.results.open.found import SOURCES, TASK_SOURCES, Found, Naming
from telin.link.results.open.heads import language_pair, metric_of_heads, ranked_at, read_heads
from telin.link.results.open.odds import pooled, task_odds
from telin.link.results.open.options import (
    NameOptions,
    Setting,
    dataset_options,
    likely_tasks,
    metric_options,
    task_options,
)
from telin.link.results.open.pools import KnownNames, Pool, dataset_pool, full_names, keys_in, metric_pool, task_pool
from telin.link.results.study import Study
from telin.link.thresholds import SETTINGS
from telin.read.entities.embedding import Embedder
from telin.read.entities.vocabulary import METRICS
from telin.read.entities.words import is_number, name_words
from telin.records import EntityType

_UNKNOWN_METRIC = 0.35
_SURE_COUNTS = 0.2
_BESIDE_NAMED = 0.4


@dataclass(frozen=True)
class NamedPaper:
    study: Study
    namings: list[Naming | str]
    """For each column; or why it holds no scores."""
    scores: Vector
    """For each column, the probability that a leaderboard lists such numbers."""
    spellings: Mapping[str, Counter[str]]


@dataclass(frozen=True)
class Offer:
    """The datasets that a paper offers its columns."""

    options: NameOptions
    pool: Pool
    full: Mapping[str, str]
    """The full name's key, for each that is shortened."""


class Namer:
    def __init__(self, studies: Sequence[Study], knowledge: KnowledgeBase, embedder: Embedder) -> None:
        self._knowledge, self._lexicon = knowledge, knowledge.lexicon
        self._datasets = KnownNames(self._lexicon, EntityType.DATASET)
        known_tasks = KnownNames(self._lexicon, EntityType.TASK)
        self._task_pools = {study: task_pool(study, self._lexicon, known_tasks) for study in studies}
        self._tasks = {study: likely_tasks(pool) for study, pool in self._task_pools.items()}
        spelled = {self._lexicon.spelling(key) for keys in self._tasks.values() for key in keys}
        texts = sorted(spelled | {study.prose.paper.title for study in studies})
        self._vectors = dict(zip(texts, embedder.embed(texts), strict=True)) if texts else {}

    def dataset_options(self, study: Study) -> Offer:
        pool, cues = dataset_pool(study, self._lexicon, self._datasets)
        options = dataset_options(study, pool, cues, self._lexicon)
        return Offer(options, pool, full_names(study, pool, cues, self._lexicon, options.keys))

    def settings(self, study: Study, offer: Offer, datasets: Sequence[Found]) -> list[Setting]:
        forms, found = offer.pool.forms(), []
        for table, column, dataset in zip(study.table_of_column.tolist(), study.columns, datasets, strict=True):
            named = (EntityType.METRIC, EntityType.TASK)
            heads = [head for head in column.place.heads if self._lexicon.type_of(study.name, head) in named]
            written = forms[dataset.key] | forms[offer.full.get(dataset.key, "")]
            found.append(Setting(table, dataset.key, frozenset(terms("h", heads) | name_terms(written))))
        return found

    def metric_options(self, study: Study, settings: Sequence[Setting], hints: Hints) -> NameOptions:
        return metric_options(study, metric_pool(study), settings, self._knowledge, hints)

    def task_options(
        self, study: Study, settings: Sequence[Setting], pool: Pool, hints: Hints
    ) -> tuple[NameOptions, list[int]]:
        """Also each column's owner among the options."""
        distinct = {setting: number for number, setting in enumerate(dict.fromkeys(settings))}
        title = self._vectors[study.prose.paper.title]
        like = {key: round(float(title @ self._vectors[self._lexicon.spelling(key)]), 3) for key in self._tasks[study]}
        options = task_options(study, self._task_pools[study], pool, list(distinct), self._knowledge, hints, like)
        return options, [distinct[setting] for setting in settings]

    def name(self, study: Study, linker: Linker) -> NamedPaper:
        offer = self.dataset_options(study)
        odds = linker.answer(Question.DATASET, offer.options.features)
        datasets = best_names(
            offer.options, pooled(offer.options, odds, _apart_from_metrics(study)), len(study.columns)
        )
        datasets = _doubted_beside_named(datasets, study)
        settings = self.settings(study, offer, datasets)
        options = self.metric_options(study, settings, linker.hints)
        metrics = best_names(options, linker.answer(Question.METRIC, options.features), len(study.columns))
        options, owners = self.task_options(study, settings, offer.pool, linker.hints)
        tasks: defaultdict[int, dict[str, Found]] = defaultdict(dict)
        distinct = [(one.table, one.dataset) for one in dict.fromkeys(settings)]
        openings = [keys_in([one.labelled.around.opening], self._task_pools[study]) for one in study.tables]
        answers = pooled(options, linker.answer(Question.TASK, options.features), distinct)
        answers = task_odds(options, answers, [openings[table] for table, _ in distinct])
        for row, odds in enumerate(answers.tolist()):
            key = options.keys[row]
            tasks[options.owners[row]][key] = Found(key, odds, _source(options.features, row, TASK_SOURCES))
        scores = linker.answer(Question.SCORES, study.column_features)
        forms, namings = offer.pool.forms(), []
        for number, found in enumerate(datasets):
            marked = self._marked_in_caption(study, number)
            dataset = replace(found, key=offer.full.get(found.key, found.key))
            if found.source not in (SOURCES["in_heads"], SOURCES["in_notes"]):
                dataset = marked.get(EntityType.DATASET, dataset)
            if metric := marked.get(EntityType.METRIC):
                metrics[number] = replace(metric, key=self._lexicon.spelling(metric.key))
            if task := marked.get(EntityType.TASK):
                tasks[owners[number]] = {task.key: task}
            written = forms[found.key] | forms[dataset.key]
            namings.append(
                self._naming(study, number, dataset, written, metrics[number], tasks[owners[number]], scores)
            )
        return NamedPaper(study, with_telling_details(namings, study), scores, offer.pool.spellings)

    def _marked_in_caption(self, study: Study, column: int) -> dict[EntityType, Found]:
        """For each type, the name of it that a reviewer marked in the caption, if there is just one."""
        marked = study.tables[study.table_of_column[column]].labelled.marked
        kinds = Counter(kind for _, kind in marked)
        return {
            kind: Found(self._lexicon.key(study.name, text), 1.0, "the caption, and the review")
            for text, kind in marked
            if kinds[kind] == 1 and can_be_name(text)
        }

    def _naming(
        self,
        study: Study,
        number: int,
        dataset: Found,
        dataset_forms: set[str],
        metric: Found,
        tasks: Mapping[str, Found],
        scores: Vector,
    ) -> Naming | str:
        column, table = study.columns[number], study.tables[study.table_of_column[number]]
        caption = table.labelled.around.caption
        if heads := [head for head in column.place.heads[-2:] if is_no_score(head) and not is_metric_name(head)]:
            return f"'{heads[-1]}' announces a size, a time or a count"
        read = read_heads(column.place, dataset_forms, study.name, self._lexicon)
        measured, _, details = read
        if measured:
            spelled = metric_of_heads(read, caption, column, table)
            metric = Found(spelled, 1.0 if is_metric_name(spelled) else _UNKNOWN_METRIC, SOURCES["in_heads"])
        elif cut_off := ranked_at(column, table):
            metric, details = Found(cut_off, 1.0, SOURCES["in_heads"]), details[:-1]
        named = [detail for detail in details if self._lexicon.type_of(study.name, detail) is EntityType.DATASET]
        if named and self._lexicon.types.get(dataset.key) is EntityType.MODEL:
            # A model under test stands above its datasets as a dataset stands above its parts.
            details = [self._lexicon.spelling(dataset.key) if detail == named[0] else detail for detail in details]
            dataset = replace(dataset, key=self._lexicon.key(study.name, named[0]))
        if scores[number] < SETTINGS.least_scores and not (measured and is_metric_name(metric.key)):
            return f"its table and heads are unlike those of scores ({scores[number]:.3f})"
        if not (dataset.key or metric.key):
            return "neither a dataset nor a metric is named for it"
        if not (table.labelled.holds_results or (dataset.key and metric.key)):
            return "fewer than three of task, dataset, metric and model are known for its table"
        if scores[number] < _SURE_COUNTS and not measured and not any("." in one.number.value for one in column.peers):
            return "it holds whole numbers under no metric"
        if "bleu" in name_words(metric.key) and not details and (pair := language_pair(caption)):
            details = [pair]
        return Naming(dataset, metric, tuple(details), column.split, tasks)


def best_names(options: NameOptions, odds: Vector, count: int) -> list[Found]:
    """A name's parts and extensions ("VOC", "VOC 2007") share their odds with it."""
    rows = defaultdict(list)
    for row, owner in enumerate(options.owners.tolist()):
        rows[owner].append(row)
    found = [Found()] * count
    for owner, own in rows.items():
        top = own[int(np.argmax(odds[own]))]
        key = options.keys[top]
        shared = min(1.0, sum(float(odds[row]) for row in own if key in options.keys[row] or options.keys[row] in key))
        if shared >= SETTINGS.least_name:
            found[owner] = Found(key, shared, _source(options.features, top, SOURCES))
    return found


def _source(features: Features, row: int, sources: Mapping[str, str]) -> str:
    said = (source for name, source in sources.items() if name in features and features[name][row] >= 1)
    return next(said, "the paper's text")


def _apart_from_metrics(study: Study) -> list[Hashable]:
    """Equal for the columns of a table whose heads differ only in a metric."""
    return [
        (table, column.place.notes, tuple(head for head in column.place.heads if not _is_only_a_metric(head)))
        for table, column in zip(study.table_of_column.tolist(), study.columns, strict=True)
    ]


def _is_only_a_metric(head: str) -> bool:
    return all(word in METRICS or is_number(word) for word in entity_words(head)) and is_metric_name(head)


def _doubted_beside_named(datasets: Sequence[Found], study: Study) -> list[Found]:
    """Where the heads name several datasets, a column that names none is mostly their mean."""
    named = defaultdict(set)
    for table, found in zip(study.table_of_column, datasets, strict=True):
        if found.source == SOURCES["in_heads"]:
            named[table].add(found.key)
    near = [SOURCES[place] for place in ("in_heads", "in_notes", "in_caption")]
    return [
        replace(found, odds=found.odds * _BESIDE_NAMED) if len(named[table]) > 1 and found.source not in near else found
        for table, found in zip(study.table_of_column, datasets, strict=True)
    ]
