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
_OTHER_SEPARATOR = re.compile(r",|;\s")
_SINGULARS = {"aliases": "alias", "metrics": "metric", "subsets": "subset"}


@cache
def shipped_catalogue() -> Catalogue:
    return read_catalogue(shipped_catalogue_folder())


def read_catalogue(path: Path, limits: Limits = LIMITS) -> Catalogue:
    """A file of benchmarks or of metrics, or a folder of such files."""
    benchmarks: list[Benchmark] = []
    metrics: list[Metric] = []
    for file in _files_in(path) if path.is_dir() else [path]:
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
    for entries, key in ((catalogue.benchmarks, name_key), (catalogue.metrics, pattern_key)):
        owners: dict[str, Benchmark | Metric] = {}
        for one in entries:
            for text in (one.name, *one.aliases):
                if (owner := owners.setdefault(key(text), one)) is not one:
                    found.append(f"'{text}' would name both {owner.name} and {one.name}")
    return found


def _files_in(folder: Path) -> list[Path]:
    """Without the lock file of an open workbook, and the hidden twins that macOS writes."""
    tables = (file for file in folder.iterdir() if file.suffix.lower() in (".csv", ".xlsx"))
    return sorted(file for file in tables if not file.name.startswith(("~$", ".")))


def _listed(row: dict[str, str], column: str, place: str) -> tuple[str, ...]:
    text = row.get(column, row.get(_SINGULARS[column], ""))
    if "|" not in text and _OTHER_SEPARATOR.search(text):
        raise TelinError(f"{place}: the {column} are '{text}'; put | between them, or after it if this is one name")
    return _parts(text, "|")


def _parts(text: str, separator: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(separator) if name_key(part))


def _benchmarks(path: Path, rows: Rows) -> list[Benchmark]:
    by_name = defaultdict(list)
    for line, row in rows:
        name, place = row["benchmark"], f"{path}, line {line}"
        if not name_key(name):
            raise TelinError(f"{place}: the benchmark is empty")
        if row.get("higher_is_better") or row.get("range"):
            raise TelinError(
                f"{place}: higher_is_better and range belong in a file of metrics; "
                "put both files in a folder, and give --catalogue the folder"
            )
        by_name[name_key(name)].append(Benchmark(name, _listed(row, "aliases", place), (_use(row, place),)))
    return [
        Benchmark(
            same[0].name,
            tuple(alias for one in same for alias in one.aliases),
            tuple(use for one in same for use in one.uses),
        )
        for same in by_name.values()
    ]


def _use(row: dict[str, str], place: str) -> Use:
    splits = [found.name.key for found in find_splits(row.get("split", ""))]
    if row.get("split") and len(splits) != 1:
        raise TelinError(f"{place}: the split is '{row['split']}', not dev, test or empty")
    subsets = tuple(_parts(spellings, "=") for spellings in _listed(row, "subsets", place))
    return Use(row.get("task", ""), _listed(row, "metrics", place), "".join(splits), subsets)


def _metric(row: dict[str, str], place: str) -> Metric:
    if not name_key(row["metric"]):
        raise TelinError(f"{place}: the metric is empty")
    if not _RANGE.fullmatch(bounds := row.get("range", "").lower().replace(" ", "")):
        raise TelinError(f"{place}: the range is '{row['range']}', not {SHARE}, LOW..HIGH or empty")
    direction = read_truth(row, "higher_is_better", place)
    metric = Metric(row["metric"], _listed(row, "aliases", place), direction, bounds, row.get("complement", ""))
    if metric.bounds[0] >= metric.bounds[1]:
        raise TelinError(f"{place}: the range is '{row['range']}', but LOW must be less than HIGH")
    return metric
