"""`telin show`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from telin.cli.options import MinConfidence, Out, warn_of_unsure_leaders
from telin.errors import TelinError
from telin.run.terminal import console


def show(
    out: Out,
    query: Annotated[list[str] | None, typer.Argument(help="Words of a task, dataset or metric.")] = None,
    changes: Annotated[
        bool, typer.Option("--changes", help="Say what the latest run that changed a board did, and the review since.")
    ] = False,
    min_confidence: MinConfidence = 0,
) -> None:
    """List the leaderboards, or print those that match."""
    from telin.boards.ranking import leaderboards, sure_enough
    from telin.io.export.board_text import board_lines, board_list, matching
    from telin.read.runtime.garbage import no_garbage_collection
    from telin.store import open_workspace, require_workspace

    if changes:
        console(asked_for=True).print("\n".join(_changes(out, query or (), min_confidence)))
        return
    require_workspace(out)
    with no_garbage_collection(), open_workspace(out) as workspace, workspace.unchanging():
        boards = leaderboards(sure_enough(workspace.finished().results(), min_confidence))
    terminal = console(asked_for=True)
    width = terminal.width if terminal.is_terminal else None
    sure = f" with a confidence of {min_confidence:g}" if min_confidence else ""
    if not query:
        lines = list(board_list(boards, width)) if boards else [Text(f"The run found no leaderboard{sure}.")]
    elif boards := matching(boards, query):
        lines = [line for board in boards for line in (Text(), *board_lines(board, width))][1:]
    else:
        raise TelinError(f"{out}: no board{sure} matches '{' '.join(query)}'; `telin show {out}` lists them")
    terminal.print(Text("\n").join(lines))
    warn_of_unsure_leaders(boards, min_confidence)


def _changes(out: Path, query: Sequence[str], min_confidence: float) -> list[str]:
    from telin.io.export.board_text import matching
    from telin.io.export.change_text import change_lines
    from telin.run.saved import saved_changes

    since, changes = saved_changes(out, min_confidence)
    lines = list(change_lines(replace(changes, boards=matching(changes.boards, query)) if query else changes))
    if not lines and since.endswith(":"):
        lines = [f"None on a board that matches '{' '.join(query)}'." if query else "None."]
    return [since, *lines]
