"""A taxonomy laid out so that a paper's few likely boards are found without looking at the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from telin.link.knowledge.lexicon import entity_words
from telin.link.knowledge.taxonomy import Taxonomy
from telin.link.metrics import higher_is_better, is_share
from telin.link.results.closed.context import acronym_forms
from telin.link.results.closed.patterns import Pattern, dataset_pattern, metric_pattern
from telin.link.results.columns import splits_in
from telin.link.results.hinted import HintedNames
from telin.link.results.learned.features import from_rows, group_numbers
from telin.link.results.signs import direction_code, split_code
from telin.read.entities.vocabulary import GENERIC, METRICS, NOT_SCORES
from telin.read.entities.words import beginnings, forms, is_number, name_words

_COMPLEMENTS = {"accuracy": "error", "error": "accuracy"}


class TaxonomyIndex:
    """A reading is a board, or its complement: a board of accuracies also takes a column of errors."""

    def __init__(self, taxonomy: Taxonomy, shared_acronyms: Mapping[str, str]) -> None:
        self.taxonomy = taxonomy
        boards = taxonomy.boards
        siblings = defaultdict(set)
        for board in boards:
            siblings[board.task].add(entity_words(board.dataset))
        readings = [
            (number, words, converted)
            for number, board in enumerate(boards)
            for converted, words in enumerate(_metric_readings(board.metric))
        ]
        self.board = np.array([number for number, _, _ in readings])
        self.converted = np.array([bool(converted) for _, _, converted in readings])
        self.reading_of = {(number, bool(converted)): row for row, (number, _, converted) in enumerate(readings)}

        pairs = [boards[number].names[:2] for number in self.board]
        self.dataset = group_numbers(pairs)
        self.datasets = [dataset_pattern(task, dataset, siblings[task]) for task, dataset in dict.fromkeys(pairs)]
        self.same_dataset = group_numbers([self.datasets[number].words for number in self.dataset])
        self.metric = group_numbers([words for _, words, _ in readings])
        self.metrics = [metric_pattern(words) for words in dict.fromkeys(words for _, words, _ in readings)]
        self.task = group_numbers([task for task, _ in pairs])
        self.tasks = list(dict.fromkeys(task for task, _ in pairs))
        self.task_forms = [{form for form, _ in forms(name_words(task))} for task in self.tasks]
        self.hinted_datasets = HintedNames("dataset", [pattern.words for pattern in self.datasets])
        self.features = from_rows(list(self._features()))

        self.vocabulary = {form for pattern in (*self.datasets, *self.metrics) for form, _ in pattern.forms}
        self.shared_aliases = {
            form: others
            for form, all_others in acronym_forms(shared_acronyms).items()
            if (others := all_others & self.vocabulary)
        }
        self.beginnings = beginnings((*self.vocabulary, *self.shared_aliases))
        self.anchored: defaultdict[str, list[tuple[int, bool]]] = defaultdict(list)
        """For a form, the datasets that it may name, and whether it joins several of their words."""
        for number, pattern in enumerate(self.datasets):
            for form, joins in _anchors(pattern):
                self.anchored[form].append((number, joins))
        self.pinned: defaultdict[str, set[int]] = defaultdict(set)
        """A metric that only one dataset has, such as "Laptop (Acc)", names that dataset by its other words."""
        for reading in np.flatnonzero(self.features["only_dataset"]):
            for word in self.metrics[self.metric[reading]].words:
                if word.isalpha() and len(word) > 2 and word not in METRICS and word not in GENERIC:
                    self.pinned[word].add(int(self.dataset[reading]))

    def _features(self) -> Iterator[dict[str, float]]:
        """None of them counts boards beyond a few, since taxonomies come in all sizes."""
        boards = self.taxonomy.boards
        metrics = Counter(board.names[:2] for board in boards)
        datasets_of = defaultdict(set)
        for board in boards:
            datasets_of[entity_words(board.metric)].add(entity_words(board.dataset))
        for number, converted in zip(self.board, self.converted, strict=True):
            board = boards[number]
            metric = entity_words(board.metric)
            yield {
                "converted": converted,
                "board_split": split_code(min(splits_in(f"{board.dataset} {board.metric}"), default="")),
                "board_range": ("", "0-1", "1-100").index(board.range),
                "board_is_share": is_share(board.metric),
                "printed_direction": direction_code(higher_is_better(board.metric)) * (-1 if converted else 1),
                "board_is_no_score": not NOT_SCORES.isdisjoint(metric),
                "metric_is_known": any(word in METRICS for word in metric),
                "metric_words": len(metric),
                "dataset_words": len(entity_words(board.dataset)),
                "task_words": len(name_words(board.task)),
                "only_metric": metrics[board.names[:2]] == 1,
                "only_dataset": len(datasets_of[metric]) == 1,
            }


def _metric_readings(metric: str) -> Iterator[tuple[str, ...]]:
    words = entity_words(metric)
    yield words
    if (named := [word for word in words if word in METRICS]) and len(named) == 1 and named[0] in _COMPLEMENTS:
        yield tuple(_COMPLEMENTS.get(word, word) for word in words)


def _anchors(pattern: Pattern) -> Iterator[tuple[str, bool]]:
    for form, place in pattern.forms:
        if place.start in pattern.core and (not is_number(form) or len(place) == len(pattern.words)):
            yield form, len(place) > 1
