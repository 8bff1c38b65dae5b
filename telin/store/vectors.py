"""Sentence-BERT's vectors. They are a cache: their table is made at first use, and is no part of the format."""

import sqlite3
import zlib
from collections.abc import Iterable, Mapping

_TABLE = """CREATE TABLE IF NOT EXISTS vectors (
    text TEXT PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL, checksum INTEGER NOT NULL
)"""


class Vectors:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def load(self, model: str, texts: Iterable[str]) -> dict[str, bytes]:
        """Those that this model gave, and that are undamaged."""
        if not self._connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'vectors'").fetchone():
            return {}
        query = "SELECT text, vector, checksum FROM vectors WHERE text = ? AND model = ?"
        rows = (row for text in texts for row in self._connection.execute(query, (text, model)))
        return {text: vector for text, vector, checksum in rows if zlib.crc32(vector) == checksum}

    def save(self, model: str, vectors: Mapping[str, bytes]) -> None:
        rows = [(text, model, vector, zlib.crc32(vector)) for text, vector in vectors.items()]
        with self._connection:
            self._connection.execute(_TABLE)
            self._connection.executemany("REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)
