"""`telin evaluate speed` and `telin evaluate growth`."""

from pathlib import Path
from typing import Annotated

import typer

from telin.cli.options import Device, Workers
from telin.lab.benchmark import PEERS

_NO_PEERS = "none"


def evaluate_speed(
    pdf_dir: Annotated[Path, typer.Argument(help="A folder of PDFs.")],
    out: Annotated[Path | None, typer.Option(help="An empty folder in which to keep the cold run's output.")] = None,
    taxonomy: Annotated[Path | None, typer.Option(help="As for `telin run`.")] = None,
    peers: Annotated[str, typer.Option(help=f"What to time beside it, with commas, or {_NO_PEERS}.")] = ",".join(PEERS),
    workers: Workers = None,
    device: Device = "auto",
    reference: Annotated[bool, typer.Option("--reference", help="As for `telin run`.")] = False,
) -> None:
    """Time a cold run, a second run and one with a paper added, beside pdfplumber's text pass and gmft."""
    from telin.lab.benchmark.speed import RunOptions, benchmark

    chosen = [] if peers == _NO_PEERS else [name.strip() for name in peers.split(",")]
    for line in benchmark(pdf_dir, out, chosen, RunOptions(taxonomy, workers, device, reference)):
        typer.echo("".join(filter(str.isprintable, line)))


def evaluate_growth(
    corpus: Annotated[Path, typer.Argument(help="An xz file of JSON lines, each with `paper` and `latex`.")],
    work: Annotated[Path, typer.Option(help="A folder for the tagged papers; that of `telin train linker` will do.")],
    papers: Annotated[int, typer.Option(min=10, help="The size of the larger collection.")] = 1600,
) -> None:
    """Time the link phase on a collection of LaTeX papers, and on a tenth of it."""
    from telin.lab.benchmark.growth import link_growth

    link_growth(corpus, work, papers, typer.echo)
