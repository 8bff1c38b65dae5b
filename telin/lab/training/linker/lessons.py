"""A paper as examples for the scorer's questions. It passes through the linker that a run uses, in a worker process."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from telin.io.files.catalogue import shipped_catalogue
from telin.io.files.evaluation_tables import read_evaluation_tables
from telin.lab.evaluation.cell_labels import MAIN, Labels, read_labels
from telin.lab.training.linker.distant import Leaderboards, common_boards
from telin.lab.training.linker.forests import Examples, examples_of
from telin.lab.training.linker.papers import Shelf
from telin.lab.training.linker.truth import Truth
from telin.link.aliases import Aliases
from telin.link.catalogue import Catalogue
from telin.link.known import Known, by_score
from telin.link.proposals import Proposal
from telin.link.propose import Hints, Proposer
from telin.link.propose.frames import ROLES
from telin.link.scorer import Features, Question, Subject, as_matrix, as_probabilities
from telin.link.taxonomy import Taxonomy
from telin.options import DEFAULT_ENCODER
from telin.read.entities.embedding import Remembering, SentenceEmbedder
from telin.read.runtime.garbage import no_garbage_collection
from telin.read.tuples.header_paths import without_tablelm
from telin.records import Paper
from telin.run.proposing import KeptEmbedder
from telin.store import open_workspace
from telin.store.memo import Memo

_MOST_COLUMNS, _MOST_NUMBERS = 8, 48
"""Of a table: the others would teach the same again."""
_PDF_WEIGHT = 2.5
"""A PDF is what users bring."""

T = TypeVar("T")
Answered = tuple[Features, int | None, float]


@dataclass(frozen=True)
class Sources:
    work: Path
    labels: Path
    tables: Path
    """Papers with Code's evaluation tables."""


class Lesson(NamedTuple):
    """A paper, and what it must do without, as a user's paper may."""

    paper: str
    is_pdf: bool = False
    catalogue: bool = True
    tablelm: bool = True
    known: bool = False


class Teacher:
    """Answers from the forests that are fitted so far, and else from the labels. It notes what it is asked."""

    def __init__(self, forests: Mapping[Question, Path], truth: Truth | None) -> None:
        self._forests, self._truth = forests, truth
        self.asked: defaultdict[Question, list[Any]] = defaultdict(list)

    def answer(self, question: Question, subjects: Sequence[Subject]) -> list[Any]:
        self.asked[question] += subjects
        if question in self._forests and subjects:
            booster, names = _booster(self._forests[question])
            shares = booster.predict(as_matrix([one.features for one in subjects], names), num_threads=1)
            return as_probabilities(shares if shares.ndim == 2 else shares[:, None].repeat(2, axis=1))
        if question is Question.NAME and self._truth:
            return [
                0.9 * (self._truth.name(one) or 0)
                for one in self.asked[question][len(self.asked[question]) - len(subjects) :]
            ]
        return [{Question.ROLE: [0.0] * len(ROLES), Question.RIGHT: [0.0] * 3}.get(question, 0.0)] * len(subjects)


@cache
def _booster(path: Path) -> tuple[Any, list[str]]:
    import lightgbm

    booster = lightgbm.Booster(model_file=path)
    return booster, booster.feature_name()


class _School:
    """What a worker loads once."""

    def __init__(self, sources: Sources) -> None:
        self._sources, self.shelf = sources, Shelf(sources.work)
        with open_workspace(folder := sources.work / "vectors"):
            vectors = Memo(folder, "vector", DEFAULT_ENCODER)
        self._embedder = Remembering(KeptEmbedder(SentenceEmbedder(DEFAULT_ENCODER), vectors, saves_at_once=True))
        self._proposers: dict[object, Proposer] = {}

    @cached_property
    def labels(self) -> Labels:
        return read_labels(self._sources.labels)

    @cached_property
    def dump(self) -> Taxonomy:
        return read_evaluation_tables(self._sources.tables)

    @cached_property
    def leaderboards(self) -> Leaderboards:
        return Leaderboards(self.dump)

    def proposer(self, lesson: Lesson, teacher: Teacher, *, with_taxonomy: bool) -> Proposer:
        if (key := (lesson.catalogue, lesson.known, with_taxonomy)) not in self._proposers:
            catalogue = shipped_catalogue() if lesson.catalogue else Catalogue((), shipped_catalogue().metrics)
            taxonomy = None if not with_taxonomy else self.dump if lesson.known else common_boards(self.dump)
            self._proposers[key] = Proposer(catalogue, taxonomy, Aliases(), self._embedder, teacher)
            if lesson.known and not with_taxonomy:
                seeded = self.proposer(Lesson("", known=True), teacher, with_taxonomy=True).listed
                self._proposers[key].known = by_score([*(seeded.known() if seeded else ()), *self._labelled_scores()])
        self._proposers[key].scorer = teacher
        return self._proposers[key]

    def _labelled_scores(self) -> Iterable[Known]:
        """As a collection's papers are known to each other."""
        labels = (label for of_paper in self.labels.by_paper.values() for label in of_paper if label.kind == MAIN)
        return (
            Known(float(one.score), one.model[0], one.dataset[0], one.subset[0], one.metric[0], papers=(one.paper,))
            for one in labels
        )

    def paper(self, lesson: Lesson) -> Paper:
        return self.shelf[lesson.paper] if lesson.tablelm else without_tablelm(self.shelf[lesson.paper])


_school = cache(_School)


@no_garbage_collection()
def from_labels(
    sources: Sources, questions: Sequence[Question], lesson: Lesson, forests: Mapping[Question, Path]
) -> dict[Question, Examples]:
    school, name, rng = _school(sources), lesson.paper, random.Random(repr(lesson))
    paper, glossary = school.paper(lesson), school.proposer(Lesson(""), Teacher({}, None), with_taxonomy=False).glossary
    truth = Truth(name, paper, school.labels, glossary)
    paper = replace(paper, tables=tuple(item for item in paper.tables if item.number in truth.kinds))
    proposer = school.proposer(lesson, Teacher(forests, truth), with_taxonomy=False)
    answered: defaultdict[Question, list[Answered]] = defaultdict(list)
    if list(questions) == [Question.ROLE]:
        for frame in (frame for frame in proposer.frames(paper, Hints())[1] if truth.has_results(frame.item.number)):
            answered[Question.ROLE] += (
                (label.features, truth.role(frame, label), len(header) ** -0.5)
                for header in frame.headers
                for label in header
            )
    elif any(item.tuples for item in paper.tables):
        for table in proposer.study(name, paper, Hints()).tables:
            grid = table.around.grid
            namings = _some(table.namings, _MOST_COLUMNS, rng)
            values = _some(
                [(value, naming) for naming in table.namings for value in naming.column.values], _MOST_NUMBERS, rng
            )
            if Question.NAME in questions:
                rivals = (one for naming in namings for ranked in naming.ranked.values() for one in ranked)
                answered[Question.NAME] += ((one.features, truth.name(one), len(namings) ** -0.3) for one in rivals)
                answered[Question.OWN] += (
                    (line.features, truth.own(line), len(grid.lines) ** -0.3 * (1 if truth.comparison(grid) else 0.5))
                    for line in grid.lines
                )
            else:
                answered[Question.RIGHT] += (
                    (value.features, truth.right(value, naming), len(values) ** -0.3) for value, naming in values
                )
                answered[Question.COMPARISON].append((grid.features, truth.comparison(grid), 1))
        # A source has lost its maths, and its labels are less sure. No run sets this feature.
        for rows in answered.values():
            rows[:] = [(row | {"from_latex": not lesson.is_pdf}, answer, share) for row, answer, share in rows]
    return _examples(name, answered, _PDF_WEIGHT if lesson.is_pdf else 1)


@no_garbage_collection()
def from_leaderboards(sources: Sources, lesson: Lesson, forests: Mapping[Question, Path]) -> dict[Question, Examples]:
    school, teacher, name = _school(sources), Teacher(forests, None), lesson.paper
    school.proposer(lesson, teacher, with_taxonomy=True).propose(name, school.paper(lesson), Hints())
    boards, claims = school.leaderboards.boards(name, teacher.asked[Question.BOARD]), teacher.asked[Question.ENTRY]
    # A paper with sixty games must not teach sixty times as much.
    weight = min(1, 12 / max(sum(answer for _, answer, _ in boards), 1)) ** 0.5
    answered: dict[Question, list[Answered]] = {
        Question.BOARD: [(one.features, answer, share) for one, answer, share in boards],
        Question.ENTRY: [(claim.features, school.leaderboards.is_entered(name, claim), 1) for claim in claims],
    }
    # Where the source has lost the numbers that were entered, no number is a sure no.
    return _examples(name, answered, weight) if any(answer and share == 1 for _, answer, share in boards) else {}


@no_garbage_collection()
def proposed(sources: Sources, lesson: Lesson, forests: Mapping[Question, Path]) -> Proposal:
    school = _school(sources)
    return school.proposer(lesson, Teacher(forests, None), with_taxonomy=False).propose(
        lesson.paper, school.paper(lesson), Hints()
    )


def _some(items: Sequence[T], most: int, rng: random.Random) -> Sequence[T]:
    return items if len(items) <= most else rng.sample(items, most)


def _examples(paper: str, answered: Mapping[Question, Sequence[Answered]], weight: float) -> dict[Question, Examples]:
    known = {
        question: [(row, answer, weight * share) for row, answer, share in rows if answer is not None]
        for question, rows in answered.items()
    }
    return {question: examples_of(paper, rows) for question, rows in known.items() if rows}
