"""`telin run`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from telin.cli.limits import with_limits
from telin.cli.options import (
    Device,
    LayoutClasses,
    LayoutWeights,
    MinConfidence,
    Pdfs,
    Splitter,
    TupleModel,
    Workers,
    class_map,
    warn_of_unsure_leaders,
)
from telin.options import DEFAULT_ENCODER, DEFAULT_SPLITTER, DEFAULT_TUPLE_MODEL, LIMITS, Kept, Limits, Options
from telin.run.terminal import complain, console, progress_bar

if TYPE_CHECKING:
    from telin.run.run import Outcome
    from telin.run.writing import Tabulation

_BOARDS_SHOWN = 5
_CHANGES_SHOWN = 5
_PROBLEMS_SHOWN = 10


@with_limits()
def run(
    pdfs: Pdfs,
    out: Annotated[Path, typer.Option(help="The folder for the CSV files and the workspace.")],
    taxonomy: Annotated[
        Path | None,
        typer.Option(help="The only boards to fill: CSV, xlsx, a JSON list, or Papers with Code's evaluation tables."),
    ] = None,
    aliases: Annotated[
        Path | None,
        typer.Option(help="A CSV or xlsx file of name, alias and same: which names are one, and which two."),
    ] = None,
    catalogue: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE|none", help="Benchmarks or metrics that add to the shipped catalogue, and override it."
        ),
    ] = None,
    forget: Annotated[
        list[Kept] | None,
        typer.Option(help="Drop the last run's taxonomy, aliases or catalogue, which are else kept. Repeat for more."),
    ] = None,
    min_confidence: MinConfidence = 0.0,
    workers: Workers = None,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Read again what failed, wholly or in part.")
    ] = False,
    prune: Annotated[bool, typer.Option("--prune", help="Drop the papers whose files are gone.")] = False,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read the papers on this Ray cluster: HOST:PORT, or auto.")
    ] = None,
    device: Device = "auto",
    reference: Annotated[
        bool,
        typer.Option(
            "--reference",
            help="Run SpERT and TableLM in fp32, SpERT on every sentence and YOLO on every page: several times slower.",
        ),
    ] = False,
    layout_weights: LayoutWeights = None,
    layout_classes: LayoutClasses = None,
    splitter: Splitter = DEFAULT_SPLITTER,
    tuple_model: TupleModel = DEFAULT_TUPLE_MODEL,
    spert: Annotated[Path | None, typer.Option(help="Your own SpERT folder, in place of the shipped one.")] = None,
    sbert: Annotated[
        str, typer.Option(help="The hub id or folder of a sentence-transformers model.")
    ] = DEFAULT_ENCODER,
    linker: Annotated[Path | None, typer.Option(help="Your own linker's folder, in place of the shipped one.")] = None,
    limits: Limits = LIMITS,
) -> None:
    """Read papers and write their leaderboards as CSV files."""
    from telin.run.start import run_pipeline

    options = Options(
        out=out,
        taxonomy=taxonomy,
        aliases=aliases,
        catalogue=catalogue,
        forget=frozenset(forget or ()),
        min_confidence=min_confidence,
        workers=workers,
        retry_failed=retry_failed,
        prune=prune,
        ray=ray,
        limits=limits,
        device=device,
        reference=reference,
        layout_weights=layout_weights,
        layout_classes=class_map(layout_classes),
        splitter=splitter,
        tuple_model=tuple_model,
        spert=spert,
        sbert=sbert,
        linker=linker,
    )
    with _saying_what_is_kept(), progress_bar() as on_progress:
        outcome = run_pipeline(pdfs, options, on_progress)
    console().print("\n".join(_summary(outcome, out)))
    warn_of_unsure_leaders(outcome.rows.unsure_boards, min_confidence)
    if console().quiet:
        for problem in _problems(outcome):
            complain(problem)
    raise typer.Exit(1 if any(report.status == "failed" for report in outcome.reports) else 0)


@contextmanager
def _saying_what_is_kept() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        complain("stopped. The papers read so far are kept, and the same command goes on from there.")
        raise


def _summary(outcome: "Outcome", out: Path) -> list[str]:
    from telin.io.export.change_text import change_lines
    from telin.io.export.outputs import OUTPUT_NAMES
    from telin.io.export.wording import board_label, entry_text
    from telin.run.collection import GONE, STALE, SUPERSEDED

    reports, papers, boards = outcome.reports, outcome.rows.papers.values(), outcome.rows.boards
    failed = sum(report.status == "failed" for report in reports)
    lines = [
        f"Papers: {len(reports)} ({outcome.read_now} read now, {failed} failed). "
        f"Tables: {sum(report.tables for report in reports)}. "
        f"Results: {sum(paper.results for paper in papers)}. Leaderboards: {len(boards)}."
    ]
    if outcome.kept:
        lines.append(f"Kept from the last run: {', '.join(outcome.kept)}. `--forget all` drops what is kept.")
    if outcome.changes and outcome.changes.boards:
        lines += [
            *change_lines(outcome.changes, _CHANGES_SHOWN),
            "",
            f"`telin show {out} --changes` lists all changes.",
        ]
    else:
        if outcome.changes:
            lines.append("Only less sure results have changed." if outcome.changes.hidden else "No board has changed.")
        lines += ["", "Largest boards (entries, and the leader):"] if boards else []
        for board in sorted(boards, key=lambda board: -board.entries)[:_BOARDS_SHOWN]:
            if leader := board.leader:
                lines.append(f"{board.entries:5}  {board_label(leader.board)}: {entry_text(leader)}")
    if outcome.pruned:
        lines += ["", f"Dropped, since their files are gone ({len(outcome.pruned)}): {', '.join(outcome.pruned)}"]
    if gone := [report.paper for report in reports if GONE in report.message]:
        lines += ["", f"Kept, though their files are gone ({len(gone)}; --prune drops them): {_some(gone)}"]
    if by_ocr := sum(paper.by_ocr for paper in papers):
        lines += ["", f"Results that were read by OCR: {by_ocr}. Check them against their papers."]
    if stale := sum(STALE in report.message for report in reports):
        lines += ["", f"Papers that were read with other models: {stale}. Run on their files to read them again."]
    if earlier := [f"  {one.paper}: {one.message}" for one in reports if one.message.startswith(SUPERSEDED)]:
        lines += ["", "Counted once, in the later version (papers.csv lists all):", *earlier[:_PROBLEMS_SHOWN]]
    if left_out := _without_entries(outcome.rows):
        lines += ["", "Results, but no entry (`telin explain` says more):", *left_out[:_PROBLEMS_SHOWN]]
        lines += [f"  and {len(left_out) - _PROBLEMS_SHOWN} more"] * (len(left_out) > _PROBLEMS_SHOWN)
    if problems := _problems(outcome):
        lines += ["", "Not read, or only in part (papers.csv lists all):", *(f"  {problem}" for problem in problems)]
    if outcome.facts and outcome.facts.given:
        lines += ["", outcome.facts.summary]
    lines += ["", f"Written to {out}: {', '.join(f'{name}.csv' for name in OUTPUT_NAMES)}"]
    return ["".join(filter(str.isprintable, line)) for line in lines]


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_PROBLEMS_SHOWN]) + ", and more in papers.csv" * (len(names) > _PROBLEMS_SHOWN)


def _without_entries(rows: "Tabulation") -> list[str]:
    """Each such paper, with the reason that holds for most of its results."""
    entered = {paper for board in rows.boards for paper in board.papers}
    left_out = ((name, one.results, *one.reason) for name, one in rows.papers.items() if one.results)
    return [f"  {name}: for {count} of {total}, {why}" for name, total, why, count in left_out if name not in entered]


def _problems(outcome: "Outcome") -> list[str]:
    troubled = [report for report in outcome.reports if report.status in ("failed", "partial")]
    return [f"{report.file}: {report.message}" for report in troubled[:_PROBLEMS_SHOWN]]
