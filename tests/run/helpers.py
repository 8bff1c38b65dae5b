import csv
import time
from dataclasses import replace

import psutil

from tests.builders import paper, table


def tagger(model, score, **fields):
    """A paper with its own result and a quoted one."""
    text = f"{model}: a model for {{task tagging}}\nWe propose {{model {model}}} and test it on {{dataset Oak}}."
    grid = f"Model | Oak | <\n^ | F1 | Recall\n---\nElm | 70.1 | 69.0\n{model} (ours) | *{score} | 71.0"
    return replace(paper(text, table(grid, "Table 1: Tagging results on Oak.")), **fields)


def outputs(out):
    return {path.name: path.read_bytes() for path in sorted(out.glob("*.csv"))}


def column(path, name):
    """By paper."""
    with path.open(encoding="utf-8", newline="") as file:
        return {row["paper"]: row[name] for row in csv.DictReader(file)}


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def gone(pids):
    """Whether the processes that a file lists have ended, or soon do. Left alone they would go on for a minute."""

    def ended(pid):
        try:
            return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return eventually(lambda: all(map(ended, pids.read_text().split())), 10)
