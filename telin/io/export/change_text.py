"""What has changed on the boards, as lines for the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from telin.boards.changes import BoardChange, Left
from telin.io.export.outputs import PaperReport
from telin.io.export.wording import board_label, entry_text, plain
from telin.link.proposals import Names
from telin.records import Rejection, Result


@dataclass(frozen=True)
class Changes:
    boards: Sequence[BoardChange]
    reports: Sequence[PaperReport]
    rejections: Sequence[Rejection]
    hidden: bool = False
    """There are more, of results under the least confidence."""

    def sections(self) -> dict[str, list[str]]:
        """Those that have a line, the most wanted first. A line is one entry or board."""
        boards = sorted(self.boards, key=lambda one: -len(one.entries))
        known = [one for one in boards if one.former_leader]
        sections = {
            "New leaders": [line for one in known for line in _leaders(one)],
            "New entries": [
                f"{board_label(one.board)}: {_credited(entry.result)}, at rank {entry.rank}"
                for one in known
                for entry in one.added
                if entry not in one.new_leaders
            ],
            "New boards": [
                f"{board_label(one.board)}: {_entries(len(one.entries))}, led by {_credited(one.entries[0].result)}"
                for one in boards
                if not one.former_leader
            ],
            "Entries that left": [
                f"{board_label(one.board)}: {_credited(left.entry.result)}: {self._why(left, one.board)}"
                for one in known
                for left in one.left
            ],
            "Boards that left": [board_label(one.board) for one in known if one.is_gone],
            "Renamed boards": [
                f"{board_label(names)} is now {board_label(one.board)}" for one in known for names in one.former_names
            ],
            "Boards on another scale": [board_label(one.board) for one in known if one.rescaled],
        }
        return {heading: lines for heading, lines in sections.items() if lines}

    def _why(self, left: Left, board: Names) -> str:
        was, now = left.entry.result, left.now
        if now and not now.ranked:
            return now.remark
        if now:
            return f"it is now {entry_text(now)}" if now.board == board else f"it moved to {board_label(now.board)}"
        if not (report := self._reports.get(was.paper)):
            return "its paper has left the workspace"
        if report.status in ("failed", "duplicate"):
            return f"its file {'cannot be read:' if report.status == 'failed' else 'is'} {plain(report.message)}"
        return self._reasons.get(was.place) or "its paper was read again, and no longer gives that number"

    @cached_property
    def _reports(self) -> Mapping[str, PaperReport]:
        return {one.paper: one for one in self.reports}

    @cached_property
    def _reasons(self) -> Mapping[tuple[object, ...], str]:
        return {one[:5]: one.reason for one in self.rejections}


def change_lines(changes: Changes, most: int | None = None) -> Iterator[str]:
    """With `most` lines of each kind. Each kind starts with an empty line."""
    for heading, lines in changes.sections().items():
        yield from ("", f"{heading} ({len(lines)}):", *(f"  {line}" for line in lines[:most]))
        if most and len(lines) > most:
            yield f"  and {len(lines) - most} more"


def _leaders(change: BoardChange) -> Iterator[str]:
    if former := change.former_leader:
        shared = sum(entry.rank == 1 for entry in change.entries) > len(change.new_leaders)
        for entry in change.new_leaders:
            before = f"{'level with' if shared else 'was'} {entry_text(former)}"
            yield f"{board_label(change.board)}: {_credited(entry.result)}; {before}"


def _credited(result: Result) -> str:
    return f"{entry_text(result)}, {'from' if result.own else 'quoted in'} {plain(result.paper)}"


def _entries(count: int) -> str:
    return f"{count} {'entry' if count == 1 else 'entries'}"
