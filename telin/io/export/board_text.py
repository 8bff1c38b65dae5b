"""Boards as lines for the terminal."""

from collections.abc import Callable, Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from telin.boards.ranking import Leaderboard
from telin.io.export.findings import has_words
from telin.io.export.wording import OCR_NOTE, arrow, board_label, model_label, plain, score_text

_GAP = "  "
_NARROWEST = 8


def matching(boards: Sequence[Leaderboard], query: Sequence[str]) -> list[Leaderboard]:
    """Those whose names hold the query as a phrase; failing that, each of its words; failing that, parts of words."""
    labels = [board_label(board.entries[0].result.board) for board in boards]
    terms = " ".join(query).replace(" / ", " ").split()
    tests: tuple[Callable[[str], bool], ...] = (
        lambda label: all(has_words(label, phrase) for phrase in query),
        lambda label: all(has_words(label, term) for term in terms),
        lambda label: all(term.casefold() in label.casefold() for term in terms),
    )
    found = ([board for board, label in zip(boards, labels, strict=True) if test(label)] for test in tests)
    return next(filter(None, found), [])


def board_list(boards: Sequence[Leaderboard], width: int | None) -> Iterator[Text]:
    rows = []
    for board in sorted(boards, key=lambda board: -len(board.entries)):
        one = board.entries[0].result
        metric = f"{one.metric} {arrow(one.higher_is_better)}"
        best = f"{one.score:f}" + " †" * one.ocr
        rows.append([str(len(board.entries)), one.task, one.dataset, metric, best, model_label(one)])
    yield from _columns(["Entries", "Task", "Dataset", "Metric", "Best", "Model"], rows, (0, 4), width)
    if any(board.entries[0].result.ocr for board in boards):
        yield Text(f"† {OCR_NOTE}")


def board_lines(board: Leaderboard, width: int | None) -> Iterator[Text]:
    leader = board.entries[0].result
    yield Text(f"{board_label(leader.board)} {arrow(leader.higher_is_better)}", "bold cyan")
    rows = []
    for entry in board.entries:
        one = entry.result
        score, paper = score_text(one) + " †" * one.ocr, one.paper if one.own else f"quoted in {one.paper}"
        rows.append([str(entry.rank), score, model_label(one), f"{one.confidence:.2f}", str(one.page), paper])
    yield from _columns(["Rank", "Score", "Model", "Confidence", "Page", "Paper"], rows, (0, 1, 3, 4), width)
    if any(entry.result.ocr for entry in board.entries):
        yield Text(f"† {OCR_NOTE}")


def _columns(heads: list[str], rows: list[list[str]], numbers: Sequence[int], width: int | None) -> Iterator[Text]:
    """To fit a `width` the widest names are cut, and never a number."""
    lines = [heads, *([plain(cell) for cell in row] for row in rows)]
    sizes = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    names = [column for column in range(len(heads)) if column not in numbers]
    while width and sum(sizes) + len(_GAP) * (len(sizes) - 1) > width:
        if sizes[widest := max(names, key=sizes.__getitem__)] <= _NARROWEST:
            break
        sizes[widest] -= 1
    for line in lines:
        cells = (
            cell.rjust(size) if column in numbers else _fitted(cell, size)
            for column, (cell, size) in enumerate(zip(line, sizes, strict=True))
        )
        yield Text(_GAP.join(cells).rstrip(), "bold" if line is heads else "")


def _fitted(text: str, size: int) -> str:
    return set_cell_size(text, size) if cell_len(text) <= size else set_cell_size(text, size - 1) + "…"
