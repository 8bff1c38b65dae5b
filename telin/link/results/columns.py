"""A table's candidates, gathered into columns (one board each) and lines (one model each)."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import median_low

from telin.link.knowledge.lexicon import majority
from telin.link.knowledge.tables import LabelledTable
from telin.link.metrics import higher_is_better
from telin.link.results.candidates import Candidate, Place, Rejections, find_candidates
from telin.read.entities.vocabulary import SPLITS
from telin.read.entities.words import name_key, name_words
from telin.records import Cell

_SCORED_ON_TRAINING = re.compile(r"\btrain(?:ing)?(?: set)? (?:acc|err|perplex)", re.IGNORECASE)
_TUNED_ON = re.compile(r"\b(?:tuned?|tuning|selected|chosen|train\w*)\b[^.;]{0,40}?\b(?:dev|val)\w*", re.IGNORECASE)
_LONGEST_SPLIT_NOTE = 3


@dataclass(frozen=True, eq=False)
class Column:
    place: Place
    candidates: tuple[Candidate, ...]
    peers: tuple[Candidate, ...]
    """All under the same heads, whatever their notes."""
    split: str
    typical: Decimal
    """The median. It tells fractions from percents, and errors from accuracies."""
    largest: Decimal
    bolded: bool | None
    """Whether the bold number is the highest or the lowest, where it is just one of these."""


@dataclass(frozen=True, eq=False)
class Line:
    cells: tuple[Cell, ...]
    titles: tuple[Cell, ...]
    candidates: tuple[Candidate, ...]

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


@dataclass(frozen=True, eq=False)
class ScoreTable:
    labelled: LabelledTable
    transposed: bool
    columns: tuple[Column, ...]
    lines: tuple[Line, ...]
    rejections: Rejections


def score_table(table: LabelledTable, *, transposed: bool) -> ScoreTable:
    found, rejections = find_candidates(table, transposed=transposed)
    alike = defaultdict(list)
    for candidate in found:
        alike[candidate.place.line, candidate.place.heads].append(candidate)
    columns = [column for peers in alike.values() for column in _columns(peers, table.around.caption)]
    for column in _contradicting(columns):
        columns.remove(column)
        rejections |= {one.cell: "top-5 is worse than top-1, so the heads are wrong" for one in column.candidates}
    kept = {candidate for column in columns for candidate in column.candidates}
    lines = defaultdict(list)
    for candidate in found:
        if candidate in kept:
            lines[candidate.model, candidate.titles].append(candidate)
        else:
            rejections.setdefault(candidate.cell, "its unit is not that of the numbers beside it")
    return ScoreTable(
        table, transposed, tuple(columns), tuple(Line(*key, tuple(line)) for key, line in lines.items()), rejections
    )


def _contradicting(columns: Sequence[Column]) -> list[Column]:
    """Papers do print these two heads the wrong way round, and such a top-1 would lead its board."""
    by_words = {(name_key(" ".join(column.place.heads)), column.place.notes): column for column in columns}
    found = []
    for (key, notes), first in by_words.items():
        fifth = by_words.get((key.replace("top1", "top5"), notes), first)
        higher = higher_is_better(" ".join(first.place.heads)) if "error" in key or "accuracy" in key else None
        if fifth is not first and higher is not None:
            in_line = {(one.model, one.cell.row): one.value for one in fifth.candidates}
            pairs = [
                (one.value, in_line[at]) for one in first.candidates if (at := (one.model, one.cell.row)) in in_line
            ]
            if pairs and all(top_1 > top_5 if higher else top_1 < top_5 for top_1, top_5 in pairs):
                found += [first, fifth]
    return found


def _columns(peers: Sequence[Candidate], caption: str) -> list[Column]:
    groups, places = defaultdict(list), defaultdict(list)
    for candidate in peers:
        groups[candidate.titles].append(candidate)
    for titles, group in groups.items():
        groups[titles] = _comparable(group)
        for candidate in groups[titles]:
            places[candidate.place].append(candidate)
    all_peers = tuple(candidate for group in groups.values() for candidate in group)
    columns = []
    for place, candidates in places.items():
        group = groups[candidates[0].titles]
        values = [candidate.value for candidate in group]
        split = _split_of(place, caption)
        columns.append(
            Column(place, tuple(candidates), all_peers, split, median_low(values), max(values), _bolded(group))
        )
    return columns


def _comparable(group: Sequence[Candidate]) -> list[Candidate]:
    """900ms cannot be ranked beside 1.2s: only the numbers in the commonest unit stay."""
    usual = majority(Counter(candidate.number.unit.strip("%") for candidate in group))
    return [candidate for candidate in group if candidate.number.unit.strip("%") == usual]


def _bolded(group: Sequence[Candidate]) -> bool | None:
    values, bold = {one.value for one in group}, {one.value for one in group if one.cell.bold}
    highest, lowest = max(values) in bold, min(values) in bold
    return highest if highest != lowest else None


def _split_of(place: Place, caption: str) -> str:
    """The one split that the nearest text names, if any."""
    for text in (*reversed(place.heads), *filter(_says_split, place.notes)):
        if len(named := splits_in(text)) == 1:
            return named.pop()
    # Most captions that speak of training say what the models were trained on.
    named = splits_in(_TUNED_ON.sub(" ", caption)) - (set() if _SCORED_ON_TRAINING.search(caption) else {"train"})
    if len(named) > 1 and "test-dev" in named:
        named.discard("test")
    return named.pop() if len(named) == 1 else ""


def _says_split(note: str) -> bool:
    """A longer title more often says what the models were trained on."""
    return len(name_words(note)) <= _LONGEST_SPLIT_NOTE or not (_TUNED_ON.search(note) or "train" in splits_in(note))


def splits_in(text: str) -> set[str]:
    return {SPLITS[word] for word in name_words(text) if word in SPLITS}
