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
    """Time a cold run, a second run, a paper added, `--help` and `show`, beside pdfplumber and gmft."""
    from telin.lab.benchmark.speed import RunOptions, benchmark

    chosen = [] if peers == _NO_PEERS else [name.strip() for name in peers.split(",")]
    for line in benchmark(pdf_dir, out, chosen, RunOptions(taxonomy, workers, device, reference)):
        typer.echo("".join(filter(str.isprintable, line)))


def evaluate_growth(
    corpora: Annotated[list[Path], typer.Argument(help="xz files of JSON lines, each with `paper` and `latex`.")],
    work: Annotated[Path, typer.Option(help="A folder for their readings; that of `telin train linker` will do.")],
    papers: Annotated[int, typer.Option(min=20, help="The size of the larger collection.")] = 10_000,
    distinct: Annotated[int, typer.Option(min=1, help="Read papers until --work has so many.")] = 500,
    most_numbers: Annotated[int | None, typer.Option(min=1, help="Leave out papers whose tables have more.")] = None,
    workers: Workers = None,
) -> None:
    """Time linking a collection made from LaTeX papers and a tenth of it, and adding one paper to each."""
    from telin.lab.benchmark.growth import link_growth

    link_growth(corpora, work, papers, distinct, most_numbers, workers, typer.echo)
