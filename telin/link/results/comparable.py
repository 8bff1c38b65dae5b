"""What makes one board's numbers comparable: one direction, one scale, one split."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import median

from telin.link.metrics import higher_is_better
from telin.link.results.columns import Column, splits_in
from telin.link.results.placement import Placed, Placement, printed_in_percent
from telin.read.entities.words import name_words

Board = tuple[str, str, str]
Members = Sequence[tuple[str, Column, Placement]]
"""The columns on one board, each with its paper."""

_COMPLEMENTS = {"Accuracy": "Error", "Top-1 Accuracy": "Top-1 Error", "Top-5 Accuracy": "Top-5 Error"}
_MOST_POINTS_APART = 15


def with_directions(papers: Sequence[Placed]) -> list[Placed]:
    directions = {board: _direction(members) for board, members in _boards(papers, ranked_only=False).items()}
    return _changed(papers, lambda _, one: replace(one, higher_is_better=directions[one.board]))


def on_one_split(papers: Sequence[Placed]) -> list[Placed]:
    """A taxonomy's board that states no split ranks test results, unless its papers mostly have dev ones alone."""
    ranks_dev = {}
    for board, members in _boards(papers).items():
        if not splits_in(" ".join(board[1:])):
            ranks_dev[board] = _dev_surplus(members) > 0

    def kept(_: Column, one: Placement) -> Placement:
        if (
            not one.split
            or one.unranked
            or one.confirmed
            or ranks_dev.get(one.board, one.split == "dev") == (one.split == "dev")
        ):
            return one
        return replace(one, unranked=f"its board ranks {'dev' if ranks_dev[one.board] else 'test'} results")

    return _changed(papers, kept)


def on_common_scales(papers: Sequence[Placed]) -> list[Placed]:
    """With no taxonomy to say, a board takes the scale of most of its numbers, and errors join accuracies."""
    targets = dict(_complements(_boards(papers)))

    def converted(_: Column, one: Placement) -> Placement:
        if one.unranked or one.confirmed or one.board not in targets:
            return one
        return replace(one, metric=targets[one.board], complement=True, higher_is_better=not one.higher_is_better)

    papers = _changed(papers, converted)
    percent = {}
    for board, members in _boards(papers).items():
        scales = Counter(printed_in_percent(column, one) for _, column, one in members for _ in column.candidates)
        percent[board] = scales[True] >= scales[False]
    return _changed(papers, lambda _, one: one if one.unranked else replace(one, percent=percent[one.board]))


def _direction(members: Members) -> bool:
    """From the taxonomy, the arrows in the heads, the metric's name or the bold numbers: the first that says."""

    def most(votes: Iterator[tuple[bool | None, Placement]]) -> bool | None:
        balance = sum(one.confidence * (1 if vote != one.complement else -1) for vote, one in votes if vote is not None)
        return balance > 0 if abs(balance) > 1e-9 else None

    first = members[0][2]
    arrows = most((column.place.arrow, one) for _, column, one in members)
    bolded = most((column.bolded, one) for _, column, one in members)
    cues = (*(one.higher_is_better for _, _, one in members), arrows, higher_is_better(first.metric), bolded, True)
    return next(cue for cue in cues if cue is not None)


def _complements(boards: dict[Board, Members]) -> Iterator[tuple[Board, str]]:
    """Of a board of accuracies and one of errors whose numbers add up, the smaller and the larger's metric."""

    def middle(members: Members) -> float | None:
        scales = [(printed_in_percent(column, one), float(column.typical)) for _, column, one in members]
        return (
            None
            if any(scale is None for scale, _ in scales)
            else median(v if scale else 100 * v for scale, v in scales)
        )

    for board, members in boards.items():
        if "accuracy" in name_words(board[2]) and board[2] in _COMPLEMENTS:
            spellings = [_COMPLEMENTS[board[2]], *(["Error", "Top-1 Error"] * ("5" not in board[2]))]
            for other in [other for metric in spellings if (other := (*board[:2], metric)) in boards][:1]:
                right, wrong = middle(members), middle(boards[other])
                counts = [len({paper for paper, _, _ in side}) for side in (members, boards[other])]
                if right is not None and wrong is not None and abs(right + wrong - 100) <= _MOST_POINTS_APART:
                    yield (other, board[2]) if counts[0] >= counts[1] else (board, other[2])


def _dev_surplus(members: Members) -> float:
    """Most papers have dev results. Only one that has no others speaks for them."""
    surest: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for paper, _, one in sorted(members, key=lambda member: member[2].confidence):
        surest[paper]["dev" if one.split == "dev" else "test" if one.split else ""] = one.confidence
    only_dev = sum(max(0, odds.get("dev", 0) - max(odds.get("test", 0), odds.get("", 0))) for odds in surest.values())
    return only_dev - sum(max(0, odds.get("test", 0) - odds.get("dev", 0) / 2) for odds in surest.values())


def _boards(papers: Sequence[Placed], *, ranked_only: bool = True) -> dict[Board, Members]:
    boards = defaultdict(list)
    for paper in papers:
        for column, one in zip(paper.study.columns, paper.placements, strict=True):
            if isinstance(one, Placement) and not (ranked_only and one.unranked):
                boards[one.board].append((paper.study.name, column, one))
    return dict(boards)


def _changed(papers: Sequence[Placed], change: Callable[[Column, Placement], Placement]) -> list[Placed]:
    return [
        replace(
            paper,
            placements=[
                one if isinstance(one, str) else change(column, one)
                for column, one in zip(paper.study.columns, paper.placements, strict=True)
            ],
        )
        for paper in papers
    ]
