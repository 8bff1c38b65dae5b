"""From the corpus and the labelled sets to TableLM's weights.

It trains for minutes on one core, where the paper took days on seven GPUs. Hence these departures:

- A cell keeps only its first and last tokens, and has features of its shape: bold, indent, case, sign, size and unit.
- The image is resampled to a fixed size for each place of the grid.
- The pair classifier is deeper than Eq. 4, also sees what lies between the two cells, and is first trained alone.
- Fine-tuning has a second loss, for the roles.

The encoder remembers its papers' roles, so the linker's training tags them out of fold, on an untrained one.
Pre-training sees the text of some held-out papers, but never their labels.
"""

import random
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from telin.lab.evaluation.tuples.labelled import NOWHERE, LabelledGrid
from telin.lab.evaluation.tuples.scores import comparison_lines
from telin.lab.evaluation.tuples.sets import read_hitab, read_numericnlg
from telin.lab.latex.tables import SourceTable, with_maths_restored
from telin.lab.training.linker import Material
from telin.lab.training.linker.role_head import UNKNOWN_ROLE, calibrated, fit_head, write_head
from telin.lab.training.tablelm.examples import FineTuning, classifier_loss
from telin.lab.training.tablelm.fit import Phase, fit
from telin.lab.training.tablelm.mixture import Mixture
from telin.lab.training.tablelm.papers import paper_tables, turned
from telin.lab.training.tablelm.pretraining import Pretraining
from telin.lab.training.tablelm.rewording import Rewording
from telin.lab.training.tablelm.typeset import typeset_tables
from telin.lab.training.tablelm.words import Split, read_corpus
from telin.lab.training.tablelm.work import make_folder
from telin.read.runtime.graphs import in_torch
from telin.read.tuples import ROLES_FILE
from telin.read.tuples.tablelm.checkpoints import new_tablelm, save_tablelm
from telin.read.tuples.tablelm.config import TableLmConfig
from telin.read.tuples.tablelm.export import FromArrays
from telin.read.tuples.tablelm.extractor import TableLmExtractor
from telin.read.tuples.tablelm.lines import Array
from telin.read.tuples.tablelm.roles import Encoded
from telin.read.tuples.tablelm.split import split_cells
from telin.records import Table

_BATCH, _PAPERS_IN_A_BATCH = 8, 6
_TURNED_EVERY = 8


@dataclass(frozen=True, slots=True)
class Folders:
    corpus: Path
    data: Path
    work: Path
    """Keeps the typeset tables and each phase's state, under a name that follows from the options behind it."""
    papers: Material | None = None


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
    fine_tuning = FineTuning(model, tokenizer.mask)
    corpus = read_corpus(folders.corpus, folders.work)
    make_folder(out)
    of_papers = paper_tables(folders.papers, report) if folders.papers else {}
    papers, held_out = of_papers.get(Split.TRAIN, []), of_papers.get(Split.DEV, [])
    typeset = typeset_tables(corpus, Split.TRAIN, schedule.typeset_tables, seed, folders.work)
    sizes = len(hitab), len(numericnlg), len(typeset), len(papers)
    report("{} tables of HiTab, {} of numericNLG, {} typeset and {} of labelled papers".format(*sizes))
    mixture = Mixture(hitab, numericnlg, typeset, papers, corpus.words[Split.TRAIN], Rewording(corpus), tokenizer, seed)

    def classifier_losses(_: int, rng: random.Random) -> Iterator[Tensor]:
        return (classifier_loss(model, mixture.prepared(rng), rng) for _ in range(_BATCH))

    def pretraining_losses(_: int, rng: random.Random) -> Iterator[Tensor]:
        yield pretraining([_corpus_table(corpus.tables, rng) for _ in range(_BATCH)], rng)

    def losses(step: int, rng: random.Random) -> Iterator[Tensor]:
        count = _PAPERS_IN_A_BATCH if papers else 0
        for number in range((step - 1) * count, step * count):
            yield fine_tuning(mixture.of_paper(number, rng), rng)
        for _ in range(_BATCH - count):
            yield fine_tuning(mixture.fresh(rng), rng)

    def run(module: torch.nn.Module, phase: Phase, *options: object) -> None:
        key = zlib.crc32(repr((len(corpus.tables), phase.steps, seed, options)).encode())
        fit(module, phase, folders.work / f"{phase.name}-{key:08x}.pt", report)

    rates = {"classifier.": 3e-3}
    alone = Phase("classifier", schedule.classifier_steps, seed, classifier_losses, rates, "classifier.", 0.02)
    run(model, alone, config.encoder, sizes)
    encoder_rates = {"classifier.": 0.0, "bert.": 1.5e-4, "": 1e-3}
    first = Phase("pre-training", schedule.pretraining_steps, seed, pretraining_losses, encoder_rates)
    run(pretraining, first, config, schedule.contrastive)
    rates = {"classifier.": 1e-4, "bert.": 1.5e-4, "_context": 1e-4, "attention": 3e-4, "head.": 3e-3, "": 1e-3}
    run(fine_tuning, Phase("fine-tuning", schedule.steps, seed, losses, rates, "head.", 0.03), config, schedule, sizes)

    # A head that is there was fitted on another encoder's vectors.
    (out / ROLES_FILE).unlink(missing_ok=True)
    save_tablelm(model, out)
    extractor = TableLmExtractor(in_torch(FromArrays(model).eval()), tokenizer)
    # The head of fine-tuning chased a moving encoder. A new one learns from the same tables, now that it stands still.
    if seen := mixture.papers_in_turn(0)[: schedule.steps * _PAPERS_IN_A_BATCH]:
        head = fit_head(list(_role_lessons(extractor, [*seen, *map(turned, seen[::_TURNED_EVERY])])), seed)
        if validation := list(_role_lessons(extractor, held_out)):
            head = calibrated(head, validation)
        write_head(head, out)
        extractor = replace(extractor, role_head=head)
    missing = "" if seen else f" `telin train roles --tuple-model {out}` adds the head that tags its roles."
    report(f"The model is in {out}.{missing}")
    if held_out:
        report("\n".join(["The validation papers:", *comparison_lines(extractor, held_out)]))


def _role_lessons(extractor: TableLmExtractor, grids: Sequence[LabelledGrid]) -> Iterator[tuple[Encoded, Array]]:
    for grid in (grid for grid in grids if grid.roles):
        known = {grid.table.cells[index]: role for index, role in grid.roles.items()}
        _, encoded = extractor.from_picture(grid.table, grid.picture)
        yield encoded, np.array([known.get(cell, UNKNOWN_ROLE) for cell in encoded.cells])


def _corpus_table(tables: Sequence[SourceTable], rng: random.Random) -> Table:
    while True:
        source = with_maths_restored(rng.choice(tables), rng)
        cells = tuple(cell for cell in source.cells if cell.text)
        if len(split_cells(cells).texts) > 3:
            return Table(1, NOWHERE, cells, ruled_rows=source.ruled_rows)
