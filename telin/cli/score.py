"""`telin score`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from telin.errors import TelinError
from telin.evaluation.results import on_boards, read_entries, score_entries
from telin.knowledge.taxonomy_files import read_taxonomy


def score(
    best: Annotated[Path, typer.Argument(metavar="BEST.csv", help="The results to score.")],
    gold: Annotated[Path, typer.Argument(help="A CSV file with paper, task, dataset, metric and score.")],
    taxonomy: Annotated[Path | None, typer.Option(help="Count only the rows on this taxonomy's boards.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Print precision, recall and F1 against gold results."""
    predicted, wanted = read_entries(best), read_entries(gold)
    if predicted and wanted and not predicted.keys() & wanted.keys():
        typer.echo(f"telin: {best} and {gold} share no paper: {min(predicted)} against {min(wanted)}", err=True)
    if taxonomy:
        boards = read_taxonomy(taxonomy)
        predicted, wanted = on_boards(predicted, boards), on_boards(wanted, boards)
    if not wanted:
        raise TelinError(
            f"{gold}: there is no result to score against{f' on the boards of {taxonomy}' * bool(taxonomy)}"
        )
    table = score_entries(predicted, wanted)
    if as_json:
        rounded = {
            level: {
                mean: {name: round(figure, 1) for name, figure in scores._asdict().items()}
                for mean, scores in means.items()
            }
            for level, means in table.items()
        }
        typer.echo(json.dumps(rounded, indent=2))
        return
    typer.echo(f"{'':8}{'micro P':>9}{'R':>6}{'F1':>6}{'macro P':>9}{'R':>6}{'F1':>6}")
    for level, means in table.items():
        typer.echo(f"{level:8}" + "".join("{:9.1f}{:6.1f}{:6.1f}".format(*scores) for scores in means.values()))
