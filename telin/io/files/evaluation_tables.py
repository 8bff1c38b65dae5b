"""Papers with Code's evaluation tables as a taxonomy with known scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

import msgspec

from telin.errors import TelinError
from telin.io.files.datafiles import read_text
from telin.link.taxonomy import Board, KnownScore, Taxonomy, arxiv_id
from telin.options import LIMITS, Limits
from telin.read.tables.numbers import parse_numbers

_SHARE_IN_RANGE = 0.8


@dataclass(frozen=True)
class _Row:
    model_name: str | None = None
    metrics: dict[str, str | float | bool | None] = field(default_factory=dict)
    paper_title: str | None = None
    paper_url: str | None = None


@dataclass(frozen=True)
class _Sota:
    metrics: tuple[str, ...] = ()
    rows: tuple[_Row, ...] = ()


@dataclass(frozen=True)
class _Dataset:
    dataset: str = ""
    subdataset: str = ""
    sota: _Sota | None = None
    subdatasets: tuple["_Dataset", ...] = ()


@dataclass(frozen=True)
class _Task:
    task: str
    datasets: tuple[_Dataset, ...] = ()
    subtasks: tuple["_Task", ...] = ()


def read_evaluation_tables(path: Path, limits: Limits = LIMITS) -> Taxonomy:
    try:
        tasks = msgspec.json.decode(read_text(path, limits), type=tuple[_Task, ...])
    except (msgspec.DecodeError, RecursionError) as error:
        raise TelinError(f"{path}: these are not Papers with Code's evaluation tables: {error}") from error
    # A subtask can stand under several parents, so a row may come more than once.
    entries: dict[tuple[str, str, str], dict[tuple[Decimal, str, str, str], None]] = {}
    for task, dataset, sota in _tables(tasks):
        for metric in sota.metrics:
            if all(names := (task.strip(), dataset.strip(), metric.strip())):
                entries.setdefault(names, {}).update(dict.fromkeys(_entries(sota.rows, metric)))
    if not entries:
        raise TelinError(f"{path}: the taxonomy lists no board: no task has a dataset with metrics under 'sota'")
    boards = tuple(Board(*names, _range([entry[0] for entry in entries[names]]), None) for names in sorted(entries))
    known = (KnownScore(index, *entry) for index, board in enumerate(boards) for entry in entries[board.names])
    return Taxonomy(boards, tuple(known))


def _tables(tasks: Sequence[_Task]) -> Iterator[tuple[str, str, _Sota]]:
    for task in tasks:
        datasets = list(task.datasets)
        for dataset in datasets:
            datasets += dataset.subdatasets
            if dataset.sota:
                yield task.task, dataset.subdataset or dataset.dataset, dataset.sota
        yield from _tables(task.subtasks)


def _entries(rows: Sequence[_Row], metric: str) -> Iterator[tuple[Decimal, str, str, str]]:
    """Values are free text: "N/A" and "YES" are no scores."""
    for row in rows:
        if len(numbers := parse_numbers(str(row.metrics.get(metric)).strip())) == 1:
            yield Decimal(numbers[0].value), row.model_name or "", arxiv_id(row.paper_url or ""), row.paper_title or ""


def _range(scores: Sequence[Decimal]) -> str:
    for name, low, high in (("0-1", 0, 1), ("1-100", 1, 100)):
        if scores and sum(low <= score <= high for score in scores) >= _SHARE_IN_RANGE * len(scores):
            return name
    return ""
