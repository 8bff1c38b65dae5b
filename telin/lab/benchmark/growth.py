"""How the link phase grows with the collection. LaTeX papers stand in for the read phase."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import psutil

from telin.errors import TelinError
from telin.lab.latex.corpus import latex_sources
from telin.lab.training.linker.papers import Shelf
from telin.records import Paper
from telin.run.link import LinkOptions, link, load_link_models
from telin.store.packing import packed, unpacked

_TIMES = 10
_MB = 1 << 20


class Cost(NamedTuple):
    papers: int
    results: int
    seconds: float
    memory_mb: float
    disk_mb: float


def link_growth(corpus: Path, work: Path, count: int, report: Callable[[str], None]) -> None:
    wanted = {name for name, _ in islice(latex_sources(corpus), count)}
    if len(wanted) < count:
        raise TelinError(f"{corpus}: it has only {len(wanted)} papers, and {count} are wanted")
    papers, costs = Shelf(work), []
    names = papers.add_latex([corpus], wanted.__contains__, report)
    for chosen in (names[::_TIMES], names):
        # A fresh process each, so that neither finds the other's caches.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            cost = pool.submit(_cost, {name: packed(papers[name]) for name in chosen}).result()
        costs.append(cost)
        report(
            f"{cost.papers} papers, {cost.results} results: {cost.seconds:.1f} CPU seconds, "
            f"{cost.memory_mb:.0f} MB of memory, {cost.disk_mb:.0f} MB of papers and results in the workspace"
        )
    small, large = costs
    report(
        f"{large.papers / small.papers:.1f} times the papers take {large.seconds / small.seconds:.1f} times the time"
    )


def _cost(stored: Mapping[str, bytes]) -> Cost:
    papers = {name: unpacked(blob, Paper) for name, blob in stored.items()}
    embedder, linker = load_link_models(LinkOptions())
    embedder.embed(["Loading the encoder is no part of the growth."])
    started = time.process_time()
    linked = link(papers, LinkOptions(), embedder, linker)
    seconds, memory = time.process_time() - started, psutil.Process().memory_info().rss
    disk = sum(map(len, stored.values())) + len(packed(linked.results))
    return Cost(len(papers), len(linked.results), seconds, memory / _MB, disk / _MB)
