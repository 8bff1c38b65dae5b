"""`telin export`."""

import codecs
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from telin.cli.options import MinConfidence, Out, warn_of_unsure_leaders
from telin.errors import TelinError
from telin.io.export.destination import MANIFEST, sealed, write_files, write_folder
from telin.io.export.formats import FILE_NAMES, MATRIX_SUFFIXES, PLOTS, Against, Format, Layout, rendered
from telin.run.terminal import console

if TYPE_CHECKING:
    from telin.io.export.findings import Findings
    from telin.io.export.matrix.table import Request

logger = logging.getLogger(__name__)

_SORT = "With matrix: a benchmark, or name, params, flops or date."
_BIB = "With matrix: cite by the keys of this BibTeX file."


def _filter(kind: str) -> Any:
    about = f"Only the {kind} of this name or, if there is none, those with these words. Repeat for more."
    return typer.Option(metavar="NAME", help=about)


def export(
    out: Out,
    kind: Annotated[
        Format, typer.Option("--format", help="csv, html and model-index are folders; pdf and svg plot one board.")
    ],
    to: Annotated[str, typer.Option(metavar="PATH", help="The file or folder to write; - prints a file.")],
    layout: Annotated[Layout, typer.Option(help="matrix is one table of models by benchmarks.")] = Layout.BOARDS,
    task: Annotated[list[str] | None, _filter("task")] = None,
    dataset: Annotated[list[str] | None, _filter("dataset")] = None,
    metric: Annotated[list[str] | None, _filter("metric")] = None,
    model: Annotated[list[str] | None, _filter("model")] = None,
    setting: Annotated[list[str] | None, _filter("setting")] = None,
    own: Annotated[bool, typer.Option("--own", help="Leave out the baselines that papers quote.")] = False,
    min_confidence: MinConfidence = 0,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="With matrix: only the best N models.")] = None,
    sort: Annotated[str, typer.Option(metavar="ORDER", help=_SORT, show_default="the first benchmark")] = "",
    bib: Annotated[Path | None, typer.Option(metavar="FILE", help=_BIB)] = None,
    against: Annotated[Against | None, typer.Option(help="With pdf or svg: the cost.", show_default="params")] = None,
    per_board: Annotated[bool, typer.Option("--per-board", help="With csv: write one file a board.")] = False,
) -> None:
    """Write the leaderboards as tables or a plot for a paper, a workbook, a web site, or data."""
    from telin.io.export.matrix.table import Request
    from telin.run.saved import saved_findings

    is_matrix = layout is Layout.MATRIX
    for is_wrong, message in (
        (
            per_board and (kind is not Format.CSV or is_matrix),
            "--per-board goes with --format csv, and not with a matrix",
        ),
        (not is_matrix and (top or sort or bib), "--top, --sort and --bib go with --layout matrix"),
        (is_matrix and kind not in MATRIX_SUFFIXES, f"--layout matrix goes with --format {'|'.join(MATRIX_SUFFIXES)}"),
        (against and kind not in PLOTS, "--against goes with --format pdf or svg"),
        (not to, "--to is empty; name a file or a folder"),
        (
            to == "-" and kind in (Format.HTML, Format.XLSX, Format.PDF, *[Format.CSV] * (not is_matrix)),
            f"--format {kind} cannot be printed; give --to a path",
        ),
    ):
        if is_wrong:
            raise TelinError(message)
    asked = {"task": task, "dataset": dataset, "metric": metric, "model": model, "setting": setting}
    request = Request({name: values or [] for name, values in asked.items()}, own, min_confidence, top, sort)
    findings = saved_findings(out)
    if is_matrix:
        summary = _export_matrix(findings, request, kind, to, bib)
    elif kind in PLOTS:
        summary = _export_plot(findings, request, kind, to, against or Against.PARAMS)
    else:
        shown = findings.filtered(request.names, own=own, min_confidence=min_confidence)
        if not shown.boards and (findings.boards or per_board or kind is not Format.CSV):
            raise TelinError(f"{out}: there is no board to export{' under these filters' * bool(findings.boards)}")
        warn_of_unsure_leaders(shown.boards, min_confidence)
        summary = _export_boards(shown, kind, to, per_board)
    if to != "-":
        console().print(summary)


def _export_boards(findings: "Findings", kind: Format, to: str, per_board: bool) -> str:
    path = _file(to, FILE_NAMES[kind]) if kind in FILE_NAMES else Path(to)
    content = rendered(findings, kind, path, per_board=per_board)
    beside = {}
    if kind is Format.PWC_JSON and to != "-":
        from telin.io.export.pwc_json import pwc_sources

        beside[path.with_name(f"{path.stem}-sources.json")] = pwc_sources(findings)
    if isinstance(content, bytes):
        _deliver({path: content} | beside, to)
    else:
        write_folder(path, content)
    entries = sum(len(board.entries) for board in findings.boards)
    written = " and ".join(map(str, [path / "index.html" if kind is Format.HTML else path, *beside]))
    return f"Leaderboards: {len(findings.boards)}. Entries: {entries}. Written to {written}"


def _export_matrix(findings: "Findings", request: "Request", kind: Format, to: str, bib: Path | None) -> str:
    from telin.boards.ranking import leaderboards
    from telin.io.export.matrix.files import matrix_files
    from telin.io.export.matrix.table import matrix

    table, name = matrix(findings, request), f"matrix{MATRIX_SUFFIXES[kind]}"
    warn_of_unsure_leaders(leaderboards(one for row in table.rows for one in row.results), request.min_confidence)
    is_folder = kind is Format.CSV and not Path(to).suffix
    path = Path(name) if to == "-" else Path(to, name) if is_folder else _file(to, name)
    files = matrix_files(table, findings, kind, path, bib)
    if to == "-" and len(files) > 1:
        logger.warning("%s is written only beside a file; give --to a path", list(files)[1])
    if kind is not Format.CSV:
        _deliver(files, to)
    elif to == "-":
        typer.echo(files[path].removeprefix(codecs.BOM_UTF8), nl=False)
    else:
        # A CSV file has no place for a checksum.
        write_folder(path.parent, ((one.name, content) for one, content in files.items()), f".{path.name}{MANIFEST}")
    scores = sum(len(column.cells) for column in table.columns)
    counts = f"Models: {len(table.rows)}. Benchmarks: {len(table.columns)}. Scores: {scores}."
    return f"{counts} Written to {' and '.join(map(str, files))}"


def _export_plot(findings: "Findings", request: "Request", kind: Format, to: str, against: Against) -> str:
    from telin.io.export.plot import plot, plotted_points

    points, entries = plotted_points(findings, request, against.value)
    path = _file(to, f"pareto.{kind}")
    _deliver({path: plot(points, against.value, kind)}, to)
    front = sum(point.on_front for point in points)
    return f"Entries: {entries}. With {against}: {len(points)}. On the Pareto front: {front}. Written to {path}"


def _file(to: str, name_in_a_folder: str) -> Path:
    return Path(to, name_in_a_folder) if to != "-" and (Path(to).is_dir() or to.endswith("/")) else Path(to)


def _deliver(files: dict[Path, bytes], to: str) -> None:
    if to == "-":
        typer.echo(sealed(next(iter(files.values()))), nl=False)
    else:
        write_files(files)
