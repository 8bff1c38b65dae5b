"""The SQLite file in which a run keeps what it read, so that the next reads only what is new."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from telin.errors import TelinError
from telin.link.facts import Answer
from telin.read.runtime.garbage import no_garbage_collection
from telin.records import Paper, Rejection, Result
from telin.store.cache import Cache
from telin.store.history import History
from telin.store.packing import DamageError, decoded, packed, unpacked
from telin.store.schema import check_integrity, checked_version, migrated

WORKSPACE_FILE = "telin.db"
TUNED_SPERT = "review-spert"
"""The folder, beside it, of the SpERT that the review has fine-tuned."""
_WAIT_SECONDS = 60
"""For another process to finish a write."""

Setting = TypeVar("Setting")


@dataclass(frozen=True)
class StoredFile:
    path: Path
    sha256: str
    models: str
    paper: Paper | None
    failure: str


class Workspace:
    """Each method that writes is one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._decoded: dict[bytes, Paper] = {}
        self.vectors, self.proposals = Cache(connection, "vector"), Cache(connection, "proposal")
        self.history = History(connection)

    def check(self) -> None:
        """Raises if any part is damaged. It reads the whole file, but keeps the papers for `files`."""
        check_integrity(self._connection)
        for (blob,) in self._connection.execute("SELECT value FROM last_run WHERE name NOT LIKE '%digest'"):
            unpacked(blob, msgspec.Raw)
        self.files()
        self.answers()

    def read_with(self) -> dict[str, str]:
        """The `models` of each content hash."""
        return dict(self._connection.execute("SELECT sha256, models FROM readings"))

    def save_reading(self, path: Path, sha256: str, models: str, paper: Paper | None, failure: str) -> None:
        row = (sha256, models, failure, paper and packed(paper))
        with self._connection:
            self._connection.execute("REPLACE INTO readings VALUES (?, ?, ?, ?)", row)
            self._connection.execute("REPLACE INTO files VALUES (?, ?)", (os.fsencode(path), sha256))

    def replace_paper(self, sha256: str, paper: Paper) -> None:
        with self._connection:
            self._connection.execute("UPDATE readings SET paper = ? WHERE sha256 = ?", (packed(paper), sha256))

    def add_files(self, hashes: Mapping[Path, str], *, prune: bool = False) -> None:
        """Earlier files stay, unless they have moved or been copied to one of these, or failed and are gone.

        With `prune`, no file that is gone stays. Nor does one that failed and was never called a PDF: it was a slip.
        """
        new, new_by_name = set(hashes.values()), {(path.name, sha256) for path, sha256 in hashes.items()}
        query = "SELECT path, sha256, paper IS NULL FROM files JOIN readings USING (sha256)"
        with self._connection:
            for stored, sha256, failed in self._connection.execute(query).fetchall():
                path = Path(os.fsdecode(stored))
                may_go = prune or failed or sha256 in new
                slip = failed and path.suffix.lower() != ".pdf"
                if slip or (path.name, sha256) in new_by_name or (may_go and not os.path.lexists(path)):
                    self._connection.execute("DELETE FROM files WHERE path = ?", (stored,))
            self._connection.executemany(
                "REPLACE INTO files VALUES (?, ?)", [(os.fsencode(path), sha256) for path, sha256 in hashes.items()]
            )
            self._connection.execute("DELETE FROM readings WHERE sha256 NOT IN (SELECT sha256 FROM files)")

    def files(self) -> list[StoredFile]:
        query = "SELECT path, sha256, models, paper, failure FROM files JOIN readings USING (sha256) ORDER BY path"
        rows = self._connection.execute(query).fetchall()
        with no_garbage_collection():
            self._decoded = {blob: self._decoded.get(blob) or unpacked(blob, Paper) for *_, blob, _ in rows if blob}
        return [
            StoredFile(Path(os.fsdecode(path)), sha256, models, self._decoded.get(blob), failure)
            for path, sha256, models, blob, failure in rows
        ]

    def save_setting(self, setting: object) -> None:
        self._save(setting=packed(setting))

    def setting(self, kind: type[Setting]) -> Setting | None:
        """The last run's, if one has read all its papers."""
        blob = self._saved("setting")
        return unpacked(blob, kind) if blob else None

    def save_results(
        self, results: Sequence[Result], rejections: Sequence[Rejection], link_digest: bytes = b""
    ) -> None:
        found = {"results": packed(results), "rejections": packed(rejections)}
        self._save(**found, run_digest=self.run_digest(), link_digest=link_digest)

    def rejections(self) -> list[Rejection]:
        """Those of the last link. Format 1 kept none."""
        return unpacked(blob, list[Rejection]) if (blob := self._saved("rejections")) else []

    def results(self, link_digest: bytes | None = None) -> list[Result] | None:
        """Those of the last link, unless a run has changed the workspace since, or they had another digest."""
        if self._saved("run_digest") != self.run_digest() or link_digest not in (None, self._saved("link_digest")):
            return None
        with no_garbage_collection():
            return unpacked(self._saved("results"), list[Result])

    def run_digest(self) -> bytes:
        """It changes when a run brings other files, readings or settings. No paper is read for it."""
        return self._digest(
            "SELECT path, sha256, models, failure, length(paper) FROM files JOIN readings USING (sha256) ORDER BY path",
            "SELECT value FROM last_run WHERE name = 'setting'",
        )

    def link_digest(self, link_models: str) -> bytes:
        """Of all that the link phase is given."""
        rest = self._digest("SELECT paper FROM readings ORDER BY sha256", "SELECT answers FROM answers ORDER BY step")
        return hashlib.sha256(self.run_digest() + rest + link_models.encode()).digest()

    def answers(self) -> dict[int, tuple[Answer, ...]]:
        """By step, the oldest first. A step is what one action of a reviewer said, and is undone as a whole."""
        rows = self._connection.execute("SELECT step, answers FROM answers ORDER BY step").fetchall()
        return {step: decoded(text, tuple[Answer, ...]) for step, text in rows}

    def add_answers(self, steps: Sequence[Sequence[Answer]]) -> int:
        """All or none. Returns the last step's number."""
        with self._connection:
            rows = [(msgspec.json.encode(answers),) for answers in steps]
            self._connection.executemany("INSERT INTO answers (answers) VALUES (?)", rows)
            return int(self._connection.execute("SELECT last_insert_rowid()").fetchone()[0])

    def remove_answers(self, steps: Sequence[int]) -> None:
        with self._connection:
            self._connection.executemany("DELETE FROM answers WHERE step = ?", [(step,) for step in steps])

    @contextmanager
    def unchanging(self) -> Iterator[None]:
        """All that is read inside is of one moment: other processes wait to write."""
        self._connection.execute("BEGIN")
        try:
            yield
        finally:
            self._connection.rollback()

    def _save(self, **values: bytes) -> None:
        with self._connection:
            self._connection.executemany("REPLACE INTO last_run VALUES (?, ?)", values.items())

    def _saved(self, name: str) -> bytes:
        row = self._connection.execute("SELECT value FROM last_run WHERE name = ?", (name,)).fetchone()
        return row[0] if row else b""

    def _digest(self, *queries: str) -> bytes:
        digest = hashlib.sha256()
        for query in queries:
            for row in self._connection.execute(query):
                digest.update(msgspec.msgpack.encode(row))
        return digest.digest()


def has_workspace(out: Path) -> bool:
    """A run that is killed as it makes the file leaves an empty one."""
    path = out / WORKSPACE_FILE
    return os.path.isfile(path) and path.stat().st_size > 0  # noqa: PTH113 - it is False where access is denied.


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TelinError(f"{folder}: this folder cannot be made: {error.strerror}") from error


@contextmanager
def open_workspace(out: Path, *, as_it_is: bool = False) -> Iterator[Workspace]:
    """Open the workspace in `out`, or make one. `as_it_is` leaves it in its format, for reading the answers."""
    path = out / WORKSPACE_FILE
    make_folder(out)
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as connection:
            if as_it_is:
                checked_version(connection, path)
                yield Workspace(connection)
            else:
                with migrated(connection, path) as current:
                    yield Workspace(current)
    except sqlite3.OperationalError as error:
        raise TelinError(f"{path}: the workspace cannot be used: {error}") from error
    except (sqlite3.DatabaseError, DamageError) as error:
        raise TelinError(
            f"{path}: the workspace is damaged ({error}); put back a copy, or choose another --out"
        ) from error
