"""`telin score`."""

import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from telin.cli.limits import with_limits
from telin.errors import TelinError
from telin.io.files.taxonomy import read_taxonomy
from telin.lab.evaluation.results import Claims, on_boards, read_entries, score_entries, training_papers
from telin.options import LIMITS, Limits
from telin.run.terminal import remark

logger = logging.getLogger(__name__)


@with_limits("unpacked_mb")
def score(
    best: Annotated[Path, typer.Argument(metavar="BEST.csv", help="The results to score.")],
    gold: Annotated[
        Path, typer.Argument(help="A table of paper, task, dataset, metric and score, or PWCLeaderboards' JSON.")
    ],
    taxonomy: Annotated[Path | None, typer.Option(help="Count only the rows on this taxonomy's boards.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    limits: Limits = LIMITS,
) -> None:
    """Print precision, recall and F1 against gold results."""
    predicted, wanted = read_entries(best, limits), read_entries(gold, limits)
    if predicted and wanted and not predicted.keys() & wanted.keys():
        raise TelinError(f"{best} and {gold} share no paper: one has {min(predicted)}, the other {min(wanted)}")
    if taxonomy:
        boards = read_taxonomy(taxonomy, limits)
        predicted, wanted = on_boards(predicted, boards), on_boards(wanted, boards)
    if not wanted:
        raise TelinError(
            f"{gold}: there is no result to score against{f' on the boards of {taxonomy}' * bool(taxonomy)}"
        )
    _warn_of_zero(best, predicted, wanted)
    table = score_entries(predicted, wanted)
    if as_json:
        rounded = {
            level: {
                mean: {name: round(figure, 1) for name, figure in scores._asdict().items()}
                for mean, scores in means.items()
            }
            for level, means in table.items()
        }
        typer.echo(json.dumps(rounded | {"papers": _paper_counts(predicted, wanted)}, indent=2))
        return
    typer.echo(f"{'':8}{'micro P':>9}{'R':>6}{'F1':>6}{'macro P':>9}{'R':>6}{'F1':>6}")
    for level, means in table.items():
        typer.echo(f"{level:8}" + "".join("{:9.1f}{:6.1f}{:6.1f}".format(*scores) for scores in means.values()))
    remark(
        "Gold papers: {gold}. With no result: {without_results}. "
        "Among the shipped linker's training papers: {in_training}.".format_map(_paper_counts(predicted, wanted))
    )


def _paper_counts(predicted: Claims, wanted: Claims) -> dict[str, int]:
    return {
        "gold": len(wanted),
        "without_results": len(wanted.keys() - predicted.keys()),
        "in_training": len(wanted.keys() & training_papers()),
    }


def _warn_of_zero(best: Path, predicted: Claims, wanted: Claims) -> None:
    ours, theirs = ({entry[:3] for rows in entries.values() for entry in rows} for entries in (predicted, wanted))
    if not predicted.keys() & wanted.keys():
        logger.warning("%s has no result that counts for any of the gold's papers", best)
    elif not ours & theirs:
        logger.warning("%s names no board as the gold does; give `telin run` the gold's --taxonomy", best)
