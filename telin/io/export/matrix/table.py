"""The columns and rows that a user asks for."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import get_args

from telin.boards.matrix import Board, Cell, cells, shared_setting, sure_cells, usual_board, with_namesakes
from telin.boards.models import Cost, Model, family_key, what_costs_count
from telin.boards.pareto import merit
from telin.errors import TelinError
from telin.io.export.findings import Findings
from telin.io.export.selection import has_words
from telin.io.export.wording import board_label, plain, with_paper
from telin.link.names import name_words
from telin.records import DOUBTED_NAMES, DOUBTED_NUMBER, Result

logger = logging.getLogger(__name__)

ORDERS = ("name", "params", "flops", "date")
_NAMED_IN_A_WARNING = 3


@dataclass(frozen=True)
class Request:
    """The flags of `telin export`."""

    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What is asked of the task, dataset, metric, model and setting."""
    own: bool = False
    min_confidence: float = 0.0
    top: int | None = None
    sort: str = ""


@dataclass(frozen=True)
class Column:
    board: Board
    name: str
    """The benchmark, and what tells it from another column of that benchmark."""
    higher_is_better: bool
    cells: Mapping[Model, Cell]

    @property
    def setting(self) -> str:
        return shared_setting(self.cells.values())

    @property
    def metric(self) -> str:
        metrics = {cell.result.metric for cell in self.cells.values()}
        return metrics.pop() if len(metrics) == 1 else self.board[2]

    @property
    def podium(self) -> list[Decimal]:
        """The best score and the second."""
        return sorted({cell.result.score for cell in self.cells.values()}, reverse=self.higher_is_better)[:2]


@dataclass(frozen=True)
class Row:
    model: Model
    name: str
    params: int | None
    flops: int | None
    cells: tuple[Cell | None, ...]

    @property
    def results(self) -> list[Result]:
        return [cell.result for cell in self.cells if cell]


@dataclass(frozen=True)
class Matrix:
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]


def matrix(findings: Findings, request: Request) -> Matrix:
    if request.top is not None and request.top < 1:
        raise TelinError(f"--top is {request.top}; it must be 1 or more")
    columns = _columns(findings, request)
    models = list(dict.fromkeys(model for column in columns for model in column.cells))
    if not models:
        raise TelinError(f"There is no board to export{' under these filters' * bool(findings.boards)}")
    order = request.sort.strip().lower()
    leading = [] if order in ("", *ORDERS) else [_column_called(request.sort, columns)]
    costing = {cost: _costing(columns, cost, findings) for cost in get_args(Cost)}
    rows = [_row(model, columns, costing, findings) for model in models]
    rows = sorted(rows, key=lambda row: (_standing(row.model, [*leading, *columns]), row.model.key))[: request.top]
    if order in ORDERS:
        rows.sort(key=lambda row: _order(row, order, findings))
    shown = {row.model for row in rows}
    columns = [
        replace(one, cells={model: one.cells[model] for model in one.cells if model in shown}) for one in columns
    ]
    for column in (one for one in columns if not one.cells and request.names.get("dataset")):
        logger.warning("None of the models that are shown has a score on %s", board_label(column.board))
    if request.names.get("dataset"):
        _warn_of_doubted_scores(columns, findings)
    kept = [index for index, one in enumerate(columns) if one.cells or request.names.get("dataset")]
    repeated = Counter(row.name.casefold() for row in rows)
    return Matrix(
        tuple(columns[index] for index in kept),
        tuple(replace(row, name=_name(row, repeated), cells=tuple(row.cells[index] for index in kept)) for row in rows),
    )


def _warn_of_doubted_scores(columns: Sequence[Column], findings: Findings) -> None:
    """A better score than the one in bold may be among them."""
    doubted = [one for one in findings.results if one.remark in (DOUBTED_NAMES, DOUBTED_NUMBER)]
    for column in columns:
        if papers := Counter(one.paper for one in doubted if one.dataset == column.board[1]):
            named = ", ".join(plain(paper) for paper, _ in papers.most_common(_NAMED_IN_A_WARNING))
            more = f" and {len(papers) - _NAMED_IN_A_WARNING} more" * (len(papers) > _NAMED_IN_A_WARNING)
            logger.warning(
                "%s: scores left out as doubtful: %d, in %s%s. `telin review` can rank them",
                *(column.name, papers.total(), named, more),
            )


def asked_boards(findings: Findings, names: Mapping[str, Sequence[str]]) -> dict[Board, list[Result]]:
    """In the order asked for, each with the results that may fill it. A benchmark has its usual metric unless told."""
    selection, results = findings.selection, findings.candidates
    if tasks := names.get("task"):
        results = [one for query in tasks for one in selection.named("task", query, results)]
    groups: dict[tuple[str, str], list[Result]] = {}
    for found in [selection.named("dataset", query, results) for query in names.get("dataset", ())] or [results]:
        of_query = defaultdict(list)
        for one in dict.fromkeys(found):
            of_query[one.task * bool(tasks), one.dataset].append(one)
        groups |= sorted(of_query.items(), key=lambda group: (-len(group[1]), group[0]))
    asked = [one for group in groups.values() for one in group]
    metrics = dict.fromkeys(
        one.metric for query in names.get("metric", ()) for one in selection.named("metric", query, asked)
    )
    boards = {}
    for group in groups.values():
        having = [found for metric in metrics if (found := [one for one in group if one.metric == metric])]
        for found in having:
            board = usual_board(found, findings.catalogue)
            boards[board] = [one for one in found if one.board == board]
        if not having and (names.get("dataset") or not metrics):
            board = usual_board(group, findings.catalogue)
            boards[board] = with_namesakes(board, group)
    return boards


def narrowed(findings: Findings, results: Sequence[Result], request: Request) -> set[Result]:
    """By owner, model and setting."""
    names = {kind: request.names.get(kind, ()) for kind in ("model", "setting")}
    owned = [one for one in results if one.own or not request.own]
    kept = findings.selection.filtered(names, owned)
    findings.selection.check(names, owned, kept)
    return set(kept)


def _columns(findings: Findings, request: Request) -> list[Column]:
    boards = asked_boards(findings, request.names)
    wanted = narrowed(findings, [one for results in boards.values() for one in results], request)
    columns, least = [], max(request.min_confidence, findings.min_confidence)
    for (board, results), name in zip(boards.items(), _heads(list(boards)), strict=True):
        shown, hidden = ([one for one in results if (one in wanted) is kept] for kept in (True, False))
        chosen = sure_cells(board, cells(board, shown, findings.models, hidden), least)
        columns.append(Column(board, name, results[0].higher_is_better, chosen))
    return columns


def _heads(boards: Sequence[Board]) -> Iterator[str]:
    for task, dataset, _ in boards:
        has_two_tasks = any(other[1] == dataset and other[0] != task for other in boards)
        yield plain(f"{dataset}, {task}" if has_two_tasks and task else dataset)


def _column_called(query: str, columns: Sequence[Column]) -> Column:
    same = [one for one in columns if name_words(one.name) == name_words(query)]
    if found := same or [one for one in columns if has_words(f"{one.name} {one.metric}", query)]:
        return found[0]
    choices = ", ".join([*ORDERS, *dict.fromkeys(one.name for one in columns[:10])])
    raise TelinError(f"--sort {plain(query)}: it is no order and no column; the choices are {choices}")


def _costing(columns: Sequence[Column], cost: Cost, findings: Findings) -> list[Column]:
    """The first column that gives this cost, and those whose costs compare with its."""
    giving = [one for one in columns if any(findings.models.cost(cell.result, cost) for cell in one.cells.values())]
    return [one for one in giving if what_costs_count(one.board[0]) == what_costs_count(giving[0].board[0])]


def _row(model: Model, columns: Sequence[Column], costing: Mapping[Cost, Sequence[Column]], findings: Findings) -> Row:
    found = tuple(column.cells.get(model) for column in columns)

    def first(cost: Cost) -> int | None:
        results = (column.cells[model].result for column in costing[cost] if model in column.cells)
        return next(filter(None, (findings.models.cost(result, cost) for result in results)), None)

    # "Swin-T 224²" says more than "Swin-T", as long as every cell's table says so.
    printed, *others = {cell.result.model for cell in found if cell}
    says_more = not others and set(name_words(model.name)) < set(name_words(printed))
    return Row(model, plain(printed if says_more else model.name), first("params"), first("flops"), found)


def _name(row: Row, repeated: Mapping[str, int]) -> str:
    is_unclear = row.model.is_local or repeated[row.name.casefold()] > 1
    return with_paper(row.name, row.results[0]) if is_unclear else row.name


def _standing(model: Model, columns: Sequence[Column]) -> list[tuple[bool, Decimal]]:
    found = (column.cells.get(model) for column in columns)
    return [(False, -merit(cell.result)) if cell else (True, Decimal(0)) for cell in found]


def _order(row: Row, order: str, findings: Findings) -> tuple[object, ...]:
    """What is unknown comes last, and a family's sizes ascend."""
    if order == "name":
        return family_key(row.model.name), row.params or 0, row.name
    if order == "date":
        date = findings.sources[row.model.paper].paper.date if row.model.paper else ""
        return not date, date
    count = row.params if order == "params" else row.flops
    return not count, count or 0
