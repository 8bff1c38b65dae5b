"""What the link found, a row a paper; and what it had found before, for the papers of which that has changed."""

import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from typing import NamedTuple

from telin.read.runtime.garbage import no_garbage_collection
from telin.records import Rejection, Result
from telin.store.packing import DamageError, packed, unpacked

UNFINISHED, CHANGES = "before_unfinished_run", "before_changes"
"""The two moments with which today's results are compared."""

_Board = tuple[str, str, str]


class Found(NamedTuple):
    """In one paper."""

    results: list[Result]
    rejections: list[Rejection]


class Compared(NamedTuple):
    """The results of the papers that have changed, and all those on the boards where they have."""

    before: list[Result]
    after: list[Result]


@dataclass(frozen=True)
class ChangingRun:
    """The latest run that changed a board."""

    time: str
    is_last: bool = True


def by_paper(results: Iterable[Result], rejections: Iterable[Rejection] = ()) -> dict[str, Found]:
    found = defaultdict[str, Found](lambda: Found([], []))
    for result in results:
        found[result.paper].results.append(result)
    for rejection in rejections:
        found[rejection.paper].rejections.append(rejection)
    return dict(found)


class FoundTable:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def replace(self, digests: Mapping[str, str], found_in: Callable[[str], Found]) -> None:
        """Only the papers with no digest, or another than their stored one, are fetched. The caller commits."""
        stored = dict(self._connection.execute("SELECT paper, digest FROM found"))
        moments = [moment for moment in (UNFINISHED, CHANGES) if self._value(moment)]
        for paper in sorted(stored.keys() | digests.keys()):
            if digests.get(paper) and digests[paper] == stored.get(paper):
                continue
            self._connection.executemany(
                "INSERT OR IGNORE INTO earlier VALUES (?1, ?2, (SELECT results FROM found WHERE paper = ?2))",
                [(moment, paper) for moment in moments],
            )
            self._connection.execute("DELETE FROM found WHERE paper = ?", (paper,))
            if paper in digests:
                results, rejections = found_in(paper)
                boards = sorted({one.board for one in results if one.ranked})
                blobs = packed(results), packed(rejections)
                row = paper, digests[paper], len(results), packed(boards), zlib.crc32(b"".join(blobs)), *blobs
                self._connection.execute("INSERT INTO found VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def check(self) -> None:
        for paper, checksum, *blobs in self._connection.execute(
            "SELECT paper, checksum, results, rejections FROM found"
        ):
            if not all(isinstance(blob, bytes) for blob in blobs) or zlib.crc32(b"".join(blobs)) != checksum:
                raise DamageError(f"the results of {paper} cannot be read")

    def results(self) -> list[Result]:
        with no_garbage_collection():
            rows = self._connection.execute("SELECT results FROM found ORDER BY paper")
            return [result for (blob,) in rows for result in unpacked(blob, list[Result])]

    def rejections(self, papers: Set[str] | None = None) -> list[Rejection]:
        """Format 1 kept none."""
        names = [name for (name,) in self._connection.execute("SELECT paper FROM found ORDER BY paper")]
        blobs = (self._of(name, "rejections") for name in names if papers is None or name in papers)
        return [rejection for blob in blobs for rejection in unpacked(blob, list[Rejection])]

    def start(self, moment: str) -> None:
        """Before the results are replaced. A moment that has started already goes on: a stopped run loses no change."""
        has_results = bool(self._connection.execute("SELECT 1 FROM found WHERE count").fetchone())
        with self._connection:
            self._connection.execute("INSERT OR IGNORE INTO last_run VALUES (?, ?)", (moment, packed(has_results)))

    def had_results(self, moment: str) -> bool | None:
        """None if there is no such moment."""
        return unpacked(blob, bool) if (blob := self._value(moment)) else None

    def since(self, moment: str) -> Compared:
        rows = self._connection.execute("SELECT paper, results FROM earlier WHERE moment = ?", (moment,)).fetchall()
        before, after, boards = {}, {}, set[_Board]()
        with no_garbage_collection():
            for paper, was in rows:
                if was != (now := self._of(paper, "results") or None):
                    old, new = (unpacked(blob, list[Result]) if blob else [] for blob in (was, now))
                    before[paper], after[paper] = old, new
                    boards |= {one.board for one in {*old} ^ {*new} if one.ranked}
            for paper, blob in self._connection.execute("SELECT paper, boards FROM found") if boards else ():
                if paper not in after and not boards.isdisjoint(unpacked(blob, list[_Board])):
                    results = unpacked(self._of(paper, "results"), list[Result])
                    before[paper] = after[paper] = [one for one in results if one.ranked and one.board in boards]
        return Compared(*([one for paper in sorted(side) for one in side[paper]] for side in (before, after)))

    def changing_run(self) -> ChangingRun | None:
        return unpacked(blob, ChangingRun) if (blob := self._value("changing_run")) else None

    def end_run(self, changed_at: str | None) -> None:
        """A run that changed no board leaves the changes before it to be shown."""
        earlier = self.changing_run()
        latest = ChangingRun(changed_at) if changed_at else earlier and ChangingRun(earlier.time, is_last=False)
        with self._connection:
            for table, column in (("last_run", "name"), ("earlier", "moment")):
                delete = f"DELETE FROM {table} WHERE {column} = ?"
                self._connection.execute(delete, (CHANGES if changed_at else UNFINISHED,))
                self._connection.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (CHANGES, UNFINISHED))
            if latest:
                self._connection.execute("REPLACE INTO last_run VALUES ('changing_run', ?)", (packed(latest),))

    def _of(self, paper: str, column: str) -> bytes:
        row = self._connection.execute(f"SELECT {column} FROM found WHERE paper = ?", (paper,)).fetchone()
        return row[0] if row else b""

    def _value(self, name: str) -> bytes:
        row = self._connection.execute("SELECT value FROM last_run WHERE name = ?", (name,)).fetchone()
        return row[0] if row else b""
