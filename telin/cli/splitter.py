"""`telin train splitter`."""

import logging
from pathlib import Path
from typing import Annotated

import typer


def train_splitter(
    corpora: Annotated[list[Path], typer.Argument(help="Files of JSON lines with a 'latex' field, packed by xz.")],
    out: Annotated[Path, typer.Option(help="The folder for the typeset tables and splitter.safetensors.")],
    tables: Annotated[int, typer.Option(min=1, help="How many tables to typeset.")] = 9000,
    epochs: Annotated[int, typer.Option(min=1)] = 20,
    seed: int = 0,
) -> None:
    """Train the split and merge networks; needs TeX Live. Tables that were typeset before are used again."""
    from telin.lab.training.splitter import train

    logging.getLogger("telin.lab.training.splitter").setLevel(logging.INFO)
    report = train.train_splitter(corpora, out, tables, epochs, seed)
    typer.echo(f"Trained on {report.trained_on} tables. Exactly right in {report.held_out} tables of other papers:")
    for name, exact in (("learned", report.learned), ("geometric", report.geometric)):
        typer.echo(f"{name:10} cells {exact.cells:5.1f}%  tables {exact.tables:5.1f}%")
    typer.echo(f"Use it with: telin tables --splitter {out}")
