"""Options that several commands share."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from telin.errors import TelinError
from telin.options import checked_confidence

if TYPE_CHECKING:
    from telin.boards.ranking import Leaderboard

logger = logging.getLogger(__name__)

Out = Annotated[Path, typer.Argument(metavar="OUT", help="The folder that `telin run` wrote.")]
Pdfs = Annotated[list[Path], typer.Argument(metavar="PDF_DIR|PDF...", help="PDFs, or folders of them.")]
MinConfidence = Annotated[
    float,
    typer.Option(
        callback=checked_confidence, help="From 0 to 1: hide the results that are less sure, but no board's leader."
    ),
]
Workers = Annotated[int | None, typer.Option(min=1, help="Papers read at once.", show_default="one a core")]
Device = Annotated[str, typer.Option(help="auto, cpu or cuda: where SpERT and TableLM run.")]
LayoutWeights = Annotated[Path | None, typer.Option(help="Your own ultralytics weights, in place of the shipped ones.")]
Splitter = Annotated[str, typer.Option(help="learned, geometric, or a folder that `telin train splitter` wrote.")]
TupleModel = Annotated[str, typer.Option(help="tablelm, header-paths, or a folder that `telin train tablelm` wrote.")]
LayoutClasses = Annotated[
    list[str] | None,
    typer.Option(
        "--layout-class",
        metavar="NAME=KIND",
        help="Map a class of those weights to paragraph, heading, caption, table or figure. Repeat for each.",
    ),
]


def class_map(pairs: Sequence[str] | None) -> dict[str, str]:
    if bad := [pair for pair in pairs or () if "=" not in pair]:
        raise TelinError(f"--layout-class {bad[0]}: write it as NAME=KIND, such as Text=paragraph")
    return {name.strip(): kind.strip().lower() for name, _, kind in (pair.rpartition("=") for pair in pairs or ())}


def warn_of_unsure_leaders(boards: Sequence["Leaderboard"], least: float) -> None:
    from telin.boards.ranking import unsure_leaders
    from telin.io.export.wording import board_label, entry_text

    if leaders := unsure_leaders(boards, least):
        first = min(leaders, key=lambda one: one.confidence)
        logger.warning(
            "Leaders under --min-confidence %g, which stay so that no worse score leads: %d. "
            "The least sure is %s on %s, at %s",
            *(least, len(leaders), entry_text(first), board_label(first.board), first.confidence),
        )
