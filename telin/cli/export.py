"""`telin export`."""

from pathlib import Path
from typing import Annotated

import typer

from telin.cli.options import MinConfidence, Out, warn_of_unsure_leaders
from telin.errors import TelinError
from telin.io.export.destination import sealed, write_file, write_folder
from telin.io.export.formats import FILE_NAMES, Format, rendered
from telin.run.terminal import console

_NAMED = "Only the {0} of this name or, if there is none, those with these words. Repeat for more."


def export(
    out: Out,
    kind: Annotated[Format, typer.Option("--format", help="csv, html and model-index are written as folders.")],
    to: Annotated[str, typer.Option(metavar="PATH", help="The file or folder to write; - prints a file.")],
    task: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_NAMED.format("task"))] = None,
    dataset: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_NAMED.format("dataset"))] = None,
    metric: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_NAMED.format("metric"))] = None,
    own: Annotated[bool, typer.Option("--own", help="Leave out the baselines that papers quote.")] = False,
    min_confidence: MinConfidence = 0,
    per_board: Annotated[bool, typer.Option("--per-board", help="With csv: write one file a board.")] = False,
) -> None:
    """Write the leaderboards as tables for a paper, a workbook, a web site, or data."""
    from telin.run.saved import saved_findings

    if per_board and kind is not Format.CSV:
        raise TelinError("--per-board goes with --format csv")
    if not to:
        raise TelinError("--to is empty; name a file or a folder")
    if to == "-" and kind in (Format.CSV, Format.HTML, Format.XLSX):
        raise TelinError(f"--format {kind} cannot be printed; give --to a path")
    names = {"task": task or [], "dataset": dataset or [], "metric": metric or []}
    everything = saved_findings(out)
    findings = everything.filtered(names, own=own, min_confidence=min_confidence)
    if not findings.boards and (everything.boards or per_board or kind is not Format.CSV):
        raise TelinError(f"{out}: there is no board to export{' under these filters' * bool(everything.boards)}")
    warn_of_unsure_leaders(findings.boards, min_confidence)
    path = Path(to)
    content = rendered(findings, kind, path, per_board=per_board)
    if not isinstance(content, bytes):
        write_folder(path, content)
    elif to == "-":
        typer.echo(sealed(content), nl=False)
        return
    else:
        if kind in FILE_NAMES and (path.is_dir() or to.endswith("/")):
            path /= FILE_NAMES[kind]
        write_file(path, content)
    entries = sum(len(board.entries) for board in findings.boards)
    written = path / "index.html" if kind is Format.HTML else path
    console().print(f"Leaderboards: {len(findings.boards)}. Entries: {entries}. Written to {written}")
