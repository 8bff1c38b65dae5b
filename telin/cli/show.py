"""`telin show`."""

from typing import Annotated

import typer
from rich.text import Text

from telin.cli.options import Out
from telin.errors import TelinError
from telin.run.terminal import console


def show(
    out: Out,
    query: Annotated[list[str] | None, typer.Argument(help="Words of a task, dataset or metric.")] = None,
) -> None:
    """List the leaderboards, or print those that match."""
    from telin.io.export.board_text import board_lines, board_list, matching
    from telin.run.saved import saved_findings

    boards, terminal = saved_findings(out).boards, console(asked_for=True)
    width = terminal.width if terminal.is_terminal else None
    if not query:
        lines = list(board_list(boards, width)) if boards else [Text("The run found no leaderboard.")]
    elif found := matching(boards, query):
        lines = [line for board in found for line in (Text(), *board_lines(board, width))][1:]
    else:
        raise TelinError(f"{out}: no board matches '{' '.join(query)}'; `telin show {out}` lists them")
    for line in lines:
        terminal.print(line)
