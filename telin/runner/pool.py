"""Worker processes. Each is a fresh interpreter that never imports the caller's `__main__`, and can die alone."""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from telin.errors import TelinError
from telin.runner.worker import Answer, Job
from telin.settings import SETTINGS

_START = "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from telin.runner.worker import serve; serve()"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, SETTINGS.most_default_workers)


class _Worker:
    def __init__(self, job: Job) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the process.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, json.dumps(sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | _ONE_THREAD,
        )
        self._killed = False
        self._send(job)

    @property
    def alive(self) -> bool:
        return not self._killed and self._process.poll() is None

    def ask(self, path: Path, seconds: float) -> Answer:
        self._send(os.fsencode(path))
        timer = threading.Timer(seconds, self.kill)
        timer.start()
        try:
            answer = self.receive()
        except msgspec.DecodeError as error:
            return Answer(failure=f"a model gave an unusable value: {error}")
        finally:
            timer.cancel()
        return Answer(failure=f"reading took more than {seconds:g} s") if self._killed and not answer.paper else answer

    def receive(self) -> Answer:
        assert self._process.stdout
        if (line := self._process.stdout.readline()).endswith(b"\n"):
            return msgspec.json.decode(line, type=Answer)
        status = self._process.wait()
        self._log.seek(0)
        last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        return Answer(failure=f"the reading process died with status {status}. {last_words}".strip())

    def kill(self) -> None:
        self._killed = True
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._log, self._process:
            pass

    def _send(self, message: object) -> None:
        assert self._process.stdin
        # A worker that has died is reported when its answer is read.
        with suppress(OSError):
            self._process.stdin.write(msgspec.json.encode(message) + b"\n")
            self._process.stdin.flush()


class Pool:
    """Entering it waits until the models have loaded, so that a bad one is refused before anything is written."""

    def __init__(self, job: Job, size: int, seconds: float = SETTINGS.seconds_a_paper) -> None:
        self._job, self._size, self._seconds = job, size, seconds
        self._workers: list[_Worker] = []
        self._idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
        self._threads = ThreadPoolExecutor(max(size, 1))
        self._closing = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        try:
            for worker in [self._start() for _ in range(self._size)]:
                if failure := worker.receive().failure:
                    raise TelinError(failure)
                self._idle.put(worker)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closing = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()

    def read(self, paths: Sequence[Path]) -> Iterator[tuple[Path, Answer]]:
        """Each path's answer, in the order in which they finish."""
        pending = {self._threads.submit(self._read, path): path for path in paths}
        for future in as_completed(pending):
            yield pending.pop(future), future.result()

    def _start(self) -> _Worker:
        with self._lock:
            if self._closing:
                raise TelinError("the run was stopped")
            self._workers.append(_Worker(self._job))
            return self._workers[-1]

    def _read(self, path: Path) -> Answer:
        worker = self._idle.get()
        try:
            if not worker.alive:
                worker = self._start()
                if (loaded := worker.receive()).failure:
                    return loaded
            return worker.ask(path, self._seconds)
        finally:
            self._idle.put(worker)
