"""Under a taxonomy: the board that each named column is on."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from itertools import pairwise

from telin.link.known import as_percent
from telin.link.listed import ListedBoards, ReadBoard, telling_words
from telin.link.names import Field, Name, is_number
from telin.link.proposals import OnBoard
from telin.link.propose.meaning import Meanings
from telin.link.propose.naming import GUESSED, Naming
from telin.link.propose.study import StudiedTable, Study, setting_of, subset_of
from telin.link.propose.text import OPENING_SENTENCES, STEM, PaperText
from telin.link.scorer import Features, Question, Scorer, leads, mean

_MOST_BOARDS = 12
_LEAST_BENCHMARK, _LEAST_SCORES = 0.02, 0.05
LEAST_BOARD = 0.15
_MOST_DATASETS_OF_A_WORD, _MOST_PARTS = 12, 3
_SPLITS = ("", "test", "test-dev", "test-std", "dev", "train")
_SURE = 0.4
_COMPARED = (
    "rough",
    "benchmark",
    "metric",
    "rest_in_labels",
    "rest_near",
    "task_near_opening",
    "task_in_title",
    "task_sentences",
    "quoted",
    "papers",
    "dataset_near",
    "part_named",
    "whole_task",
)


@dataclass(eq=False, slots=True)
class BoardCandidate:
    naming: Naming
    board: ReadBoard
    complement: bool
    features: Features = field(default_factory=dict)
    probability: float = 0.0


def place_on_boards(
    study: Study, listed: ListedBoards, meanings: Meanings, scorer: Scorer
) -> dict[Naming, BoardCandidate]:
    tasks = _Tasks(study.text, meanings)
    rivals = {
        naming: _candidates(naming, table, listed, tasks)
        for table in study.tables
        for naming in table.namings
        if naming not in table.rejected
    }
    every = [one for found in rivals.values() for one in found]
    for one, probability in zip(every, scorer.answer(Question.BOARD, every), strict=True):
        one.probability = probability
    for found in rivals.values():
        _follow_the_title(found)
    chosen: dict[Naming, BoardCandidate] = {}
    taken: defaultdict[object, set[object]] = defaultdict(set)
    # The surest first: a model has one score a board and setting in each table.
    for one in sorted(every, key=lambda one: -one.probability):
        runs = {(value.line, setting_of(value, one.naming)) for value in one.naming.column.values}
        if (
            one.probability >= LEAST_BOARD
            and one.naming not in chosen
            and runs.isdisjoint(others := taken[one.naming.around, one.board.index])
        ):
            chosen[one.naming] = one
            others |= runs
    study.on_boards = {
        naming: OnBoard(one.board.index, one.probability, one.complement) for naming, one in chosen.items()
    }
    return chosen


class _Tasks:
    """How much a paper speaks of each of the taxonomy's tasks."""

    def __init__(self, text: PaperText, meanings: Meanings) -> None:
        self.meanings, self._evidence = meanings, dict[str, Features]()
        self._text = text

    def count(self, word: str) -> int:
        return len(self._text.sentences_with_stem(word))

    def evidence(self, task: str) -> Features:
        if task not in self._evidence:
            having = [self._text.sentences_with_stem(word) for word in telling_words(task)] or [set()]
            self._evidence[task] = {
                "task_words": len(having),
                "task_in_title": mean([0 in found for found in having]),
                "task_in_opening": mean(
                    [min(found, default=OPENING_SENTENCES) < OPENING_SENTENCES for found in having]
                ),
                # Of two tasks that the opening names, the longer is the paper's: nested NER is NER too.
                "whole_task": len(having)
                * (min(set.intersection(*having), default=OPENING_SENTENCES) < OPENING_SENTENCES),
                "task_rarest_word": min(map(len, having)),
                "task_sentences": len(set.intersection(*having)),
            }
        return self._evidence[task]


def _forms(texts: Iterable[str]) -> set[str]:
    """Words, their stems, and pairs of them written together: "Ms. Pac-Man" and "mspacman" share one."""
    forms: set[str] = set()
    for found in map(telling_words, texts):
        forms.update(found, (word[:STEM] for word in found if word.isalpha()), map("".join, pairwise(found)))
    return forms


def _covered(wanted: Sequence[str], forms: Set[str]) -> float:
    pairs = {at + step for at, pair in enumerate(pairwise(wanted)) if "".join(pair) in forms for step in (0, 1)}
    return mean(
        [at in pairs or word in forms or (word.isalpha() and word[:STEM] in forms) for at, word in enumerate(wanted)]
    )


def _share_in(words: Sequence[str], board: ReadBoard) -> float:
    return mean([word in board.dataset_words or word in board.metric_words for word in words])


def _differs_in_a_number(naming: Naming, board: ReadBoard) -> bool:
    """CIFAR-100 is on no board of CIFAR-10, nor top-5 on one of top-1."""

    def apart(one: Name, other: Name) -> bool:
        letters = [re.sub(r"[\d.]+", "#", name.key) for name in (one, other)]
        return one.key != other.key and letters[0] == letters[1]

    return any(
        chosen.probability >= _SURE and chosen.name not in names and any(apart(chosen.name, name) for name in names)
        for field, names in ((Field.BENCHMARK, board.benchmarks), (Field.METRIC, board.metrics))
        for chosen in naming.chosen[field]
    )


def _follow_the_title(rivals: Sequence[BoardCandidate]) -> None:
    """Of boards that differ in their task alone, the title's is the likeliest."""
    alike = defaultdict(list)
    for one in rivals:
        alike[one.board.board.names[1:]].append(one)
    for same in alike.values():
        first = max(same, key=lambda one: one.probability)
        titled = [one for one in same if one.features["task_in_title"] == 1]
        named = max(titled, key=lambda one: (one.features["task_words"], one.probability), default=first)
        first.probability, named.probability = named.probability, first.probability


def _odds(naming: Naming, field: Field) -> dict[str, float]:
    odds = {one.name.key: one.probability for one in reversed(naming.ranked[field])}
    return odds | {one.name.key: one.probability for one in naming.chosen[field]}


def _candidates(naming: Naming, table: StudiedTable, listed: ListedBoards, tasks: _Tasks) -> list[BoardCandidate]:
    column, around = naming.column, naming.around
    if mean([value.is_score for value in column.values]) < _LEAST_SCORES and not naming.quoted:
        return []
    benchmarks, metrics = _odds(naming, Field.BENCHMARK), _odds(naming, Field.METRIC)
    bases = {one.name.base: one.probability for one in reversed(naming.ranked[Field.BENCHMARK])}
    chosen = [one.name.text for field in (Field.BENCHMARK, Field.METRIC, Field.SUBSET) for one in naming.chosen[field]]
    in_labels = _forms([column.text, *chosen, setting_of(column.values[0], naming)])
    near = in_labels | _forms([around.caption, around.grid.frame.corner])
    quoted = Counter(one.board for one in naming.quoted if one.board >= 0)
    keys = [key for key, odds in (*benchmarks.items(), *bases.items()) if odds >= _LEAST_BENCHMARK]
    keys += sorted(
        word
        for word in near
        if len(word) > 2 and word.isalpha() and listed.datasets_with[word] <= _MOST_DATASETS_OF_A_WORD
    )
    parts = [
        (words, one.probability)
        for one in naming.ranked[Field.BENCHMARK][:_MOST_PARTS]
        if (words := telling_words(one.name.text)) and one.probability >= _LEAST_BENCHMARK
    ]
    keys += [words[0] for words, _ in parts]
    boards = {one.index: one for key in keys for one in listed.by_key.get(key, ())} | {
        index: listed.boards[index] for index in quoted
    }
    kind = naming.glossary.metric(naming.name(Field.METRIC))
    opposite = (
        naming.glossary.named(Field.METRIC, kind.complement)
        if kind and kind.complement and naming.chosen[Field.METRIC][0].source not in GUESSED
        else None
    )
    subsets = {one.name.key for one in naming.chosen[Field.SUBSET]}
    found = []
    for board in boards.values():
        complement = opposite in board.metrics and naming.name(Field.METRIC) not in board.metrics
        features = {
            "benchmark": max((benchmarks.get(name.key, 0) for name in board.benchmarks), default=0),
            "benchmark_base": max((bases.get(name.base, 0) for name in board.benchmarks if name.base), default=0),
            "dataset_near": _covered(board.dataset_words, near),
            # "Quora" is a part of "Quora Question Pairs", and "Laptop" of the metric "Laptop (Acc)".
            "part_named": max((odds * _share_in(words, board) for words, odds in parts), default=0),
            "metric": naming.chosen[Field.METRIC][0].probability
            if complement
            else max((metrics.get(name.key, 0) for name in board.metrics), default=0),
            "metric_in_labels": _covered(board.metric_words, in_labels),
            "subsets_agree": len(board.subsets & subsets) - len(board.subsets - subsets),
            "rest_near": _covered(board.rest, near) if board.rest else 1,
            "quoted": quoted[board.index],
            **tasks.evidence(board.task),
        }
        named = (
            max(features["benchmark"], features["benchmark_base"] / 2, 0.7 * features["part_named"])
            + features["dataset_near"]
            + min(features["quoted"], 2)
        )
        features["rough"] = (
            named
            + max(features["metric"], features["metric_in_labels"] / 2)
            + (features["rest_near"] + features["subsets_agree"] + features["task_in_opening"]) / 2
        )
        if named >= 0.4 and not _differs_in_a_number(naming, board):
            found.append(BoardCandidate(naming, board, complement, features))
    found = sorted(found, key=lambda one: (-one.features["rough"], one.board.index))[:_MOST_BOARDS]
    if found:
        shared = _of_the_column(naming, table)
        nearness = tasks.meanings.nearness(around, [one.board.task for one in found])
        in_lines = _forms(line.model for line in around.grid.lines)
        for one in found:
            one.features |= shared | _of_the_pair(one, in_labels, near, in_lines, tasks)
            one.features["task_near_opening"], one.features["task_near_caption"] = nearness[one.board.task]
        leads([one.features for one in found], *_COMPARED)
        alike = defaultdict(list)
        for one in found:
            alike[one.board.benchmarks[:1], one.board.metrics[:1]].append(one.features)
        for rows in alike.values():
            for row in rows:
                row["rivals"] = len(rows)
                for name in ("task_near_opening", "task_sentences", "task_in_title", "whole_task", "rough", "papers"):
                    row[f"{name}_behind"] = max(other[name] for other in rows) - row[name]
    return found


def _of_the_column(naming: Naming, table: StudiedTable) -> Features:
    values, split = naming.column.values, naming.name(Field.SPLIT)
    return {
        "comparison": table.comparison,
        "is_score": mean([value.is_score for value in values]),
        "confidence": mean([value.confidence for value in values]),
        "most_own": max(value.line.own for value in values),
        "quoted_lines": sum(1 - value.line.own for value in values),
        "best_benchmark": max(_odds(naming, Field.BENCHMARK).values(), default=0),
        "best_metric": max(_odds(naming, Field.METRIC).values(), default=0),
        "metric_listed": bool(naming.glossary.metric(naming.name(Field.METRIC))),
        "subsets": len(naming.chosen[Field.SUBSET]),
        "column_split": _SPLITS.index(split.key if split else ""),
        "typical": naming.column.typical,
        "columns": len(table.namings),
        "has_setting": bool(setting_of(values[0], naming)),
        "collides": naming.collides,
    }


def _of_the_pair(
    one: BoardCandidate, in_labels: Set[str], near: Set[str], in_lines: Set[str], tasks: _Tasks
) -> Features:
    naming, board = one.naming, one.board
    own_words = _forms([board.board.dataset, board.board.metric, board.task])
    subset, split, task, metric = (
        telling_words(subset_of(naming)),
        naming.name(Field.SPLIT),
        naming.name(Field.TASK),
        naming.name(Field.METRIC),
    )
    benchmark, typical = naming.name(Field.BENCHMARK), naming.column.typical
    printed = as_percent(typical) if not one.complement else 100 - as_percent(typical)
    citing = _forms(naming.around.text.sentences[index] for index in naming.around.citing[:2])
    return {
        "complement": one.complement,
        "board_benchmarks": len(board.benchmarks),
        "board_metrics": len(board.metrics),
        "board_subsets": len(board.subsets),
        "dataset_in_labels": _covered(board.dataset_words, in_labels),
        "benchmark_in_board": _covered(telling_words(benchmark.text), own_words) if benchmark else -1,
        "metric_near": _covered(board.metric_words, near),
        "metric_in_board": _covered(telling_words(metric.text), own_words) if metric else -1,
        "metric_kin": _are_kin(metric, board.metrics, naming),
        "heads_in_board": _covered(telling_words(naming.column.text), own_words) if naming.column.text else -1,
        "subset_in_board": _covered([word for word in subset if len(word) > 1] or subset, own_words) if subset else -1,
        "subset_initials": bool(subset)
        and "".join(word[0] for word in subset)[-1:]
        in {word[-1] if len(word) <= 2 else word[0] for word in board.rest},
        "rest": len(board.rest),
        "rest_in_labels": _covered(board.rest, in_labels) if board.rest else 1,
        "rest_in_lines": _covered(board.rest, in_lines),
        "rest_in_citing": _covered(board.rest, citing),
        "rest_in_paper": min(map(tasks.count, board.rest), default=-1),
        "numbers_missing": sum(
            is_number(word) and word not in near for word in (*board.dataset_words, *board.metric_words)
        ),
        "board_split": _SPLITS.index(board.split),
        "split_agrees": 0
        if not (split and board.split)
        else 1
        if (split.key == "dev") == (board.split == "dev")
        else -1,
        "task_is_chosen": _covered(telling_words(board.task), _forms([task.text])) if task else -1,
        "task_in_caption": _covered(telling_words(board.task), near),
        "in_range": {"0-1": 2 * (typical <= 1) - 1, "1-100": 2 * (1 < typical <= 100) - 1}.get(board.board.range, 0),
        "papers": math.log1p(board.papers),
        "from_known": -1 if board.typical is None else abs(math.log1p(abs(printed)) - math.log1p(abs(board.typical))),
    }


def _are_kin(metric: Name | None, others: Sequence[Name], naming: Naming) -> float:
    """1 for IoU and mIoU, and for two that rank the same way in the same range; -1 for two that do not."""
    kind, theirs = naming.glossary.metric(metric), naming.glossary.metric(others[0] if others else None)
    if not (metric and kind and theirs):
        return 0
    if any(metric.key in other.key or other.key in metric.key for other in others):
        return 1
    return 0.5 if kind.higher_is_better == theirs.higher_is_better else -1
