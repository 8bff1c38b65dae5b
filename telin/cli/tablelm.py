"""`telin train tablelm` and `telin evaluate tablelm`."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from telin.cli.linker import Latex, Pdfs
from telin.cli.options import TupleModel
from telin.errors import TelinError
from telin.options import DEFAULT_ENCODER, DEFAULT_TUPLE_MODEL
from telin.read.runtime.runtime import Runtime

if TYPE_CHECKING:
    from telin.lab.evaluation.tuples.labelled import LabelledGrid
    from telin.lab.training.linker import Material

_HELD_OUT_TABLES = 400

Data = Annotated[
    Path,
    typer.Argument(help="A folder with latex-papers.jsonl.xz, and tuples/ with hitab, numericnlg and troy200."),
]
Labels = Annotated[Path | None, typer.Option(help="A folder with gold.csv and pages.csv, for --pdfs and --latex.")]


class HeldOut(StrEnum):
    TEST = "test"
    DEV = "dev"


def train_tablelm(
    data: Data,
    out: Annotated[Path, typer.Option(help="The folder to write the model to.")],
    work: Annotated[Path, typer.Option(help="A folder for the papers as read, the tables and the checkpoints.")],
    labels: Labels = None,
    pdfs: Pdfs = None,
    latex: Latex = None,
    encoder: Annotated[str, typer.Option(help="The hub id or folder of the BERT to start from.")] = DEFAULT_ENCODER,
    layers: Annotated[int, typer.Option(min=0, help="How many of the encoder's layers to keep.")] = 3,
    tables: Annotated[int, typer.Option(min=1, help="How many tables to typeset.")] = 2000,
    classifier_steps: Annotated[int, typer.Option(min=0, help="Steps of the pair classifier alone.")] = 7000,
    pretraining_steps: Annotated[int, typer.Option(min=0, help="0 leaves pre-training out.")] = 200,
    steps: Annotated[int, typer.Option(min=0, help="Steps of fine-tuning.")] = 1250,
    vision: Annotated[bool, typer.Option(help="Give the encoder visual tokens.")] = True,
    contrastive: Annotated[bool, typer.Option(help="Pre-train with the cell contrastive loss too.")] = True,
    seed: int = 0,
) -> None:
    """Pre-train and fine-tune the tuple model. An interrupted training goes on when it is called again."""
    from telin.lab.training.tablelm.train import Folders, Schedule
    from telin.lab.training.tablelm.train import train_tablelm as train
    from telin.read.tuples.tablelm.config import TableLmConfig

    config = TableLmConfig(str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder, layers, vision)
    schedule = Schedule(tables, classifier_steps, pretraining_steps, steps, contrastive, seed)
    folders = Folders(data / "latex-papers.jsonl.xz", data / "tuples", work, _material(labels, work, pdfs, latex))
    train(folders, out, config, schedule, typer.echo)


def evaluate_tablelm(
    data: Data,
    tuple_model: TupleModel = DEFAULT_TUPLE_MODEL,
    split: Annotated[HeldOut, typer.Option(help="dev has no numericNLG and no Troy200.")] = HeldOut.TEST,
    tables: Annotated[int, typer.Option(min=0, help="How many tables to typeset.")] = _HELD_OUT_TABLES,
    work: Annotated[Path | None, typer.Option(help="A folder that keeps the tables for the next call.")] = None,
    labels: Labels = None,
    pdfs: Pdfs = None,
    latex: Latex = None,
    reference: Annotated[bool, typer.Option("--reference", help="Score it in fp32, not as a run uses it.")] = False,
) -> None:
    """Score a tuple model and the header paths on the held-out sets."""
    from telin.lab.evaluation.tuples.scores import comparison_lines, reachable_share
    from telin.read.tuples.extractors import load_tuple_extractor

    extractor = load_tuple_extractor(tuple_model, Runtime(reference=reference))
    with TemporaryDirectory() as scratch:
        work = work or Path(scratch)
        sets = dict(_held_out(data, split, tables, work, _material(labels, work, pdfs, latex)))
    for name, grids in sets.items():
        typer.echo(
            f"{name}: the split into numerical and other cells keeps {reachable_share(grids):.1f}% of the tuples"
        )
        typer.echo("\n".join(comparison_lines(extractor, grids)))


def _material(labels: Path | None, work: Path, pdfs: list[Path] | None, latex: list[Path] | None) -> "Material | None":
    from telin.lab.training.linker import Material

    if (pdfs or latex) and not labels:
        raise TelinError("--pdfs and --latex need --labels, which says what their numbers are")
    return Material(labels, work, pdfs or [], latex or []) if labels else None


def _held_out(
    data: Path, split: HeldOut, tables: int, work: Path, papers: "Material | None"
) -> Iterator[tuple[str, list["LabelledGrid"]]]:
    from telin.lab.evaluation.tuples.sets import read_hitab, read_numericnlg, read_troy
    from telin.lab.training.tablelm.papers import paper_tables
    from telin.lab.training.tablelm.typeset import typeset_tables
    from telin.lab.training.tablelm.words import Split, read_corpus

    if papers:
        yield f"Papers {split}", paper_tables(papers, typer.echo)[Split(split)]
    yield f"HiTab {split}", read_hitab(data / "tuples", split)
    if split == HeldOut.TEST:
        yield "numericNLG test", read_numericnlg(data / "tuples", "test")
        yield "Troy200", read_troy(data / "tuples")
    if tables:
        corpus = read_corpus(data / "latex-papers.jsonl.xz", work)
        yield f"Typeset {split}", typeset_tables(corpus, Split(split), tables, 0, work)
