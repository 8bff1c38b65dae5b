"""`telin run` as a watched process."""

import csv
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

PAPER_SECONDS, WORKER_MB, RUN_MB = 60, 1500, 4000
_WORKER_GRACE_SECONDS = 2


@dataclass
class Run:
    status: int = 0
    seconds: float = 0.0
    peak_mb: float = 0.0
    """The summed resident memory of its processes."""
    faults: list[str] = field(default_factory=list)


def watched_run(pdfs, out, workers, seconds, kill_when=None):
    """`kill_when` is asked without pause, with the time since the start, whether to send SIGKILL now."""
    command = [sys.executable, "-m", "telin", "run", *pdfs, "--out", out, "--workers", workers]
    command += ["--max-seconds", PAPER_SECONDS, "--max-memory-mb", WORKER_MB]
    run, seen, start, looked = Run(), set(), time.monotonic(), 0.0
    with tempfile.TemporaryFile() as log, psutil.Popen(list(map(str, command)), stdout=log, stderr=log) as process:
        while process.poll() is None:
            run.seconds = time.monotonic() - start
            killing = bool(kill_when and kill_when(run.seconds))
            if killing:
                process.suspend()
            if killing or run.seconds > looked + 0.25:
                looked = run.seconds
                with suppress(psutil.Error):
                    seen.update(family := process.children(recursive=True))
                    run.peak_mb = max(run.peak_mb, sum(one.memory_info().rss for one in (process, *family)) / 1e6)
            if run.seconds > seconds or run.peak_mb > RUN_MB:
                run.faults.append(f"stopped after {run.seconds:.0f} s, at {run.peak_mb:.0f} MB")
            if killing or run.faults:
                process.kill()
                break
            time.sleep(0.0005 if kill_when else 0.05)
        run.status = int(process.wait())
        log.seek(0)
        if b"Traceback" in (printed := log.read()):
            run.faults.append(f"a traceback: {printed.decode(errors='replace')}")
    for worker in _still_running(seen):
        run.faults.append(f"worker {worker.pid} outlived its run")
        worker.kill()
    return run


def _still_running(processes):
    def running(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + _WORKER_GRACE_SECONDS
    while (left := list(filter(running, processes))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return left


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
