"""`telin train graphs`."""

from pathlib import Path
from typing import Annotated

import typer

from telin.options import DEFAULT_ENCODER


def train_graphs(
    models: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The `models` folder of a clone.")],
) -> None:
    """Build the ONNX graphs of SpERT, TableLM and Sentence-BERT again, beside their trained weights."""
    from telin.read.entities import embedding_export as sbert
    from telin.read.entities.spert import export as spert
    from telin.read.runtime.hub import encoder_folder
    from telin.read.tuples.tablelm import export as tablelm

    encoder = encoder_folder(DEFAULT_ENCODER)
    spert.export(models / "spert", models / "spert", [models / "spert", encoder])
    tablelm.export(models / "tablelm", models / "tablelm", [models / "tablelm", encoder])
    sbert.export(encoder, models / "sbert", [encoder])
