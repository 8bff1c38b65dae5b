"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from telin.errors import TelinError

Out = Annotated[Path, typer.Argument(metavar="OUT", help="The folder that `telin run` wrote.")]
Pdfs = Annotated[list[Path], typer.Argument(metavar="PDF_DIR|PDF...", help="PDFs, or folders of them.")]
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
