"""The tables of `telin.db`. Its format's version is SQLite's `user_version`."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from telin.errors import TelinError
from telin.store.format_2 import to_format_3

APPLICATION_ID = 0x54454C4E


def _to_format_2(connection: sqlite3.Connection) -> None:
    from telin.store.format_1 import results_in_format_2

    for (blob,) in connection.execute("SELECT value FROM last_run WHERE name = 'results'").fetchall():
        connection.execute("UPDATE last_run SET value = ? WHERE name = 'results'", (results_in_format_2(blob),))


MIGRATIONS: tuple[tuple[str | Callable[[sqlite3.Connection], None], ...], ...] = (
    (
        "CREATE TABLE files (path BLOB PRIMARY KEY, sha256 TEXT NOT NULL)",
        "CREATE TABLE readings (sha256 TEXT PRIMARY KEY, models TEXT NOT NULL, failure TEXT NOT NULL, paper BLOB)",
        "CREATE TABLE last_run (name TEXT PRIMARY KEY, value BLOB NOT NULL)",
        "CREATE TABLE answers (step INTEGER PRIMARY KEY AUTOINCREMENT, answers BLOB NOT NULL)",
    ),
    (_to_format_2, "DROP TABLE IF EXISTS vectors"),
    (
        "ALTER TABLE files ADD COLUMN name TEXT",
        "ALTER TABLE files ADD COLUMN gone INTEGER NOT NULL DEFAULT 0",
        "CREATE TABLE found (paper TEXT PRIMARY KEY, digest TEXT NOT NULL, count INTEGER NOT NULL,"
        " boards BLOB NOT NULL, checksum INTEGER NOT NULL, results BLOB NOT NULL, rejections BLOB NOT NULL)",
        "CREATE TABLE earlier (moment TEXT NOT NULL, paper TEXT NOT NULL, results BLOB, PRIMARY KEY (moment, paper))",
        "DROP TABLE IF EXISTS cache",
        to_format_3,
    ),
)
"""Step n takes a workspace from version n to n + 1. A released step never changes."""


def checked_version(connection: sqlite3.Connection, path: Path) -> int:
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if application != APPLICATION_ID and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise TelinError(f"{path}: this database is not a telin workspace")
    if version > len(MIGRATIONS):
        raise TelinError(f"{path}: written by a newer telin (format {version}); upgrade to open it")
    return int(version)


def check_integrity(connection: sqlite3.Connection) -> None:
    (finding,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if finding != "ok":
        raise sqlite3.DatabaseError(finding.splitlines()[-1])


@contextmanager
def migrated(connection: sqlite3.Connection, path: Path) -> Iterator[sqlite3.Connection]:
    """The workspace in today's format. An older one that cannot be written is read from a copy in memory."""
    try:
        _migrate(connection, path)
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith("SQLITE_READONLY"):
            raise
        connection.rollback()
    else:
        yield connection
        return
    with closing(sqlite3.connect(":memory:")) as copy:
        connection.backup(copy)
        _migrate(copy, path)
        copy.execute("PRAGMA query_only = ON")
        yield copy


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    """All the steps, or none."""
    if checked_version(connection, path) == len(MIGRATIONS):
        return
    check_integrity(connection)
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Another process may have been first.
        for part in (part for step in MIGRATIONS[checked_version(connection, path) :] for part in step):
            if isinstance(part, str):
                connection.execute(part)
            else:
                part(connection)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
