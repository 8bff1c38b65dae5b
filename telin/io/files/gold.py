"""Results from a file: a table of paper, task, dataset, metric and score, or PWCLeaderboards' JSON."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import msgspec

from telin.errors import TelinError
from telin.io.files.datafiles import read_text
from telin.io.files.tabular import read_numbers, read_rows
from telin.options import Limits
from telin.read.arxiv_ids import restored_id
from telin.read.tables.numbers import parse_numbers

logger = logging.getLogger(__name__)

NO_NUMBER = Decimal("Infinity")
"""The score of a record whose value is a text. As in AxCell, it counts, and no result equals it."""
_FLOAT_DIGITS = 12
_SHOWN = 5


class Claim(NamedTuple):
    task: str
    dataset: str
    metric: str
    score: Decimal


@dataclass(frozen=True)
class _Record:
    task: str | None = None
    dataset: str | None = None
    metric: str | None = None
    value: str | float | None = None


@dataclass(frozen=True)
class _Table:
    records: tuple[_Record, ...] | None = None


@dataclass(frozen=True)
class _Paper:
    arxiv_id: str | float
    tables: tuple[_Table, ...]


def is_json(path: Path) -> bool:
    return ".json" in map(str.lower, path.suffixes[-2:])


def read_gold_file(path: Path, limits: Limits) -> dict[str, list[Claim]]:
    """By paper, as the file names it. A paper of PWCLeaderboards may have no entry."""
    papers = _from_json(path, limits) if is_json(path) else _from_table(path, limits)
    restored = restored_ids(path, {paper: place for place, paper, _ in reversed(papers)})
    entries: dict[str, list[Claim]] = {}
    for _, paper, found in papers:
        entries.setdefault(restored.get(paper, paper), []).extend(found)
    return entries


def restored_ids(path: Path, places: Mapping[str, str]) -> dict[str, str]:
    """The ids among these texts that a spreadsheet took for numbers, each with what it was. The user is told."""
    restored = {text: whole for text in sorted(places) if (whole := restored_id(text))}
    if restored:
        logger.warning(
            "%s: a spreadsheet seems to have taken arXiv ids for numbers (%d of them): %s. Store that column as text.",
            path,
            len(restored),
            "; ".join(f"{places[text]}: {text} is read as {restored[text]}" for text in list(restored)[:_SHOWN]),
        )
    return restored


def _from_table(path: Path, limits: Limits) -> list[tuple[str, str, list[Claim]]]:
    rows = read_rows(path, ("paper", *Claim._fields), limits)
    if unnamed := [line for line, row in rows if not row["paper"]]:
        raise TelinError(f"{path}, line {unnamed[0]}: the paper is empty; name it in every row")
    if bare := [line for line, row in rows if not (row["task"] or row["dataset"] or row["metric"])]:
        logger.warning(
            "%s, line %d: this row names no task, dataset or metric; remove it if it is a total", path, bare[0]
        )
    return [
        (f"line {line}", row["paper"], [Claim(row["task"], row["dataset"], row["metric"], score)])
        for (line, row), score in zip(rows, read_numbers(path, rows, "score"), strict=True)
    ]


def _from_json(path: Path, limits: Limits) -> list[tuple[str, str, list[Claim]]]:
    try:
        papers = msgspec.json.decode(read_text(path, limits), type=tuple[_Paper, ...])
    except (msgspec.DecodeError, RecursionError) as error:
        raise TelinError(f"{path}: this is not PWCLeaderboards' list of arxiv_id and tables: {error}") from error
    found = [
        (
            f"entry {number}",
            str(paper.arxiv_id).strip(),
            [_entry(record) for table in paper.tables for record in table.records or ()],
        )
        for number, paper in enumerate(papers, 1)
    ]
    if texts := [paper for _, paper, entries in found for entry in entries if entry.score == NO_NUMBER]:
        logger.warning("%s: records whose value is no number: %d, the first in %s.", path, len(texts), texts[0])
    return found


def _entry(record: _Record) -> Claim:
    task, dataset, metric = (" ".join((name or "").split()) for name in (record.task, record.dataset, record.metric))
    try:
        # A value that has been a float may read 76.89999999999999.
        score = Decimal(f"{float(str(record.value)):.{_FLOAT_DIGITS}g}")
    except ValueError:
        numbers = parse_numbers(str(record.value).strip())
        score = Decimal(numbers[0].value) if len(numbers) == 1 else NO_NUMBER
    return Claim(task, dataset, metric, score if score.is_finite() else NO_NUMBER)
