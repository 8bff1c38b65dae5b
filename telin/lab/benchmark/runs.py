"""Commands in processes of their own, and what the benchmarks say of them."""

import hashlib
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from telin.errors import TelinError
from telin.lab.benchmark.usage import Usage, measured

GB = 1e9
_THREAD_LIMITS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def python(what: str, *arguments: object, statuses: Sequence[int] = (0,), **variables: str) -> Usage:
    # A limit on threads that happens to be set would slow gmft alone.
    environment = {name: value for name, value in os.environ.items() if name not in _THREAD_LIMITS}
    environment |= variables | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    usage = measured([sys.executable, "-P", *map(str, arguments)], environment)
    # Python's own status after an exception is that of a run in which some papers failed.
    if usage.status not in statuses or (usage.status and not usage.output):
        raise TelinError(f"{what} failed: {''.join(usage.errors.strip().splitlines()[-1:]) or usage.status}")
    return usage


def figures(seconds: float, cpu_seconds: float, peak_bytes: int) -> str:
    return f"{seconds:.1f} s, {cpu_seconds:.1f} CPU s, {peak_bytes / GB:.2f} GB at the peak"


def file_hashes(out: Path) -> dict[str, bytes]:
    return {path.name: hashlib.sha256(path.read_bytes()).digest() for path in out.glob("*.csv")}


def compared(expected: Mapping[str, bytes], out: Path) -> str:
    found = file_hashes(out)
    differing = sorted(name for name in {*expected, *found} if expected.get(name) != found.get(name))
    return f"DIFFERENT {', '.join(differing)}" if differing else "the same files"
