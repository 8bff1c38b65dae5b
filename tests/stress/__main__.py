"""Reads damaged copies of the sample papers, and kills runs at random moments. Exits with 1 at any fault."""

import argparse
import random
import re
import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from telin.link.facts import Kind
from telin.read.runtime.cores import cores
from telin.review.actions import Action
from telin.review.session import Session
from telin.store import WORKSPACE_FILE, open_workspace
from tests.builders import SAMPLES
from tests.run.helpers import outputs
from tests.stress.damages import damaged_copies
from tests.stress.migrations import kill_migrations
from tests.stress.runs import rows, watched_run

PDFS = sorted((SAMPLES / "pdfs").glob("*.pdf"))
RUN_SECONDS = 300
_WRITES = 12
"""About as many writes as a run over the samples starts."""


def read_damaged(folder, clean, count, seed, workers):
    """Each copy must be accounted for, and the intact papers among them must keep every result."""
    intact = {path.stem: path.read_bytes() for path in PDFS}
    copies = damaged_copies(intact, count, seed)
    (pdfs := folder / "damaged").mkdir()
    # With an arXiv id of its own, no copy is taken for a version of another.
    names = {f"2101.{number:05}": name for number, name in enumerate(intact | copies, 1)}
    for arxiv_id, name in names.items():
        (pdfs / f"{arxiv_id}.pdf").write_bytes((intact | copies)[name])

    def named_rows(path):
        return [row | {"paper": names.get(row["paper"], row["paper"])} for row in rows(path)]

    run = watched_run([pdfs], out := folder / "out-damaged", workers, RUN_SECONDS + 4 * count)
    if run.faults or run.status not in (0, 1):
        return [*run.faults, f"the run over the damaged copies ended with {run.status}"]
    reports = [row for row in named_rows(out / "papers.csv") if row["paper"] in copies]
    print(f"{len(copies)} damaged copies: {run.seconds:.0f} s, {run.peak_mb:.0f} MB at the peak")
    outcomes = Counter((row["status"], re.sub(r"\d+", "N", row["message"])[:100]) for row in reports)
    for (status, message), times in sorted(outcomes.items()):
        print(f"{times:5} {status:8} {message}")

    def cells(out):
        return {
            (row["paper"], row["table"], row["row"], row["col"], row["printed"])
            for row in named_rows(out / "results.csv")
        }

    faults = [f"{name} is not in papers.csv" for name in copies.keys() - {row["paper"] for row in reports}]
    faults += [f"{row['paper']} has no cause" for row in reports if row["status"] != "ok" and not row["message"]]
    faults += [
        f"{row['paper']}: {row['message']}" for row in reports if re.search(r"\w(Error|Exception): ", row["message"])
    ]
    return faults + [f"a result was lost: {cell}" for cell in sorted(cells(clean) - cells(out))]


def kill_runs(folder, clean, seconds, count, seed, workers):
    """Every other run adds two papers to a workspace with an answer. Half are killed just as they start a write."""
    reviewed, grown = folder / "out-reviewed", folder / "out-grown"
    faults = watched_run(PDFS[:1], reviewed, workers, RUN_SECONDS).faults
    Session(reviewed).answer([Action(Kind.NO_RESULTS, PDFS[0].stem, 2)])
    answers = _answers(reviewed)
    faults += watched_run(PDFS, shutil.copytree(reviewed, grown), workers, RUN_SECONDS).faults
    rng, stages, out = random.Random(seed), Counter(), folder / "out-killed"
    for _ in range(3 * count):
        if (number := stages.total()) == count:
            break
        shutil.rmtree(out, ignore_errors=True)
        start, whole = (shutil.copytree(reviewed, out), grown) if number % 2 else (out, clean)
        before, moment = outputs(start), rng.uniform(0, seconds)
        when = _at_write(out, rng.randint(1, _WRITES)) if number % 4 > 1 else moment.__le__
        killed = watched_run(PDFS, out, workers, RUN_SECONDS, when)
        if killed.status == 0:
            continue
        stages[_stage(out, before)] += 1
        found = [*killed.faults, *([f"it ended with {killed.status}"] if killed.status > 0 else [])]
        left = outputs(out)
        found += [f"{name} is not whole" for name in left if left[name] not in (before.get(name), outputs(whole)[name])]
        found += watched_run(PDFS, out, workers, RUN_SECONDS).faults
        found += ["the next run wrote other files"] * (outputs(out) != outputs(whole))
        found += ["an answer was lost"] * (_answers(out) != (answers if number % 2 else {}))
        faults += [f"kill {number + 1}, after {killed.seconds:.2f} s: {fault}" for fault in found]
    print(f"{stages.total()} runs killed, and run again")
    for stage, times in stages.most_common():
        print(f"{times:5} {stage}")
    return faults + ["too many runs ended before their kill"] * (stages.total() < count)


def _writing(out):
    return [*out.glob(f"{WORKSPACE_FILE}-journal"), *out.glob(".*.part")]


def _at_write(out, number):
    starts, under_way = 0, set()

    def now(_):
        nonlocal starts, under_way
        earlier, under_way = under_way, set(_writing(out))
        starts += len(under_way - earlier)
        return starts >= number

    return now


def _stage(out, before):
    if writing := _writing(out):
        return "in a write to the workspace" if writing[0].name.endswith("journal") else "in a write of the CSV files"
    if not (out / WORKSPACE_FILE).exists():
        return "before there was a workspace"
    return "while loading, reading or linking" if outputs(out) == before else "after the CSV files were replaced"


def _answers(out):
    with open_workspace(out) as workspace:
        return workspace.answers()


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.stress", description=__doc__)
    for name, default in (("damages", 500), ("kills", 30), ("seed", 0), ("workers", cores())):
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder in which the files are left")
    given = parser.parse_args()
    with TemporaryDirectory(prefix="telin-stress-") as scratch:
        (folder := given.keep or Path(scratch)).mkdir(exist_ok=not given.keep)
        # The very first run on a machine also downloads its encoder, so the second gives the time that kills fall in.
        for name in ("out-first", "out-clean"):
            run = watched_run(PDFS, clean := folder / name, given.workers, RUN_SECONDS)
            if run.status or run.faults:
                sys.exit(f"The samples themselves were not read: status {run.status}, {run.faults}")
        faults = read_damaged(folder, clean, given.damages, given.seed, given.workers) if given.damages else []
        faults += kill_runs(folder, clean, run.seconds, given.kills, given.seed, given.workers) if given.kills else []
        faults += kill_migrations(folder) if given.kills else []
    print("\n".join([*faults, f"{len(faults)} faults"]))
    sys.exit(bool(faults))


main()
