"""What makes one board's numbers comparable: one direction, one scale, one split."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from statistics import median

from telin.link.answers import Placed
from telin.link.resolve import Names, Placement
from telin.link.settings import find_splits

Members = Sequence[tuple[str, Placement]]
"""The columns on one board, each with its paper."""

_MOST_POINTS_APART = 15


@dataclass(frozen=True)
class Scale:
    higher_is_better: bool
    percent: bool | None
    """None leaves the numbers as they are."""


def by_board(placed: Sequence[Placed]) -> dict[Names, Members]:
    boards = defaultdict(list)
    for paper, placement in {
        id(one.placement): (one.paper, one.placement) for one in placed if not one.number.rejected
    }.values():
        boards[placement.board].append((paper, placement))
    return dict(boards)


def comparable(placed: Sequence[Placed]) -> list[Placed]:
    """Errors join accuracies, and dev results leave a taxonomy's board of test results."""
    boards = {
        names: ranked
        for names, members in by_board(placed).items()
        if (ranked := [one for one in members if not one[1].unranked])
    }
    changed = dict((*_complements(boards), *_of_another_split(boards)))
    return [
        one._replace(placement=changed[id(one.placement)]) if id(one.placement) in changed else one for one in placed
    ]


def scale_of(members: Members) -> Scale:
    members = [one for one in members if not (one[1].unranked or one[1].answered)] or members
    # An answer on a part of a column gives that column no second vote.
    members = list({id(one[1].column): one for one in members if not one[1].unranked}.values()) or members
    placements = [one for _, one in members]
    first = placements[0]
    if not first.is_share:
        percent = None
    elif first.listed:
        # Small errors in percent also lie between 0 and 1.
        says_percent = "percent" in first.metric.lower() or "%" in first.metric
        percent = says_percent or {"0-1": False, "1-100": True}.get(first.listed.range)
    else:
        papers = Counter(
            said[1] for said in {(paper, one.column.percent) for paper, one in members if not one.unranked}
        )
        percent = papers[True] >= papers[False] if papers[True] + papers[False] else None
    return Scale(_direction(placements), percent)


def scaled(one: Placed, scale: Scale) -> tuple[Decimal, Decimal | None, str] | str:
    """The score and its spread on the board's scale, and how they were converted; or why they cannot be."""
    value, spread, placement = one.number.value, one.number.spread, one.placement
    if one.corrected or placement.unranked:
        return value, spread, ""
    in_percent, steps = placement.column.percent, []
    if placement.complement:
        if in_percent is None:
            return "it would have to be converted, and the table does not say whether it is in percent"
        value, steps = (100 if in_percent else 1) - value, ["complement"]
    if None not in (in_percent, scale.percent) and in_percent != scale.percent:
        shift = -2 if in_percent else 2
        value, spread = value.scaleb(shift), spread and spread.scaleb(shift)
        steps.append("/100" if in_percent else "x100")
    if steps and not placement.is_stated:
        return "it would have to be converted, and the paper does not name its metric"
    return value, spread, " ".join(steps)


def _direction(placements: Sequence[Placement]) -> bool:
    """From the taxonomy, the arrows in the heads, the catalogue or the bold numbers: the first that says."""

    def most(cue: str) -> bool | None:
        votes = (vote != one.complement for one in placements if (vote := getattr(one.column, cue)) is not None)
        balance = sum(1 if vote else -1 for vote in votes)
        return balance > 0 if balance else None

    first = placements[0]
    listed, kind = (entry.higher_is_better if entry else None for entry in (first.listed, first.kind))
    cues = (listed, most("arrow"), kind, most("bolded"), True)
    return next(cue for cue in cues if cue is not None)


def _complements(boards: Mapping[Names, Members]) -> Iterator[tuple[int, Placement]]:
    """Of a board of accuracies and one of errors whose numbers add up, the smaller joins the larger."""

    def middle(members: Members) -> float | None:
        columns = [one.column for _, one in members]
        return (
            None
            if not columns or any(one.percent is None for one in columns)
            else median(one.typical * (1 if one.percent else 100) for one in columns)
        )

    by_kind = {
        (*names[:2], members[0][1].kind.name): members
        for names, members in boards.items()
        if members[0][1].kind and not members[0][1].listed
    }
    for (task, dataset, _), accuracies in by_kind.items():
        kind = accuracies[0][1].kind
        if kind and kind.higher_is_better and (errors := by_kind.get((task, dataset, kind.complement))):
            sides = [[one for one in side if not (one[1].taught or one[1].answered)] for side in (accuracies, errors)]
            right, wrong = map(middle, sides)
            papers = [{paper for paper, _ in side} for side in sides]
            if (
                right is not None
                and wrong is not None
                and abs(right + wrong - 100) <= _MOST_POINTS_APART
                and papers[0].isdisjoint(papers[1])
            ):
                larger, smaller = (accuracies, errors) if len(papers[0]) >= len(papers[1]) else (errors, accuracies)
                for _, one in smaller:
                    if one.is_stated and not one.confirmed:
                        yield id(one), replace(one, metric=larger[0][1].metric, kind=larger[0][1].kind, complement=True)


def _of_another_split(boards: Mapping[Names, Members]) -> Iterator[tuple[int, Placement]]:
    """A taxonomy's board that states no split ranks test results, unless its papers mostly have dev ones alone."""
    for (_, dataset, metric), members in boards.items():
        if members[0][1].listed and not any(find_splits(f"{dataset} ; {metric}")):
            splits = defaultdict(set)
            for paper, one in members:
                splits[paper].add("dev" if one.column.split == "dev" else "test" if one.column.split else "")
            ranks_dev = sum(of == {"dev"} for of in splits.values()) > sum("test" in of for of in splits.values())
            ranks_dev |= members[0][1].column.usual_split == "dev" and any("dev" in of for of in splits.values())
            for _, one in members:
                if one.column.split and not one.confirmed and (one.column.split == "dev") != ranks_dev:
                    yield id(one), replace(one, unranked=f"its board ranks {'dev' if ranks_dev else 'test'} results")
