"""Papers shared out among workers, which are replaced when they are lost. They may be here or on a cluster."""

import logging
import queue
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol, Self

from telin.errors import TelinError
from telin.read.runtime.cores import cores
from telin.run.inputs import Input
from telin.run.process import WorkerProcess
from telin.run.worker import Answer, Job
from telin.store.names import printable

TRIES_OF_A_LOST_MACHINE = 5
"""On a cluster. A paper can kill only the process inside an actor, so the machine is the likelier cause."""

logger = logging.getLogger(__name__)


class Worker(Protocol):
    @property
    def alive(self) -> bool: ...

    def load(self) -> Answer: ...

    def ask(self, path: Path) -> Answer: ...

    def propose(self, request: bytes) -> Answer: ...

    def kill(self) -> None:
        """From any thread. It ends a `load` or an `ask` that is under way."""

    def close(self) -> None: ...


Task = Callable[[Worker, Input], Answer]


def read(worker: Worker, one: Input) -> Answer:
    return worker.ask(one.path)


class Pool:
    """Entering it starts the reading, with one thread to wait on each worker."""

    def __init__(self, start: Callable[[], Worker], size: int, inputs: Sequence[Input], task: Task = read) -> None:
        self._start_worker, self._count, self._task = start, len(inputs), task
        # The largest first, so that no worker is left alone with a thesis at the end.
        self._waiting = deque(sorted((one for one in inputs if not one.refusal), key=lambda one: -one.size))
        self._answers: queue.SimpleQueue[tuple[Input, Answer] | Exception] = queue.SimpleQueue()
        for refused in (one for one in inputs if one.refusal):
            self._answers.put((refused, Answer(failure=refused.refusal)))
        self._threads = [
            threading.Thread(target=self._serve, daemon=True) for _ in range(min(size, len(self._waiting)))
        ]
        self._loaded: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()
        self._tries: Counter[Input] = Counter()
        self._workers: set[Worker] = set()
        self._closing = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closing = True
            for worker in self._workers:
                worker.kill()
        for thread in self._threads:
            thread.join()

    def wait_for_models(self) -> None:
        """Until a worker has loaded them, so that a bad one is refused before anything is written."""
        if self._threads and (error := self._loaded.get()):
            raise error

    def answers(self) -> Iterator[tuple[Input, Answer]]:
        """Each input's, in the order in which they finish."""
        for _ in range(self._count):
            if isinstance(answered := self._answers.get(), Exception):
                raise answered
            yield answered

    def _serve(self) -> None:
        try:
            lost = 0
            while self._waiting and not self._closing:
                with self._worker() as worker:
                    loaded = worker.load()
                    lost = lost + 1 if loaded.failure else 0
                    if not loaded.failure:
                        self._loaded.put(None)
                        self._read_with(worker)
                    elif lost >= loaded.tries:
                        raise TelinError(loaded.failure)
        except Exception as error:  # It is raised again in the caller's thread.
            failed = TelinError(f"a worker cannot be run: {error}") if isinstance(error, OSError) else error
            self._loaded.put(failed)
            self._answers.put(failed)

    @contextmanager
    def _worker(self) -> Iterator[Worker]:
        with closing(self._start_worker()) as worker:
            with self._lock:
                self._workers.add(worker)
                if self._closing:
                    worker.kill()
            try:
                yield worker
            finally:
                with self._lock:
                    self._workers.remove(worker)

    def _read_with(self, worker: Worker) -> None:
        """Until it is lost or nothing waits."""
        while worker.alive:
            try:
                one = self._waiting.popleft()
            except IndexError:
                return
            answer = self._task(worker, one)
            self._tries[one] += 1
            if self._tries[one] < answer.tries:
                logger.info("%s: %s; it is tried again", printable(one.path), answer.failure)
                self._waiting.appendleft(one)
            else:
                self._answers.put((one, answer))


@contextmanager
def reading(
    job: Job,
    inputs: Sequence[Input],
    workers: int | None,
    ray: str | None = None,
    task: Task = read,
    started: Worker | None = None,
) -> Iterator[Pool]:
    """On this machine, or on the Ray cluster at that address. By default there is a worker for each core.

    `started` is one for the same job, which has been loading its models meanwhile.
    """
    if ray and inputs:
        from telin.run.cluster import connected

        with connected(ray, job, workers) as (start, size), Pool(start, size, inputs, task) as pool:
            yield pool
    else:
        first = iter([started])
        with Pool(lambda: next(first, None) or WorkerProcess(job), workers or cores(), inputs, task) as pool:
            yield pool
