"""The processor time of each stage, for `telin evaluate speed`.

Every process of a run appends to the file that the benchmark names in the environment. Without one nothing is timed.
"""

import os
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

TIMES_VARIABLE = "TELIN_STAGE_TIMES"
_inner_seconds: list[float] = []
"""For each stage that is open, the time of the stages inside it."""


@contextmanager
def timed(stage: str) -> Iterator[None]:
    """A block, or as a decorator a function, of one thread. A stage inside another counts for the inner one alone."""
    if not (path := os.environ.get(TIMES_VARIABLE)):
        yield
        return
    start = time.process_time()
    _inner_seconds.append(0.0)
    try:
        yield
    finally:
        seconds = time.process_time() - start
        own = seconds - _inner_seconds.pop()
        if _inner_seconds:
            _inner_seconds[-1] += seconds
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(f"{stage}\t{own}\n")


def stage_seconds(path: Path) -> dict[str, float]:
    """The sum for each stage, the largest first."""
    sums: dict[str, float] = defaultdict(float)
    for line in path.read_text(encoding="utf-8").splitlines():
        stage, _, seconds = line.partition("\t")
        sums[stage] += float(seconds)
    return dict(sorted(sums.items(), key=lambda item: -item[1]))
