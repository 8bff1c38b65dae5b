"""A run with no taxonomy against labels of every number. A result finds its label by paper, page and value."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from telin.boards.ranking import leaderboards
from telin.lab.evaluation.cell_labels import MAIN, UNLABELLED, Labelled, Labels, faults, is_task, loose_key, shots
from telin.link.scorer import mean
from telin.read.arxiv_ids import unversioned
from telin.records import Result

_TENTHS = 10


class Judged(NamedTuple):
    result: Result
    same_number: list[Labelled]
    right_for: list[Labelled]
    fault: str
    rank: int = 0


class Comparison:
    def __init__(self, results: Sequence[Result], labels: Labels) -> None:
        self._last_pages, self._printing = labels.last_pages, defaultdict(list)
        for label in (label for of_paper in labels.by_paper.values() for label in of_paper):
            self._printing[label.paper, label.page, label.score].append(label)
        self.main = [label for of_paper in labels.by_paper.values() for label in of_paper if label.kind == MAIN]
        self.results = [one for one in map(self._judged, results) if one]
        judged = {id(one.result): one for one in self.results}
        entries = (entry for board in leaderboards(results) for entry in board.entries)
        self.entries = [
            judged[id(entry.result)]._replace(rank=entry.rank) for entry in entries if id(entry.result) in judged
        ]
        self.found = {label: one.result for one in self.results for label in one.right_for if label.kind == MAIN}

    def _judged(self, result: Result) -> Judged | None:
        """None for one that counts neither way."""
        paper, score = unversioned(result.paper), result.score
        if result.page > self._last_pages.get(paper, 0):
            return None
        same = [
            label
            for form in dict.fromkeys((score, score * 100, score / 100))
            for label in self._printing.get((paper, result.page, form), ())
        ]
        wrong = {label: faults(result.dataset, result.metric, result.model, result.setting, label) for label in same}
        right = [label for label in same if label.kind != UNLABELLED and not wrong[label]]
        if not right and any(label.kind == UNLABELLED for label in same):
            return None
        return Judged(result, same, right, "+".join(sorted(wrong.values(), key=len)[0]) if wrong else "no result")

    def measures(self) -> dict[str, float]:
        """In percent; docs/measurements.md defines each."""
        best, found = [one for one in self.results if one.result.best], self.found.items()
        standing = {_claim(label) for one in self.entries for label in one.right_for}
        together, apart = self._grouping()
        shares = {
            "entries": mean([bool(one.right_for) for one in self.entries]),
            "leaders": mean([bool(one.right_for) for one in self.entries if one.rank == 1]),
            "results": _over_papers((label.paper, label in self.found) for label in self.main),
            "ranked": _over_papers((label.paper, _claim(label) in standing) for label in self.main if label.own),
            "headlines": _over_papers(self._headlines({label for one in best for label in one.right_for})),
            "best": mean([any(label.own for label in one.right_for) for one in best]),
            "task": mean([is_task(result.task, label) for label, result in found if any(label.task)]),
            "direction": mean(self._directions()),
            "shots": mean(
                [shots(result.setting) == shots(label.setting) for label, result in found if shots(label.setting)]
            ),
            "own": mean([result.own == label.own for label, result in found]),
            "together": together,
            "apart": apart,
            "calibration": mean([abs(confidence - precision) for confidence, precision in self.by_confidence()]),
        }
        return {name: 100 * share for name, share in shares.items()}

    def by_confidence(self) -> list[tuple[float, float]]:
        """For each tenth of the results, from the least confident: its mean confidence and its precision."""
        rows = sorted(self.results, key=lambda one: one.result.confidence)
        tenths = (rows[len(rows) * part // _TENTHS : len(rows) * (part + 1) // _TENTHS] for part in range(_TENTHS))
        return [
            (mean([one.result.confidence for one in tenth]), mean([bool(one.right_for) for one in tenth]))
            for tenth in tenths
            if tenth
        ]

    def errors(self) -> list[Sequence[str]]:
        """Each wrong entry, then each number of a main table that no result has, under a header."""
        wrong = (
            (
                one.fault,
                result.paper,
                result.page,
                result.table,
                result.dataset,
                result.metric,
                result.model,
                result.score,
            )
            for one in self.entries
            if not one.right_for and (result := one.result)
        )
        missed = (
            (
                "missed",
                one.paper,
                one.page,
                one.table,
                *("|".join(names) for names in (one.dataset, one.metric, one.model)),
                one.score,
            )
            for one in self.main
            if one not in self.found
        )
        return [
            ("fault", "paper", "page", "table", "dataset", "metric", "model", "score"),
            *([*map(str, row)] for row in (*wrong, *missed)),
        ]

    def _headlines(self, in_best: set[Labelled]) -> Iterable[tuple[str, bool]]:
        """The best own number of any one table and setting will do for a board."""
        columns, boards = defaultdict(list), defaultdict[tuple[str, object], bool](bool)
        for label in self.main:
            if label.own:
                columns[label.paper, _board(label), label.table, label.setting].append(label)
        for (paper, board, *_), own in columns.items():
            top = (max if own[0].higher_is_better else min)(label.score for label in own)
            boards[paper, board] |= any(label.score == top and label in in_best for label in own)
        return ((paper, found) for (paper, _), found in boards.items())

    def _directions(self) -> list[bool]:
        boards = defaultdict(list)
        for one in self.entries:
            if one.right_for:
                boards[one.result.board].append(one)
        ends = ((entries[0], entries[-1]) for entries in boards.values())
        return [
            (top.result.score > last.result.score) == top.right_for[0].higher_is_better
            for top, last in ends
            if top.result.score != last.result.score
        ]

    def _grouping(self) -> tuple[float, float]:
        """Over pairs of papers' boards, so that a long table does not outweigh the rest."""
        placed = {}
        for one in self.entries:
            labels = one.right_for or one.same_number
            if len(set(map(_board, labels))) == 1 and labels[0].kind != UNLABELLED:
                placed[labels[0].paper, one.result.board, _board(labels[0])] = labels[0]
        on_board = defaultdict(list)
        belonging: defaultdict[object, defaultdict[str, set[object]]] = defaultdict(lambda: defaultdict(set))
        for (paper, board, wanted), label in placed.items():
            on_board[board].append(label)
            belonging[wanted][paper].add(board)
        together = [
            not one.isdisjoint(other)
            for papers in belonging.values()
            for one, other in combinations(papers.values(), 2)
        ]
        return mean(together), mean(
            [_may_share(*pair) for labels in on_board.values() for pair in combinations(labels, 2)]
        )


def _board(label: Labelled) -> tuple[str, ...]:
    return *(loose_key(names[0]) for names in (label.dataset, label.subset, label.metric)), label.split or "test"


def _claim(label: Labelled) -> tuple[str, tuple[str, ...], Decimal]:
    """A number that a paper prints in two tables need stand only once."""
    return label.paper, _board(label)[:3], label.score


def _may_share(one: Labelled, other: Labelled) -> bool:
    names = zip((one.dataset, one.subset, one.metric), (other.dataset, other.subset, other.metric), strict=True)
    alike = all(set(map(loose_key, own)) & set(map(loose_key, theirs)) for own, theirs in names)
    return alike and (one.split == other.split or not (one.split and other.split))


def _over_papers(flags: Iterable[tuple[str, bool]]) -> float:
    papers = defaultdict(list)
    for paper, flag in flags:
        papers[paper].append(flag)
    return mean([mean(of_paper) for of_paper in papers.values()])
