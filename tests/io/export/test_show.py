"""`telin show`, `telin.load`, and what all commands share."""

import os
import subprocess
import sys
from importlib.metadata import version

import pandas as pd
import pytest

from telin import TelinError, load
from telin.store import open_workspace
from tests.builders import SAMPLES
from tests.io.export.built import HOSTILE, workspace

MODEL_LIBRARIES = {"torch", "transformers", "sentence_transformers", "onnxruntime", "ultralytics", "lightgbm"}


def test_boards_are_listed_largest_first(telin, built):
    assert telin("show", built)[1].splitlines()[:3] == [
        "Entries  Task     Dataset   Metric    Best  Model",
        "      6  Tagging  News      F1 ↑      88.2  Ours [Tagging by Bark]",
        "      3  Tagging  News      Error ↓    7.0  AlderNet",
    ]


def test_a_query_prints_its_boards(telin, built):
    assert telin("show", built, "f1", "news", "--quiet")[1].splitlines() == [
        "Tagging / News / F1 ↑",
        "Rank        Score  Model                   Confidence  Page  Paper",
        "   1         88.2  Ours [Tagging by Bark]        0.90     1  birch",
        "   2       87.0 †  CedarTag                      0.90     1  cedar",
        "   3  85.10 ± 0.2  AlderNet                      0.90     1  alder",
        "   4         84.0  AlderNet                      0.50     1  quoted in birch",
        "   5         80.0  Chain                         0.90     1  quoted in alder",
        "   6         70.5  Palm                          0.90     1  date",
        "† Read by OCR: check it against the paper.",
    ]
    assert [telin("show", built, query)[1].count("Rank") for query in ("maze-10", "maze", "tagg")] == [1, 2, 2]
    assert telin("show", built, "parsing")[0] == 2


def test_text_cannot_steer_the_terminal(telin, hostile):
    printed = telin("show", hostile)[1] + telin("show", hostile, "sum")[1] + telin("show", hostile, HOSTILE[5] * 2)[1]
    assert HOSTILE[3] in printed
    assert printed.replace("\n", "").isprintable()


def test_a_terminal_gets_colour_and_whole_numbers_in_its_width(telin, built, monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "60", "NO_COLOR": ""}.items():
        monkeypatch.setenv(name, value)
    assert "\x1b[1;36m" in telin("show", built, "f1")[1]
    monkeypatch.setenv("NO_COLOR", "1")
    printed = telin("show", built, "f1")[1]
    assert ("36m" in printed, "85.10 ± 0.2" in printed) == (False, True)
    assert max(len(line) for line in printed.splitlines() if "\x1b" not in line) <= 60


def test_version_quiet_and_verbose(telin, built, tmp_path):
    assert telin("--version") == (0, f"telin {version('telin')}\n")
    call = ("export", built, "--format", "markdown", "--to", tmp_path / "a.md")
    assert telin("--quiet", *call) == telin(*call, "-q") == (0, "")
    assert telin(*call) == (0, f"Leaderboards: 4. Entries: 11. Written to {tmp_path / 'a.md'}\n")
    assert telin("show", tmp_path, "--quiet")[1].startswith(f"telin: {tmp_path}: there is no workspace")
    assert "Traceback" in telin("show", tmp_path, "--verbose")[1]


def test_a_pipe_that_is_closed_or_lacks_characters_is_no_error(built):
    command = [sys.executable, "-m", "telin", "show", built]
    narrow = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (narrow.returncode, b"F1 ?" in narrow.stdout, b"\x1b" in narrow.stdout) == (0, True, False)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as closed:
        closed.stdout.close()
        assert closed.stderr.read() == b""


@pytest.mark.slow
def test_no_model_library_is_loaded(first_run, tmp_path):
    out, formats = first_run[0], ("csv", "pwc-json", "markdown", "latex", "xlsx", "model-index", "html")
    calls = [["--help"], ["show", out], ["score", out / "best.csv", SAMPLES / "gold.csv"]]
    calls += [["export", out, "--format", kind, "--to", tmp_path / kind] for kind in formats]
    script = f"""
import sys, telin.cli
for call in {[[str(word) for word in call] for call in calls]}:
    try:
        telin.cli.main(call)
    except SystemExit as stop:
        assert not stop.code, call
telin.load({str(out)!r})
print(*sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    loaded = set(done.stdout.splitlines()[-1].split())
    assert ("openpyxl" in loaded, loaded & MODEL_LIBRARIES) == (True, set())


def test_load_gives_the_files_as_frames_and_prints_nothing(first_run, capfd):
    found = load(first_run[0])
    for name in ("results", "best", "leaderboards"):
        written = pd.read_csv(first_run[0] / f"{name}.csv", keep_default_na=False)
        columns = written.columns.drop(["spread", "params", "flops"], errors="ignore")
        pd.testing.assert_frame_equal(getattr(found, name)[columns], written[columns])
    assert "papers: 3 rows" in repr(found)
    assert capfd.readouterr() == ("", "")


def test_empty_frames_have_the_types_of_full_ones(built, tmp_path):
    full, empty = load(built), load(workspace(tmp_path, []))
    assert full.conflicts[["model", "score", "other_score"]].to_numpy().tolist() == [["AlderNet", 85.1, 84.0]]
    for name in ("results", "best", "leaderboards", "conflicts"):
        assert getattr(empty, name).dtypes.to_dict() == getattr(full, name).dtypes.to_dict()


def test_a_run_that_has_not_finished_is_not_shown_as_if_it_had(tmp_path):
    with open_workspace(workspace(tmp_path, [])) as stored:
        stored.save_reading(tmp_path / "new.pdf", "new", "", None, "the file is empty")
    with pytest.raises(TelinError, match="its last run has not finished"):
        load(tmp_path)


@pytest.mark.slow
def test_a_script_needs_no_main_guard_and_prints_only_what_it_asks_for(tmp_path):
    (tmp_path / "script.py").write_text(f"""
import sys, telin
print(telin.extract({str(SAMPLES / "pdfs" / "tern.pdf")!r}, out="out").best.score.max())
print("asked", file=sys.stderr)
telin.extract({str(SAMPLES / "pdfs" / "tern.pdf")!r}, out="out", progress=True)
""")
    on_terminal = os.environ | {"TTY_COMPATIBLE": "1", "FORCE_COLOR": "1", "TERM": "xterm"}
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, env=on_terminal, capture_output=True, text=True)
    unasked, asked = done.stderr.split("asked\n")
    assert (done.stdout, unasked, "Loading models" in asked) == ("92.7\n", "", True)
