"""What a language model's replies gain against labels of every number, and what they cost."""

import shutil
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from telin.io.export.csv_files import write_csv
from telin.lab.evaluation.cell_labels import Labels, read_labels
from telin.lab.evaluation.cells import Comparison
from telin.options import Limits
from telin.read.arxiv_ids import unversioned
from telin.records import Result
from telin.review.llm.files import read_questions, read_replies
from telin.review.llm.protocol import Reply, tokens
from telin.review.llm.reviewer import ModelReview, take_back
from telin.review.session import Session
from telin.run.terminal import complain
from telin.store import require_workspace

_MEASURES = (
    "entries",
    "leaders",
    "results",
    "ranked",
    "headlines",
    "best",
    "task",
    "shots",
    "own",
    "together",
    "apart",
)


def gain(out: Path, labelled: Path, questions: Path, replies: Path, to: Path | None, limits: Limits) -> Iterator[str]:
    """From a copy of the workspace that has no model's answers."""
    require_workspace(out)
    labels, asked = read_labels(labelled), read_questions(questions, limits)
    with TemporaryDirectory() as folder:
        take_back(copy := Path(shutil.copytree(out, Path(folder, "out"))))
        session = Session(copy)
        before, review = session.linked.results, ModelReview(session, complain)
        review.store_file(replies, "", limits)
        session.refresh()
    after, shown = session.linked.results, {unversioned(paper) for paper in review.papers_of(asked)}
    whole, unseen = ([_compared(one, labels, left_out) for one in (before, after)] for left_out in (set(), shown))
    yield f"{len(asked)} tables of {len(shown)} papers: " + ", ".join(f"{n} {of}" for of, n in review.outcomes.items())
    yield f"{'':12}{'all papers':16}{'errors removed':16}papers not shown"
    figures = [one.measures() for one in (*whole, *unseen)]
    for measure in _MEASURES:
        was, now, unseen_was, unseen_now = (one[measure] for one in figures)
        removed = f"{(now - was) / (100 - was):.0%}" if was < 100 else ""
        yield f"{measure:12}{f'{was:.1f} -> {now:.1f}':16}{removed:16}{unseen_was:.1f} -> {unseen_now:.1f}"
    counts = (f"{sum(not entry.right_for for entry in one.entries)} of {len(one.entries)}" for one in whole)
    yield f"Wrong entries: {' -> '.join(counts)}. Names or places refused: {review.refused}."
    said = (msgspec.json.encode(one.reply) for one in read_replies(replies, limits) if isinstance(one.reply, Reply))
    yield (
        f"Tokens, estimated: {sum(map(tokens, asked.values())):,} in the questions, "
        f"{sum(tokens(one.decode()) for one in said):,} in the replies, with no reasoning counted."
    )
    if to:
        write_csv(to, whole[1].errors())


def _compared(results: Sequence[Result], labels: Labels, left_out: Set[str]) -> Comparison:
    """Results count only on labelled pages, so those left out still hold their ranks."""
    last_pages = {paper: page for paper, page in labels.last_pages.items() if paper not in left_out}
    by_paper = {paper: own for paper, own in labels.by_paper.items() if paper not in left_out}
    return Comparison(results, replace(labels, last_pages=last_pages, by_paper=by_paper))
