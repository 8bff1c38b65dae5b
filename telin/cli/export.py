"""`telin export`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from telin.cli.options import Out
from telin.errors import TelinError
from telin.io.export.destination import sealed, write_file, write_folder
from telin.io.export.formats import FILE_NAMES, Format, rendered
from telin.run.terminal import console

if TYPE_CHECKING:
    from telin.io.export.findings import Findings

logger = logging.getLogger(__name__)

_NAMED = "Only the {0} of this name or, if there is none, those with these words. Repeat for more."


def export(
    out: Out,
    kind: Annotated[Format, typer.Option("--format", help="csv, html and model-index are written as folders.")],
    to: Annotated[str, typer.Option(metavar="PATH", help="The file or folder to write; - prints a file.")],
    task: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_NAMED.format("task"))] = None,
    dataset: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_NAMED.format("dataset"))] = None,
    metric: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_NAMED.format("metric"))] = None,
    own: Annotated[bool, typer.Option("--own", help="Leave out the baselines that papers quote.")] = False,
    min_confidence: Annotated[float, typer.Option(min=0, max=1, help="Leave out the results that are less sure.")] = 0,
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
    if min_confidence:
        _warn_of_lost_leaders(everything.filtered(names, own=own, min_confidence=0), findings)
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


def _warn_of_lost_leaders(whole: "Findings", sure: "Findings") -> None:
    """A paper's own entry is often less sure than its baselines, and without it a worse score is set in bold."""
    from telin.io.export.wording import board_label, entry_text

    scores = {(leader := board.entries[0].result).board: leader.score for board in sure.boards}
    leaders = (board.entries[0].result for board in whole.boards)
    if lost := [leader for leader in leaders if scores.get(leader.board, leader.score) != leader.score]:
        logger.warning(
            "--min-confidence changes the best score of %d of these boards; the first is %s, led without it by %s, "
            "whose confidence is %s",
            len(lost),
            board_label(lost[0].board),
            entry_text(lost[0]),
            lost[0].confidence,
        )
