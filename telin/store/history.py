"""The earlier results with which today's are compared."""

import sqlite3
from dataclasses import dataclass

from telin.read.runtime.garbage import no_garbage_collection
from telin.records import Result
from telin.store.packing import packed, unpacked


@dataclass(frozen=True)
class ChangingRun:
    """The latest run that changed a board."""

    time: str
    is_last: bool = True


class History:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def start_run(self) -> None:
        """Before a run replaces the results. They stay until a run ends, so one that is stopped loses no change."""
        self._keep_results("before_unfinished_run")

    def start_review(self) -> None:
        """Its changes count with those of the run before it, if there are any."""
        self._keep_results("before_changes")

    def before_unfinished_run(self) -> list[Result] | None:
        return self._results("before_unfinished_run")

    def before_changes(self) -> list[Result] | None:
        return self._results("before_changes")

    def changing_run(self) -> ChangingRun | None:
        return unpacked(blob, ChangingRun) if (blob := self._value("changing_run")) else None

    def end_run(self, changed_at: str | None) -> None:
        """A run that changed no board leaves the changes before it to be shown."""
        earlier = self.changing_run()
        latest = ChangingRun(changed_at) if changed_at else earlier and ChangingRun(earlier.time, is_last=False)
        with self._connection:
            if changed_at:
                self._connection.execute(
                    "UPDATE OR REPLACE last_run SET name = 'before_changes' WHERE name = 'before_unfinished_run'"
                )
            self._connection.execute("DELETE FROM last_run WHERE name = 'before_unfinished_run'")
            if latest:
                self._connection.execute("REPLACE INTO last_run VALUES ('changing_run', ?)", (packed(latest),))

    def _keep_results(self, name: str) -> None:
        with self._connection:
            self._connection.execute(
                "INSERT OR IGNORE INTO last_run VALUES (?, ?)", (name, self._value("results") or packed([]))
            )

    def _results(self, name: str) -> list[Result] | None:
        with no_garbage_collection():
            return unpacked(blob, list[Result]) if (blob := self._value(name)) else None

    def _value(self, name: str) -> bytes:
        row = self._connection.execute("SELECT value FROM last_run WHERE name = ?", (name,)).fetchone()
        return row[0] if row else b""
