"""How a run's time and memory grow with the collection.

`telin run` itself is timed, on a workspace that has every file's reading already: so all of it but the reading.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from telin.errors import TelinError
from telin.lab.benchmark.copies import copy_of, readings
from telin.lab.benchmark.runs import compared, figures, file_hashes, python
from telin.lab.benchmark.usage import Usage
from telin.options import LIMITS
from telin.records import Paper
from telin.run.inputs import examined
from telin.run.models import Models
from telin.store import WORKSPACE_FILE, make_folder, open_workspace

_TIMES = 10
_MB = 1e6

Report = Callable[[str], None]


def link_growth(
    corpora: Sequence[Path],
    work: Path,
    count: int,
    distinct: int,
    most_numbers: int | None,
    workers: int | None,
    report: Report,
) -> None:
    read = readings(corpora, work, min(distinct, count // _TIMES), report)
    if not (papers := [one for one in read if not most_numbers or _numbers(one) <= most_numbers][: count // _TIMES]):
        raise TelinError(f"--most-numbers {most_numbers}: every paper has more")
    report(
        f"Distinct readings: {len(papers)} of {len(read)}, with {mean(map(_numbers, papers)):.0f} numbers on average"
    )
    make_folder(work)
    costs = []
    for size in (count // _TIMES, count):
        with TemporaryDirectory(prefix="growth-", dir=work) as scratch:
            costs.append(_measure(_Collection(Path(scratch).resolve(), papers, workers), size, report))
    small, large = costs
    report(f"{count / (count // _TIMES):.1f} times the papers take {large.seconds / small.seconds:.1f} times the time")


def _numbers(paper: Paper) -> int:
    return sum(len(item.tuples) for item in paper.tables)


class _Collection:
    def __init__(self, folder: Path, papers: Sequence[Paper], workers: int | None) -> None:
        self.pdfs, self.out, self.papers = folder / "pdfs", folder / "out", papers
        self._flags, self._fingerprint = [f"--workers={workers}"] * bool(workers), Models(device="cpu").fingerprint()
        self.pdfs.mkdir()

    def path(self, number: int) -> Path:
        return self.pdfs / f"paper-{number:06}.pdf"

    def add(self, numbers: Iterable[int]) -> None:
        with open_workspace(self.out) as workspace:
            for number in numbers:
                (path := self.path(number)).write_text(path.name)
                copy, original = divmod(number, len(self.papers))
                paper = copy_of(self.papers[original], copy)
                workspace.save_reading(path, examined(path, LIMITS).sha256, self._fingerprint, paper, "")

    def run(self, *flags: str) -> Usage:
        usage = python(
            "telin run", "-m", "telin", "run", self.pdfs, f"--out={self.out}", "--device=cpu", *self._flags, *flags
        )
        if "(0 read now" not in usage.output:
            raise TelinError("telin's models or code have changed during the measurement")
        return usage


def _measure(collection: _Collection, size: int, report: Report) -> Usage:
    collection.add(range(size))
    cold, files = collection.run(), file_hashes(collection.out)
    counts = re.search(r"Results: (\d+)\. Leaderboards: (\d+)", cold.output)
    assert counts
    report(
        f"{size} papers, {counts[1]} results, {counts[2]} boards: "
        f"{figures(cold.seconds, cold.cpu_seconds, cold.peak_bytes)}; "
        f"{(collection.out / WORKSPACE_FILE).stat().st_size / _MB:.0f} MB of workspace"
    )
    papers = collection.papers
    by_numbers = sorted(range(len(papers)), key=lambda at: _numbers(papers[at]))
    typical = by_numbers[len(papers) // 2]
    collection.add([new := typical + len(papers) * (size // len(papers) + 1)])
    added = collection.run()
    report(
        f"  One paper added: {figures(added.seconds, added.cpu_seconds, added.peak_bytes)}; "
        f"{added.seconds / cold.seconds:.1%} of linking them all"
    )
    # These lead back to the cold run's papers, so no second cold run is needed to compare with.
    for number in (new, typical):
        collection.path(number).unlink()
    collection.run("--prune")
    collection.add([typical])
    collection.run()
    report(f"  That one and another pruned, and the other added again: {compared(files, collection.out)}")
    return cold
