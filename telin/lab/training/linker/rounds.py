"""The forests, fitted in rounds. Each learns from what the earlier ones make of papers that they have not seen."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from telin.lab.training.linker.forests import Examples, as_onnx, fit_forest
from telin.lab.training.linker.lessons import Lesson, Sources, from_labels, from_leaderboards, proposed
from telin.lab.training.linker.papers import FOLDS, Report, fold_of, lot
from telin.link.proposals import Proposal
from telin.link.scorer import Question
from telin.read.runtime.cores import cores

_ROUNDS = ((Question.ROLE,), (Question.NAME, Question.OWN), (Question.RIGHT, Question.COMPARISON))
_WITHOUT_CATALOGUE, _WITHOUT_TABLELM, _WITH_KNOWN_SCORES, _SEEDED = 0.25, 0.06, 0.35, 0.4
"""The shares of the lessons."""
_PARTS_OF_THE_DISTANT = (0, 0.25, 0.6, 1)
_ALL = -1
"""The fold of a forest that has seen every paper."""


class Training:
    def __init__(self, sources: Sources, seed: int, report: Report) -> None:
        self._sources, self._seed, self._report = sources, seed, report
        self._scratch = TemporaryDirectory(prefix="telin-")
        self._pool = ProcessPoolExecutor(cores(), get_context("spawn"))
        self.forests: defaultdict[int, dict[Question, Path]] = defaultdict(dict)
        self.boosters: dict[Question, Any] = {}

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._scratch.cleanup()

    def from_labels(self, pdfs: Sequence[str], latex: Sequence[str], turned: Sequence[str]) -> None:
        lessons = [
            Lesson(name, True, catalogue, known=lot(name, f"known {catalogue}") < _WITH_KNOWN_SCORES)
            for name in pdfs
            for catalogue in (True, False)
        ]
        lessons += [
            Lesson(
                name,
                False,
                lot(name, "catalogue") >= _WITHOUT_CATALOGUE,
                lot(name, "TableLM") >= _WITHOUT_TABLELM,
                lot(name, "known") < _WITH_KNOWN_SCORES,
            )
            for name in latex
        ]
        for questions in _ROUNDS:
            examples = self._examples(
                partial(from_labels, self._sources, questions),
                lessons
                + [
                    Lesson(name, catalogue=lot(name, "catalogue") >= _WITHOUT_CATALOGUE)
                    for name in turned
                    if Question.ROLE in questions
                ],
                fold_of,
            )
            for question in questions:
                for fold in (*range(FOLDS), _ALL):
                    self._fit(question, fold, [one for one in examples[question] if fold_of(one.paper) != fold])

    def from_leaderboards(self, names: Sequence[str], labelled: Iterable[str]) -> None:
        """A part at a time: its entries are learned under the boards of a forest that knows only the parts before."""
        seen, examples = set(labelled), defaultdict[Question, list[Examples]](list)
        for low, high in pairwise(_PARTS_OF_THE_DISTANT):
            lessons = [
                Lesson(name, known=lot(name, "seeded") < _SEEDED)
                for name in names[int(low * len(names)) : int(high * len(names))]
            ]
            found = self._examples(
                partial(from_leaderboards, self._sources), lessons, lambda name: fold_of(name) if name in seen else _ALL
            )
            for question in (Question.BOARD, Question.ENTRY):
                examples[question] += found[question]
            self._fit(Question.BOARD, _ALL, examples[Question.BOARD])
            for forests in self.forests.values():
                forests[Question.BOARD] = self.forests[_ALL][Question.BOARD]
        self._fit(Question.ENTRY, _ALL, examples[Question.ENTRY])

    def out_of_fold(self, names: Sequence[str], *, catalogue: bool = True) -> dict[str, Proposal]:
        lessons, forests = (
            [Lesson(name, catalogue=catalogue) for name in names],
            [self.forests[fold_of(name)] for name in names],
        )
        return dict(
            zip(names, self._pool.map(partial(proposed, self._sources), lessons, forests, chunksize=4), strict=True)
        )

    def as_onnx(self) -> dict[Question, bytes]:
        return {question: as_onnx(booster) for question, booster in self.boosters.items()}

    def _examples(
        self, teach: Callable[..., Mapping[Question, Examples]], lessons: Sequence[Lesson], fold: Callable[[str], int]
    ) -> defaultdict[Question, list[Examples]]:
        examples = defaultdict(list)
        for found in self._pool.map(
            teach, lessons, [dict(self.forests[fold(one.paper)]) for one in lessons], chunksize=4
        ):
            for question, of_paper in found.items():
                examples[question].append(of_paper)
        return examples

    def _fit(self, question: Question, fold: int, examples: Sequence[Examples]) -> None:
        booster = fit_forest(question, examples, self._seed)
        self.forests[fold][question] = path = Path(self._scratch.name, f"{question}-{fold}-{len(examples)}.txt")
        booster.save_model(path)
        if fold == _ALL:
            self.boosters[question] = booster
            count, papers = sum(len(one.answers) for one in examples), len({one.paper for one in examples})
            self._report(f"{question}: {count} examples from {papers} papers")
