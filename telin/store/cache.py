"""What can be worked out again. Its table is made at first use, and is no part of the format."""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping
from itertools import islice

_TABLE = """CREATE TABLE IF NOT EXISTS cache (
    kind TEXT NOT NULL, key TEXT NOT NULL, model TEXT NOT NULL, value BLOB NOT NULL, checksum INTEGER NOT NULL,
    PRIMARY KEY (kind, key)
)"""
_KEYS_AT_ONCE = 500


class Cache:
    def __init__(self, connection: sqlite3.Connection, kind: str) -> None:
        self._connection, self._kind = connection, kind

    def load(self, model: str, keys: Iterable[str]) -> dict[str, bytes]:
        """Those that this model gave, and that are undamaged."""
        found, left = {}, iter(keys if self._exists() else ())
        while batch := list(islice(left, _KEYS_AT_ONCE)):
            marks = ", ".join("?" * len(batch))
            query = f"SELECT key, value, checksum FROM cache WHERE kind = ? AND model = ? AND key IN ({marks})"
            rows = self._connection.execute(query, (self._kind, model, *batch))
            found.update({key: value for key, value, checksum in rows if zlib.crc32(value) == checksum})
        return found

    def save(self, model: str, values: Mapping[str, bytes]) -> None:
        rows = [(self._kind, key, model, value, zlib.crc32(value)) for key, value in values.items()]
        with self._connection:
            self._connection.execute(_TABLE)
            self._connection.executemany("REPLACE INTO cache VALUES (?, ?, ?, ?, ?)", rows)

    def keep_only(self, is_wanted: Callable[[str], bool]) -> None:
        if self._exists():
            with self._connection:
                stored = self._connection.execute("SELECT key FROM cache WHERE kind = ?", (self._kind,))
                stale = [(self._kind, key) for (key,) in stored if not is_wanted(key)]
                self._connection.executemany("DELETE FROM cache WHERE kind = ? AND key = ?", stale)

    def _exists(self) -> bool:
        return bool(self._connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'cache'").fetchone())
