"""`telin train linker` and `roles`, and `telin evaluate cells`, `results`, `stability` and `names`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from telin.cli.limits import with_limits
from telin.errors import TelinError
from telin.lab.evaluation.ablations import Part
from telin.options import DEFAULT_TUPLE_MODEL, LIMITS, Limits
from telin.read.runtime.extras import require
from telin.read.runtime.shipped import shipped_model

Labels = Annotated[Path, typer.Argument(help="A folder with gold.csv and pages.csv: what each number is.")]
Pdfs = Annotated[list[Path] | None, typer.Option(help="A folder with labelled papers as PDFs.")]
Latex = Annotated[list[Path] | None, typer.Option(help="An xz file of JSON lines, each with `paper` and `latex`.")]
Work = Annotated[Path, typer.Option(help="A folder that keeps the papers as they were read, for the next call.")]
Without = Annotated[Part | None, typer.Option(help="Link without this part, to see what is lost.")]
OtherLinker = Annotated[Path | None, typer.Option(help="A linker's folder, in place of the run's.")]


def train_roles(
    labels: Labels,
    work: Work,
    pdfs: Pdfs = None,
    latex: Latex = None,
    tuple_model: Annotated[str, typer.Option(help="The TableLM folder that gets the head.")] = DEFAULT_TUPLE_MODEL,
    seed: int = 0,
) -> None:
    """Train the head with which TableLM tags what each head and label of a table is."""
    from telin.lab.training.linker import Material, train_roles
    from telin.read.tuples import tablelm_folder

    train_roles(Material(labels, work, pdfs or [], latex or []), tablelm_folder(tuple_model), seed, typer.echo)


def train_linker(
    labels: Labels,
    tables: Annotated[Path, typer.Argument(help="Papers with Code's evaluation-tables.json[.gz], with their rows.")],
    out: Annotated[Path, typer.Option(help="The folder to write the linker to.")],
    work: Work,
    pdfs: Pdfs = None,
    latex: Latex = None,
    share: Annotated[float, typer.Option(min=0, max=1, help="Of the labelled papers, for a learning curve.")] = 1,
    seed: int = 0,
) -> None:
    """Train the linker on labelled papers, and its choice among a taxonomy's boards on those that TABLES lists."""
    require("Training the linker", "lightgbm", "onnxmltools")
    from telin.lab.training.linker import Material, train_linker

    train_linker(Material(labels, work, pdfs or [], latex or [], share), tables, out, seed, typer.echo)


def evaluate_cells(
    out: Annotated[Path, typer.Argument(help="The folder of a run with no taxonomy. It is left as it is.")],
    labels: Labels,
    without: Without = None,
    linker: OtherLinker = None,
    to: Annotated[Path | None, typer.Option(help="Write each wrong entry and missed number to this CSV.")] = None,
) -> None:
    """Score a run's results, entries and boards against labels of every number."""
    from dataclasses import replace

    from telin.io.export.csv_files import write_csv
    from telin.lab.evaluation.ablations import link_without
    from telin.lab.evaluation.cell_labels import read_labels
    from telin.lab.evaluation.cells import Comparison
    from telin.run.collection import last_run
    from telin.run.saved import saved_findings

    if without or linker:
        collection, options, facts = last_run(out)
        options = replace(options, linker=str(linker)) if linker else options
        results = link_without(without, collection.papers, options, facts).results
    else:
        results = list(saved_findings(out).results)
    comparison = Comparison(results, read_labels(labels))
    if not comparison.results:
        raise TelinError(f"{labels}: it labels no page on which {out} has a result")
    for measure, figure in comparison.measures().items():
        typer.echo(f"{measure:12}{figure:5.1f}")
    if to:
        write_csv(to, comparison.errors())


@with_limits("unpacked_mb")
def evaluate_results(
    out: Annotated[Path, typer.Argument(help="The folder of a run with a taxonomy. It is left as it is.")],
    gold: Annotated[Path, typer.Argument(help="A CSV file with paper, task, dataset, metric and score.")],
    taxonomy: Annotated[Path | None, typer.Option(help="Count only the rows on this taxonomy's boards.")] = None,
    skip_task: Annotated[list[str] | None, typer.Option(help="Do not count this task's rows.")] = None,
    without: Without = None,
    linker: OtherLinker = None,
    to: Annotated[
        Path | None, typer.Option(help="Write each missed and false row, with its stage, to this CSV.")
    ] = None,
    limits: Limits = LIMITS,
) -> None:
    """Link a run's papers again; give each missed gold row the stage that lost it, and each false row its cause."""
    from dataclasses import replace

    from telin.io.export.csv_files import write_csv
    from telin.io.files.taxonomy import read_taxonomy
    from telin.lab.evaluation.ablations import link_without
    from telin.lab.evaluation.losses import Stage, entry_of, find_losses, precision_by_confidence
    from telin.lab.evaluation.results import Claims, on_boards, read_entries, score_entries
    from telin.read.arxiv_ids import unversioned
    from telin.run.collection import last_run

    collection, setting, facts = last_run(out)
    if not setting.taxonomy:
        raise TelinError(f"{out}: its last run had no taxonomy, so its names cannot be compared with the gold's")
    boards = read_taxonomy(taxonomy, limits) if taxonomy else setting.taxonomy
    boards = replace(boards, boards=tuple(board for board in boards.boards if board.task not in (skip_task or ())))
    wanted, papers = on_boards(read_entries(gold, limits), boards), collection.papers
    if not wanted.keys() & set(map(unversioned, papers)):
        raise TelinError(f"{gold}: it has no row on the taxonomy's boards for any paper in {out}")
    linked = link_without(without, papers, replace(setting, linker=str(linker)) if linker else setting, facts)

    if facts.given:
        typer.echo(facts.summary)
    counted = {board.names for board in boards.boards}
    best = [result for result in linked.best if result.board in counted]
    predicted: Claims = {}
    for result in best:
        predicted.setdefault(unversioned(result.paper), set()).add(entry_of(result))
    for level, means in list(score_entries(predicted, wanted).items())[:2]:
        typer.echo(f"{level:5} F1  micro {means['micro'].f1:.1f}  macro {means['macro'].f1:.1f}")
    losses = [loss for loss in find_losses(papers, linked, wanted) if loss.entry[:3] in counted]
    counts = Counter((loss.stage, loss.missed) for loss in losses)
    typer.echo(f"\n{'':22}{'missed':>7}{'false':>7}")
    for stage in Stage:
        typer.echo(f"{stage:22}{counts[stage, True]:7}{counts[stage, False]:7}")
    typer.echo("\nconfidence from  precision")
    for least, precision in precision_by_confidence(best, wanted):
        typer.echo(f"{least:15.2f}{precision:11.1f}")
    if to:
        rows = (
            ("missed" if loss.missed else "false", loss.stage, loss.paper, *map(str, loss.entry), loss.detail)
            for loss in losses
        )
        write_csv(to, [("kind", "stage", "paper", "task", "dataset", "metric", "score", "detail"), *rows])


def evaluate_stability(
    out: Annotated[Path, typer.Argument(help="The folder of a run. Its review answers are not used.")],
    linker: OtherLinker = None,
) -> None:
    """Add each paper of a run to all the others, and list the boards that it renames or removes."""
    from dataclasses import replace

    from telin.io.export.wording import board_label, plain
    from telin.lab.evaluation.stability import lost_boards
    from telin.run.collection import last_run
    from telin.run.reuse import kept_linking

    collection, setting, _ = last_run(out)
    setting = replace(setting, linker=str(linker.resolve())) if linker else setting
    linking = kept_linking(out, collection.papers, setting)
    lost = list(lost_boards(linking, sorted(collection.papers)))
    for one in lost:
        typer.echo(f"{plain(one.paper)} {'joins and renames' if one.joined else 'is not on'} {board_label(one.board)}")
    typer.echo(
        f"Papers: {len(collection.papers)}. Boards renamed or removed: {len(lost)}. "
        f"Of those, with no entry of the paper: {sum(not one.joined for one in lost)}."
    )


def evaluate_names(data: Annotated[Path, typer.Argument(help="The folder of MLTables' JSON files.")]) -> None:
    """Score the open mode's task, dataset, metric and model on the tables of MLTables."""
    from telin.lab.evaluation.names import read_mltables, score_names

    tables = read_mltables(data)
    from telin.lab.latex.papers import as_read, latex_paper
    from telin.read.entities.tagger import Tagger
    from telin.read.tuples.extractors import load_tuple_extractor
    from telin.run.link import LinkOptions, link, load_link_models

    models = load_tuple_extractor(), Tagger(shipped_model("spert"))
    papers = {name: as_read(latex_paper(table.latex), *models) for name, table in tables.items()}
    scores = score_names(link(papers, LinkOptions(), *load_link_models(LinkOptions())).results, tables)
    typer.echo(f"{len(tables)} tables; {scores.found} of {scores.labelled} labelled results found. Of those, right:")
    for field, accuracy in scores.accuracy.items():
        typer.echo(f"{field:8}{accuracy:6.1f}")
