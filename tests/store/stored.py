"""What a committed workspace holds, read without telin and with it."""

import json
import sqlite3
import zlib
from contextlib import closing

import msgspec

from telin.run.link import LinkOptions
from telin.store import open_workspace

FIRST_KINDS = {
    "type",
    "entity",
    "name",
    "own",
    "quoted",
    "correct",
    "reject",
    "no-results",
    "merge",
    "part",
    "skip",
    "done",
}
"""Those of answers that formats 1 and 2 were first written with."""


def selected(path, query):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        return [value for (value,) in connection.execute(query)]


def unzipped(blob):
    return json.loads(zlib.decompress(blob))


def stored(path):
    papers = selected(path, "SELECT paper FROM files JOIN readings USING (sha256) WHERE failure = '' ORDER BY path")
    records = {
        "papers": [unzipped(blob) for blob in papers],
        "answers": list(map(json.loads, selected(path, "SELECT answers FROM answers ORDER BY step"))),
    }
    for paper in records["papers"]:
        # SpERT's relations stay in the file. No version linked by them or showed them.
        paper.pop("relations", None)
    for name in ("setting", "results", "rejections"):
        for blob in selected(path, f"SELECT value FROM last_run WHERE name = '{name}'"):
            records[name] = unzipped(blob)
    records.get("rejections", []).sort(key=lambda rejection: rejection[0])
    return records


def loaded(out):
    with open_workspace(out) as workspace:
        workspace.check()
        records = {
            "papers": [file.paper for file in workspace.files() if file.paper],
            "answers": list(workspace.answers().values()),
            "setting": workspace.setting(LinkOptions),
            "results": workspace.finished().results(),
            "rejections": workspace.found.rejections(),
        }
    return json.loads(msgspec.json.encode(records))


def is_kept(was, now):
    """Records may have gained fields, but lost none."""
    if isinstance(was, dict):
        return all(key in now and is_kept(value, now[key]) for key, value in was.items())
    if isinstance(was, list):
        return len(was) == len(now) and all(map(is_kept, was, now))
    return was == now


def has_the_tables_of_a_new_workspace(out):
    for folder in (out, out / "new"):
        with open_workspace(folder):
            pass
    query = "SELECT sql FROM sqlite_master ORDER BY name"
    return selected(out / "telin.db", query) == selected(out / "new" / "telin.db", query)
