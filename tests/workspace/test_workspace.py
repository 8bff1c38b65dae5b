import sqlite3
from contextlib import closing

import pytest

from telin.errors import TelinError
from telin.workspace import open_workspace
from tests.builders import paper, table

PAPER = paper("{dataset Oak} for {task tagging}", table("A | B\n*C | 1.5"), relations=[("Oak", "Used-for", "tagging")])


def test_a_paper_comes_back_whole(tmp_path):
    with open_workspace(tmp_path) as workspace:
        workspace.save_reading(tmp_path / "a.pdf", "hash", "models", PAPER, "")
        workspace.add_files({tmp_path / "a.pdf": "hash"})
    with open_workspace(tmp_path) as workspace:
        assert [file.paper for file in workspace.files()] == [PAPER]
        assert workspace.read_with() == {"hash": "models"}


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
