"""What a board gives under each of the site's filters, worked out by the rules of the other exports."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import get_args

from telin.boards.matrix import Board, Cell, cells, shared_setting, sure_cells, usual_board, with_namesakes
from telin.boards.models import Cost, Models
from telin.boards.pareto import pareto_points
from telin.boards.ranking import Leaderboard
from telin.io.export.findings import Findings
from telin.io.export.site.tables import Json
from telin.io.export.wording import plain
from telin.records import Result

NO_SETTING = "(none)"

IndexOf = Callable[[Result], int]


def fronts(board: Leaderboard, models: Models, index_of: IndexOf) -> Iterator[Json]:
    """The Pareto fronts of its entries: all or the papers' own, in any setting or in one."""
    for own in (False, True):
        for setting, results in _by_setting([one.result for one in board.entries if one.result.own or not own]).items():
            points = {cost: pareto_points(results, models, cost) for cost in get_args(Cost)}
            front = {cost: [index_of(one.result) for one in found if one.on_front] for cost, found in points.items()}
            if any(front.values()):
                yield {"own": own, "setting": setting, **front}


class Columns:
    """Each board's column of the matrix, in any setting or in one."""

    def __init__(self, findings: Findings) -> None:
        self._findings, self._of_dataset = findings, defaultdict[str, list[Result]](list)
        for one in findings.candidates:
            self._of_dataset[one.dataset].append(one)
        self.usual = {usual_board(results, findings.catalogue) for results in self._of_dataset.values()}

    def of(self, board: Board) -> Iterator[tuple[str, list[Cell]]]:
        results = self._of_dataset[board[1]]
        on_board = [one for one in results if one.board == board]
        fillers = with_namesakes(board, results) if board in self.usual else on_board
        for setting, stating in _by_setting(fillers).items():
            shown = set(stating)
            column = cells(board, stating, self._findings.models, (one for one in fillers if one not in shown))
            if sure := sure_cells(board, column, self._findings.min_confidence):
                yield setting, list(sure.values())

    def as_json(self, board: Board, index_of: IndexOf) -> Iterator[Json]:
        """A cell's result is followed by those that disagree."""
        for setting, column in self.of(board):
            yield {
                "setting": setting,
                "shared": plain(shared_setting(column)),
                "cells": [[index_of(one) for one in (cell.result, *cell.disagreeing)] for cell in column],
            }


def with_column_leaders(findings: Findings) -> Findings:
    """However unsure, since a reader who picks a setting or a matrix would see a worse score lead."""
    if not findings.unsure:
        return findings
    columns, boards = Columns(findings), {one.board for one in findings.candidates}
    shown = {cell.result for board in boards for _, column in columns.of(board) for cell in column}
    leaders, unsure = ([one for one in findings.unsure if (one in shown) is kept] for kept in (True, False))
    return replace(findings, results=[*findings.results, *leaders], unsure=unsure)


def _by_setting(results: list[Result]) -> dict[str, list[Result]]:
    """All of them are under the empty setting."""
    found = {"": results}
    for one in results:
        found.setdefault(plain(one.setting) or NO_SETTING, []).append(one)
    return found
