"""The tables of `telin.db`. Its format's version is SQLite's `user_version`."""

import sqlite3
from pathlib import Path

from telin.errors import TelinError

APPLICATION_ID = 0x54454C4E

MIGRATIONS = (
    """
    CREATE TABLE files (path BLOB PRIMARY KEY, sha256 TEXT NOT NULL);
    CREATE TABLE readings (sha256 TEXT PRIMARY KEY, models TEXT NOT NULL, failure TEXT NOT NULL, paper BLOB);
    CREATE TABLE last_run (name TEXT PRIMARY KEY, value BLOB NOT NULL);
    CREATE TABLE answers (step INTEGER PRIMARY KEY AUTOINCREMENT, answers BLOB NOT NULL);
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


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """All the steps, or none."""
    if steps := MIGRATIONS[checked_version(connection, path) :]:
        check_integrity(connection)
        connection.executescript(
            f"BEGIN; {''.join(steps)} "
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(MIGRATIONS)}; COMMIT;"
        )
