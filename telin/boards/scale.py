"""What makes one board's numbers comparable: one direction, one scale, one split."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from statistics import median
from typing import NamedTuple

from telin.link.answers import Placed
from telin.link.catalogue import Metric
from telin.link.proposals import Named
from telin.link.resolve import Placement
from telin.link.settings import find_splits

Members = Sequence[tuple[str, Placement]]
"""The columns on one board, each with its paper."""
Family = tuple[str, str]
"""The task and dataset of boards. A column may move to another of the same."""

_MOST_POINTS_APART = 15


@dataclass(frozen=True)
class Scale:
    higher_is_better: bool
    percent: bool | None
    """None leaves the numbers as they are."""


class Ruling(NamedTuple):
    """What holds for a family's boards, by their metrics."""

    joins: dict[str, tuple[str, Metric | None]]
    """Errors join accuracies, or the reverse."""
    ranks_dev: dict[str, bool]
    """For a taxonomy's board that states no split."""
    scales: dict[str, Scale]

    def applied_to(self, one: Placement) -> Placement:
        if one.unranked or one.confirmed:
            return one
        ranks_dev = self.ranks_dev.get(one.metric)
        if ranks_dev is not None and one.column.split and (one.column.split == "dev") != ranks_dev:
            return replace(one, unranked=f"its board ranks {'dev' if ranks_dev else 'test'} results")
        if one.metric in self.joins and one.is_stated:
            metric, kind = self.joins[one.metric]
            return replace(one, metric=metric, kind=kind, complement=True)
        return one


def families(placed: Iterable[Placed]) -> dict[Family, list[Placement]]:
    """A paper's columns, less the words that no ruling rests on."""
    found = defaultdict(list)
    for one in {id(one.placement): one.placement for one in placed if not one.number.rejected}.values():
        unnamed, metric = Named(), Named(source=one.column.metric.source)
        column = replace(one.column, benchmark=unnamed, subset=unnamed, task=unnamed, metric=metric)
        found[one.task, one.dataset].append(replace(one, column=column, sources=()))
    return dict(found)


def ruling_on(columns: Mapping[str, Sequence[Placement]]) -> Ruling:
    """Of one family, from each paper's columns."""
    members = [(paper, one) for paper in sorted(columns) for one in columns[paper]]
    ranked = {
        metric: standing
        for metric, on_it in _by_metric(members).items()
        if (standing := [one for one in on_it if not one[1].unranked])
    }
    ruling = Ruling(dict(_complements(ranked)), dict(_ranked_splits(ranked)), {})
    moved = _by_metric([(paper, ruling.applied_to(one)) for paper, one in members])
    return ruling._replace(scales={metric: _scale_of(moved[metric]) for metric in sorted(moved)})


def _by_metric(members: Members) -> dict[str, Members]:
    boards = defaultdict(list)
    for one in members:
        boards[one[1].metric].append(one)
    return dict(boards)


def _scale_of(members: Members) -> Scale:
    members = [one for one in members if not (one[1].unranked or one[1].answered)] or members
    # An answer on a part of a column gives that column no second vote.
    members = list({(one[0], one[1].column): one for one in members if not one[1].unranked}.values()) or members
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


def _complements(boards: Mapping[str, Members]) -> Iterator[tuple[str, tuple[str, Metric | None]]]:
    """Of a board of accuracies and one of errors whose numbers add up, the smaller joins the larger."""

    def middle(members: Members) -> float | None:
        columns = [one.column for _, one in members]
        return (
            None
            if not columns or any(one.percent is None for one in columns)
            else median(one.typical * (1 if one.percent else 100) for one in columns)
        )

    by_kind = {
        members[0][1].kind.name: members
        for members in boards.values()
        if members[0][1].kind and not members[0][1].listed
    }
    for accuracies in by_kind.values():
        kind = accuracies[0][1].kind
        if kind and kind.higher_is_better and (errors := by_kind.get(kind.complement)):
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
                yield smaller[0][1].metric, (larger[0][1].metric, larger[0][1].kind)


def _ranked_splits(boards: Mapping[str, Members]) -> Iterator[tuple[str, bool]]:
    """A taxonomy's board that states no split ranks test results, unless its papers mostly have dev ones alone."""
    for metric, members in boards.items():
        if members[0][1].listed and not any(find_splits(f"{members[0][1].dataset} ; {metric}")):
            splits = defaultdict(set)
            for paper, one in members:
                splits[paper].add("dev" if one.column.split == "dev" else "test" if one.column.split else "")
            ranks_dev = sum(of == {"dev"} for of in splits.values()) > sum("test" in of for of in splits.values())
            ranks_dev |= members[0][1].column.usual_split == "dev" and any("dev" in of for of in splits.values())
            yield metric, ranks_dev
