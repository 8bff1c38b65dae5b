"""telin from Python."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from telin.errors import TelinError
from telin.hub import DEFAULT_ENCODER
from telin.limits import named_limits
from telin.tables import DEFAULT_SPLITTER
from telin.tuples import DEFAULT_TUPLE_MODEL

if TYPE_CHECKING:
    from pandas import DataFrame

StrPath = str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class Extraction:
    """The rows and columns of the CSV files of the same names, with scores as floats."""

    results: "DataFrame"
    best: "DataFrame"
    leaderboards: "DataFrame"
    papers: "DataFrame"
    tuples: "DataFrame"
    """Each number of each table, with the texts of the cells that describe it. It has no CSV file."""


def extract(
    paths: StrPath | Iterable[StrPath],
    *,
    out: StrPath | None = None,
    taxonomy: StrPath | None = None,
    aliases: StrPath | None = None,
    min_confidence: float = 0.0,
    workers: int | None = None,
    retry_failed: bool = False,
    prune: bool = False,
    ray: str | None = None,
    limits: Mapping[str, float] | None = None,
    device: str = "auto",
    reference: bool = False,
    layout_weights: StrPath | None = None,
    layout_classes: Mapping[str, str] | None = None,
    splitter: StrPath = DEFAULT_SPLITTER,
    tuple_model: StrPath = DEFAULT_TUPLE_MODEL,
    spert: StrPath | None = None,
    sbert: StrPath = DEFAULT_ENCODER,
    linker: StrPath | None = None,
) -> Extraction:
    """Read PDFs, or folders of them, as `telin run` does. Without `out` nothing is kept on disk.

    Raises `TelinError` for a wrong call or an unusable input. A paper that fails is a row of `papers`.
    """
    from pandas import DataFrame

    from telin.export.outputs import tuple_sheet
    from telin.runner.link import read_setting
    from telin.runner.models import Models, region_kinds
    from telin.runner.progress import unwatched
    from telin.runner.run import run_pipeline

    if workers is not None and workers < 1:
        raise TelinError(f"workers is {workers}; it must be 1 or more")
    bounds = named_limits(limits or {})
    with TemporaryDirectory(prefix="telin-") as scratch:
        outcome = run_pipeline(
            [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths],
            Path(out or scratch),
            Models(
                os.fspath(layout_weights or ""),
                region_kinds(layout_classes or {}),
                os.fspath(spert or ""),
                os.fspath(splitter),
                os.fspath(tuple_model),
                device,
                reference,
            ),
            read_setting(_path(taxonomy), _path(aliases), min_confidence, os.fspath(sbert), _path(linker), bounds),
            workers=workers,
            retry_failed=retry_failed,
            on_progress=unwatched,
            prune=prune,
            limits=bounds,
            ray=ray,
        )
    frames = {}
    for name, sheet in (outcome.sheets | {"tuples": tuple_sheet(outcome.papers)}).items():
        decimals = {column: float for column in ("score", "spread") if column in sheet.columns}
        frames[name] = DataFrame(sheet.rows, columns=list(sheet.columns)).astype(decimals)
    return Extraction(**frames)


def _path(given: StrPath | None) -> Path | None:
    return Path(given) if given else None
