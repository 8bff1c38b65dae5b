"""`telin train linker`, `telin evaluate results` and `telin evaluate names`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from telin.cli.limits import with_limits
from telin.errors import TelinError
from telin.lab.evaluation.ablations import Part
from telin.options import LIMITS, Limits
from telin.read.runtime.shipped import shipped_model


def train_linker(
    corpus: Annotated[
        Path, typer.Argument(help="An xz file of JSON lines, each with an arXiv id as `paper`, and `latex`.")
    ],
    tables: Annotated[Path, typer.Argument(help="Papers with Code's evaluation-tables.json[.gz], with their rows.")],
    out: Annotated[Path, typer.Option(help="The folder to write the linker to.")],
    hide_half: Annotated[
        bool,
        typer.Option("--hide-half", help="Leave out a random half of the boards, and list it in hidden-boards.csv."),
    ] = False,
    seed: int = 0,
) -> None:
    """Train the linker by distant supervision. The tagged papers stay in OUT, and a second call reuses them."""
    from telin.lab.training.linker import train_linker as train

    train(corpus, tables, out, hide_half=hide_half, seed=seed, report=typer.echo)


@with_limits("unpacked_mb")
def evaluate_results(
    out: Annotated[Path, typer.Argument(help="The folder of a run with a taxonomy. It is left as it is.")],
    gold: Annotated[Path, typer.Argument(help="A CSV file with paper, task, dataset, metric and score.")],
    taxonomy: Annotated[Path | None, typer.Option(help="Count only the rows on this taxonomy's boards.")] = None,
    skip_task: Annotated[list[str] | None, typer.Option(help="Do not count this task's rows.")] = None,
    without: Annotated[Part | None, typer.Option(help="Link without this part, to see what is lost.")] = None,
    linker: Annotated[Path | None, typer.Option(help="A linker's folder, in place of the run's.")] = None,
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
    from telin.lab.evaluation.results import Claims, on_boards, read_entries, score_entries, unversioned
    from telin.run.collection import last_run

    collection, setting, facts = last_run(out)
    if not setting.taxonomy:
        raise TelinError(f"{out}: its last run had no taxonomy, so its names cannot be compared with the gold's")
    boards = read_taxonomy(taxonomy, limits) if taxonomy else setting.taxonomy
    boards = replace(boards, boards=tuple(board for board in boards.boards if board.task not in (skip_task or ())))
    wanted, papers = on_boards(read_entries(gold, limits), boards), collection.papers
    if not wanted.keys() & set(map(unversioned, papers)):
        raise TelinError(f"{gold}: it has no row on the taxonomy's boards for any paper in {out}")
    verdicts = link_without(without, papers, replace(setting, linker=str(linker)) if linker else setting, facts)

    if facts.given:
        typer.echo(facts.summary)
    counted = {board.names for board in boards.boards}
    results = (verdict.result for found in verdicts.values() for verdict in found if verdict.result)
    best = [result for result in results if result.best and result.board in counted]
    predicted: Claims = {}
    for result in best:
        predicted.setdefault(unversioned(result.paper), set()).add(entry_of(result))
    for level, means in list(score_entries(predicted, wanted).items())[:2]:
        typer.echo(f"{level:5} F1  micro {means['micro'].f1:.1f}  macro {means['macro'].f1:.1f}")
    losses = [loss for loss in find_losses(papers, verdicts, wanted) if loss.entry[:3] in counted]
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


def evaluate_names(data: Annotated[Path, typer.Argument(help="The folder of MLTables' JSON files.")]) -> None:
    """Score the open setting's task, dataset, metric and model on the tables of MLTables."""
    from dataclasses import replace

    from telin.lab.evaluation.names import read_mltables, score_names

    tables = read_mltables(data)
    from telin.lab.latex.papers import latex_paper
    from telin.options import DEFAULT_TUPLE_MODEL
    from telin.read.entities.tagger import Tagger
    from telin.read.tuples.extractors import load_tuple_extractor
    from telin.run.link import LinkSetting, link, load_link_models

    tagger, extractor, papers = Tagger(shipped_model("spert")), load_tuple_extractor(DEFAULT_TUPLE_MODEL), {}
    for name, table in tables.items():
        paper = latex_paper(table.latex)
        mentions, relations = tagger.tag(paper.sentences)
        items = tuple(replace(item, tuples=extractor.extract(item.table, None)) for item in paper.tables)
        papers[name] = replace(paper, tables=items, mentions=mentions, relations=relations)
    scores = score_names(link(papers, LinkSetting(), *load_link_models(LinkSetting())).results, tables)
    typer.echo(f"{len(tables)} tables; {scores.found} of {scores.labelled} labelled results found. Of those, right:")
    for field, accuracy in scores.accuracy.items():
        typer.echo(f"{field:8}{accuracy:6.1f}")
