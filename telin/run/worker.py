"""A worker process: loads its models once, then answers each request on its input with a line of JSON."""

import gc
import os
import pkgutil
import queue
import signal
import sys
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import BinaryIO

import msgspec

from telin.errors import cause
from telin.options import LIMITS, Limits
from telin.read.runtime.timing import timed
from telin.records import Paper
from telin.run.models import Models

_PROPOSER = "telin.run.helpers:load_proposer"


@dataclass(frozen=True)
class Job:
    models: Models
    limits: Limits = LIMITS
    tables_only: bool = False
    drawings: tuple[tuple[bytes, bytes], ...] = ()
    """For tables only: each PDF's path, with the start of the paths of its drawn pages."""
    reads: bool = True
    """False for a worker that only makes proposals."""
    link: bytes = b""
    """The link's options as JSON, for a worker that makes proposals."""
    link_folders: Mapping[str, str] = field(default_factory=dict)
    """On another machine, where it has the user's own `linker` and `sbert`."""
    out: bytes = b""
    """On this machine, the folder of the workspace, whose vectors it may use."""
    vectors: str = ""
    """Their version."""


@dataclass(frozen=True)
class Request:
    """A file to read, or a paper to make a proposal for."""

    path: bytes = b""
    proposal: bytes = b""


@dataclass(frozen=True)
class Answer:
    """A paper, or why there is none. The first answer has neither if the models loaded."""

    paper: Paper | None = None
    failure: str = ""
    tries: int = 1
    """How often it must fail so before that counts: where a worker is lost, the paper may not be to blame."""
    proposal: bytes = b""
    vectors: Mapping[str, bytes] = field(default_factory=dict)
    """Those that the proposal needed, and the workspace lacks."""


def serve(loader: str) -> None:
    """`loader` names a function like `load`."""
    # Nothing that a library prints may mix with the answers, and no child may take a request.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, lines), daemon=True).start()

    def send(answer: Answer) -> None:
        answers.write(msgspec.json.encode(answer) + b"\n")
        answers.flush()

    try:
        with timed("loading"):
            job = msgspec.json.decode(lines.get(), type=Job)
            proposer = cache(lambda: pkgutil.resolve_name(_PROPOSER)(job))
            read = pkgutil.resolve_name(loader)(job) if job.reads else proposer()
    except Exception as error:
        send(_failed(error))
        return
    # A page makes tens of thousands of small objects, and the models need not be searched for cycles each time.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    send(Answer())
    while line := lines.get():
        try:
            request = msgspec.json.decode(line, type=Request)
            send(proposer()(request.proposal) if request.proposal else Answer(read(Path(os.fsdecode(request.path)))))
        except Exception as error:  # Whatever went wrong, it is this paper's failure alone.
            send(_failed(error))


def _failed(error: Exception) -> Answer:
    """A file's name in the message may hold what JSON cannot."""
    return Answer(failure=cause(error).encode(errors="backslashreplace").decode())


def _listen(requests: BinaryIO, lines: queue.SimpleQueue[bytes]) -> None:
    """The input ends when the run does, even by SIGKILL. Then this process and its children end too."""
    for line in requests:
        lines.put(line)
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


def load(job: Job) -> Callable[[Path], Paper]:
    if job.drawings:
        return _drawing_reader(job)
    if job.tables_only:
        from telin.run.pages import load_page_reader

        return load_page_reader(job.models, job.limits).read_tables
    from telin.run.reader import load_reader

    return load_reader(job.models, job.limits).read


def _drawing_reader(job: Job) -> Callable[[Path], Paper]:
    from telin.read.tables.drawing import DrawingReader
    from telin.read.tables.reader import load_splitter
    from telin.run.pages import load_page_reader

    reader, splitter = load_page_reader(job.models, job.limits), load_splitter(job.models.splitter)
    stems = {Path(os.fsdecode(pdf)): Path(os.fsdecode(stem)) for pdf, stem in job.drawings}
    return lambda path: replace(
        reader, table_reader=DrawingReader(splitter, stems[path]), detects_on_every_page=True
    ).read_tables(path)
