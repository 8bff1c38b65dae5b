"""The command line. Each command imports its heavy libraries itself, so that `--help` starts at once."""

import sys
from collections.abc import Sequence

import typer

from telin.cli.explain import explain
from telin.cli.layout import evaluate_layout, train_layout
from telin.cli.linker import evaluate_names, evaluate_results, train_linker
from telin.cli.options import console
from telin.cli.review import review
from telin.cli.run import run
from telin.cli.score import score
from telin.cli.spert import evaluate_spert, train_spert
from telin.cli.splitter import train_splitter
from telin.cli.tablelm import evaluate_tablelm, train_tablelm
from telin.cli.tables import tables
from telin.errors import TelinError

app = typer.Typer(
    help="Turn a folder of machine-learning papers into leaderboards.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(run)
app.command()(tables)
app.command()(score)
app.command()(explain)
app.command()(review)

train = typer.Typer(help="Train one of the models.", no_args_is_help=True)
train.command("layout")(train_layout)
train.command("splitter")(train_splitter)
train.command("spert")(train_spert)
train.command("linker")(train_linker)
train.command("tablelm")(train_tablelm)
app.add_typer(train, name="train")

evaluate = typer.Typer(help="Measure one stage on labelled data.", no_args_is_help=True)
evaluate.command("layout")(evaluate_layout)
evaluate.command("spert")(evaluate_spert)
evaluate.command("results")(evaluate_results)
evaluate.command("names")(evaluate_names)
evaluate.command("tablelm")(evaluate_tablelm)
app.add_typer(evaluate, name="evaluate")


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        app(arguments, prog_name="telin")
    except TelinError as error:
        console(stderr=True).print(f"telin: {error}")
        sys.exit(2)
