import os
import re
import sys

import pytest

from telin.lab.benchmark import speed
from telin.lab.benchmark.usage import measured
from tests.builders import SAMPLES

pytestmark = pytest.mark.slow
TWO_PROCESSES = """
import subprocess, sys, time
held = b"x" * 150_000_000
child = "import sys; held = b'x' * 150_000_000; print(flush=True); sys.stdin.read()"
with subprocess.Popen([sys.executable, "-c", child], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
    child.stdout.readline()
    time.sleep(1.2)
"""


def test_memory_is_summed_over_a_commands_processes():
    usage = measured([sys.executable, "-c", TWO_PROCESSES], os.environ)
    assert (usage.status, 300e6 < usage.peak_bytes < 400e6) == (0, True)


def test_the_benchmark_reports_each_run_and_adds_exactly_one_paper(telin, tmp_path, monkeypatch):
    runs, run = [], speed._run
    monkeypatch.setattr(speed, "_run", lambda *arguments: runs.append(run(*arguments)) or runs[-1])
    monkeypatch.setattr(speed, "_STARTS", 1)
    status, printed = telin("evaluate", "speed", SAMPLES / "pdfs", "--out", tmp_path / "out", "--peers", "pdfplumber")
    assert status == 0
    counts = [tuple(map(int, re.search(r"Papers: (\d+) \((\d+) read now", one.output).groups())) for one in runs]
    assert counts == [(3, 3), (3, 0), (2, 0), (3, 1)]
    assert {"SpERT", "TableLM", "link", "other"} <= set(re.findall(r"(?m)^  (\w+) +[\d.]+ CPU s$", printed))
    assert re.findall(r"(?m)^(Second|One paper) .*; the same files$", printed) == ["Second", "One paper"]
    assert re.findall(r"(?m)^telin (\S+): [\d.]+ s, [\d.]+ times that$", printed) == ["--help", "show"]
    assert re.search(r"(?m)^pdfplumber .* 0 failed; the cold run is [\d.]+ times as fast$", printed)

    usage, files = runs[0], {"best.csv": b""}
    monkeypatch.setattr(speed, "_run", lambda *_: usage)
    assert "DIFFERENT best.csv" in speed._later_run("Second run", None, tmp_path / "out", None, usage, files)


@pytest.mark.parametrize(
    ("flags", "message"), [(("--peers", "tabula"), "is no peer"), (("--peers", "none", "--out", SAMPLES), "is empty")]
)
def test_a_wrong_call_is_refused_before_anything_runs(telin, flags, message):
    status, printed = telin("evaluate", "speed", SAMPLES / "pdfs", *flags)
    assert (status, message in printed, "Apart" in printed) == (2, True, False)
