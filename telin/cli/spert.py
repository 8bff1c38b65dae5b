"""`telin train spert` and `telin evaluate spert`."""

from pathlib import Path
from typing import Annotated

import typer

from telin.errors import TelinError
from telin.lab.corpora import Corpus, read_spert_json, read_split
from telin.options import DEFAULT_ENCODER
from telin.read.runtime.runtime import Runtime
from telin.read.runtime.shipped import shipped_model

_DATA_HELP = "A folder with the sub-folders scierc, tdmsci and scirex."


def train_spert(
    out: Annotated[Path, typer.Option(help="The folder to write the model to.")],
    data: Annotated[Path | None, typer.Argument(help=_DATA_HELP)] = None,
    json_files: Annotated[
        list[Path] | None, typer.Option("--json", help="Train also on this file in the original SpERT's format.")
    ] = None,
    encoder: Annotated[str, typer.Option(help="The hub id or folder of the encoder to start from.")] = DEFAULT_ENCODER,
    epochs: Annotated[int, typer.Option(min=1)] = 10,
    rate: Annotated[float, typer.Option(help="The encoder's peak learning rate.")] = 2e-4,
    seed: int = 0,
) -> None:
    """Train the entity and relation model. An interrupted training goes on when it is called again."""
    main = [read_spert_json(path) for path in json_files or ()]
    auxiliary, validation = [], None
    if data:
        main.append(read_split(data, "scierc", "train"))
        auxiliary = [read_split(data, "tdmsci", "train"), read_split(data, "scirex", "train")]
        validation = read_split(data, "scierc", "dev")
    if not main:
        raise TelinError("Nothing to train on: give a data folder, or --json FILE")
    from telin.lab.training.spert import train_spert as train

    train(main, auxiliary, validation, out, encoder=encoder, epochs=epochs, rate=rate, seed=seed, report=typer.echo)


def evaluate_spert(
    data: Annotated[Path, typer.Argument(help=_DATA_HELP)],
    spert: Annotated[Path | None, typer.Option(help="A SpERT folder, in place of the shipped one.")] = None,
    reference: Annotated[bool, typer.Option("--reference", help="Score it in fp32, not as a run uses it.")] = False,
) -> None:
    """Score the entity and relation model on the test splits of SciERC and TDMSci."""
    corpora = [read_split(data, name, "test") for name in ("scierc", "tdmsci")]
    trained_on = {sentence.words for sentence in read_split(data, "tdmsci", "train").sentences}
    from telin.lab.evaluation.spert import score_spert
    from telin.read.entities.spert.network import load_network

    network = load_network(spert or shipped_model("spert"), Runtime(reference=reference))
    for corpus in corpora:
        unseen = Corpus(corpus.name, tuple(item for item in corpus.sentences if item.words not in trained_on))
        for level, (precision, recall, f1) in score_spert(network, unseen).items():
            typer.echo(
                f"{corpus.name} ({len(unseen.sentences)} sentences) {level:9}  "
                f"P {precision:.1f}  R {recall:.1f}  F1 {f1:.1f}"
            )
