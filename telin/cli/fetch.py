"""`telin fetch`."""

from pathlib import Path
from typing import Annotated

import typer

from telin.cli.limits import with_limits
from telin.options import LIMITS, Limits
from telin.run.terminal import console, progress_bar


@with_limits("file_mb", "unpacked_mb")
def fetch(
    ids: Annotated[
        list[str],
        typer.Argument(metavar="IDS|GOLD...", help="arXiv ids or links, or text, BibTeX or gold files that hold them."),
    ],
    to: Annotated[Path, typer.Option(metavar="PDF_DIR", help="The folder for the PDFs. Those it has are kept.")],
    limits: Limits = LIMITS,
) -> None:
    """Download papers from arXiv, one in three seconds."""
    from telin.io.fetch.folder import fetch_into
    from telin.io.fetch.lists import wanted_ids

    wanted = wanted_ids(ids, limits)
    with progress_bar("Fetching", "Fetching") as on_progress:
        outcome = fetch_into(to, wanted, limits, on_progress)
    console().print(
        f"Papers: {len(wanted)} ({outcome.new} fetched now, {outcome.present} already in {to}, "
        f"{len(outcome.failed)} failed{f', {outcome.not_tried} not tried' * bool(outcome.not_tried)})."
        + " The same command goes on from here."
        * bool(outcome.failed)
    )
    raise typer.Exit(1 if outcome.failed else 0)
