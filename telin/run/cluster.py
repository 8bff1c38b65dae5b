"""Workers on a Ray cluster. Each actor holds one worker process, and is sent the bytes of each paper."""

import logging
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import msgspec

from telin.errors import TelinError
from telin.read.runtime.digests import PACKAGE, digest
from telin.read.runtime.extras import lacking
from telin.read.runtime.shipped import shipped_catalogue_folder, shipped_model
from telin.read.tables import NAMED_SPLITTERS
from telin.read.tuples import NAMED_TUPLE_MODELS
from telin.run.models import Models
from telin.run.pool import TRIES_OF_A_LOST_MACHINE, Worker
from telin.run.process import WorkerProcess
from telin.run.worker import Answer, Job

try:
    import ray
except ImportError as error:
    raise lacking("ray", "--ray") from error

OwnModels = dict[str, dict[str, bytes]]
"""For each model of the user's own, its files by their paths from the folder above it."""

_LINK_MODELS = ("linker", "sbert")
_CONNECT_SECONDS = 5
_CLOSE_SECONDS = 1


class _Node:
    """The actor. Its methods give an encoded answer, and whether the worker process still lives."""

    def __init__(self) -> None:
        self._held = ExitStack()
        self._folder = Path(self._held.enter_context(TemporaryDirectory(prefix="telin-")))

    def load(self, job: dict[str, Any], own: OwnModels, shipped: str) -> tuple[bytes, bool]:
        if _shipped_fingerprint() != shipped:
            failure = f"the node {socket.gethostname()} has another version of telin, and would give other results"
            return msgspec.json.encode(Answer(failure=failure)), False
        for field, files in own.items():
            for name, content in files.items():
                (path := self._folder / field / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            job["link_folders" if field in _LINK_MODELS else "models"][field] = str(
                next((self._folder / field).iterdir())
            )
        self._worker = WorkerProcess(msgspec.convert(job, Job))
        self._held.callback(self._worker.close)
        return msgspec.json.encode(self._worker.load()), self._worker.alive

    def ask(self, content: bytes) -> tuple[bytes, bool]:
        (path := self._folder / "paper.pdf").write_bytes(content)
        return msgspec.json.encode(self._worker.ask(path)), self._worker.alive

    def propose(self, request: bytes) -> tuple[bytes, bool]:
        return msgspec.json.encode(self._worker.propose(request)), self._worker.alive

    def close(self) -> None:
        self._held.close()


class _RemoteWorker:
    def __init__(self, actor: Any, *load_arguments: object) -> None:
        self._actor, self._load_arguments = actor, load_arguments
        self.alive = True

    def load(self) -> Answer:
        return self._answer(self._actor.load.remote(*self._load_arguments))

    def ask(self, path: Path) -> Answer:
        try:
            content = path.read_bytes()
        except OSError as error:
            return Answer(failure=f"the file cannot be opened: {error.strerror}")
        return self._answer(self._actor.ask.remote(content))

    def propose(self, request: bytes) -> Answer:
        return self._answer(self._actor.propose.remote(request))

    def kill(self) -> None:
        self.alive = False
        ray.kill(self._actor)

    def close(self) -> None:
        with suppress(ray.exceptions.RayError):
            ray.get(self._actor.close.remote(), timeout=_CLOSE_SECONDS)
        self.kill()

    def _answer(self, pending: Any) -> Answer:
        try:
            answer, lives = ray.get(pending)
        except ray.exceptions.RayError as error:
            self.alive = False
            last_words = str(error).strip().rpartition("\n")[2]
            return Answer(failure=f"the worker on the cluster was lost: {last_words}", tries=TRIES_OF_A_LOST_MACHINE)
        self.alive &= lives
        return msgspec.json.decode(answer, type=Answer)


@contextmanager
def connected(address: str, job: Job, workers: int | None) -> Iterator[tuple[Callable[[], Worker], int]]:
    """A way to start a worker, and how many there should be. A caller's own connection is used, and left open."""
    with ExitStack() as stack:
        if not ray.is_initialized():
            _connect(address)
            stack.callback(ray.shutdown)
        resources = ray.cluster_resources()
        size = workers or max(1, int(resources.get("CPU", 0)))
        gpus = min(1, resources.get("GPU", 0) / size) if job.models.device == "cuda" else 0
        actor = ray.remote(_Node).options(num_cpus=1, num_gpus=gpus, scheduling_strategy="SPREAD")
        arguments = msgspec.to_builtins(job), ray.put(_own_models(job)), _shipped_fingerprint()
        yield lambda: _RemoteWorker(actor.remote(), *arguments), size


def _connect(address: str) -> None:
    """Ray tries a dead address for minutes, and starts a cluster of its own for "local"."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        if address != "auto":
            place = urlsplit(address if "//" in address else f"//{address}")
            if not (place.hostname and place.port):
                raise ValueError("write it as HOST:PORT, or auto")
            socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise TelinError(f"--ray {address}: no Ray cluster can be reached there: {error}") from error


def _shipped_fingerprint() -> str:
    """Of the code and the shipped weights alone, whatever the machine."""
    linking = (
        *sorted(PACKAGE.rglob("*.py")),
        shipped_model("linker"),
        shipped_model("sbert"),
        shipped_catalogue_folder(),
    )
    return digest(Models(device="cpu").fingerprint(), linking)


def _own_models(job: Job) -> OwnModels:
    named = {"splitter": NAMED_SPLITTERS, "tuple_model": NAMED_TUPLE_MODELS, "layout_weights": ("",), "spert": ("",)}
    own = {field: given for field in named if (given := getattr(job.models, field)) not in named[field]}
    link = msgspec.json.decode(job.link or b"{}")
    own |= {field: link[field] for field in _LINK_MODELS if link.get(field) and Path(link[field]).is_dir()}
    return {field: _files(Path(given)) for field, given in own.items()}


def _files(source: Path) -> dict[str, bytes]:
    if not source.is_dir():
        return {source.name: source.read_bytes()}
    if not (paths := [path for path in source.rglob("*") if path.is_file()]):
        raise TelinError(f"{source}: there is no model in this folder")
    return {f"model/{path.relative_to(source).as_posix()}": path.read_bytes() for path in paths}
