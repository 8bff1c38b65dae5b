"""The programs that telin is timed against, each in a process of its own."""

import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import msgspec

from telin.run.inputs import find_pdfs


@dataclass(frozen=True)
class PeerRun:
    """The times leave out imports and the loading of models."""

    version: str
    failed: int
    seconds: float
    cpu_seconds: float


def _pdfplumber() -> Callable[[Path], None]:
    """Only the text, in one process."""
    import pdfplumber

    def read(path: Path) -> None:
        with pdfplumber.open(path) as pdf:
            for page in pdf.pages:
                page.extract_text()
                page.close()

    return read


def _gmft() -> Callable[[Path], None]:
    """Only the tables, with spanning cells and headers of several rows, on as many threads as torch takes."""
    auto, bindings = import_module("gmft.auto"), import_module("gmft.pdf_bindings")
    config = auto.AutoFormatConfig(semantic_spanning_cells=True, enable_multi_header=True, verbosity=0)
    detector, formatter = auto.AutoTableDetector(), auto.AutoTableFormatter(config)

    def read(path: Path) -> None:
        with closing(bindings.PyPDFium2Document(str(path))) as document:
            for table in (table for page in document for table in detector.extract(page)):
                with suppress(ValueError):  # It finds no rows or columns in this one.
                    formatter.extract(table).df()

    return read


def run_peer(name: str, folder: Path) -> PeerRun:
    read, paths, failed = {"pdfplumber": _pdfplumber, "gmft": _gmft}[name](), find_pdfs([folder]), 0
    start, cpu_start = time.perf_counter(), time.process_time()
    for path in paths:
        try:
            read(path)
        except Exception:  # Whatever a peer raises, it has failed on this paper alone.
            failed += 1
    return PeerRun(version(name), failed, time.perf_counter() - start, time.process_time() - cpu_start)


if __name__ == "__main__":
    print(f"\n{msgspec.json.encode(run_peer(sys.argv[1], Path(sys.argv[2]))).decode()}")
