"""The time and memory of a command, with all its processes."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import psutil

_SAMPLE_SECONDS = 0.5


@dataclass(frozen=True)
class Usage:
    status: int
    output: str
    errors: str
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    """The summed PSS; where the system has none, the summed RSS, which is more."""


def measured(command: Sequence[str], environment: Mapping[str, str]) -> Usage:
    ended, samples = threading.Event(), [0]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start, cpu_start = time.perf_counter(), _children_seconds()
        with subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        ) as child:

            def sample() -> None:
                while not ended.wait(_SAMPLE_SECONDS):
                    samples.append(_memory(child.pid))

            sampler = threading.Thread(target=sample, daemon=True)
            sampler.start()
            try:
                status = child.wait()
                seconds = time.perf_counter() - start
            finally:
                ended.set()
                sampler.join()
        printed = []
        for file in (output, errors):
            file.seek(0)
            printed.append(file.read().decode(errors="replace"))
    return Usage(status, printed[0], printed[1], seconds, _children_seconds() - cpu_start, max(samples))


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _memory(pid: int) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in (parent := psutil.Process(pid), *parent.children(recursive=True)):
            with suppress(psutil.Error):  # It has just ended.
                total += process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss
    return total
