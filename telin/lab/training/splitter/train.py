"""From corpora of LaTeX papers to the splitter's weights."""

import logging
import random
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from telin.errors import TelinError
from telin.lab.training.splitter.examples import Oracle, gather_examples
from telin.lab.training.splitter.fit import fit_network
from telin.lab.training.splitter.typeset import LabelledTable, typeset_batches
from telin.read.tables.geometric import GeometricSplitter
from telin.read.tables.learned import WEIGHTS_FILE, LearnedSplitter, save_networks
from telin.read.tables.splitting import Choice, Splitter, content_to_grid

HELD_OUT_EVERY = 15

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Exactness:
    """Percentages of held-out cells with the right words and both spans, and of tables with no other cell."""

    cells: float
    tables: float


@dataclass(frozen=True, slots=True)
class TrainingReport:
    trained_on: int
    held_out: int
    learned: Exactness
    geometric: Exactness


def train_splitter(corpora: Sequence[Path], out: Path, tables: int, epochs: int, seed: int) -> TrainingReport:
    if not shutil.which("pdflatex"):
        raise TelinError("pdflatex is not on the PATH: install TeX Live, which typesets the training tables")
    batches = typeset_batches(corpora, out / "tables", tables, seed)
    held_out = [table for batch in batches[::HELD_OUT_EVERY] for table in batch]
    training = [table for number, batch in enumerate(batches) if number % HELD_OUT_EVERY for table in batch]
    return fit_splitter(training, held_out, out, epochs, seed)


def fit_splitter(
    training: Sequence[LabelledTable], held_out: Sequence[LabelledTable], out: Path, epochs: int, seed: int
) -> TrainingReport:
    examples = gather_examples(training, random.Random(seed))
    if missing := [choice for choice in Choice if choice not in examples]:
        raise TelinError(f"the typeset tables hold no example for {', '.join(missing)}: ask for more tables")
    networks = {}
    for choice in Choice:
        logger.info("Fitting %s on %d choices", choice, len(examples[choice].groups))
        spans = choice in (Choice.MERGE_ACROSS, Choice.MERGE_DOWN)
        networks[choice] = fit_network(examples[choice], epochs, seed, spans=spans)
    out.mkdir(parents=True, exist_ok=True)
    save_networks(networks, out / WEIGHTS_FILE)
    learned, geometric = exactness(held_out, LearnedSplitter(networks)), exactness(held_out, GeometricSplitter())
    return TrainingReport(len(training), len(held_out), learned, geometric)


def exactness(tables: Sequence[LabelledTable], splitter: Splitter) -> Exactness:
    pairs = [(_cells(table, Oracle(table.cells)), _cells(table, splitter)) for table in tables]
    return Exactness(
        100 * sum(len(true & found) for true, found in pairs) / sum(len(true) for true, _ in pairs),
        100 * sum(true == found for true, found in pairs) / len(pairs),
    )


def _cells(table: LabelledTable, splitter: Splitter) -> set[tuple[object, ...]]:
    grid = content_to_grid(table.content, splitter)
    spans = zip(grid.blocks, grid.rows.tolist(), grid.columns.tolist(), strict=True)
    return {(frozenset(block.words), bottom - top, right - left) for block, (top, bottom), (left, right) in spans}
