"""Catalogue files: the shipped ones, and a user's."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from telin.errors import TelinError
from telin.io.files.tabular import Rows, read_rows, read_truth
from telin.link.catalogue import SHARE, Benchmark, Catalogue, Metric, Use, pattern_key
from telin.link.names import name_key
from telin.link.settings import find_splits
from telin.options import LIMITS, Limits
from telin.read.runtime.shipped import shipped_catalogue_folder

_RANGE = re.compile(rf"{SHARE}|(?:(?:-?\d+(?:\.\d+)?)?\.\.(?:-?\d+(?:\.\d+)?)?)?")


@cache
def shipped_catalogue() -> Catalogue:
    return read_catalogue(shipped_catalogue_folder())


def read_catalogue(path: Path, limits: Limits = LIMITS) -> Catalogue:
    """A file of benchmarks or of metrics, or a folder of such files."""
    benchmarks: list[Benchmark] = []
    metrics: list[Metric] = []
    for file in sorted([*path.glob("*.csv"), *path.glob("*.xlsx")]) if path.is_dir() else [path]:
        rows = read_rows(file, ("benchmark",), limits, otherwise=("metric", "higher_is_better"))
        if rows and "benchmark" in rows[0][1]:
            benchmarks += _benchmarks(file, rows)
        else:
            metrics += (_metric(row, f"{file}, line {line}") for line, row in rows)
    if not (benchmarks or metrics):
        raise TelinError(f"{path}: the catalogue lists no benchmark and no metric")
    catalogue = Catalogue(tuple(benchmarks), tuple(metrics))
    if clash := next(iter(clashes(catalogue)), None):
        raise TelinError(f"{path}: {clash}")
    return catalogue


def clashes(catalogue: Catalogue) -> list[str]:
    found = []
    for entries in (catalogue.benchmarks, catalogue.metrics):
        owners: dict[str, Benchmark | Metric] = {}
        for one in entries:
            for text in (one.name, *one.aliases):
                if (owner := owners.setdefault(pattern_key(text), one)) is not one:
                    found.append(f"'{text}' would name both {owner.name} and {one.name}")
    return found


def _listed(text: str, separator: str = "|") -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(separator) if name_key(part))


def _benchmarks(path: Path, rows: Rows) -> list[Benchmark]:
    by_name = defaultdict(list)
    for line, row in rows:
        if not name_key(row["benchmark"]):
            raise TelinError(f"{path}, line {line}: the benchmark is empty")
        by_name[name_key(row["benchmark"])].append((row, _use(row, f"{path}, line {line}")))
    return [
        Benchmark(
            same[0][0]["benchmark"],
            tuple(alias for row, _ in same for alias in _listed(row.get("aliases", ""))),
            tuple(use for _, use in same),
        )
        for same in by_name.values()
    ]


def _use(row: dict[str, str], place: str) -> Use:
    splits = [found.name.key for found in find_splits(row.get("split", ""))]
    if row.get("split") and len(splits) != 1:
        raise TelinError(f"{place}: the split is '{row['split']}', not dev, test or empty")
    subsets = tuple(_listed(spellings, "=") for spellings in _listed(row.get("subsets", "")))
    return Use(row.get("task", ""), _listed(row.get("metrics", row.get("metric", ""))), "".join(splits), subsets)


def _metric(row: dict[str, str], place: str) -> Metric:
    if not name_key(row["metric"]):
        raise TelinError(f"{place}: the metric is empty")
    if not _RANGE.fullmatch(bounds := row.get("range", "").lower().replace(" ", "")):
        raise TelinError(f"{place}: the range is '{row['range']}', not {SHARE}, LOW..HIGH or empty")
    direction = read_truth(row, "higher_is_better", place)
    return Metric(row["metric"], _listed(row.get("aliases", "")), direction, bounds, row.get("complement", ""))
