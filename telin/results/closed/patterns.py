"""A taxonomy's names as weighted words, ready to be looked for in a paper."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from telin.entities.vocabulary import GENERIC, METRICS, SPLITS
from telin.entities.words import forms, is_number, name_words, stem
from telin.knowledge.lexicon import entity_words
from telin.knowledge.taxonomy import Board, Taxonomy

_LIGHT = 0.3
_QUALIFIER = 0.5


@dataclass(frozen=True, eq=False)
class Pattern:
    words: tuple[str, ...]
    weights: tuple[float, ...]
    forms: tuple[tuple[str, range], ...]
    core: frozenset[int] = frozenset()
    """The places of the words without which it is another name."""
    implied: frozenset[int] = frozenset()
    """The places of version numbers that go without saying: a paper that knows one version gives none."""

    def mean(self, values: Iterable[float]) -> float:
        return sum(weight * value for weight, value in zip(self.weights, values, strict=True)) / sum(self.weights)


@dataclass(frozen=True, eq=False)
class BoardPattern:
    board: Board
    dataset: Pattern
    metric: Pattern
    split: str
    """The split that the board's names state, if any."""
    forms: frozenset[str]
    """Of all three names."""
    only_metric: bool
    """Its dataset has no other."""
    only_dataset: bool
    """Its metric is used with no other."""
    only_task: bool
    """Its dataset stands under no other."""


class TaxonomyIndex:
    def __init__(self, taxonomy: Taxonomy) -> None:
        siblings: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)
        datasets_of, tasks_of = defaultdict(set), defaultdict(set)
        for board in taxonomy.boards:
            siblings[board.task].add(dataset := entity_words(board.dataset))
            datasets_of[entity_words(board.metric)].add(dataset)
            tasks_of[dataset].add(board.task)
        metrics = Counter((board.task, board.dataset) for board in taxonomy.boards)
        datasets = {names: _dataset_pattern(*names, siblings[names[0]]) for names in metrics}
        self.boards: defaultdict[Pattern, list[BoardPattern]] = defaultdict(list)
        self.vocabulary: set[str] = set()
        for board in taxonomy.boards:
            dataset_pattern, metric = datasets[board.task, board.dataset], _metric_pattern(board.metric)
            splits = [SPLITS[word] for word in name_words(f"{board.dataset} {board.metric}") if word in SPLITS]
            own_forms = {form for form, _ in (*dataset_pattern.forms, *metric.forms)}
            self.vocabulary |= own_forms
            self.boards[dataset_pattern].append(
                BoardPattern(
                    board,
                    dataset_pattern,
                    metric,
                    split="".join(splits[:1]),
                    forms=frozenset(own_forms | {form for form, _ in forms(name_words(board.task))}),
                    only_metric=metrics[board.task, board.dataset] == 1,
                    only_dataset=len(datasets_of[metric.words]) == 1,
                    only_task=len(tasks_of[entity_words(board.dataset)]) == 1,
                )
            )


def _dataset_pattern(task: str, dataset: str, siblings: set[tuple[str, ...]]) -> Pattern:
    """The words that tell a dataset from its task's others must be near the number; the rest may be anywhere."""
    words = entity_words(dataset) or (dataset.lower(),)
    shared = Counter(word for sibling in (*siblings, words) for word in set(sibling))
    bracketed = set(entity_words(" ".join(re.findall(r"\((.*?)\)", dataset))))
    of_task = set(map(stem, name_words(task)))
    core = [
        index
        for index, word in enumerate(words)
        if not index or not (word in GENERIC or stem(word) in of_task or (word in bracketed and not is_number(word)))
    ]
    weights = [
        max(_LIGHT, max(shared[word] - 1, 1) ** -0.5) if index in core else _LIGHT for index, word in enumerate(words)
    ]

    def is_first_version(index: int) -> bool:
        rivals = [sibling[index : index + 1] for sibling in siblings if sibling[:index] == words[:index]]
        return all(rival and is_number(rival[0]) and float(rival[0]) >= float(words[index]) for rival in rivals)

    before_details = len(entity_words(re.split(r" - |[,(]", dataset)[0]))
    implied = (index for index in range(1, before_details) if is_number(words[index]) and is_first_version(index))
    # A lone letter is a part of a name only beside its neighbour.
    kept = tuple((form, place) for form, place in forms(words) if len(form) > 1 or is_number(form) or len(words) == 1)
    return Pattern(words, tuple(weights), kept, frozenset(core), frozenset(implied))


def _metric_pattern(metric: str) -> Pattern:
    words = entity_words(metric)
    return Pattern(words, tuple(_metric_weights(words)), tuple(forms(words)))


def _metric_weights(words: Sequence[str]) -> list[float]:
    """An accuracy is top-1 unless it says otherwise, and "box AP" is mostly printed as AP."""
    has_metric = any(word in METRICS for word in words)
    weights = []
    for index, word in enumerate(words):
        if word in GENERIC or ("top", "1") in (words[index : index + 2], words[max(index - 1, 0) : index + 1]):
            weights.append(_LIGHT)
        else:
            weights.append(_QUALIFIER if has_metric and word not in METRICS and not is_number(word) else 1.0)
    return weights
