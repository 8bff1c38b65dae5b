"""From the corpus and the labelled sets to TableLM's weights."""

import random
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from telin.lab.evaluation.tuples.labelled import NOWHERE
from telin.lab.evaluation.tuples.sets import read_hitab, read_numericnlg
from telin.lab.latex.tables import SourceTable, with_maths_restored
from telin.lab.training.tablelm.examples import pair_loss
from telin.lab.training.tablelm.fit import Phase, fit
from telin.lab.training.tablelm.mixture import Mixture
from telin.lab.training.tablelm.pretraining import Pretraining
from telin.lab.training.tablelm.rewording import Rewording
from telin.lab.training.tablelm.typeset import typeset_tables
from telin.lab.training.tablelm.words import Split, read_corpus
from telin.lab.training.tablelm.work import make_folder
from telin.read.tuples import ROLES_FILE
from telin.read.tuples.tablelm.checkpoints import new_tablelm, save_tablelm
from telin.read.tuples.tablelm.config import TableLmConfig
from telin.read.tuples.tablelm.split import split_cells
from telin.records import Table

_CLASSIFIER_BATCH, _PRETRAINING_BATCH = 8, 8
# Whether each window goes through the encoder. The others cost a fifth as much, and steady the classifier.
_FINE_TUNING_BATCH = (True,) * 4 + (False,) * 6


@dataclass(frozen=True, slots=True)
class Folders:
    corpus: Path
    data: Path
    work: Path
    """Keeps the typeset tables and each phase's state, under a name that follows from the options behind it."""


@dataclass(frozen=True, slots=True)
class Schedule:
    typeset_tables: int
    classifier_steps: int
    pretraining_steps: int
    steps: int
    contrastive: bool
    seed: int


def train_tablelm(
    folders: Folders, out: Path, config: TableLmConfig, schedule: Schedule, report: Callable[[str], None]
) -> None:
    """A phase that an earlier call began or finished goes on from there."""
    seed = schedule.seed
    hitab, numericnlg = read_hitab(folders.data, "train"), read_numericnlg(folders.data, "val")
    torch.manual_seed(seed)
    model, tokenizer = new_tablelm(config)
    pretraining = Pretraining(model, tokenizer, contrastive=schedule.contrastive)
    corpus = read_corpus(folders.corpus, folders.work)
    make_folder(out)
    typeset = typeset_tables(corpus, Split.TRAIN, schedule.typeset_tables, seed, folders.work)
    report(f"{len(hitab)} tables of HiTab, {len(numericnlg)} of numericNLG and {len(typeset)} typeset")
    mixture = Mixture(hitab, numericnlg, typeset, corpus.words[Split.TRAIN], Rewording(corpus), tokenizer, seed)

    def classifier_losses(rng: random.Random) -> Iterator[Tensor]:
        return (pair_loss(model, mixture.prepared(rng), rng, encoded=False) for _ in range(_CLASSIFIER_BATCH))

    def pretraining_losses(rng: random.Random) -> Iterator[Tensor]:
        yield pretraining([_corpus_table(corpus.tables, rng) for _ in range(_PRETRAINING_BATCH)], rng)

    def losses(rng: random.Random) -> Iterator[Tensor]:
        for encoded in _FINE_TUNING_BATCH:
            yield pair_loss(model, mixture.fresh(rng, encoded=encoded), rng, encoded=encoded)

    def run(module: torch.nn.Module, phase: Phase, *options: object) -> None:
        key = zlib.crc32(repr((len(corpus.tables), phase.steps, seed, options)).encode())
        fit(module, phase, folders.work / f"{phase.name}-{key:08x}.pt", report)

    sizes = len(hitab), len(numericnlg), len(typeset)
    alone = Phase("classifier", schedule.classifier_steps, seed, classifier_losses, {"classifier.": 3e-3}, 0.02)
    run(model, alone, config.encoder, config.layers, sizes)
    encoder_rates = {"classifier.": 0.0, "bert.": 1.5e-4, "": 1e-3}
    first = Phase("pre-training", schedule.pretraining_steps, seed, pretraining_losses, encoder_rates)
    run(pretraining, first, config, schedule.contrastive)
    rates = {"bert.": 1e-4, "_context": 2e-4, "": 4e-4}
    run(model, Phase("fine-tuning", schedule.steps, seed, losses, rates, 0.005), config, schedule, sizes)
    # A head that is there was fitted on another encoder's vectors.
    (out / ROLES_FILE).unlink(missing_ok=True)
    save_tablelm(model, out)
    report(f"The model is in {out}. `telin train roles --tuple-model {out}` adds the head that tags its roles.")


def _corpus_table(tables: Sequence[SourceTable], rng: random.Random) -> Table:
    while True:
        source = with_maths_restored(rng.choice(tables), rng)
        cells = tuple(cell for cell in source.cells if cell.text)
        if len(split_cells(cells).texts) > 3:
            return Table(1, NOWHERE, cells, ruled_rows=source.ruled_rows)
