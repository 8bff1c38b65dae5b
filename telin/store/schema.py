"""The tables of `telin.db`. Its format's version is SQLite's `user_version`."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from telin.errors import TelinError
from telin.store.format_1 import results_in_format_2
from telin.store.packing import DamageError

APPLICATION_ID = 0x54454C4E

MIGRATIONS = (
    """
    CREATE TABLE files (path BLOB PRIMARY KEY, sha256 TEXT NOT NULL);
    CREATE TABLE readings (sha256 TEXT PRIMARY KEY, models TEXT NOT NULL, failure TEXT NOT NULL, paper BLOB);
    CREATE TABLE last_run (name TEXT PRIMARY KEY, value BLOB NOT NULL);
    CREATE TABLE answers (step INTEGER PRIMARY KEY AUTOINCREMENT, answers BLOB NOT NULL);
    """,
    """
    UPDATE last_run SET value = results_in_format_2(value) WHERE name = 'results';
    DROP TABLE IF EXISTS vectors;
    """,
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
    if not (steps := MIGRATIONS[checked_version(connection, path) :]):
        return
    check_integrity(connection)
    connection.create_function("results_in_format_2", 1, results_in_format_2)
    try:
        connection.executescript(
            f"BEGIN IMMEDIATE; {''.join(steps)} "
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(MIGRATIONS)}; COMMIT;"
        )
    except sqlite3.OperationalError as error:
        # SQLite keeps nothing of what a function raised.
        if "user-defined function" in str(error):
            raise DamageError("its results cannot be read") from error
        raise
