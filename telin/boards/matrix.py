"""Models by benchmarks: a benchmark's usual board, and the one number that stands for a model there."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from telin.boards.conflicts import agree
from telin.boards.models import Model, Models
from telin.boards.ranking import sure_enough
from telin.link.catalogue import Catalogue
from telin.link.names import name_key
from telin.records import Result

Board = tuple[str, str, str]

_SOLVED = {"accuracy", "top1accuracy", "normalizedaccuracy", "em", "pass1"}
"""Papers give the share of a benchmark's questions that are answered right under any of these names."""


@dataclass(frozen=True)
class Cell:
    result: Result
    disagreeing: tuple[Result, ...]
    """One from each other paper that prints another number, and states no other setting."""
    others: tuple[Result, ...]
    """One for each other setting that the model has there."""


def usual_board(results: Sequence[Result], catalogue: Catalogue) -> Board:
    """Of one dataset's results: the catalogue's first task and metric that they have, else what most papers print."""
    papers = Counter(board for board, _ in {(one.board, one.paper) for one in results})
    entries = Counter(one.board for one in results)
    keys = {name_key(name) for _, dataset, _ in papers for name in (dataset, dataset.partition(" (")[0])}
    uses = [use for one in catalogue.benchmarks if name_key(one.name) in keys for use in one.uses]
    listed = [(name_key(use.task), name_key(metric)) for use in uses for metric in use.metrics]

    def standing(board: Board) -> tuple[object, ...]:
        task, metric = name_key(board[0]), name_key(board[2])
        places = [(task != usual[0], place) for place, usual in enumerate(listed) if usual[1] == metric]
        return not places, min(places, default=()), -papers[board], -entries[board], board

    return min(papers, key=standing)


def with_namesakes(board: Board, results: Sequence[Result]) -> list[Result]:
    """A board's results, and those of its dataset whose metric is the same under another name and on one scale."""
    on_board = [one for one in results if one.board == board]
    if name_key(board[2]) not in _SOLVED:
        return on_board
    boards = defaultdict(list)
    for one in results:
        if one.board != board and one.board[:2] == board[:2] and name_key(one.metric) in _SOLVED:
            boards[one.board].append(one)
    alike = (others for others in boards.values() if _in_percent(others) == _in_percent(on_board))
    return [*on_board, *(one for others in alike for one in others)]


def cells(board: Board, results: Iterable[Result], models: Models, hidden: Iterable[Result] = ()) -> dict[Model, Cell]:
    """`results` may fill the column, and one on another board fills only a gap. `hidden` ones can still disagree."""
    by_model, unseen = defaultdict(list), defaultdict(list)
    for result in results:
        if not models.of(result).is_only_a_value:
            by_model[models.of(result)].append(result)
    for result in hidden:
        unseen[models.of(result)].append(result)
    settings = Counter(setting for found in by_model.values() for setting in {one.setting for one in found})
    return {model: _cell(board, model, found, unseen[model], settings) for model, found in by_model.items()}


def sure_cells(board: Board, column: Mapping[Model, Cell], least: float) -> dict[Model, Cell]:
    """Those with that confidence, and the column's leader. No other number takes the place of a hidden one."""

    def sure(results: Sequence[Result]) -> tuple[Result, ...]:
        return tuple(one for one in results if one.confidence >= least)

    scores = {replace(cell.result, metric=board[2]): (model, cell) for model, cell in column.items()}
    shown = (scores[one] for one in sure_enough(list(scores), least))
    return {model: Cell(cell.result, sure(cell.disagreeing), sure(cell.others)) for model, cell in shown}


def shared_setting(column: Iterable[Cell]) -> str:
    """Empty unless all of them state the same."""
    settings = {cell.result.setting for cell in column}
    return settings.pop() if len(settings) == 1 else ""


def _cell(
    board: Board, model: Model, results: Sequence[Result], hidden: Sequence[Result], settings: Mapping[str, int]
) -> Cell:
    """The model's own paper first, then the column's commonest setting, then what most papers print."""

    def standing(one: Result) -> tuple[object, ...]:
        papers = {other.paper for other in results if _is_comparable(one, other) and agree([one], [other])}
        # A paper that says how it ran a model is worth more than one that is silent.
        is_unsaid = not one.setting and any(other.setting for other in results if _is_elsewhere(one, other))
        source = one.paper != model.paper, one.board != board
        run = is_unsaid, -settings[one.setting], len(one.setting), one.setting
        return *source, *run, -len(papers), not one.best, -one.confidence, one.paper, one.table, one.row, one.col

    chosen, *rest = sorted(results, key=standing)
    by_paper, by_setting = defaultdict(list), dict[str, Result]()
    for one in (*rest, *hidden):
        if _is_comparable(chosen, one) and (one.setting == chosen.setting or _is_elsewhere(chosen, one)):
            by_paper[one.paper].append(one)
        elif one.setting != chosen.setting:
            by_setting.setdefault(one.setting, one)
    differing = (
        theirs[0] for paper, theirs in by_paper.items() if paper != chosen.paper and not agree([chosen], theirs)
    )
    return Cell(chosen, tuple(differing), tuple(by_setting.values()))


def _is_comparable(one: Result, other: Result) -> bool:
    return one.board == other.board and (one.setting == other.setting or not (one.setting and other.setting))


def _is_elsewhere(one: Result, other: Result) -> bool:
    return (one.paper, one.table) != (other.paper, other.table)


def _in_percent(results: Iterable[Result]) -> bool:
    return any(one.score > 1 for one in results)
