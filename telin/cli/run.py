"""`telin run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from telin.cli.options import (
    LayoutClasses,
    LayoutWeights,
    Pdfs,
    Splitter,
    TupleModel,
    Workers,
    class_map,
    console,
    progress_bar,
)
from telin.hub import DEFAULT_ENCODER
from telin.tables import DEFAULT_SPLITTER
from telin.tuples import DEFAULT_TUPLE_MODEL

if TYPE_CHECKING:
    from telin.runner.run import Outcome

_BOARDS_SHOWN = 5
_PROBLEMS_SHOWN = 10


def run(
    pdfs: Pdfs,
    out: Annotated[Path, typer.Option(help="The folder for the CSV files and the workspace.")],
    taxonomy: Annotated[
        Path | None,
        typer.Option(help="The only boards to fill: a CSV file, or Papers with Code's evaluation tables as JSON."),
    ] = None,
    aliases: Annotated[
        Path | None, typer.Option(help="A CSV file of name, alias and same: which names are one, and which two.")
    ] = None,
    min_confidence: Annotated[float, typer.Option(help="Leave out the results that are less sure, from 0 to 1.")] = 0.0,
    workers: Workers = None,
    retry_failed: Annotated[bool, typer.Option("--retry-failed", help="Read again the files that failed.")] = False,
    layout_weights: LayoutWeights = None,
    layout_classes: LayoutClasses = None,
    splitter: Splitter = DEFAULT_SPLITTER,
    tuple_model: TupleModel = DEFAULT_TUPLE_MODEL,
    spert: Annotated[Path | None, typer.Option(help="Your own SpERT folder, in place of the shipped one.")] = None,
    sbert: Annotated[
        str, typer.Option(help="The hub id or folder of a sentence-transformers model.")
    ] = DEFAULT_ENCODER,
    linker: Annotated[Path | None, typer.Option(help="Your own linker's folder, in place of the shipped one.")] = None,
) -> None:
    """Read papers and write their leaderboards as CSV files."""
    from telin.runner.link import read_setting
    from telin.runner.models import Models, region_kinds
    from telin.runner.run import run_pipeline

    models = Models(
        str(layout_weights or ""), region_kinds(class_map(layout_classes)), str(spert or ""), splitter, tuple_model
    )
    setting = read_setting(taxonomy, aliases, min_confidence, sbert, linker)
    with progress_bar() as on_progress:
        outcome = run_pipeline(
            pdfs,
            out,
            models,
            setting,
            workers=workers,
            retry_failed=retry_failed,
            on_progress=on_progress,
        )
    console().print("\n".join(_summary(outcome, out)))
    raise typer.Exit(1 if any(report.status == "failed" for report in outcome.reports) else 0)


def _summary(outcome: "Outcome", out: Path) -> list[str]:
    reports, boards = outcome.reports, outcome.linked.leaderboards
    failed = sum(report.status == "failed" for report in reports)
    lines = [
        f"Papers: {len(reports)} ({outcome.read_now} read now, {failed} failed). "
        f"Tables: {sum(report.tables for report in reports)}. "
        f"Results: {len(outcome.linked.results)}. Leaderboards: {len(boards)}."
    ]
    if boards:
        lines += ["", "Largest boards (entries, and the leader):"]
    for board in sorted(boards, key=lambda board: -len(board.entries))[:_BOARDS_SHOWN]:
        leader = board.entries[0].result
        names = " / ".join(filter(None, (leader.task, leader.dataset, leader.metric)))
        lines.append(f"{len(board.entries):5}  {names}: {leader.model} {leader.score:f}")
    if troubled := [report for report in reports if report.status in ("failed", "partial")]:
        lines += ["", "Not read, or only in part (papers.csv lists all):"]
        lines += [f"  {report.file}: {report.message}" for report in troubled[:_PROBLEMS_SHOWN]]
    if outcome.facts.given:
        lines += ["", outcome.facts.summary]
    lines += ["", f"Written to {out}: leaderboards.csv, best.csv, results.csv, papers.csv"]
    return ["".join(filter(str.isprintable, line)) for line in lines]
