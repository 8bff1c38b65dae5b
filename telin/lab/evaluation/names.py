"""The open mode's names against the free-text labels of MLTables (Bai et al., 2024)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec

from telin.errors import TelinError
from telin.io.files.datafiles import read_text
from telin.link.names import name_key
from telin.read.tables.numbers import parse_numbers
from telin.records import Result

FIELDS = {"task": "task", "dataset": "test data/set", "metric": "metric", "model": "model"}
_UNLABELLED = "xx"
_SHORTEST_PART = 3


@dataclass(frozen=True)
class LabelledTable:
    table_source: str
    text_chunk_selected: str
    cell_list_gold: list[dict[str, Any]]

    @property
    def latex(self) -> str:
        return f"{self.text_chunk_selected}\n\n{self.table_source}"


@dataclass(frozen=True)
class NameScores:
    labelled: int
    found: int
    accuracy: Mapping[str, float]
    """Of the results found, the percentage with each field right. An empty field is wrong."""


def read_mltables(folder: Path) -> dict[str, LabelledTable]:
    tables: dict[str, LabelledTable] = {}
    for path in sorted(folder.glob("*.json*")):
        try:
            tables |= msgspec.json.decode(read_text(path), type=dict[str, LabelledTable])
        except msgspec.DecodeError as error:
            raise TelinError(f"{path}: this is not a file of MLTables: {error}") from error
    if not tables:
        raise TelinError(f"{folder}: there is no JSON file of MLTables in this folder")
    return tables


def score_names(results: Iterable[Result], tables: Mapping[str, LabelledTable]) -> NameScores:
    """A label goes with the result that prints its number; where several do, in reading order."""
    printing = defaultdict(list)
    for result in results:
        for number in parse_numbers(result.printed)[:1]:
            printing[result.paper, abs(Decimal(number.value))].append(result)
    labelled, found, right, judged = 0, 0, Counter[str](), Counter[str]()
    for name, table in tables.items():
        for label in (label for label in table.cell_list_gold if label.get("type") == "Result"):
            labelled += 1
            numbers = parse_numbers(str(label["value"]))
            if numbers and (waiting := printing[name, abs(Decimal(numbers[0].value))]):
                result, found = waiting.pop(0), found + 1
                for field, key in FIELDS.items():
                    if wanted := _texts(label.get(key)):
                        judged[field] += 1
                        right[field] += any(_agree(getattr(result, field), text) for text in wanted)
    return NameScores(labelled, found, {field: 100 * right[field] / max(judged[field], 1) for field in FIELDS})


def _texts(label: object) -> Sequence[str]:
    return [str(text) for text in (label if isinstance(label, list) else [label]) if text and text != _UNLABELLED]


def _agree(name: str, label: str) -> bool:
    """One holds the other, in letters and digits."""
    short, long = sorted((name_key(name), name_key(re.sub(r"\\[a-zA-Z]+", " ", label))), key=len)
    return short == long != "" or (len(short) >= _SHORTEST_PART and short in long)
