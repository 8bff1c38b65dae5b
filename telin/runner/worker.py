"""A worker process: loads its models once, then answers each path on its input with a line of JSON."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from telin.errors import cause
from telin.records import Paper
from telin.runner.models import Models


@dataclass(frozen=True)
class Job:
    models: Models
    tables_only: bool = False
    drawings: tuple[tuple[bytes, bytes], ...] = ()
    """For tables only: each PDF's path, with the start of the paths of its drawn pages."""


@dataclass(frozen=True)
class Answer:
    """A paper, or why there is none. The first answer has neither if the models loaded."""

    paper: Paper | None = None
    failure: str = ""


def serve() -> None:
    # Whatever a library prints must not mix with the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(answer: Answer) -> None:
        answers.write(msgspec.json.encode(answer) + b"\n")
        answers.flush()

    try:
        read = _load(msgspec.json.decode(sys.stdin.buffer.readline(), type=Job))
    except Exception as error:
        send(Answer(failure=cause(error)))
        return
    send(Answer())
    for line in sys.stdin.buffer:
        try:
            send(Answer(read(Path(os.fsdecode(msgspec.json.decode(line, type=bytes))))))
        except Exception as error:  # Whatever went wrong, it is this paper's failure alone.
            send(Answer(failure=cause(error)))


def _load(job: Job) -> Callable[[Path], Paper]:
    if job.drawings:
        return _drawing_reader(job)
    if job.tables_only:
        from telin.runner.pages import load_page_reader

        return load_page_reader(job.models).read_tables
    from telin.runner.reader import load_reader

    return load_reader(job.models).read


def _drawing_reader(job: Job) -> Callable[[Path], Paper]:
    from telin.runner.pages import load_page_reader
    from telin.tables.drawing import DrawingReader
    from telin.tables.reader import load_splitter

    reader, splitter = load_page_reader(job.models), load_splitter(job.models.splitter)
    stems = {Path(os.fsdecode(pdf)): Path(os.fsdecode(stem)) for pdf, stem in job.drawings}
    return lambda path: replace(reader, table_reader=DrawingReader(splitter, stems[path])).read_tables(path)
