"""telin from Python."""

import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from telin.options import (
    DEFAULT_ENCODER,
    DEFAULT_SPLITTER,
    DEFAULT_TUPLE_MODEL,
    Options,
    checked_confidence,
    named_limits,
)

if TYPE_CHECKING:
    from pandas import DataFrame

    from telin.io.export.outputs import Sheet
    from telin.records import Paper

StrPath = str | os.PathLike[str]

_TYPES = {
    **dict.fromkeys(("score", "spread", "confidence"), "float64"),
    **dict.fromkeys(("rank", "page", "table", "row", "col", "pages", "tables", "results"), "int64"),
    **dict.fromkeys(("own", "ocr", "higher_is_better"), "bool"),
    # A cost can be past the largest 64-bit integer.
    **dict.fromkeys(("params", "flops"), "float64"),
    "descriptions": "object",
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
    catalogue: StrPath | None = None,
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
    from telin.run.progress import unwatched
    from telin.run.run import run_pipeline
    from telin.run.terminal import progress_bar

    # In a notebook without ipywidgets, the hub's progress bars complain as they are imported.
    warnings.filterwarnings("ignore", "IProgress not found", module="tqdm")
    with (
        TemporaryDirectory(prefix="telin-") as scratch,
        progress_bar() if progress else nullcontext(unwatched) as on_progress,
    ):
        options = Options(
            out=Path(out or scratch).expanduser(),
            taxonomy=_path(taxonomy),
            aliases=_path(aliases),
            catalogue=_path(catalogue),
            min_confidence=min_confidence,
            workers=workers,
            retry_failed=retry_failed,
            prune=prune,
            ray=ray,
            limits=named_limits(limits or {}),
            device=device,
            reference=reference,
            layout_weights=_path(layout_weights),
            layout_classes=layout_classes or {},
            splitter=os.fspath(splitter),
            tuple_model=os.fspath(tuple_model),
            spert=_path(spert),
            sbert=os.fspath(sbert),
            linker=_path(linker),
        )
        given = [paths] if isinstance(paths, str | os.PathLike) else paths
        outcome = run_pipeline([Path(path).expanduser() for path in given], options, on_progress)
    return _extraction(outcome.sheets, outcome.papers)


def load(out: StrPath, *, min_confidence: float = 0.0) -> Extraction:
    """What the last run or review in the folder `out` found. It needs no model and no PDF, and changes nothing.

    Raises `TelinError` if the folder holds no finished run.
    """
    from telin.run.saved import saved_findings

    findings = saved_findings(Path(out).expanduser()).filtered(
        {}, own=False, min_confidence=checked_confidence(min_confidence)
    )
    return _extraction(findings.sheets, {name: source.paper for name, source in findings.sources.items()})


def _extraction(sheets: Mapping[str, "Sheet"], papers: Mapping[str, "Paper"]) -> Extraction:
    from pandas import DataFrame

    from telin.io.export.outputs import tuple_sheet

    frames = {}
    for name, sheet in {**sheets, "tuples": tuple_sheet(papers)}.items():
        # An empty frame gets the types of a full one, so that code that works on one works on the other.
        types = {column: _TYPES.get(column.removeprefix("other_"), "str") for column in sheet.columns}
        frames[name] = DataFrame(sheet.rows, columns=list(sheet.columns)).astype(types)
    return Extraction(**frames)


def _path(given: StrPath | None) -> Path | None:
    return Path(given).expanduser() if given else None
