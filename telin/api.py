"""telin from Python."""

import logging
import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from telin.options import (
    DEFAULT_ENCODER,
    DEFAULT_SPLITTER,
    DEFAULT_TUPLE_MODEL,
    Options,
    checked_confidence,
    named_kept,
    named_limits,
)

if TYPE_CHECKING:
    from pandas import DataFrame

    from telin.io.export.findings import Findings
    from telin.io.export.outputs import Sheet

logger = logging.getLogger(__name__)

StrPath = str | os.PathLike[str]
Names = str | Iterable[str]

_TYPES = {
    **dict.fromkeys(("score", "spread", "confidence"), "float64"),
    **dict.fromkeys(("rank", "page", "table", "row", "col", "pages", "tables", "results"), "int64"),
    **dict.fromkeys(("own", "own_paper", "ocr", "higher_is_better"), "bool"),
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
    _findings: "Findings" = field(kw_only=True)

    def __repr__(self) -> str:
        names = (one.name for one in fields(self) if not one.name.startswith("_"))
        return f"Extraction({', '.join(f'{name}: {len(getattr(self, name))} rows' for name in names)})"

    def matrix(
        self,
        dataset: Names = (),
        *,
        task: Names = (),
        metric: Names = (),
        model: Names = (),
        setting: Names = (),
        own: bool = False,
        min_confidence: float = 0.0,
        top: int | None = None,
        sort: str = "",
        sources: bool = False,
    ) -> "DataFrame":
        """Models by benchmarks, as `telin export --layout matrix` gives them; with `sources`, a row for each cell.

        Raises `TelinError` for a name that matches nothing.
        """
        from pandas import DataFrame

        from telin.io.export.matrix.flat import flat_sheet, short_heads
        from telin.io.export.matrix.sources import source_sheet
        from telin.io.export.matrix.table import Request, matrix

        asked = {"task": task, "dataset": dataset, "metric": metric, "model": model, "setting": setting}
        names = {kind: [given] if isinstance(given, str) else list(given) for kind, given in asked.items()}
        table = matrix(self._findings, Request(names, own, checked_confidence(min_confidence), top, sort))
        if sources:
            return _frame(source_sheet(table, self._findings, {}))
        sheet = flat_sheet(table, {}, heads_say_all=False)
        numbers = [column for column in sheet.columns if column in ("params", "flops", *short_heads(table))]
        frame = DataFrame(sheet.rows, columns=list(sheet.columns)).astype(dict.fromkeys(numbers, "float64"))
        frame.attrs["metrics"] = {name: one.metric for name, one in zip(short_heads(table), table.columns, strict=True)}
        return frame


def extract(
    paths: StrPath | Iterable[StrPath],
    *,
    out: StrPath | None = None,
    taxonomy: StrPath | None = None,
    aliases: StrPath | None = None,
    catalogue: StrPath | None = None,
    forget: Names = (),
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

    Nothing is printed but warnings, unless `progress` asks for a bar. One says so if the taxonomy, aliases or
    catalogue of the last run in `out` are kept; `forget` names those to drop, or "all".
    Raises `TelinError` for a wrong call or an unusable input. A paper that fails is a row of `papers`.
    """
    from telin.run.progress import unwatched
    from telin.run.start import run_pipeline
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
            forget=named_kept(forget),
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
        if kept := run_pipeline([Path(path).expanduser() for path in given], options, on_progress).kept:
            logger.warning('Kept from the last run: %s. forget="all" drops what is kept.', ", ".join(kept))
        return load(options.out, min_confidence=min_confidence)


def load(out: StrPath, *, min_confidence: float = 0.0) -> Extraction:
    """What the last run or review in the folder `out` found. It needs no model and no PDF, and changes nothing.

    Raises `TelinError` if the folder holds no finished run.
    """
    from telin.run.saved import saved_findings

    findings = saved_findings(Path(out).expanduser()).filtered(
        {}, own=False, min_confidence=checked_confidence(min_confidence)
    )
    return _extraction(findings)


def _extraction(findings: "Findings") -> Extraction:
    from telin.io.export.outputs import tuple_sheet

    tuples = tuple_sheet({name: source.paper for name, source in findings.sources.items()})
    frames = {name: _frame(sheet) for name, sheet in {**findings.sheets, "tuples": tuples}.items()}
    return Extraction(**frames, _findings=findings)


def _frame(sheet: "Sheet") -> "DataFrame":
    from pandas import DataFrame

    # An empty frame gets the types of a full one, so that code that works on one works on the other.
    types = {column: _TYPES.get(column.removeprefix("other_"), "str") for column in sheet.columns}
    return DataFrame(sheet.rows, columns=list(sheet.columns)).astype(types)


def _path(given: StrPath | None) -> Path | None:
    return Path(given).expanduser() if given else None
