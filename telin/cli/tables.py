"""`telin tables`."""

from pathlib import Path
from typing import Annotated

import typer

from telin.cli.limits import PAPER_LIMITS, with_limits
from telin.cli.options import (
    Device,
    LayoutClasses,
    LayoutWeights,
    Pdfs,
    Splitter,
    TupleModel,
    Workers,
    class_map,
)
from telin.options import DEFAULT_SPLITTER, DEFAULT_TUPLE_MODEL, LIMITS, Limits
from telin.run.terminal import console, progress_bar


@with_limits(*PAPER_LIMITS)
def tables(
    pdfs: Pdfs,
    out: Annotated[Path, typer.Option(help="The JSON Lines file to write.")],
    tuples: Annotated[bool, typer.Option("--tuples", help="Add each number with the cells that describe it.")] = False,
    draw: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write each page with its regions, separators and spans drawn on."),
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="DIR", help="Write one CSV file a table.")] = None,
    splitter: Splitter = DEFAULT_SPLITTER,
    tuple_model: TupleModel = DEFAULT_TUPLE_MODEL,
    workers: Workers = None,
    device: Device = "auto",
    reference: Annotated[
        bool, typer.Option("--reference", help="Run YOLO on every page, and TableLM in fp32.")
    ] = False,
    layout_weights: LayoutWeights = None,
    layout_classes: LayoutClasses = None,
    limits: Limits = LIMITS,
) -> None:
    """Write each table's cells, one table a line."""
    from telin.run.models import Models, region_kinds
    from telin.run.tables import TableOptions, write_tables

    models = Models(
        str(layout_weights or ""),
        region_kinds(class_map(layout_classes)),
        splitter=splitter,
        tuple_model=tuple_model,
        device=device,
        reference=reference,
    )
    with progress_bar() as on_progress:
        count, problems = write_tables(pdfs, out, models, TableOptions(tuples, draw, csv, workers, limits), on_progress)
    for problem in problems:
        console(stderr=True).print("".join(filter(str.isprintable, problem)))
    console().print(f"{count} tables written to {out}")
    raise typer.Exit(1 if problems else 0)
