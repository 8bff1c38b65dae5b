"""The SQLite file in which a run keeps what it read, so that the next reads only what is new."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from telin.errors import TelinError
from telin.records import Paper
from telin.store.cache import Cache
from telin.store.found import Found, FoundTable
from telin.store.names import paper_names
from telin.store.packing import DamageError, decoded, packed, unpacked
from telin.store.schema import check_integrity, checked_version, migrated

if TYPE_CHECKING:
    from telin.link.facts import Answer

WORKSPACE_FILE = "telin.db"
TUNED_SPERT = "review-spert"
"""The folder, beside it, of the SpERT that the review has fine-tuned."""
_WAIT_SECONDS = 60
"""For another process to finish a write."""
_SET_FILE = "INSERT INTO files (path, sha256) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET sha256 = ?2 WHERE sha256 != ?2"

Setting = TypeVar("Setting")


@dataclass(frozen=True)
class StoredFile:
    path: Path
    name: str
    sha256: str
    models: str
    failure: str
    gone: bool
    """The last run did not find it."""
    reading: bytes | None = field(repr=False)
    """Packed: ten thousand papers would not fit in memory otherwise."""

    @cached_property
    def paper(self) -> Paper | None:
        return unpacked(self.reading, Paper) if self.reading else None


class Workspace:
    """Each method that writes is one transaction."""

    def __init__(self, connection: sqlite3.Connection, out: Path) -> None:
        self._connection, self.out = connection, out
        self.found = FoundTable(connection)

    def cache(self, kind: str) -> Cache:
        return Cache(self._connection, kind)

    def check(self) -> None:
        """Raises if the file, its settings, results or answers are damaged. A paper is checked as it is unpacked."""
        check_integrity(self._connection)
        for (blob,) in self._connection.execute("SELECT value FROM last_run WHERE name NOT LIKE '%digest'"):
            unpacked(blob, msgspec.Raw)
        self.answers()
        self.found.check()

    def read_with(self) -> dict[str, str]:
        """The `models` of each content hash."""
        return dict(self._connection.execute("SELECT sha256, models FROM readings"))

    def save_reading(self, path: Path, sha256: str, models: str, paper: Paper | None, failure: str) -> None:
        row = (sha256, models, failure, paper and packed(paper))
        with self._connection:
            self._connection.execute("REPLACE INTO readings VALUES (?, ?, ?, ?)", row)
            self._connection.execute(_SET_FILE, (os.fsencode(path), sha256))

    def replace_paper(self, sha256: str, paper: Paper) -> None:
        with self._connection:
            self._connection.execute("UPDATE readings SET paper = ? WHERE sha256 = ?", (packed(paper), sha256))

    def add_files(self, hashes: Mapping[Path, str], *, prune: bool = False, spared: Container[Path] = ()) -> list[str]:
        """Earlier files stay, unless they have moved or been copied to one of these, or failed and are gone.

        With `prune`, no file that is gone stays but the `spared`, and the names of those papers are returned. Nor does
        one that failed and was never called a PDF: it was a slip. A paper keeps its name, also if its file has moved.
        """
        new, by_name = set(hashes.values()), {(path.name, sha256): path for path, sha256 in hashes.items()}
        query = "SELECT path, name, sha256, gone, paper IS NULL FROM files JOIN readings USING (sha256) ORDER BY path"
        pruned, execute = [], self._connection.execute
        with self._connection:
            self._connection.executemany(_SET_FILE, [(os.fsencode(path), sha256) for path, sha256 in hashes.items()])
            for stored, name, sha256, was_gone, failed in execute(query).fetchall():
                path = Path(os.fsdecode(stored))
                gone = path not in hashes and not os.path.exists(path)  # noqa: PTH110 - False where access is denied.
                moved = by_name.get((path.name, sha256))
                slip = failed and path.suffix.lower() != ".pdf"
                may_go = (prune and path not in spared) or failed or sha256 in new
                if path not in hashes and (slip or moved or (gone and may_go)):
                    execute("DELETE FROM files WHERE path = ?", (stored,))
                    if moved:
                        execute("UPDATE files SET name = coalesce(name, ?) WHERE path = ?", (name, os.fsencode(moved)))
                    elif not (failed or sha256 in new):
                        pruned.append(name or paper_names([path])[path])
                elif gone != was_gone:
                    execute("UPDATE files SET gone = ? WHERE path = ?", (gone, stored))
            execute("DELETE FROM readings WHERE sha256 NOT IN (SELECT sha256 FROM files)")
            self._connection.executemany(
                "UPDATE files SET name = ? WHERE path = ?", [(name, path) for path, name in self._new_names().items()]
            )
        return sorted(pruned)

    def files(self) -> list[StoredFile]:
        query = (
            "SELECT path, name, sha256, models, failure, gone, paper"
            " FROM files JOIN readings USING (sha256) ORDER BY path"
        )
        new = self._new_names()
        return [
            StoredFile(Path(os.fsdecode(path)), name or new[path], sha256, models, failure, bool(gone), reading)
            for path, name, sha256, models, failure, gone, reading in self._connection.execute(query)
        ]

    def _new_names(self) -> dict[bytes, str]:
        """Of the files that no run has named yet."""
        rows = self._connection.execute("SELECT path, name FROM files ORDER BY path").fetchall()
        unnamed = {Path(os.fsdecode(path)): path for path, name in rows if not name}
        names = paper_names(list(unnamed), (name for _, name in rows if name))
        return {unnamed[path]: name for path, name in names.items()}

    def finished(self) -> FoundTable:
        """For a caller that needs the last run's results."""
        if not self.is_linked():
            raise TelinError(
                f"{self.out}: its last run has not finished; `telin run` with the same --out goes on with it"
            )
        return self.found

    def save_setting(self, setting: object) -> None:
        self._save(setting=packed(setting))

    def setting(self, kind: type[Setting]) -> Setting | None:
        """The last run's, if one has read all its papers."""
        blob = self._saved("setting")
        return unpacked(blob, kind) if blob else None

    def save_found(self, digests: Mapping[str, str], found_in: Callable[[str], Found]) -> None:
        """For each paper, the digest of what was found in it."""
        # Until it commits, `found_in` may then read the workspace through another connection.
        self._connection.execute("PRAGMA cache_spill = OFF")
        with self._connection:
            self.found.replace(digests, found_in)
            self._connection.execute("REPLACE INTO last_run VALUES ('run_digest', ?)", (self.run_digest(),))

    def is_linked(self) -> bool:
        """Whether no run has changed the workspace since its results were stored."""
        return self._saved("run_digest") == self.run_digest()

    def run_digest(self) -> bytes:
        """It changes when a run brings other files, readings or settings. No paper is read for it."""
        return self._digest(
            "SELECT path, sha256, models, failure, length(paper) FROM files JOIN readings USING (sha256) ORDER BY path",
            "SELECT value FROM last_run WHERE name = 'setting'",
        )

    def answers(self) -> "dict[int, tuple[Answer, ...]]":
        """By step, the oldest first. A step is what one action of a reviewer said, and is undone as a whole."""
        from telin.link.facts import Answer

        rows = self._connection.execute("SELECT step, answers FROM answers ORDER BY step").fetchall()
        return {step: decoded(text, tuple[Answer, ...]) for step, text in rows}

    def add_answers(self, steps: "Sequence[Sequence[Answer]]") -> int:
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


def require_workspace(out: Path) -> None:
    if not has_workspace(out):
        raise TelinError(f"{out}: there is no workspace ({WORKSPACE_FILE}) here; `telin run --out` writes one")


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
                yield Workspace(connection, out)
            else:
                with migrated(connection, path) as current:
                    yield Workspace(current, out)
    except sqlite3.OperationalError as error:
        raise TelinError(f"{path}: the workspace cannot be used: {error}") from error
    except (sqlite3.DatabaseError, DamageError) as error:
        raise TelinError(
            f"{path}: the workspace is damaged ({error}); put back a copy, or choose another --out"
        ) from error
