"""telin from Python."""

import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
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

    from telin.export.outputs import Sheet
    from telin.records import Paper

StrPath = str | os.PathLike[str]

_TYPES = {
    **dict.fromkeys(("score", "spread", "confidence"), "float64"),
    **dict.fromkeys(("rank", "page", "table", "row", "col", "pages", "tables", "results"), "int64"),
    **dict.fromkeys(("own", "ocr"), "bool"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Extraction:
    """The rows and columns of the CSV files of the same names, with scores as floats."""

    results: "DataFrame"
    best: "DataFrame"
    leaderboards: "DataFrame"
    papers: "DataFrame"
    conflicts: "DataFrame"
    tuples: "DataFrame"
    """Each number of each table, with the texts of the cells that describe it. It has no CSV file."""

    def __repr__(self) -> str:
        return f"Extraction({', '.join(f'{name}: {len(frame)} rows' for name, frame in vars(self).items())})"


def extract(
    paths: StrPath | Iterable[StrPath],
    *,
    out: StrPath | None = None,
    taxonomy: StrPath | None = None,
    aliases: StrPath | None = None,
    min_confidence: float = 0.0,
    workers: int | None = None,
    progress: bool = False,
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

    Nothing is printed, unless `progress` asks for a bar.
    Raises `TelinError` for a wrong call or an unusable input. A paper that fails is a row of `papers`.
    """
    from telin.runner.link import read_setting
    from telin.runner.models import Models, region_kinds
    from telin.runner.progress import unwatched
    from telin.runner.run import run_pipeline
    from telin.terminal import progress_bar

    if workers is not None and workers < 1:
        raise TelinError(f"workers is {workers}; it must be 1 or more")
    # In a notebook without ipywidgets, the hub's progress bars complain as they are imported.
    warnings.filterwarnings("ignore", "IProgress not found", module="tqdm")
    bounds = named_limits(limits or {})
    with (
        TemporaryDirectory(prefix="telin-") as scratch,
        progress_bar() if progress else nullcontext(unwatched) as on_progress,
    ):
        outcome = run_pipeline(
            [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)],
            Path(out or scratch).expanduser(),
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
            on_progress=on_progress,
            prune=prune,
            limits=bounds,
            ray=ray,
        )
    return _extraction(outcome.sheets, outcome.papers)


def load(out: StrPath) -> Extraction:
    """What the last run or review in the folder `out` found. It needs no model and no PDF, and changes nothing.

    Raises `TelinError` if the folder holds no finished run.
    """
    from telin.runner.saved import saved_findings

    findings = saved_findings(Path(out).expanduser())
    return _extraction(findings.sheets, {name: source.paper for name, source in findings.sources.items()})


def _extraction(sheets: Mapping[str, "Sheet"], papers: Mapping[str, "Paper"]) -> Extraction:
    from pandas import DataFrame

    from telin.export.outputs import tuple_sheet

    frames = {}
    for name, sheet in {**sheets, "tuples": tuple_sheet(papers)}.items():
        # An empty frame gets the types of a full one, so that code that works on one works on the other.
        types = {column: kind for column in sheet.columns if (kind := _TYPES.get(column.removeprefix("other_")))}
        frames[name] = DataFrame(sheet.rows, columns=list(sheet.columns)).astype(types)
    return Extraction(**frames)


def _path(given: StrPath | None) -> Path | None:
    return Path(given).expanduser() if given else None
