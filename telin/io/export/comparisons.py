"""The boards of one task and dataset as one table: a row a model and setting, and the metrics side by side."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby

from telin.boards.models import Models
from telin.boards.pareto import merit
from telin.boards.ranking import Leaderboard
from telin.io.export.findings import Findings
from telin.link.names import name_key
from telin.records import Result


@dataclass(frozen=True)
class Metric:
    name: str
    higher_is_better: bool
    best: Decimal


@dataclass(frozen=True)
class Row:
    """The numbers that one printed table gives one model in one setting."""

    scores: dict[str, Result]
    """By metric."""
    params: int | None = None
    flops: int | None = None

    @property
    def lead(self) -> Result:
        return next(iter(self.scores.values()))


@dataclass(frozen=True)
class Comparison:
    task: str
    dataset: str
    metrics: tuple[Metric, ...]
    """The one with the most entries first."""
    rows: tuple[Row, ...]
    """The best by the first metric first."""


_Place = tuple[str, str, str, int, str, str]


def comparisons(findings: Findings) -> list[Comparison]:
    printed: dict[_Place, list[Result]] = defaultdict(list)
    for result in findings.results:
        if result.ranked:
            printed[_place(result)].append(result)
    grouped = groupby(findings.boards, key=lambda board: board.entries[0].result.board[:2])
    found = [_comparison(task, dataset, list(boards), printed, findings.models) for (task, dataset), boards in grouped]
    return sorted(found, key=lambda one: (not one.task, one.task.casefold(), one.task, one.dataset.casefold()))


def results_of(rows: Iterable[Row]) -> list[Result]:
    return [result for row in rows for result in row.scores.values()]


def _place(result: Result) -> _Place:
    return result.task, result.dataset, result.paper, result.table, result.model, result.setting


def _comparison(
    task: str, dataset: str, boards: list[Leaderboard], printed: dict[_Place, list[Result]], models: Models
) -> Comparison:
    boards.sort(key=lambda board: -len(board.entries))
    leaders = {board.entries[0].result.metric: board.entries[0].result for board in boards}
    lines = _lines(entry.result for board in boards for entry in board.entries)
    rows = _without_repeats([_completed(line, printed.get(_place(line.lead), ()), leaders) for line in lines])
    rows = [_with_costs(row, models) for row in rows]
    metrics = tuple(Metric(name, leader.higher_is_better, leader.score) for name, leader in leaders.items())
    return Comparison(task, dataset, metrics, tuple(sorted(rows, key=lambda row: _standing(row, metrics))))


def _lines(entries: Iterable[Result]) -> Iterator[Row]:
    by_place: dict[_Place, list[Row]] = defaultdict(list)
    for entry in entries:
        rows = by_place[_place(entry)]
        if row := next((row for row in rows if entry.metric not in row.scores and _in_line(entry, row.lead)), None):
            row.scores[entry.metric] = entry
        else:
            rows.append(Row({entry.metric: entry}))
    return (row for rows in by_place.values() for row in rows)


def _in_line(one: Result, other: Result) -> bool:
    return one.row == other.row or one.col == other.col


def _completed(row: Row, printed: Iterable[Result], leaders: dict[str, Result]) -> Row:
    """A row keeps the scores that its boards credit to another table, where those are beyond doubt."""
    beside = [result for result in printed if _in_line(result, row.lead) and result.split == row.lead.split]
    for metric, leader in leaders.items():
        found = [result for result in beside if result.metric == metric]
        if metric not in row.scores and len(found) == 1 and merit(found[0]) <= merit(leader):
            row.scores[metric] = found[0]
    return row


def _with_costs(row: Row, models: Models) -> Row:
    return replace(row, params=models.cost(row.lead, "params"), flops=models.cost(row.lead, "flops"))


def _without_repeats(rows: Sequence[Row]) -> list[Row]:
    """A baseline's metrics may be credited to different papers, each of which prints them all."""
    kept: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: (not row.lead.own, -len(row.scores), not row.lead.setting)):
        namesakes = kept[name_key(row.lead.model)]
        others = (other for other in namesakes if not row.lead.own or other.lead.paper == row.lead.paper)
        if not any(_numbers(row) <= _numbers(other) and _same_setting(row.lead, other.lead) for other in others):
            namesakes.append(row)
    return [row for namesakes in kept.values() for row in namesakes]


def _same_setting(one: Result, other: Result) -> bool:
    """Another table may leave the setting unsaid."""
    elsewhere = (one.paper, one.table) != (other.paper, other.table)
    return one.setting == other.setting or (elsewhere and not (one.setting and other.setting))


def _numbers(row: Row) -> set[tuple[str, Decimal]]:
    return {(metric, result.score) for metric, result in row.scores.items()}


def _standing(row: Row, metrics: Sequence[Metric]) -> list[tuple[bool, Decimal]]:
    found = (row.scores.get(metric.name) for metric in metrics)
    return [(False, -merit(result)) if result else (True, Decimal(0)) for result in found]
