"""The matrix against labels of every number: are its cells right, and how much of what is printed does it hold?"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import NamedTuple

from telin.errors import TelinError
from telin.io.export.findings import Findings
from telin.io.export.matrix.sources import filled
from telin.io.export.matrix.table import Column, Request, Row, matrix
from telin.io.files.tabular import read_rows
from telin.lab.evaluation.cell_labels import (
    MAIN,
    UNLABELLED,
    Labelled,
    Labels,
    is_dataset,
    is_metric,
    is_model,
    loose_key,
    telling,
)
from telin.read.arxiv_ids import unversioned
from telin.records import Result

Costs = Mapping[tuple[str, str, int, int], tuple[int | None, int | None]]
"""Size and FLOPs, by a label's paper, table, row and column."""


class _Judged(NamedTuple):
    row: Row
    result: Result
    label: Labelled | None
    faults: tuple[str, ...]


def read_costs(path: Path) -> Costs:
    costs = {}
    for line, row in read_rows(path, ("paper", "table", "row", "col", "params", "flops")):
        try:
            params, flops = (int(Decimal(row[name])) if row[name] else None for name in ("params", "flops"))
            costs[row["paper"], row["table"], int(row["row"]), int(row["col"])] = params, flops
        except (ValueError, InvalidOperation) as error:
            raise TelinError(f"{path}, line {line}: a row, column, size or FLOPs is no number") from error
    return costs


class MatrixCheck:
    def __init__(self, findings: Findings, datasets: Sequence[str], labels: Labels, costs: Costs) -> None:
        self._findings, self._costs = findings, costs
        table = matrix(findings, Request({"dataset": datasets}))
        every = [label for of_paper in labels.by_paper.values() for label in of_paper]
        self._printing, self._found = defaultdict(list), defaultdict(list)
        for label in every:
            self._printing[label.paper, label.page, label.score].append(label)
        for result in findings.results:
            for key in _keys(result):
                self._found[key].append(result)
        labelled = (
            (row, column, cell.result)
            for row, column, cell in filled(table)
            if cell.result.page <= labels.last_pages.get(unversioned(cell.result.paper), 0)
        )
        self._cells = [one for cell in labelled if (one := self._judged(*cell))]
        self._printed = [
            (column, label)
            for column in table.columns
            for label in every
            if label.kind == MAIN and _is_of(column, label)
        ]
        self._holding = {
            label: row
            for row, column, cell in filled(table)
            for of, label in self._printed
            if of is column and _holds(row, cell.result, label)
        }

    def measures(self) -> dict[str, tuple[int, int]]:
        """How many are right, and of how many; docs/measurements.md defines the main ones.

        "not false" forgives a missing setting, and "one a model" counts once a model that has several settings.
        """
        pairs = defaultdict(list)
        for column, label in self._printed:
            pairs[column.board, label.paper, loose_key(label.model[0])].append(label in self._holding)
        flags = {
            "cells": [not one.faults for one in self._cells],
            "numbers": [not {"dataset", "metric", "no result"} & set(one.faults) for one in self._cells],
            "models": [not {"model", "no result"} & set(one.faults) for one in self._cells],
            "settings": [not {"setting", "no setting", "no result"} & set(one.faults) for one in self._cells],
            "not false": [set(one.faults) <= {"no setting"} for one in self._cells],
            "held": [label in self._holding for _, label in self._printed],
            "one a model": [any(held) for held in pairs.values()],
        }
        if self._costs:
            flags["costs"] = [not wrong for _, wrong in self._cost_checks()]
            flags["all costs"] = [
                label in self._holding and not _cost_faults(self._holding[label], printed)
                for _, label in self._printed
                if any(printed := self._costs.get(_place(label), ()))
            ]
        return {measure: (sum(found), len(found)) for measure, found in flags.items()}

    def errors(self) -> Iterator[Sequence[str]]:
        yield "fault", "paper", "page", "dataset", "score", "model", "setting", "label_model", "label_setting", "detail"
        wrong = [(one, "+".join(one.faults), "") for one in self._cells if one.faults]
        wrong += [
            (one, "+".join(faults), f"{one.row.params} {one.row.flops}")
            for one, faults in self._cost_checks()
            if faults
        ]
        for (row, result, label, _), fault, detail in wrong:
            said = (label.model[0], label.setting) if label else ("", "")
            yield (
                fault,
                result.paper,
                str(result.page),
                result.dataset,
                str(result.score),
                row.name,
                result.setting,
                *said,
                detail,
            )
        for column, label in self._printed:
            if label not in self._holding:
                why, model, setting, detail = self._why_missed(column, label)
                place = label.paper, str(label.page), column.name, str(label.score)
                yield f"missed: {why}", *place, model, setting, label.model[0], label.setting, detail

    def _judged(self, row: Row, column: Column, result: Result) -> _Judged | None:
        """None for a number that counts neither way."""
        same = [label for key in _keys(result) for label in self._printing[key]]
        same.sort(key=lambda label: (label.row, label.col) != (result.row, result.col))
        judged = (_Judged(row, result, label, _faults(row, column, result, label)) for label in same)
        best = min(judged, key=lambda one: len(one.faults), default=_Judged(row, result, None, ("no result",)))
        return None if best.label and best.label.kind == UNLABELLED else best

    def _cost_checks(self) -> Iterator[tuple[_Judged, list[str]]]:
        for one in self._cells:
            if one.label and any(printed := self._costs.get(_place(one.label), ())):
                yield one, _cost_faults(one.row, printed)

    def _why_missed(self, column: Column, label: Labelled) -> tuple[str, str, str, str]:
        found = self._found[label.paper, label.page, label.score]
        if not found:
            return "no result", "", "", ""
        one = min(found, key=lambda one: (one.dataset != column.board[1], not is_model(one.model, one.setting, label)))
        cell = column.cells.get(self._findings.models.of(one))
        if one.dataset != column.board[1] or not is_metric(one.metric, label):
            why, detail = "another board", f"{one.dataset} / {one.metric}"
        elif cell and cell.result.score == one.score:
            why, detail = "another name", ""
        elif cell:
            why = (
                "another setting has the cell" if cell.result.setting != one.setting else "another number has the cell"
            )
            detail = f"{cell.result.score} of {cell.result.paper}, p. {cell.result.page}"
        else:
            why, detail = "another board" if one.ranked else "not ranked", one.remark or one.metric
        return why, one.model, one.setting, detail


def _keys(result: Result) -> list[tuple[str, int, Decimal]]:
    forms = dict.fromkeys((result.score, result.score * 100, result.score / 100))
    return [(unversioned(result.paper), result.page, score) for score in forms]


def _name(row: Row) -> str:
    """Without its paper's title."""
    return row.name.partition(" [")[0]


def _place(label: Labelled) -> tuple[str, str, int, int]:
    return label.paper, label.table, label.row, label.col


def _is_whole(dataset: str, label: Labelled) -> bool:
    return is_dataset(dataset, label) and any(label.subset) == (" (" in dataset)


def _is_of(column: Column, label: Labelled) -> bool:
    return _is_whole(column.board[1], label) and is_metric(column.board[2], label)


def _holds(row: Row, result: Result, label: Labelled) -> bool:
    """Wherever the cell's number is from: papers quote each other."""
    return label.score in (key[2] for key in _keys(result)) and is_model(_name(row), result.setting, label)


def _faults(row: Row, column: Column, result: Result, label: Labelled) -> tuple[str, ...]:
    """A setting is right only if it says all that the label does, and no more."""
    said = set(telling(result.setting))
    stated = [set(telling(setting)) for setting in label.setting.split("|")]
    is_part = any(said < setting for setting in stated)
    right = {
        "dataset": _is_whole(column.board[1], label),
        "metric": is_metric(result.metric, label),
        "model": is_model(_name(row), result.setting, label),
        "no setting" if is_part else "setting": said in stated,
    }
    return tuple(name for name in right if not right[name])


def _cost_faults(row: Row, printed: Sequence[int | None]) -> list[str]:
    return [
        name for name, count in zip(("params", "flops"), printed, strict=True) if count and getattr(row, name) != count
    ]
