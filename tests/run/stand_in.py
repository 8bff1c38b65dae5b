"""Stands in for the models, so that real processes and a real workspace are tested in no time.

A "PDF" here holds a paper as JSON, or an order to misbehave. As a script, this is `telin` with these models.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import msgspec

from telin.records import Paper

LOADER = "tests.run.stand_in:load"


def load(job):
    if "broken" in job.models.layout_classes:
        os.kill(os.getpid(), signal.SIGKILL)
    return read


def read(path):
    """A first line may hold an order. Each reading adds its process to a file beside the paper's."""
    log = path.with_suffix(".log")
    first = not log.exists()
    with log.open("a") as file:
        print(os.getpid(), file=file)
    order, _, content = path.read_text().partition("\n")
    if order == "crash" or (order == "crash once" and first):
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "hang" or (order == "hang once" and first):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
        path.with_suffix(".part").write_text(f"{os.getpid()} {child.pid}")
        path.with_suffix(".part").replace(path.with_suffix(".pids"))
        child.wait()
    if order == "grow":
        held = b"x" * 200_000_000
        time.sleep(60)
        del held
    if order == "fail" or (order == "fail once" and first):
        raise ValueError("no good")
    return msgspec.json.decode(content, type=Paper)


def write(path, paper=None, order=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(order.encode() + b"\n" + msgspec.json.encode(paper or Paper(path.stem, 1)))
    return path


def readings(path):
    log = Path(path).with_suffix(".log")
    return len(log.read_text().split()) if log.exists() else 0


def install(assign):
    from telin.run import process, reuse
    from telin.run.models import Models
    from tests.builders import LetterEmbedder, link_models

    embedder = LetterEmbedder()
    assign(process, "LOADER", LOADER)
    assign(reuse, "load_link_models", lambda setting: (embedder, link_models()[1]))
    assign(reuse, "encoder_folder", lambda name: Path(os.devnull))
    assign(Models, "fingerprint", lambda models: "stand-ins")
    return embedder


if __name__ == "__main__":
    from telin.cli import main

    install(setattr)
    main()
