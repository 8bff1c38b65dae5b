"""What can be worked out again. Its table is made at first use, and is no part of the format."""

import sqlite3
import zlib
from collections.abc import Iterable, Mapping, Set

_TABLE = """CREATE TABLE IF NOT EXISTS cache (
    kind TEXT NOT NULL, key TEXT NOT NULL, model TEXT NOT NULL, value BLOB NOT NULL, checksum INTEGER NOT NULL,
    PRIMARY KEY (kind, key)
)"""


class Cache:
    def __init__(self, connection: sqlite3.Connection, kind: str) -> None:
        self._connection, self._kind = connection, kind

    def load(self, model: str, keys: Iterable[str]) -> dict[str, bytes]:
        """Those that this model gave, and that are undamaged."""
        if not self._exists():
            return {}
        query = "SELECT key, value, checksum FROM cache WHERE kind = ? AND key = ? AND model = ?"
        rows = (row for key in keys for row in self._connection.execute(query, (self._kind, key, model)))
        return {key: value for key, value, checksum in rows if zlib.crc32(value) == checksum}

    def save(self, model: str, values: Mapping[str, bytes]) -> None:
        rows = [(self._kind, key, model, value, zlib.crc32(value)) for key, value in values.items()]
        with self._connection:
            self._connection.execute(_TABLE)
            self._connection.executemany("REPLACE INTO cache VALUES (?, ?, ?, ?, ?)", rows)

    def keep_only(self, keys: Set[str]) -> None:
        if self._exists():
            with self._connection:
                stored = self._connection.execute(
                    "SELECT kind, key FROM cache WHERE kind = ?", (self._kind,)
                ).fetchall()
                stale = [row for row in stored if row[1] not in keys]
                self._connection.executemany("DELETE FROM cache WHERE kind = ? AND key = ?", stale)

    def _exists(self) -> bool:
        return bool(self._connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'cache'").fetchone())
