"""From LaTeX papers and the leaderboards that list them to the linker's folder."""

import lzma
import random
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path

import msgspec

from telin.errors import TelinError
from telin.io.export.csv_files import write_csv
from telin.io.files.evaluation_tables import read_evaluation_tables
from telin.lab.latex.corpus import latex_sources
from telin.lab.latex.papers import latex_paper, tagged
from telin.lab.training.linker.train import Training, train_forests, without_boards
from telin.link.knowledge.base import build_knowledge
from telin.link.results.learned import HINTS_FILE, forest_file
from telin.link.results.prose import read_prose
from telin.options import DEFAULT_ENCODER
from telin.read.entities.embedding import SentenceEmbedder
from telin.read.runtime.garbage import no_garbage_collection
from telin.read.runtime.shipped import shipped_model
from telin.records import Paper

PAPERS_IN_A_BATCH = 100


def train_linker(
    corpus: Path, tables: Path, out: Path, *, hide_half: bool, seed: int, report: Callable[[str], None]
) -> None:
    dump = read_evaluation_tables(tables)
    papers = tagged_papers(corpus, out / "papers", report)
    if hide_half:
        hidden = [number % 2 == 1 for number in random.Random(seed).sample(range(len(dump.boards)), len(dump.boards))]
        listed = (board.names for board, is_hidden in zip(dump.boards, hidden, strict=True) if is_hidden)
        write_csv(out / "hidden-boards.csv", [("task", "dataset", "metric"), *listed])
        dump = without_boards(dump, hidden)
    embedder, training = SentenceEmbedder(DEFAULT_ENCODER), Training(seed, report)
    with no_garbage_collection():
        knowledge = build_knowledge(papers, None, embedder)
        prose = {name: read_prose(paper) for name, paper in papers.items()}
        used = train_forests(prose, knowledge, dump, embedder, training)
    for question, model in training.models.items():
        forest_file(out, question).write_bytes(model)
    (out / HINTS_FILE).write_bytes(lzma.compress(msgspec.json.encode(training.hints)))
    (out / "training-papers.txt").write_text("".join(f"{name}\n" for name in used), encoding="utf-8")
    report(f"The linker, trained on {len(used)} papers, is in {out}")


def tagged_papers(corpus: Path, folder: Path, report: Callable[[str], None]) -> dict[str, Paper]:
    """Tagging takes the longest, so each batch is kept once it is done."""
    papers: dict[str, Paper] = {}
    sources, tagger = latex_sources(corpus), None
    for number in count():
        if not (batch := dict(islice(sources, PAPERS_IN_A_BATCH))):
            break
        path = folder / f"{min(batch)}-{number}-{len(batch)}.msgpack".replace("/", "-")
        if not path.exists():
            from telin.read.entities.tagger import Tagger

            tagger = tagger or Tagger(shipped_model("spert"))
            read = {name: latex_paper(latex) for name, latex in batch.items()}
            kept = {
                name: tagged(paper, tagger) for name, paper in read.items() if any(one.tuples for one in paper.tables)
            }
            try:
                folder.mkdir(parents=True, exist_ok=True)
                path.with_suffix(".partial").write_bytes(msgspec.msgpack.encode(kept))
                path.with_suffix(".partial").replace(path)
            except OSError as error:
                raise TelinError(f"{path}: cannot be written: {error.strerror}") from error
            report(f"Tagged {len(papers) + len(kept)} papers")
        papers |= msgspec.msgpack.decode(path.read_bytes(), type=dict[str, Paper])
    return dict(sorted(papers.items()))
