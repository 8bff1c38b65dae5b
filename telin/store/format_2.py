"""Format 2 kept all results in one value, and worked the papers' names out at each run."""

import os
import sqlite3
from pathlib import Path

from telin.records import Rejection, Result
from telin.store.found import CHANGES, UNFINISHED, FoundTable, by_paper
from telin.store.names import paper_names
from telin.store.packing import packed, unpacked


def to_format_3(connection: sqlite3.Connection) -> None:
    paths = [Path(os.fsdecode(path)) for (path,) in connection.execute("SELECT path FROM files ORDER BY path")]
    saved = dict(connection.execute("SELECT name, value FROM last_run"))
    connection.execute(
        "DELETE FROM last_run WHERE name IN ('results', 'rejections', 'link_digest', ?, ?)", (UNFINISHED, CHANGES)
    )
    if "results" not in saved:
        return
    names = [(name, os.fsencode(path)) for path, name in paper_names(paths).items()]
    connection.executemany("UPDATE files SET name = ? WHERE path = ?", names)
    rejections = unpacked(saved["rejections"], list[Rejection]) if "rejections" in saved else []
    found = by_paper(unpacked(saved["results"], list[Result]), rejections)
    FoundTable(connection).replace(dict.fromkeys(found, ""), found.__getitem__)
    for moment in saved.keys() & {UNFINISHED, CHANGES}:
        before = by_paper(unpacked(saved[moment], list[Result]))
        rows = [(moment, name, packed(before[name].results) if name in before else None) for name in before | found]
        connection.executemany("INSERT INTO earlier VALUES (?, ?, ?)", rows)
        connection.execute("INSERT INTO last_run VALUES (?, ?)", (moment, packed(bool(before))))
