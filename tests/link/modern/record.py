"""Typesets the invented papers of `source/` and keeps what the shipped models read in them, in `readings/`.

Run `python -m tests.link.modern.record` after a change to a paper, to the records or to a model of the read phase.
It needs pdflatex. `gold.csv` is model-labelled from the LaTeX, and finds a number by its paper, page and value.
"""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from telin.lab.training.linker.papers import Shelf
from telin.records import Paper
from telin.store.packing import packed, unpacked

HERE = Path(__file__).parent
SOURCE, READINGS = HERE / "source", HERE / "readings"
NAMES = sorted(path.stem for path in SOURCE.glob("*.tex") if path.stem != "common")


def recorded():
    return {name: unpacked((READINGS / f"{name}.json.zlib").read_bytes(), Paper) for name in NAMES}


def record():
    READINGS.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        work = shutil.copytree(SOURCE, Path(scratch) / "source")
        for name in NAMES * 2:  # The second pass fills in the tables' numbers.
            command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", name]
            done = subprocess.run(command, cwd=work, capture_output=True, text=True, errors="replace")
            if done.returncode:
                raise SystemExit(done.stdout)
        shelf = Shelf(Path(scratch))
        for name in shelf.add_pdfs([work], NAMES):
            (READINGS / f"{name}.json.zlib").write_bytes(packed(shelf[name]))


if __name__ == "__main__":
    record()
