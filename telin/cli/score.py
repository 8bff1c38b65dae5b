"""`telin score`."""

import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from telin.cli.limits import with_limits
from telin.errors import TelinError
from telin.io.export.wording import board_label
from telin.io.files.taxonomy import read_taxonomy
from telin.lab.evaluation.results import Claims, on_boards, read_entries, score_entries, spelled_alike, training_papers
from telin.options import LIMITS, Limits
from telin.run.terminal import remark

logger = logging.getLogger(__name__)

_NAMED = 5
_UNMATCHED = {
    "gold_papers": "Gold papers with no result",
    "other_papers": "Papers that the gold lacks",
    "gold_boards": "Gold boards with no result",
    "other_boards": "Boards that the gold lacks",
    "outside_taxonomy": "Gold boards that the taxonomy lacks",
}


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
    predicted, wanted = spelled_alike(read_entries(best, limits), read_entries(gold, limits))
    if predicted and wanted and not predicted.keys() & wanted.keys():
        raise TelinError(f"{best} and {gold} share no paper: one has {min(predicted)}, the other {min(wanted)}")
    outside: set[tuple[str, ...]] = set()
    if taxonomy:
        boards = read_taxonomy(taxonomy, limits)
        listed = {tuple(map(str.casefold, board.names)) for board in boards.boards}
        outside = {names for names in _boards(wanted) if tuple(map(str.casefold, names)) not in listed}
        predicted, wanted = spelled_alike(on_boards(predicted, boards), on_boards(wanted, boards))
    if not wanted:
        raise TelinError(
            f"{gold}: there is no result to score against{f' on the boards of {taxonomy}' * bool(taxonomy)}"
        )
    _warn_of_zero(best, predicted, wanted)
    table, unmatched = score_entries(predicted, wanted), _unmatched(predicted, wanted, outside)
    if as_json:
        rounded = {
            level: {
                mean: {name: round(figure, 1) for name, figure in scores._asdict().items()}
                for mean, scores in means.items()
            }
            for level, means in table.items()
        }
        typer.echo(json.dumps(rounded | {"papers": _paper_counts(predicted, wanted), "unmatched": unmatched}, indent=2))
        return
    typer.echo(f"{'':8}{'micro P':>9}{'R':>6}{'F1':>6}{'macro P':>9}{'R':>6}{'F1':>6}")
    for level, means in table.items():
        typer.echo(f"{level:8}" + "".join("{:9.1f}{:6.1f}{:6.1f}".format(*scores) for scores in means.values()))
    remark(
        "Gold papers: {gold}. With no result: {without_results}. "
        "Among the shipped linker's training papers: {in_training}.".format_map(_paper_counts(predicted, wanted))
    )
    for kind, names in unmatched.items():
        if names:
            more = f"; and {len(names) - _NAMED} more, which --json lists" * (len(names) > _NAMED)
            remark(f"{_UNMATCHED[kind]} ({len(names)}): {'; '.join(names[:_NAMED])}{more}.")


def _boards(entries: Claims) -> set[tuple[str, ...]]:
    return {entry[:3] for rows in entries.values() for entry in rows}


def _unmatched(predicted: Claims, wanted: Claims, outside: set[tuple[str, ...]]) -> dict[str, list[str]]:
    """What only one side names, as it may be another spelling."""
    ours, theirs = _boards({paper: predicted[paper] for paper in predicted.keys() & wanted.keys()}), _boards(wanted)
    names = (
        wanted.keys() - predicted.keys(),
        predicted.keys() - wanted.keys(),
        *(map(board_label, boards) for boards in (theirs - ours, ours - theirs, outside)),
    )
    return dict(zip(_UNMATCHED, map(sorted, names), strict=True))


def _paper_counts(predicted: Claims, wanted: Claims) -> dict[str, int]:
    return {
        "gold": len(wanted),
        "without_results": len(wanted.keys() - predicted.keys()),
        "in_training": len(wanted.keys() & training_papers()),
    }


def _warn_of_zero(best: Path, predicted: Claims, wanted: Claims) -> None:
    if not predicted.keys() & wanted.keys():
        logger.warning("%s has no result that counts for any of the gold's papers", best)
    elif not _boards(predicted) & _boards(wanted):
        logger.warning("%s names no board as the gold does; give `telin run` the gold's --taxonomy", best)
