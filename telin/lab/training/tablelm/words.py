"""The words of invented tables: real heads and names from the corpus, kept apart by split."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import Path

from telin.errors import TelinError
from telin.lab.evaluation.tuples.labelled import JUXTAPOSED_HEAD
from telin.lab.latex.tables import SourceTable
from telin.lab.training.layout.corpus import source_papers
from telin.lab.training.tablelm.work import file_key, kept
from telin.read.tables.numbers import parse_numbers
from telin.read.tuples.header_paths import is_label
from telin.records import Cell

_MOST_CHARACTERS = 44
_HELD_OUT_EVERY = 12


class Split(StrEnum):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


# Heads of a column that speaks of its neighbour, by the kind of its numbers.
_JUXTAPOSED = {
    Split.TRAIN: {
        "change": "Change (%)|Change|Δ|Δ|Δ (%)|Gain|Gain (%)|Diff.|Difference|Improvement|Impr.|% Improv.|Rel. imp."
        "|Delta|Relative change|Abs. gain|Increase|Drop|Reduction|Rel. (%)|+/-|vs. baseline|Growth|Decrease|Gap"
        "|% change|Rel. Δ|Degradation|Benefit|Imp.|Advantage|Loss vs. best|Progress|Rel. reduction"
        "|Surplus|Excess|Better by|Offset|Advance|Jump|Bump|Enhancement|Over baseline|Edge|Win|Effect|Impact|Gains"
        "|Added|Up|Raise|Decline|Fall|Upgrade|Rel. to prior|Δ rel.|Chng|Incr.|Decr.|Savings|Net|vs. SOTA|Bonus|Swing",
        "spread": "Std|std.|Std. dev.|SD|σ|±|Stdev|Standard deviation|S.E.|Std. err.|95% CI|Var.|Variance|CI|Error bar"
        "|SEM|Conf. int.|Uncertainty|MAD"
        "|Variation|Fluctuation|Scatter|Variability|Stddev|s.d.|SE|Range|IQR|Sigma|Std err",
        "rank": "Rank|rank|Rank|Ranking|(rank)|Pos.|Order|Rk.|Position"
        "|Seed rank|Final rank|Finish|Ordinal|Tier|Rank (#)|Leaderboard pos.|Rating|Spot|Rnk",
    },
    Split.DEV: {"change": "Lift|Uplift (%)|Chg.|Shift", "spread": "Dispersion|St. d.", "rank": "Standing|Placing"},
    Split.TEST: {
        "change": "Boost|Rise (%)|Increment|Improved by|Margin over base",
        "spread": "Deviation|Spread|Stderr",
        "rank": "Place|Ranked",
    },
}

Run = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Words:
    """A run holds words that stood together in one table. No field is empty."""

    names: tuple[Run, ...]
    heads: tuple[Run, ...]
    group_heads: tuple[Run, ...]
    titles: tuple[Run, ...]
    stub_heads: tuple[Run, ...]
    side_columns: tuple[Run, ...]
    """A head, and the words under it."""
    juxtaposed: dict[str, Run]
    any_head_over_signs: bool
    """Whether signed numbers may stand under any head, which teaches to look at the numbers too."""


@dataclass(frozen=True, slots=True)
class Corpus:
    tables: tuple[SourceTable, ...]
    """Those of the training papers."""
    words: dict[Split, Words]


def read_corpus(path: Path, work: Path) -> Corpus:
    """Parsing the LaTeX takes a while, so `work` keeps the result."""
    return kept(work / f"corpus-{file_key(path)}", Corpus, lambda: _parsed(path))


def _parsed(path: Path) -> Corpus:
    tables: dict[Split, list[SourceTable]] = {split: [] for split in Split}
    for number, paper in enumerate(source_papers(path)):
        tables[{1: Split.DEV, 2: Split.TEST}.get(number % _HELD_OUT_EVERY, Split.TRAIN)] += paper.tables
    seen = {cell.text.lower() for table in tables[Split.TRAIN] for cell in table.cells}
    words = {split: gather_words(tables[split], split, set() if split == Split.TRAIN else seen) for split in Split}
    for split, found in words.items():
        if missing := [field.name for field in fields(found)[:-2] if not getattr(found, field.name)]:
            raise TelinError(f"{path}: too few papers: those of the {split} split have no {missing[0]} in their tables")
    return Corpus(tuple(tables[Split.TRAIN]), words)


def gather_words(tables: Iterable[SourceTable], split: Split, banned: set[str]) -> Words:
    runs: dict[str, list[Run]] = {field.name: [] for field in fields(Words)[:-2]}
    for table in tables:
        for kind, cells in _runs(table):
            texts = [cell.text for cell in cells if _is_name(cell) and cell.text.lower() not in banned]
            run = tuple(dict.fromkeys(text for text in texts if not JUXTAPOSED_HEAD.search(text)))
            if run and (kind != "side_columns" or (len(run) > 1 and run[0] == cells[0].text)):
                runs[kind].append(run)
    juxtaposed = {kind: tuple(heads.split("|")) for kind, heads in _JUXTAPOSED[split].items()}
    return Words(
        **{kind: tuple(found) for kind, found in runs.items()},
        juxtaposed=juxtaposed,
        any_head_over_signs=split == Split.TRAIN,
    )


def _is_name(cell: Cell) -> bool:
    text = cell.text
    return (
        len(text) <= _MOST_CHARACTERS
        and bool(re.search("[A-Za-z]", text))
        and is_label(cell)
        and not parse_numbers(text)
    )


def _runs(table: SourceTable) -> Iterator[tuple[str, Sequence[Cell]]]:
    header = [cell for cell in table.cells if cell.text and cell.row < table.header_rows]
    body = [cell for cell in table.cells if cell.text and cell.row >= table.header_rows]
    numbers = [cell for cell in body if cell.col and parse_numbers(cell.text)]
    if len(numbers) < 4:
        return
    rows, columns = {cell.row for cell in numbers}, {cell.col for cell in numbers}
    leaves = [cell for cell in header if cell.rows.stop == table.header_rows and cell.col_span == 1]
    yield "names", [cell for cell in body if cell.col == 0 and cell.row_span == 1 and cell.row in rows]
    yield "heads", [cell for cell in leaves if cell.col in columns]
    yield "group_heads", [cell for cell in header if cell.col in columns and cell.col_span > 1]
    yield "stub_heads", [cell for cell in header if cell.col == 0][:1]
    alone = [cell for cell in body if cell.row not in rows and sum(other.row == cell.row for other in body) == 1]
    yield "titles", [cell for cell in body if cell.col == 0 and (cell.row_span > 1 or cell in alone)]
    for head in leaves:
        if head.col and head.col not in columns:
            yield "side_columns", [head, *(cell for cell in body if cell.col == head.col and cell.row in rows)]
