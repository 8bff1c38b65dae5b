"""A workspace of the first format opens whole, whatever has changed since."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from telin import load
from telin.review.session import Session
from telin.run.link import LinkOptions
from telin.store import open_workspace
from tests.builders import LetterEmbedder, shipped_linker

COMMITTED = Path(__file__).parent / "version_1" / "telin.db"


@pytest.fixture
def old(tmp_path):
    shutil.copy(COMMITTED, tmp_path)
    return tmp_path


def selected(path, query):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        return [value for (value,) in connection.execute(query)]


def is_kept(stored, loaded):
    """Records may have gained fields, but lost none."""
    if isinstance(stored, dict):
        return all(key in loaded and is_kept(value, loaded[key]) for key, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(loaded) and all(map(is_kept, stored, loaded))
    return stored == loaded


def test_all_that_it_holds_is_loaded(old):
    with open_workspace(old) as workspace:
        workspace.check()
        papers = [file.paper for file in workspace.files() if file.paper]
        loaded = [*papers, workspace.results(), workspace.setting(LinkOptions), *workspace.answers().values()]
    blobs = selected(COMMITTED, "SELECT paper FROM files JOIN readings USING (sha256) WHERE failure = '' ORDER BY path")
    blobs += selected(COMMITTED, "SELECT value FROM last_run WHERE name IN ('results', 'setting') ORDER BY name")
    stored = [*map(zlib.decompress, blobs), *selected(COMMITTED, "SELECT answers FROM answers ORDER BY step")]
    assert len(stored) == 4 + 2 + 12
    assert is_kept(list(map(json.loads, stored)), json.loads(msgspec.json.encode(loaded)))


def test_it_gets_the_tables_of_a_new_workspace(old):
    for out in (old, old / "new"):
        with open_workspace(out):
            pass
    query = "SELECT sql FROM sqlite_master ORDER BY name"
    assert selected(old / "telin.db", query) == selected(old / "new" / "telin.db", query)


def test_its_results_are_shown_and_its_answers_still_hold(old):
    found = load(old)
    assert found.papers.status.tolist() == ["failed", "ok", "ok", "ok", "duplicate"]
    assert found.best.query("dataset == 'FableText'").score.tolist() == [58.4]
    session = Session(old, (LetterEmbedder(), shipped_linker()))
    assert (session.facts.given, session.facts.unfit) == (12, [])
    assert [str(one.score) for one in session.linked.best if one.dataset == "FableText"] == ["58.4"]
    with open_workspace(old) as workspace:
        assert len({answer.kind for step in workspace.answers().values() for answer in step}) == 12
