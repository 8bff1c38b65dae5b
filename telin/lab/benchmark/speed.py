"""The benchmark's runs, one after the other, and its report."""

import csv
import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import msgspec

from telin.errors import TelinError
from telin.lab.benchmark import PEERS
from telin.lab.benchmark.peers import PeerRun
from telin.lab.benchmark.runs import compared, figures, file_hashes, python
from telin.lab.benchmark.usage import Usage
from telin.options import DEFAULT_ENCODER
from telin.read.runtime.hub import encoder_folder
from telin.read.runtime.timing import TIMES_VARIABLE, stage_seconds
from telin.run.inputs import find_pdfs
from telin.store import WORKSPACE_FILE, open_workspace
from telin.store.names import printable

_STARTS = 5


@dataclass(frozen=True)
class RunOptions:
    taxonomy: Path | None
    workers: int | None
    device: str
    reference: bool

    @property
    def flags(self) -> list[str]:
        valued = {"--taxonomy": self.taxonomy, "--workers": self.workers, "--device": self.device}
        return [f"{flag}={value}" for flag, value in valued.items() if value] + ["--reference"] * self.reference


def benchmark(pdfs: Path, keep: Path | None, peers: Sequence[str], options: RunOptions) -> Iterator[str]:
    """The report's lines, each as soon as it is measured."""
    find_pdfs([pdfs])
    _require(peers)
    if keep and keep.exists() and not (keep.is_dir() and not any(keep.iterdir())):
        raise TelinError(f"{keep}: a cold run needs a folder that is empty or not there yet")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        out, times = keep or scratch / "cold", scratch / "times"
        yield _download()
        cold = _run(pdfs, out, options, times)
        yield from _cold_report(cold, out, times)
        yield _later_run("Second run", pdfs, out, options, cold, file_hashes(out))
        if one_short := _without_one_paper(out, scratch / "added", options):
            yield _later_run(f"One paper added ({one_short})", pdfs, scratch / "added", options, cold, file_hashes(out))
        yield from _short_commands(out)
    for peer in peers:
        yield _peer_report(peer, pdfs, cold)


def _require(peers: Sequence[str]) -> None:
    for peer in peers:
        if peer not in PEERS:
            raise TelinError(f"'{peer}' is no peer; the peers are {', '.join(PEERS)}")
        if not find_spec(peer):
            raise TelinError(f'{peer} is not installed: run `pip install "telin[bench]"`, or leave it out of --peers')


def _run(pdfs: Path, out: Path, options: RunOptions, times: Path | None = None) -> Usage:
    arguments = "-m", "telin", "run", pdfs.absolute(), f"--out={out}", *options.flags
    return python("telin run", *arguments, statuses=(0, 1), **{TIMES_VARIABLE: str(times or "")})


def _download() -> str:
    start = time.perf_counter()
    encoder_folder(DEFAULT_ENCODER)
    return f"Apart: {time.perf_counter() - start:.1f} s to download the encoder, or find it in the cache"


def _cold_report(cold: Usage, out: Path, times: Path) -> Iterator[str]:
    with (out / "papers.csv").open(encoding="utf-8", newline="") as file:
        papers = list(csv.DictReader(file))
    pages, failed = sum(int(row["pages"]) for row in papers), sum(row["status"] == "failed" for row in papers)
    yield f"Papers: {len(papers)} ({failed} failed). Pages: {pages}."
    yield f"Cold run: {figures(cold.seconds, cold.cpu_seconds, cold.peak_bytes)}"
    stages = stage_seconds(times)
    for stage, seconds in (stages | {"other": max(0, cold.cpu_seconds - sum(stages.values()))}).items():
        yield f"  {stage:12}{seconds:8.1f} CPU s"


def _later_run(label: str, pdfs: Path, out: Path, options: RunOptions, cold: Usage, expected: dict[str, bytes]) -> str:
    usage, files = _run(pdfs, out, options), compared(expected, out)
    return f"{label}: {usage.seconds:.1f} s, {usage.seconds / cold.seconds:.1%} of the cold run; {files}"


def _without_one_paper(cold: Path, out: Path, options: RunOptions) -> str:
    """Leaves in `out` what a run over all but the paper of median length would, without reading them again.

    Returns that paper's file name; nothing if fewer than two different papers were read.
    """
    shutil.copytree(cold, out)
    with open_workspace(out) as workspace:
        read = {file.sha256: (file.paper.pages, file.path, file.sha256) for file in workspace.files() if file.paper}
    if len(read) < 2:
        return ""
    by_length = sorted(read.values())
    _, path, sha256 = by_length[len(by_length) // 2]
    with closing(sqlite3.connect(out / WORKSPACE_FILE)) as connection, connection:
        for table in ("files", "readings"):
            connection.execute(f"DELETE FROM {table} WHERE sha256 = ?", (sha256,))
        connection.execute("DELETE FROM cache WHERE kind != 'hash' OR instr(value, ?)", (sha256.encode(),))
    _run(by_length[0][1], out, options)
    return printable(path.name)


def _short_commands(out: Path) -> Iterator[str]:
    """The median of some starts, taken in turns."""
    commands = {
        "import pandas": ("-c", "import pandas"),
        "telin --help": ("-m", "telin", "--help"),
        "telin show": ("-m", "telin", "show", out),
    }
    turns = [[python(name, *command).seconds for name, command in commands.items()] for _ in range(_STARTS)]
    (_, pandas), *others = zip(commands, map(median, zip(*turns, strict=True)), strict=True)
    yield f"import pandas: {pandas:.2f} s"
    yield from (f"{name}: {seconds:.2f} s, {seconds / pandas:.2f} times that" for name, seconds in others)


def _peer_report(peer: str, pdfs: Path, cold: Usage) -> str:
    usage = python(peer, "-m", "telin.lab.benchmark.peers", peer, pdfs.absolute())
    run = msgspec.json.decode(usage.output.splitlines()[-1], type=PeerRun)
    return (
        f"{peer} {run.version}: {figures(run.seconds, run.cpu_seconds, usage.peak_bytes)}, {run.failed} failed; "
        f"the cold run is {run.seconds / cold.seconds:.2f} times as fast"
    )
