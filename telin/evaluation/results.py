"""Results against gold, by AxCell's rules: sets of tuples a paper, and only the gold's papers count."""

import re
from collections import defaultdict
from collections.abc import Set
from decimal import Decimal, InvalidOperation
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from telin.errors import TelinError
from telin.evaluation.measures import Scores, from_counts
from telin.knowledge.taxonomy import Taxonomy
from telin.tabular import read_rows


class Entry(NamedTuple):
    task: str
    dataset: str
    metric: str
    score: Decimal


Entries = dict[str, set[Entry]]
LEVELS = {"TDMS": slice(0, 4), "TDM": slice(0, 3), "Task": slice(0, 1), "Dataset": slice(1, 2), "Metric": slice(2, 3)}


def unversioned(paper: str) -> str:
    return re.sub(r"^(\d{4}\.\d{4,5})v\d+$", r"\1", paper)


def read_entries(path: Path) -> Entries:
    """By paper. An arXiv id's version does not count."""
    entries = defaultdict(set)
    for line, row in read_rows(path, ("paper", *Entry._fields)):
        entries[unversioned(row["paper"])].add(
            Entry(row["task"], row["dataset"], row["metric"], _score(row["score"], f"{path}, line {line}"))
        )
    return dict(entries)


def on_boards(entries: Entries, taxonomy: Taxonomy) -> Entries:
    boards = {board.names for board in taxonomy.boards}
    return {paper: kept for paper, rows in entries.items() if (kept := {row for row in rows if row[:3] in boards})}


def score_entries(predicted: Entries, gold: Entries) -> dict[str, dict[str, Scores]]:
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


def _counts(predicted: Set[Entry], wanted: Set[Entry], fields: slice) -> tuple[int, int, int]:
    got, want = ({entry[fields] for entry in entries} for entries in (predicted, wanted))
    return len(got & want), len(got), len(want)


def _score(text: str, place: str) -> Decimal:
    try:
        if (score := Decimal(text.replace("−", "-").removesuffix("%"))).is_finite():
            return score
    except InvalidOperation:
        pass
    raise TelinError(f"{place}: the score '{text}' is no plain number; write it with a decimal point, as 77.3")
