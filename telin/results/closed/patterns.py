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


@dataclass(frozen=True, eq=False)
class Pattern:
    words: tuple[str, ...]
    weights: tuple[float, ...]
    forms: tuple[tuple[str, range], ...]
    implied: frozenset[int] = frozenset()
    """The places of version numbers that go without saying: a paper that knows one version gives none."""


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


def board_patterns(taxonomy: Taxonomy) -> list[BoardPattern]:
    siblings: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)
    for board in taxonomy.boards:
        siblings[board.task].add(entity_words(board.dataset))
    metrics = Counter((board.task, board.dataset) for board in taxonomy.boards)
    datasets = {names: _dataset_pattern(*names, siblings[names[0]]) for names in metrics}
    patterns = []
    for board in taxonomy.boards:
        dataset, metric = datasets[board.task, board.dataset], _metric_pattern(board.metric)
        splits = [SPLITS[word] for word in name_words(f"{board.dataset} {board.metric}") if word in SPLITS]
        known = {form for form, _ in (*dataset.forms, *metric.forms, *forms(name_words(board.task)))}
        only_metric = metrics[board.task, board.dataset] == 1
        patterns.append(BoardPattern(board, dataset, metric, "".join(splits[:1]), frozenset(known), only_metric))
    return patterns


def _pattern(words: Sequence[str], weights: Iterable[float], implied: Iterable[int] = ()) -> Pattern:
    return Pattern(tuple(words), tuple(weights), tuple(forms(words)), frozenset(implied))


def _dataset_pattern(task: str, dataset: str, siblings: set[tuple[str, ...]]) -> Pattern:
    """The words that tell a dataset from its task's others must be near the number; the rest may be anywhere."""
    words = entity_words(dataset)
    shared = Counter(word for sibling in siblings for word in set(sibling))
    bracketed = set(entity_words(" ".join(re.findall(r"\((.*?)\)", dataset))))
    of_task = set(map(stem, name_words(task)))

    def weight(index: int, word: str) -> float:
        aside = word in GENERIC or stem(word) in of_task or (word in bracketed and not is_number(word))
        return _LIGHT if index and aside else max(_LIGHT, shared[word] ** -0.5)

    def is_first_version(index: int) -> bool:
        rivals = [sibling[index : index + 1] for sibling in siblings if sibling[:index] == words[:index]]
        return all(rival and is_number(rival[0]) and float(rival[0]) >= float(words[index]) for rival in rivals)

    implied = (index for index, word in enumerate(words) if index and is_number(word) and is_first_version(index))
    return _pattern(words, (weight(*item) for item in enumerate(words)), implied)


def _metric_pattern(metric: str) -> Pattern:
    words = entity_words(metric)
    return _pattern(words, (_LIGHT if word in GENERIC and word not in METRICS else 1.0 for word in words))
