"""What the link found, stored and written as CSV files. Only a paper or a board that has changed is set again."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from telin.boards.ranking import Leaderboard, leaderboards, own_best, sure_enough, unsure_leaders
from telin.errors import TelinError
from telin.io.export.csv_files import csv_bytes, holds_other_than, write_parts
from telin.io.export.outputs import (
    PaperReport,
    Sheet,
    conflict_sheet,
    leaderboard_sheet,
    report_sheet,
    result_sheet,
    sheets,
)
from telin.read.runtime.garbage import no_garbage_collection
from telin.read.runtime.timing import timed
from telin.records import Result
from telin.run.collection import Collection
from telin.run.link import Linked, LinkOptions
from telin.run.steps import Marks, on_boards
from telin.store import Workspace, has_workspace
from telin.store.found import Found
from telin.store.memo import Memo

_HEADS = sheets([], [], [], [])
_TELLING_COLUMNS = 3
"""How many of its first columns show that a CSV file is one of ours."""


class BoardLines(NamedTuple):
    entries: int
    leader: Result | None
    unsure_leaders: list[Result]
    papers: list[str]
    """Those that are credited with an entry."""
    leaderboard: bytes
    conflicts: bytes


class PaperLines(NamedTuple):
    results: int
    by_ocr: int
    reason: tuple[str, int]
    """Why most of its results would have no entry, and how many."""
    best: bytes


@dataclass(frozen=True)
class Tabulation:
    """The rows of the files, and what a summary says of them."""

    papers: Mapping[str, PaperLines]
    boards: Sequence[BoardLines]
    result_lines: Callable[[], Iterator[bytes]]

    @property
    def unsure_boards(self) -> list[Leaderboard]:
        """With only their leaders that are under the least confidence."""
        return leaderboards(one for board in self.boards for one in board.unsure_leaders)


def tabulated(marks: Mapping[str, Marks], found: Callable[[str], Found], memo: Memo, least: float) -> Tabulation:
    """`least` is the confidence under which results are hidden."""
    of_boards = memo.of_groups(
        ("board", least),
        {name: own.boards for name, own in marks.items()},
        lambda name: on_boards(found(name)),
        lambda _, parts: _board_lines(parts, least),
    )
    lines = (msgspec.msgpack.decode(of_boards.pop(board), type=BoardLines) for board in sorted(of_boards))
    boards, leading = [board for board in lines if board.entries], defaultdict(list)
    for result in (result for board in boards for result in board.unsure_leaders):
        leading[result.paper].append(result.place)
    keys = {name: memo.key("lines", marks[name].whole, least, leading[name]) for name in sorted(marks)}

    def shown(name: str) -> list[Result]:
        return [one for one in found(name).results if one.confidence >= least or one.place in leading[name]]

    def result_lines(name: str) -> bytes:
        return _rows(result_sheet(shown(name)))

    def paper_lines(name: str) -> PaperLines:
        memo.put(of_results[name], result_lines(name))
        return _paper_lines(shown(name))

    of_results = {name: f"{key} results" for name, key in keys.items()}
    papers = memo.all(keys, PaperLines, paper_lines)
    return Tabulation(papers, boards, lambda: (rows for _, rows in memo.each(of_results, bytes, result_lines)))


def _board_lines(parts: Mapping[str, bytes], least: float) -> BoardLines:
    results = [one for name in sorted(parts) for one in msgspec.msgpack.decode(parts[name], type=list[Result])]
    boards = leaderboards(shown := sure_enough(results, least))
    entered = [entry.result for board in boards for entry in board.entries]
    return BoardLines(
        len(entered),
        next(iter(entered), None),
        unsure_leaders(boards, least),
        sorted({one.paper for one in entered}),
        _rows(leaderboard_sheet(boards)),
        _rows(conflict_sheet(shown)),
    )


def _paper_lines(results: Sequence[Result]) -> PaperLines:
    reasons = Counter("it is credited to another paper" if one.ranked else one.remark for one in results)
    reason = next(iter(reasons.most_common(1)), ("", 0))
    return PaperLines(len(results), sum(one.ocr for one in results), reason, _rows(result_sheet(own_best(results))))


def _rows(sheet: Sheet) -> bytes:
    return csv_bytes(sheet.lines[1:])


def store(workspace: Workspace, linked: Linked, moment: str) -> None:
    """`moment` is that with which the results are compared later."""
    with timed("workspace"), no_garbage_collection(), linked.memo.opened():
        workspace.found.start(moment)
        workspace.save_found({name: marks.whole for name, marks in linked.marks.items()}, linked.found)


@timed("writing")
def write_outputs(
    out: Path, collection: Collection, linked: Linked, setting: LinkOptions
) -> tuple[Tabulation, list[PaperReport]]:
    """The caller holds the lock."""
    refuse_foreign_files(out)
    with no_garbage_collection(), linked.memo.working():
        rows = tabulated(linked.marks, linked.found, linked.memo, setting.min_confidence)
        reports = collection.reports({name: one.results for name, one in rows.papers.items()}, setting.read_with)
        parts = {
            "results": rows.result_lines(),
            "best": (paper.best for paper in rows.papers.values()),
            "leaderboards": (board.leaderboard for board in rows.boards),
            "papers": [_rows(report_sheet(reports))],
            "conflicts": (board.conflicts for board in rows.boards),
        }
        write_parts({out / f"{name}.csv": chain([csv_bytes(head.lines)], parts[name]) for name, head in _HEADS.items()})
    return rows, reports


def refuse_foreign_files(out: Path) -> None:
    try:
        if out.exists() and not out.is_dir():
            raise TelinError(f"{out}: this is a file; --out names a folder")
        for name, sheet in _HEADS.items():
            path, start = out / f"{name}.csv", ",".join(sheet.columns[:_TELLING_COLUMNS]).encode()
            if path.exists() and (not (has_workspace(out) and path.is_file()) or holds_other_than(path, start)):
                raise TelinError(f"{path}: would be overwritten, and no run wrote it; move it, or choose another --out")
    except OSError as error:
        raise TelinError(f"{error.filename}: cannot be read: {error.strerror}") from error
