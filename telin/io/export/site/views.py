"""What a board gives under each of the site's filters, worked out by the rules of the other exports."""

from collections.abc import Callable, Iterator
from typing import get_args

from telin.boards.matrix import Board, cells, shared_setting
from telin.boards.models import Cost, Models
from telin.boards.pareto import pareto_points
from telin.boards.ranking import Leaderboard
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


def columns(board: Board, fillers: list[Result], models: Models, index_of: IndexOf) -> Iterator[Json]:
    """Its column of the matrix, in any setting or in one. A cell's result is followed by those that disagree."""
    for setting, results in _by_setting(fillers).items():
        shown = set(results)
        column = cells(board, results, models, (one for one in fillers if one not in shown)).values()
        yield {
            "setting": setting,
            "shared": plain(shared_setting(column)),
            "cells": [[index_of(one) for one in (cell.result, *cell.disagreeing)] for cell in column],
        }


def _by_setting(results: list[Result]) -> dict[str, list[Result]]:
    """All of them are under the empty setting."""
    found = {"": results}
    for one in results:
        found.setdefault(plain(one.setting) or NO_SETTING, []).append(one)
    return found
