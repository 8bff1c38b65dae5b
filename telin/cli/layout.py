"""`telin train layout` and `telin evaluate layout`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from telin.cli.options import LayoutClasses, LayoutWeights, class_map
from telin.errors import TelinError
from telin.read.runtime.extras import require
from telin.records import RegionKind


def train_layout(
    data: Annotated[Path, typer.Argument(help="A folder with latex-papers.jsonl.xz and train/pdfs.")],
    out: Annotated[Path, typer.Option(help="The folder for the labelled pages, the checkpoint and layout.onnx.")],
    minutes: Annotated[float, typer.Option(help="How long to train, once the pages are labelled.")] = 50,
    pages: Annotated[int, typer.Option(help="How many pages to typeset.")] = 4000,
    seed: int = 0,
) -> None:
    """Train the layout model; needs TeX Live. An interrupted training goes on when it is called again."""
    require("Training the layout model", "timm")
    from telin.lab.training import layout

    logging.getLogger(layout.__name__).setLevel(logging.INFO)
    typer.echo(f"Wrote {layout.train_layout(data, out, minutes=minutes, pages=pages, seed=seed)}")


def evaluate_layout(
    pdf_dir: Annotated[Path, typer.Argument(help="The folder of the labelled papers.")],
    labels: Annotated[Path, typer.Argument(help="A CSV file: paper,page,left,top,right,bottom.")],
    layout_weights: LayoutWeights = None,
    layout_classes: LayoutClasses = None,
    iou: Annotated[float, typer.Option(min=0.01, max=1, help="The overlap from which a table counts as found.")] = 0.5,
) -> None:
    """Measure the table recall and precision of the layout model alone."""
    from telin.lab.evaluation.layout import read_table_labels, score_layout
    from telin.read.layout.detector import load_detector

    try:
        kinds = {name: RegionKind(kind) for name, kind in class_map(layout_classes).items()}
    except ValueError as error:
        raise TelinError(f"--layout-class: a kind is one of {', '.join(RegionKind)}") from error
    tables = read_table_labels(labels)
    score = score_layout(load_detector(layout_weights, kinds), pdf_dir, tables, iou)
    for page in score.pages:
        if not page.matched == page.labelled == page.found:
            missed, wrong = page.labelled - page.matched, page.found - page.matched
            typer.echo(f"{page.page.paper}, page {page.page.page}: {missed} missed, {wrong} wrong")
    typer.echo(f"{len(score.pages)} pages, IoU {iou}")
    typer.echo(f"table recall     {100 * score.recall:5.1f}  ({score.matched} of {score.labelled})")
    typer.echo(f"table precision  {100 * score.precision:5.1f}  ({score.matched} of {score.found})")
