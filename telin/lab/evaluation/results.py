"""Results against gold, by AxCell's rules: sets of tuples a paper, and only the gold's papers count."""

import re
from collections import defaultdict
from collections.abc import Set
from pathlib import Path
from statistics import fmean

from telin.io.files.datafiles import read_text
from telin.io.files.gold import Claim as Claim
from telin.io.files.gold import read_gold_file
from telin.lab.evaluation.measures import Scores, from_counts
from telin.link.taxonomy import Taxonomy
from telin.options import LIMITS, Limits
from telin.read.arxiv_ids import unversioned
from telin.read.runtime.shipped import shipped_model

Claims = dict[str, set[Claim]]
LEVELS = {"TDMS": slice(0, 4), "TDM": slice(0, 3), "Task": slice(0, 1), "Dataset": slice(1, 2), "Metric": slice(2, 3)}


def read_entries(path: Path, limits: Limits = LIMITS) -> Claims:
    """By paper, of those that have any. Neither a file's ending counts, nor an arXiv id's version."""
    entries = defaultdict(set)
    for paper, found in read_gold_file(path, limits).items():
        entries[unversioned(re.sub(r"(?i)(?<=.)\.pdf$", "", paper))].update(found)
    return {paper: found for paper, found in entries.items() if found}


def training_papers() -> set[str]:
    return set(map(unversioned, read_text(shipped_model("linker") / "training-papers.txt").split()))


def on_boards(entries: Claims, taxonomy: Taxonomy) -> Claims:
    """The rows on its boards, whatever their case, in the taxonomy's spelling."""
    listed = {board.names: board.names for board in taxonomy.boards}
    boards = {_folded(names): names for names in listed}
    kept = {
        paper: {
            Claim(*names, row.score) for row in rows if (names := listed.get(row[:3]) or boards.get(_folded(row[:3])))
        }
        for paper, rows in entries.items()
    }
    return {paper: rows for paper, rows in kept.items() if rows}


def spelled_alike(predicted: Claims, gold: Claims) -> tuple[Claims, Claims]:
    """Names that differ only in case get one spelling. Two papers of one file stay two."""
    first: dict[tuple[int, str], str] = {}

    def one(column: int, name: str) -> str:
        return first.setdefault((column, name.casefold()), name)

    def respelled(rows: Set[Claim]) -> set[Claim]:
        return {Claim(one(0, row.task), one(1, row.dataset), one(2, row.metric), row.score) for row in sorted(rows)}

    wanted = {paper: respelled(rows) for paper, rows in gold.items()}
    unmatched = {paper.casefold(): paper for paper in gold if paper not in predicted}
    return {
        paper if paper in gold else unmatched.pop(paper.casefold(), paper): respelled(rows)
        for paper, rows in predicted.items()
    }, wanted


def _folded(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.casefold() for name in names)


def score_entries(predicted: Claims, gold: Claims) -> dict[str, dict[str, Scores]]:
    """For each level, `micro` over all results and `macro`, the mean over papers."""
    table = {}
    for level, fields in LEVELS.items():
        counts = [_counts(predicted.get(paper, set()), wanted, fields) for paper, wanted in gold.items()]
        by_paper = [from_counts(*count) for count in counts]
        table[level] = {
            "micro": from_counts(*map(sum, zip(*counts, strict=True))),
            "macro": Scores(*map(fmean, zip(*by_paper, strict=True))),
        }
    return table


def _counts(predicted: Set[Claim], wanted: Set[Claim], fields: slice) -> tuple[int, int, int]:
    got, want = ({entry[fields] for entry in entries} for entries in (predicted, wanted))
    return len(got & want), len(got), len(want)
