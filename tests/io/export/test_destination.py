import errno
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from openpyxl import load_workbook

from telin.io.export.destination import MANIFEST


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("kind", "name"),
    [("markdown", "a.md"), ("latex", "a.tex"), ("xlsx", "a.xlsx"), ("pwc-json", "a.json"), ("model-index", "a.yml")],
)
def test_a_file_is_replaced_only_while_it_is_an_untouched_export(export, telin, built, kind, name):
    whole = export(kind, name).read_bytes()
    path = export(kind, name, "--own")
    assert path.read_bytes() != whole
    if kind == "xlsx":
        load_workbook(path).save(path)
    else:
        path.write_bytes(path.read_bytes().replace(b"88.2", b"88.3"))
    edited = contents(path.parent)
    status, printed = telin("export", built, "--format", kind, "--to", path)
    assert (status, "would be overwritten" in printed, contents(path.parent)) == (2, True, edited)


def test_a_file_that_is_sent_to_a_folder_goes_into_it(export, tmp_path):
    assert [path.name for path in export("markdown", ".").iterdir()] == ["leaderboards.md"]


def test_a_folder_loses_the_old_export_and_keeps_the_users_files(export):
    folder = export("model-index", "cards")
    (folder / "notes.txt").write_text("mine")
    (folder / "alder" / "chain.md").write_text("edited")
    export("model-index", "cards", "--task", "Control")
    assert set(contents(folder)) == {MANIFEST, "notes.txt", "alder/chain.md", "cedar/cedartag.md"}
    assert not (folder / "birch").exists()


@pytest.mark.parametrize(("kind", "name"), [("csv", "papers.csv"), ("html", "index.html")])
def test_a_users_file_in_the_folder_stops_all(telin, built, tmp_path, kind, name):
    (tmp_path / name).write_text("mine")
    status, printed = telin("export", built, "--format", kind, "--to", tmp_path)
    assert (status, f"{name}: would be overwritten" in printed) == (2, True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_the_workspace_is_never_overwritten(telin, built):
    before = contents(built)
    assert telin("export", built, "--format", "xlsx", "--to", built / "telin.db")[0] == 2
    assert telin("export", built, "--format", "csv", "--to", built / "telin.db")[0] == 2
    assert contents(built) == before


@pytest.mark.parametrize(("kind", "name"), [("csv", "old"), ("csv", "new"), ("markdown", "old.md")])
def test_a_full_disk_leaves_all_as_it_was(export, telin, built, tmp_path, monkeypatch, kind, name):
    export("csv", "old")
    export("markdown", "old.md")
    before, write_bytes = contents(tmp_path), Path.write_bytes

    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    monkeypatch.setattr(
        Path, "write_bytes", lambda path, data: (full if "papers" in path.name else write_bytes)(path, data)
    )
    status, printed = telin("export", built, "--format", kind, "--to", tmp_path / name, "--own")
    assert (status, "No space left" in printed, contents(tmp_path)) == (2, True, before)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old", "old.md"]


def test_a_disk_that_fills_between_two_files_leaves_the_earlier_pair(export, telin, built, tmp_path, monkeypatch):
    path = export("pwc-json", "a.json")
    before, room = contents(tmp_path), [1]

    def store(_):
        if not room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        room.pop()

    monkeypatch.setattr(os, "fsync", store)
    status, printed = telin("export", built, "--format", "pwc-json", "--to", path, "--own")
    assert (status, "No space left" in printed, contents(tmp_path), len(before)) == (2, True, before, 2)


@pytest.mark.parametrize("layout", ["boards", "matrix"])
def test_a_workbook_with_no_room_for_its_sheets_gets_a_message(telin, built, tmp_path, monkeypatch, layout):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    status, printed = telin("export", built, "--format", "xlsx", "--layout", layout, "--to", tmp_path / "a.xlsx")
    assert (status, "folder for temporary files" in printed, contents(tmp_path)) == (2, True, {})


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no device that is always full")
@pytest.mark.parametrize("call", [("export", "--format", "markdown", "--to", "-"), ("show",)])
def test_output_that_is_sent_to_a_full_disk_gets_a_message(built, call):
    command = [sys.executable, "-m", "telin", *call, built]
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(
            command, stdout=full, stderr=subprocess.PIPE, text=True, env=os.environ | {"PYTHONUNBUFFERED": ""}
        )
    assert (done.returncode, done.stderr) == (2, "telin: The output cannot be written: No space left on device\n")
