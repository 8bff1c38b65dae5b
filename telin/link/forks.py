"""Work shared among forked copies of this process, which see its memory without being sent it.

Only on Linux: Windows cannot fork, and macOS's own libraries do not survive it. Elsewhere the work is done in turn.
"""

import ctypes
import io
import logging
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn, TypeVar

from telin.read.runtime.timing import timed

Item = TypeVar("Item")
Made = TypeVar("Made")

_FEWEST_ITEMS_A_PROCESS = 8
_PR_SET_PDEATHSIG = 1

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Forks:
    """What the work returns comes back as a copy, but for the `shared` objects in it. All else that it does is lost."""

    processes: int = 1
    """With this one."""

    def for_items(self, count: int) -> "Forks":
        return Forks(max(1, min(self.processes, count // _FEWEST_ITEMS_A_PROCESS)))

    def map(
        self, work: Callable[[Item], Made], items: Sequence[Item], sizes: Sequence[int], shared: Iterable[object]
    ) -> list[Made]:
        def do(share: Sequence[int]) -> dict[int, Made]:
            return {index: work(items[index]) for index in share}

        own, *others = _even_shares(sizes, self.for_items(len(items)).processes)
        shared = list(shared) if others else []
        with ExitStack() as stack:
            awaited = [stack.enter_context(self.beside(partial(do, share), shared)) for share in others]
            made = do(own)
            for wait in awaited:
                made |= wait()
        return [made[index] for index in range(len(items))]

    @contextmanager
    def beside(self, job: Callable[[], Made], shared: Iterable[object]) -> Iterator[Callable[[], Made]]:
        """Starts the job, and gives a function that waits for it. If its process fails, that function does the job."""
        if self.processes < 2 or sys.platform != "linux":
            yield job
            return
        by_id, parent = {id(one): one for one in shared}, os.getpid()
        source, sink = os.pipe()
        with open(source, "rb") as answer:  # noqa: PTH123 - it is a descriptor.
            try:
                child = os.fork()
            except OSError:
                child = None
            if child == 0:
                _answer(job, by_id, sink, parent)
            os.close(sink)

            def wait() -> Made:
                try:
                    made: Made = _Receiver(answer.read(), by_id).load()
                except (EOFError, pickle.UnpicklingError):
                    logger.info("A process of the link gave no answer, so this one does its share")
                    return job()
                return made

            try:
                yield wait
            finally:
                if child:
                    # A host program that ignores SIGCHLD leaves no child to wait for.
                    with suppress(ProcessLookupError, ChildProcessError):
                        os.kill(child, signal.SIGKILL)
                        os.waitpid(child, 0)


def _even_shares(sizes: Sequence[int], count: int) -> list[list[int]]:
    shares: list[list[int]] = [[] for _ in range(count)]
    totals = [0] * count
    for index in sorted(range(len(sizes)), key=lambda index: -sizes[index]):
        lightest = totals.index(min(totals))
        shares[lightest].append(index)
        totals[lightest] += sizes[index]
    return shares


def _answer(job: Callable[[], object], shared: Mapping[int, object], sink: int, parent: int) -> NoReturn:
    """In the child. An error ends it without a word, since the parent then meets the same one."""
    try:
        # It holds the workspace's lock too, so it must not outlive a run that is killed.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() == parent:
            sent = io.BytesIO()
            with timed("link"):
                _Sender(sent, shared).dump(job())
            with open(sink, "wb") as pipe:
                pipe.write(sent.getbuffer())
    finally:
        os._exit(0)


def _shared_object(address: int) -> NoReturn:
    """Only a name in the pickle: `_Receiver` puts the parent's object in its place."""
    raise LookupError(address)


class _Sender(pickle.Pickler):
    def __init__(self, file: io.BytesIO, shared: Mapping[int, object]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._shared = shared

    def reducer_override(self, obj: object) -> Any:
        return (_shared_object, (id(obj),)) if id(obj) in self._shared else NotImplemented


class _Receiver(pickle.Unpickler):
    """Of what a child of this process wrote to a pipe, never of a file."""

    def __init__(self, sent: bytes, shared: Mapping[int, object]) -> None:
        super().__init__(io.BytesIO(sent))
        self._shared = shared

    def find_class(self, module: str, name: str) -> Any:
        is_shared = (module, name) == (__name__, _shared_object.__name__)
        return self._shared.__getitem__ if is_shared else super().find_class(module, name)
