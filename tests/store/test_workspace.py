import os
import sqlite3
from contextlib import closing
from dataclasses import is_dataclass
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args, get_origin, get_type_hints

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from telin.errors import TelinError
from telin.link.facts import Answer
from telin.records import Paper, Rejection, Result
from telin.store import open_workspace, schema
from tests.builders import paper, table
from tests.io.export.built import RESULTS, save_results

PAPER = paper("{dataset Oak} for {task tagging}", table("A | B\n*C | 1.5"))


def test_a_paper_comes_back_whole(tmp_path):
    with open_workspace(tmp_path) as workspace:
        workspace.save_reading(tmp_path / "a.pdf", "hash", "models", PAPER, "")
        workspace.add_files({tmp_path / "a.pdf": "hash"})
    with open_workspace(tmp_path) as workspace:
        assert [file.paper for file in workspace.files()] == [PAPER]
        assert workspace.read_with() == {"hash": "models"}


def in_order(records):
    return sorted(records, key=lambda record: record.paper)


def values(kind):
    """Any value of a record's type that JSON can hold."""
    parts = get_args(kind)
    if get_origin(kind) is tuple and ... not in parts:
        return st.tuples(*map(values, parts))
    if get_origin(kind) is tuple:
        return st.lists(values(parts[0]), max_size=2).map(tuple)
    if parts:
        return st.one_of(*map(values, parts))
    if is_dataclass(kind) or hasattr(kind, "_fields"):
        return st.builds(kind, **{name: values(part) for name, part in get_type_hints(kind).items()})
    finite = {"allow_nan": False, "allow_infinity": False}
    return {float: st.floats(**finite), Decimal: st.decimals(**finite), int: st.integers(-9, 10**9)}.get(
        kind, st.from_type(kind)
    )


@settings(max_examples=20, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck), database=None)
@given(
    st.binary(max_size=9),
    values(Paper),
    values(tuple[Answer, ...]),
    values(tuple[Result, ...]),
    values(tuple[Rejection, ...]),
)
def test_any_records_come_back_the_same(name, stored, answers, results, rejections):
    path = Path(os.fsdecode(b"/papers/" + name))
    with TemporaryDirectory() as out:
        with open_workspace(Path(out)) as workspace:
            workspace.save_reading(path, "hash", "models", stored, "")
            workspace.add_answers([answers])
            save_results(workspace, results, rejections)
        with open_workspace(Path(out)) as workspace:
            assert [(file.path, file.paper) for file in workspace.files()] == [(path, stored)]
            assert repr((workspace.answers(), workspace.found.results())) == repr(({1: answers}, in_order(results)))
            assert workspace.found.rejections() == in_order(rejections)


def test_results_are_not_given_once_a_run_has_changed_the_papers(tmp_path):
    with open_workspace(tmp_path) as workspace:
        save_results(workspace, [])
        assert workspace.finished().results() == []
        save_results(workspace, RESULTS[:1])
        assert workspace.finished().results() == list(RESULTS[:1])
        workspace.save_reading(tmp_path / "a.pdf", "hash", "models", PAPER, "")
        with pytest.raises(TelinError, match="has not finished"):
            workspace.finished()


def test_a_vector_of_another_model_or_a_damaged_one_is_not_used(tmp_path):
    with open_workspace(tmp_path) as workspace, closing(sqlite3.connect(tmp_path / "telin.db")) as connection:
        workspace.cache("vector").save("model", {"a": b"1234", "b": b"5678"})
        with connection:
            connection.execute("UPDATE cache SET value = x'00' WHERE key = 'b'")
        assert workspace.cache("vector").load("model", ["a", "b", "c"]) == {"a": b"1234"}
        assert workspace.cache("vector").load("other", ["a"]) == {}


def test_a_migration_is_made_whole_or_not_at_all(tmp_path, monkeypatch):
    with open_workspace(tmp_path) as workspace:
        workspace.save_reading(tmp_path / "a.pdf", "hash", "models", PAPER, "")
    before, steps = (tmp_path / "telin.db").read_bytes(), (*schema.MIGRATIONS, ("UPDATE readings SET models = 'new'",))
    monkeypatch.setattr(schema, "MIGRATIONS", (*steps, ("DROP TABLE missing",)))
    with pytest.raises(TelinError, match="no such table"), open_workspace(tmp_path):
        pass
    assert (tmp_path / "telin.db").read_bytes() == before
    monkeypatch.setattr(schema, "MIGRATIONS", steps)
    with open_workspace(tmp_path) as workspace:
        assert [(file.models, file.paper) for file in workspace.files()] == [("new", PAPER)]


def test_a_moved_file_is_no_duplicate_of_itself(tmp_path):
    with open_workspace(tmp_path) as workspace:
        workspace.save_reading(tmp_path / "a.pdf", "hash", "models", PAPER, "")
        for folder in ("old", "new"):
            workspace.add_files({tmp_path / folder / "a.pdf": "hash"})
        assert [file.path.parent.name for file in workspace.files()] == ["new"]


def test_a_copied_folder_keeps_its_papers_names_and_a_deleted_failure_is_forgotten(tmp_path):
    (tmp_path / "a.pdf").touch()
    with open_workspace(tmp_path) as workspace:
        workspace.save_reading(tmp_path / "a.pdf", "hash", "models", PAPER, "")
        workspace.save_reading(tmp_path / "gone.pdf", "kept", "models", PAPER, "")
        workspace.save_reading(tmp_path / "bad.pdf", "bad", "models", None, "the file is empty")
        workspace.add_files({tmp_path / "copy" / "a.pdf": "hash"})
        assert [file.path for file in workspace.files()] == [tmp_path / "copy" / "a.pdf", tmp_path / "gone.pdf"]


@pytest.mark.parametrize(
    ("change", "message"), [("PRAGMA user_version = 99", "newer telin"), ("PRAGMA application_id = 1", "not a telin")]
)
def test_a_newer_or_foreign_database_is_refused_untouched(tmp_path, change, message):
    with open_workspace(tmp_path), closing(sqlite3.connect(tmp_path / "telin.db")) as connection:
        connection.execute(change)
    before = (tmp_path / "telin.db").read_bytes()
    with pytest.raises(TelinError, match=message), open_workspace(tmp_path):
        pass
    assert (tmp_path / "telin.db").read_bytes() == before
