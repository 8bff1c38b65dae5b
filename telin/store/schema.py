"""The tables of `telin.db`. Its format's version is SQLite's `user_version`."""

import sqlite3
from pathlib import Path
from typing import Any

from telin.errors import TelinError
from telin.link.names import is_nameless, is_no_system
from telin.store.packing import packed, unpacked

APPLICATION_ID = 0x54454C4E
_LEAST_QUOTED_IN_FORMAT_1 = 0.3

MIGRATIONS = (
    """
    CREATE TABLE files (path BLOB PRIMARY KEY, sha256 TEXT NOT NULL);
    CREATE TABLE readings (sha256 TEXT PRIMARY KEY, models TEXT NOT NULL, failure TEXT NOT NULL, paper BLOB);
    CREATE TABLE last_run (name TEXT PRIMARY KEY, value BLOB NOT NULL);
    CREATE TABLE answers (step INTEGER PRIMARY KEY AUTOINCREMENT, answers BLOB NOT NULL);
    """,
    """
    UPDATE last_run SET value = ranked_if_entered(value) WHERE name = 'results';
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


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """All the steps, or none."""
    if steps := MIGRATIONS[checked_version(connection, path) :]:
        check_integrity(connection)
        connection.create_function("ranked_if_entered", 1, _ranked_if_entered)
        connection.executescript(
            f"BEGIN; {''.join(steps)} "
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(MIGRATIONS)}; COMMIT;"
        )


def _ranked_if_entered(blob: bytes) -> bytes:
    """In format 1 a result was "ranked" if it had a board, and only some of those were entries. Now all are."""
    results = unpacked(blob, list[dict[str, Any]])
    for one in results:
        is_baseline = not (one["own"] or is_nameless(one["model"]) or is_no_system(one["model"]))
        one["ranked"] &= one["best"] or (is_baseline and one["confidence"] >= _LEAST_QUOTED_IN_FORMAT_1)
    return packed(results)
