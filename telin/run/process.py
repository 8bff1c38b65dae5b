"""A worker as its parent sees it: a fresh interpreter that never imports the caller's `__main__`, and can die alone."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import msgspec
import psutil

from telin.options import MB
from telin.run.worker import Answer, Job, Request

LOADER = "telin.run.worker:load"
_START = "import json, sys; sys.path[:] = json.loads(sys.argv[1]); import telin.run.worker as w; w.serve(sys.argv[2])"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
_LOOK_SECONDS = 0.1
_LOOKS_FOR_CHILDREN = 10
"""Finding a process's children takes a look at every process, so it is done at every tenth."""
_LAST_WORDS_BYTES = 300


class WorkerProcess:
    def __init__(self, job: Job) -> None:
        self._limits = job.limits
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the process.
        # In a session of its own it gets no Ctrl-C, and its children can be killed with it.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, json.dumps(list(map(str, sys.path))), LOADER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | _ONE_THREAD,
            start_new_session=True,
        )
        self._killed = self._used = False
        self._passed: Answer | None = None
        """The answer once a limit is passed."""
        self._send(job)

    @property
    def alive(self) -> bool:
        return not self._killed

    def load(self) -> Answer:
        """No limit holds here: the first load on a machine may download and convert models."""
        return self._receive()

    def ask(self, path: Path) -> Answer:
        return self._asked(Request(os.fsencode(path)))

    def propose(self, request: bytes) -> Answer:
        return self._asked(Request(proposal=request))

    def _asked(self, request: Request) -> Answer:
        answered = threading.Event()
        watch = threading.Thread(target=self._watch, args=(answered,), daemon=True)
        self._log.seek(0)
        self._log.truncate()
        self._send(request)
        watch.start()
        try:
            answer = self._receive()
        finally:
            answered.set()
            watch.join()
        self._used = True
        return self._passed if self._passed and answer.failure else answer

    def kill(self) -> None:
        if not self._killed:
            self._killed = True
            with suppress(OSError):
                if sys.platform != "win32":
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), closing(self._log), self._process:
            pass

    def _watch(self, answered: threading.Event) -> None:
        limits, seconds, last = self._limits, 0.0, time.monotonic()
        children: list[psutil.Process] = []
        for look in count(1):
            if answered.wait(_LOOK_SECONDS):
                return
            # A long gap means that the run was suspended, which is not the paper's time.
            seconds, last = seconds + min(time.monotonic() - last, 1), time.monotonic()
            memory = 0
            with suppress(psutil.Error):
                memory = (worker := psutil.Process(self._process.pid)).memory_info().rss
                children = children if look % _LOOKS_FOR_CHILDREN else worker.children(recursive=True)
                memory += sum(child.memory_info().rss for child in children if child.is_running())
            if seconds > limits.seconds:
                self._passed = Answer(
                    failure=f"reading took longer than the limit of {limits.seconds:g} s (--max-seconds)"
                )
            elif memory > limits.memory_mb * MB:
                # Earlier papers may have left some of it.
                failure = f"reading took more memory than the limit of {limits.memory_mb:g} MB (--max-memory-mb)"
                self._passed = Answer(failure=failure, tries=2 if self._used else 1)
            if self._passed:
                self.kill()
                return

    def _send(self, message: object) -> None:
        assert self._process.stdin
        # A worker that has died is reported when its answer is read.
        with suppress(OSError):
            self._process.stdin.write(msgspec.json.encode(message) + b"\n")
            self._process.stdin.flush()

    def _receive(self) -> Answer:
        assert self._process.stdout
        if (line := self._process.stdout.readline()).endswith(b"\n"):
            try:
                return msgspec.json.decode(line, type=Answer)
            except msgspec.DecodeError as error:
                return Answer(failure=f"a model gave an unusable value: {error}")
        status = self._process.wait()
        self.kill()
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LAST_WORDS_BYTES))
        last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        return Answer(failure=f"the reading process died ({how}) {last_words}".strip(), tries=2)
