"""The command line. Each command imports its heavy libraries itself, so that `--help` starts at once."""

import atexit
import errno
import gc
import io
import logging
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated, Any

import typer

from telin.cli.explain import explain
from telin.cli.export import export
from telin.cli.fetch import fetch
from telin.cli.graphs import train_graphs
from telin.cli.layout import evaluate_layout, train_layout
from telin.cli.linker import (
    evaluate_cells,
    evaluate_names,
    evaluate_results,
    evaluate_stability,
    train_linker,
    train_roles,
)
from telin.cli.matrix import evaluate_matrix
from telin.cli.review import evaluate_replies, review
from telin.cli.run import run
from telin.cli.score import score
from telin.cli.show import show
from telin.cli.speed import evaluate_growth, evaluate_speed
from telin.cli.spert import evaluate_spert, train_spert
from telin.cli.splitter import train_splitter
from telin.cli.tablelm import evaluate_tablelm, train_tablelm
from telin.cli.tables import tables
from telin.errors import TelinError
from telin.read.runtime.extras import EXTRAS, lacking
from telin.run.terminal import be_quiet, be_verbose, complain, reporting

logger = logging.getLogger(__name__)

app = typer.Typer(
    help="Turn a folder of machine-learning papers into leaderboards.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(fetch)
app.command()(run)
app.command()(show)
app.command()(export)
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
train.command("roles")(train_roles)
train.command("graphs")(train_graphs)
app.add_typer(train, name="train")

evaluate = typer.Typer(help="Measure one stage on labelled data.", no_args_is_help=True)
evaluate.command("layout")(evaluate_layout)
evaluate.command("spert")(evaluate_spert)
evaluate.command("cells")(evaluate_cells)
evaluate.command("matrix")(evaluate_matrix)
evaluate.command("results")(evaluate_results)
evaluate.command("replies")(evaluate_replies)
evaluate.command("stability")(evaluate_stability)
evaluate.command("names")(evaluate_names)
evaluate.command("tablelm")(evaluate_tablelm)
evaluate.command("speed")(evaluate_speed)
evaluate.command("growth")(evaluate_growth)
app.add_typer(evaluate, name="evaluate")


def _print_version(given: bool) -> None:
    if given:
        from importlib.metadata import version

        typer.echo(f"telin {version('telin')}")
        raise typer.Exit


def _flag(*names: str, then: Callable[[bool], None], help: str) -> Any:
    return typer.Option(*names, callback=then, help=help, is_eager=True, expose_value=False)


@app.callback()
def _common(
    version: Annotated[bool, _flag("--version", then=_print_version, help="Print the version.")] = False,
    quiet: Annotated[bool, _flag("--quiet", "-q", then=be_quiet, help="No progress and no summary.")] = False,
    verbose: Annotated[bool, _flag("--verbose", "-v", then=be_verbose, help="Say each step.")] = False,
) -> None:
    """The flags' callbacks have done the work."""


def _share(flags: Sequence[Any], group: Any) -> None:
    """So that they may also stand after a command's name."""
    for command in getattr(group, "commands", {}).values():
        command.params += flags
        _share(flags, command)


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe's encoding may lack a paper's characters.
        sys.stdout.reconfigure(errors="replace")
    # As it ends, Python would search all of a run's records for cycles.
    atexit.register(gc.freeze)
    command = typer.main.get_command(app)
    _share(command.params[:], command)
    with reporting():
        try:
            command(arguments, prog_name="telin")
        except TelinError as error:
            logger.info("%s", traceback.format_exc())
            complain(str(error))
            sys.exit(2)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            complain(f"{error.filename or 'The output'} cannot be written: {error.strerror}")
            # Or Python would try what is left once more as it ends.
            with suppress(OSError):
                sys.stdout.close()
            sys.exit(2)
        except ModuleNotFoundError as error:
            if error.name not in EXTRAS:
                raise
            complain(str(lacking(error.name, "This command")))
            sys.exit(2)
