"""The SQLite file in which a run keeps what it read, so that the next reads only what is new."""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from telin.errors import TelinError
from telin.knowledge.answers import Answer
from telin.records import Paper, Result
from telin.workspace.schema import migrate

WORKSPACE_FILE = "telin.db"
TUNED_SPERT = "review-spert"
"""The folder, beside it, of the SpERT that the review has fine-tuned."""

Setting = TypeVar("Setting")


@dataclass(frozen=True)
class StoredFile:
    path: Path
    sha256: str
    models: str
    paper: Paper | None
    failure: str


class Workspace:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def hashes_read_with(self, models: str, *, include_failed: bool) -> set[str]:
        query = "SELECT sha256 FROM readings WHERE models = ? AND (? OR paper IS NOT NULL)"
        return {sha256 for (sha256,) in self._connection.execute(query, (models, include_failed))}

    def save_reading(self, path: Path, sha256: str, models: str, paper: Paper | None, failure: str) -> None:
        packed = zlib.compress(msgspec.json.encode(paper)) if paper else None
        with self._connection:
            self._connection.execute("REPLACE INTO readings VALUES (?, ?, ?, ?)", (sha256, models, failure, packed))
            self._connection.execute("REPLACE INTO files VALUES (?, ?)", (os.fsencode(path), sha256))

    def replace_paper(self, sha256: str, paper: Paper) -> None:
        with self._connection:
            packed = zlib.compress(msgspec.json.encode(paper))
            self._connection.execute("UPDATE readings SET paper = ? WHERE sha256 = ?", (packed, sha256))

    def add_files(self, hashes: Mapping[Path, str]) -> None:
        """Earlier files stay, unless they have moved or been copied to one of these, or failed and are gone."""
        new, new_by_name = set(hashes.values()), {(path.name, sha256) for path, sha256 in hashes.items()}
        query = "SELECT path, sha256, paper IS NULL FROM files JOIN readings USING (sha256)"
        with self._connection:
            for stored, sha256, failed in self._connection.execute(query).fetchall():
                path = Path(os.fsdecode(stored))
                if (path.name, sha256) in new_by_name or ((failed or sha256 in new) and not os.path.lexists(path)):
                    self._connection.execute("DELETE FROM files WHERE path = ?", (stored,))
            self._connection.executemany(
                "REPLACE INTO files VALUES (?, ?)", [(os.fsencode(path), sha256) for path, sha256 in hashes.items()]
            )
            self._connection.execute("DELETE FROM readings WHERE sha256 NOT IN (SELECT sha256 FROM files)")

    def files(self) -> list[StoredFile]:
        query = "SELECT path, sha256, models, paper, failure FROM files JOIN readings USING (sha256) ORDER BY path"
        return [
            StoredFile(
                Path(os.fsdecode(path)),
                sha256,
                models,
                msgspec.json.decode(zlib.decompress(packed), type=Paper) if packed else None,
                failure,
            )
            for path, sha256, models, packed, failure in self._connection.execute(query)
        ]

    def save_setting(self, setting: object) -> None:
        packed = zlib.compress(msgspec.json.encode(setting))
        with self._connection:
            self._connection.execute("REPLACE INTO last_run VALUES ('setting', ?)", (packed,))

    def save_results(self, results: Sequence[Result]) -> None:
        packed = zlib.compress(msgspec.json.encode(results), 1)
        with self._connection:
            self._connection.execute("REPLACE INTO last_run VALUES ('results', ?)", (packed,))

    def results(self) -> list[Result] | None:
        """Those of the last link, so that they can be shown with no model loaded."""
        row = self._connection.execute("SELECT value FROM last_run WHERE name = 'results'").fetchone()
        return msgspec.json.decode(zlib.decompress(row[0]), type=list[Result]) if row else None

    def run_digest(self) -> bytes:
        """It changes when a run brings other files, models or settings."""
        queries = ("SELECT * FROM files ORDER BY path", "SELECT * FROM last_run WHERE name = 'setting'")
        return hashlib.sha256(repr([self._connection.execute(query).fetchall() for query in queries]).encode()).digest()

    def answers(self) -> dict[int, tuple[Answer, ...]]:
        """By step, the oldest first. A step is what one action of a reviewer said, and is undone as a whole."""
        rows = self._connection.execute("SELECT step, answers FROM answers ORDER BY step")
        return {step: msgspec.json.decode(packed, type=tuple[Answer, ...]) for step, packed in rows}

    def add_answers(self, steps: Sequence[Sequence[Answer]]) -> int:
        """All or none. Returns the last step's number."""
        with self._connection:
            rows = [(msgspec.json.encode(answers),) for answers in steps]
            self._connection.executemany("INSERT INTO answers (answers) VALUES (?)", rows)
            return int(self._connection.execute("SELECT last_insert_rowid()").fetchone()[0])

    def remove_answers(self, steps: Sequence[int]) -> None:
        with self._connection:
            self._connection.executemany("DELETE FROM answers WHERE step = ?", [(step,) for step in steps])

    def setting(self, kind: type[Setting]) -> Setting | None:
        """The last run's, if one has finished."""
        row = self._connection.execute("SELECT value FROM last_run WHERE name = 'setting'").fetchone()
        return msgspec.json.decode(zlib.decompress(row[0]), type=kind) if row else None


@contextmanager
def open_workspace(out: Path) -> Iterator[Workspace]:
    """Open the workspace in `out`, or make one."""
    path = out / WORKSPACE_FILE
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TelinError(f"{out}: this folder cannot be made: {error.strerror}") from error
    try:
        with closing(sqlite3.connect(path)) as connection:
            migrate(connection, path)
            yield Workspace(connection)
    except (sqlite3.Error, zlib.error, msgspec.DecodeError) as error:
        raise TelinError(f"{path}: the workspace cannot be used: {error}") from error
