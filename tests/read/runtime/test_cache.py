import os
import signal
import subprocess
import sys
import time

import pytest

from telin.errors import TelinError
from telin.read.runtime.cache import CACHE_VARIABLE, exported

EXPORTER = """
import os, time

def export(source, folder):
    with (source.parent / "calls").open("a") as calls:
        calls.write(f"{os.getpid()}\\n")
    if source.read_text() == "bad":
        raise ValueError("an unknown operator")
    (folder / "graph").write_text(source.read_text())
    while (source.parent / "hold").exists():
        time.sleep(0.02)
    (folder / "graph").write_text(f"{source.read_text()} whole")
"""
LOAD = """
import sys
from pathlib import Path
from telin.read.runtime.cache import exported
print((exported("toy_exporter", Path(sys.argv[1]), [Path(sys.argv[1])]) / "graph").read_text(), end="")
"""


@pytest.fixture
def weights(tmp_path, monkeypatch):
    (tmp_path / "toy_exporter.py").write_text(EXPORTER)
    (tmp_path / "calls").touch()
    (tmp_path / "weights").write_text("one")
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    return tmp_path / "weights"


def graph(weights):
    return exported("toy_exporter", weights, [weights]) / "graph"


def calls(weights):
    return [int(pid) for pid in weights.with_name("calls").read_text().split()]


def worker(weights):
    return subprocess.Popen([sys.executable, "-c", LOAD, weights], stdout=subprocess.PIPE, text=True)


def held_in_mid_export(weights, count):
    weights.with_name("hold").touch()
    workers = [worker(weights) for _ in range(count)]
    while not calls(weights):
        assert workers[0].poll() is None
        time.sleep(0.02)
    return workers


def test_an_export_is_made_once_for_each_content(weights):
    assert graph(weights) == graph(weights)
    weights.write_text("two")
    assert (graph(weights).read_text(), len(calls(weights))) == ("two whole", 2)


def test_two_workers_share_one_export(weights):
    workers = held_in_mid_export(weights, 2)
    time.sleep(0.5)
    weights.with_name("hold").unlink()
    assert [one.communicate()[0] for one in workers] == ["one whole"] * 2
    assert len(calls(weights)) == 1


def test_an_export_that_is_killed_leaves_nothing_that_counts(weights):
    (killed,) = held_in_mid_export(weights, 1)
    killed.kill()
    os.kill(calls(weights)[0], signal.SIGKILL)
    killed.communicate()
    weights.with_name("hold").unlink()
    found = graph(weights)
    assert found.read_text() == "one whole"
    assert [path for path in found.parents[1].iterdir() if path.is_dir()] == [found.parent]


def test_a_damaged_export_is_made_again(weights):
    graph(weights).write_text("on")
    assert graph(weights).read_text() == "one whole"


def test_a_new_export_clears_away_those_long_unused(weights):
    weights.with_name("others").write_text("three")
    old, used = graph(weights), graph(weights.with_name("others"))
    for path in (old, used):
        os.utime(path.parent, (0, 0))
    graph(weights.with_name("others"))
    weights.write_text("two")
    graph(weights)
    assert (old.exists(), used.exists()) == (False, True)


def test_a_failed_export_names_the_model_and_the_cause(weights):
    weights.write_text("bad")
    done = subprocess.run([sys.executable, "-c", LOAD, weights], capture_output=True, text=True)
    assert f"TelinError: {weights}: the model cannot be exported to ONNX: ValueError: an unknown op" in done.stderr


def test_a_cache_that_cannot_be_written_is_explained(weights, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(weights))
    with pytest.raises(TelinError, match="Set TELIN_CACHE"):
        graph(weights)
