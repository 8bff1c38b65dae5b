"""`telin evaluate matrix`."""

from pathlib import Path
from typing import Annotated

import typer

from telin.cli.linker import Labels, OtherLinker


def evaluate_matrix(
    out: Annotated[Path, typer.Argument(help="The folder of a run with no taxonomy. It is left as it is.")],
    labels: Labels,
    dataset: Annotated[list[str], typer.Option(metavar="NAME", help="A column of the matrix. Repeat for more.")],
    costs: Annotated[Path | None, typer.Option(help="A CSV file with the size and FLOPs that each row prints.")] = None,
    relink: Annotated[bool, typer.Option("--relink", help="Link the run's papers again, with today's code.")] = False,
    linker: OtherLinker = None,
    to: Annotated[Path | None, typer.Option(help="Write each wrong cell and missed number to this CSV.")] = None,
) -> None:
    """Score the matrix of these benchmarks against labels of every number."""
    from dataclasses import replace

    from telin.io.export.csv_files import write_csv
    from telin.lab.evaluation.ablations import link_without
    from telin.lab.evaluation.cell_labels import read_labels
    from telin.lab.evaluation.matrix import MatrixCheck, read_costs
    from telin.run.collection import last_run
    from telin.run.saved import saved_findings

    findings = saved_findings(out)
    if relink or linker:
        collection, options, facts = last_run(out)
        options = replace(options, linker=str(linker)) if linker else options
        findings = replace(findings, results=link_without(None, collection.papers, options, facts).results)
    check = MatrixCheck(findings, dataset, read_labels(labels), read_costs(costs) if costs else {})
    for measure, (right, of) in check.measures().items():
        typer.echo(f"{measure:12}{100 * right / of if of else 0:5.1f}  {right} of {of}")
    if to:
        write_csv(to, check.errors())
