"""Boards as lines for the terminal."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from telin.boards.changes import BoardChange
from telin.boards.ranking import Leaderboard
from telin.io.export.selection import has_words
from telin.io.export.wording import arrow, board_label, has_settings, marks, model_label, notes, plain, score_text
from telin.records import Result

_GAP = "  "
_NARROWEST = 8
_NUMBERS = ("Entries", "Best", "Rank", "Score", "Confidence", "Page")

Board = TypeVar("Board", Leaderboard, BoardChange)


def matching(boards: Sequence[Board], query: Sequence[str]) -> list[Board]:
    """Those whose names hold the query as a phrase; failing that, each of its words; failing that, parts of words."""
    labels = [board_label(one.board if isinstance(one, BoardChange) else one.entries[0].result.board) for one in boards]
    terms = " ".join(query).replace(" / ", " ").split()
    tests: tuple[Callable[[str], bool], ...] = (
        lambda label: all(has_words(label, phrase) for phrase in query),
        lambda label: all(has_words(label, term) for term in terms),
        lambda label: all(term.casefold() in label.casefold() for term in terms),
    )
    found = ([board for board, label in zip(boards, labels, strict=True) if test(label)] for test in tests)
    return next(filter(None, found), [])


def board_list(boards: Sequence[Leaderboard], width: int | None) -> Iterator[Text]:
    boards = sorted(boards, key=lambda board: -len(board.entries))
    leaders = [board.entries[0].result for board in boards]
    columns = {
        "Entries": [str(len(board.entries)) for board in boards],
        "Task": [one.task for one in leaders],
        "Dataset": [one.dataset for one in leaders],
        "Metric": [f"{one.metric} {arrow(one.higher_is_better)}" for one in leaders],
        "Best": [f"{one.score:f}{marks(one)}" for one in leaders],
        **_systems(leaders),
    }
    yield from _columns(columns, width)
    yield from _notes(leaders)


def board_lines(board: Leaderboard, width: int | None) -> Iterator[Text]:
    results = [entry.result for entry in board.entries]
    yield Text(f"{board_label(results[0].board)} {arrow(results[0].higher_is_better)}", "bold cyan")
    columns = {
        "Rank": [str(entry.rank) for entry in board.entries],
        "Score": [score_text(one) + marks(one) for one in results],
        **_systems(results),
        "Confidence": [f"{one.confidence:.2f}" for one in results],
        "Page": [str(one.page) for one in results],
        "Paper": [one.paper if one.own else f"quoted in {one.paper}" for one in results],
    }
    yield from _columns(columns, width)
    yield from _notes(results)


def _systems(results: Sequence[Result]) -> dict[str, list[str]]:
    settings = {"Setting": [one.setting for one in results]} if has_settings(results) else {}
    return {"Model": [model_label(one) for one in results], **settings}


def _notes(results: Sequence[Result]) -> Iterator[Text]:
    return (Text(f"{mark} {note}") for mark, note in notes(results).items())


def _columns(columns: dict[str, list[str]], width: int | None) -> Iterator[Text]:
    """To fit a `width` the widest names are cut, and never a number."""
    heads = list(columns)
    lines = [heads, *([plain(cell) for cell in row] for row in zip(*columns.values(), strict=True))]
    sizes = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    names = [column for column, head in enumerate(heads) if head not in _NUMBERS]
    while width and sum(sizes) + len(_GAP) * (len(sizes) - 1) > width:
        if sizes[widest := max(names, key=sizes.__getitem__)] <= _NARROWEST:
            break
        sizes[widest] -= 1
    for line in lines:
        cells = (
            _fitted(cell, size) if column in names else cell.rjust(size)
            for column, (cell, size) in enumerate(zip(line, sizes, strict=True))
        )
        yield Text(_GAP.join(cells).rstrip(), "bold" if line is heads else "")


def _fitted(text: str, size: int) -> str:
    return set_cell_size(text, size) if cell_len(text) <= size else set_cell_size(text, size - 1) + "…"
