"""One table as a question."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from telin.link.glossary import Glossary
from telin.link.taxonomy import Taxonomy
from telin.read.tables.numbers import parse_numbers
from telin.records import Cell, Paper, Table
from telin.review.actions import Subject
from telin.review.llm.context import catalogue_lines, mentioned_datasets, sentences, taxonomy_lines
from telin.review.llm.meanings import Meaning
from telin.review.llm.places import Place, written
from telin.review.llm.protocol import INSTRUCTIONS, SCHEMA, tokens

_LONGEST_CELL, _LONGEST_CAPTION = 150, 1500
_LETTERS_OF_A_NAME, _DIGITS_OF_A_DIGEST = 40, 12


@dataclass(frozen=True)
class Question:
    id: str
    paper: str
    table: int
    text: str

    @property
    def tokens(self) -> int:
        return tokens(INSTRUCTIONS) + tokens(self.text)

    def request(self, more_instructions: str = "") -> dict[str, Any]:
        """The body of a chat request, less the model."""
        return {
            "messages": [
                {"role": "system", "content": INSTRUCTIONS + more_instructions},
                {"role": "user", "content": self.text},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": SCHEMA},
            },
        }


def question_id(subject: Subject) -> str:
    """It changes with the grid, so no reply labels cells that it never saw. Batch services limit its form."""
    grid = [(cell.row, cell.col, cell.text) for cell in subject.item.table.cells]
    digest = hashlib.sha256(ascii((subject.anchor.sha256, grid)).encode()).hexdigest()[:_DIGITS_OF_A_DIGEST]
    name = re.sub(r"[^A-Za-z0-9]+", "_", subject.anchor.paper)[:_LETTERS_OF_A_NAME]
    return f"{name}-{subject.item.number}-{digest}"


def question(
    paper: Paper, subject: Subject, meanings: Mapping[Place, Meaning], glossary: Glossary, taxonomy: Taxonomy | None
) -> Question:
    item, mentioned = subject.item, mentioned_datasets(paper)
    results = [one for one in meanings.values() if one.is_result]
    names = [*dict.fromkeys(name for one in results for name in (one.dataset, one.metric)), *mentioned]
    parts = {
        "Title": [paper.title],
        "From the paper": sentences(paper, item, results),
        "Names in the paper that may be datasets": [", ".join(mentioned)],
        "Caption": [item.table.caption[:_LONGEST_CAPTION]],
        "Table (text cells start with their column, and their rows if they span several)": [*_grid(item.table)],
        "Proposal": [*_proposal(meanings)],
    }
    if taxonomy:
        parts["The only boards allowed are a taxonomy's, with no subset or split. Likely ones"] = taxonomy_lines(
            names, item, taxonomy
        )
    else:
        parts["The catalogue's spellings"] = [*catalogue_lines(names, item, glossary)]
    text = "\n\n".join("\n".join((f"# {title}", *map(one_line, lines))) for title, lines in parts.items() if any(lines))
    return Question(question_id(subject), subject.anchor.paper, item.number, text)


def one_line(text: str) -> str:
    return " ".join("".join(sign for sign in text if sign.isprintable() or sign.isspace()).split())


def covering(table: Table) -> dict[tuple[int, int], Cell]:
    """The cell at each row and column."""
    return {(row, col): cell for cell in table.cells for row in cell.rows for col in cell.cols}


def _grid(table: Table) -> Iterator[str]:
    cells = covering(table)
    for row in range(max(row for row, _ in cells) + 1):
        if row and row in table.ruled_rows:
            yield "---"
        last = max((cell.col for cell in table.cells if cell.row == row), default=-1)
        shown = []
        for col in range(last + 1):
            cell = cells.get((row, col))
            if not cell or cell.col == col:
                shown.append(_cell(cell) if cell and cell.row == row else "")
        yield f"r{row}: {' | '.join(shown)}"


def _cell(cell: Cell) -> str:
    text = cell.text[:_LONGEST_CELL].replace("|", "/")
    if cell.row_span == cell.col_span == 1 and (parse_numbers(text) or not any(map(str.isalnum, text))):
        return text
    cols = f"c{cell.col}" + f"-{cell.cols[-1]}" * (cell.col_span > 1)
    return f"[{cols}{f' r{cell.row}-{cell.rows[-1]}' * (cell.row_span > 1)}] {text}"


_Aspect = Callable[[Meaning], str]
_BOARD: tuple[_Aspect, ...] = (
    lambda one: f"dataset={one.dataset or '?'}",
    lambda one: f"subset={one.subset}" * bool(one.subset),
    lambda one: f"split={one.split}" * bool(one.split),
    lambda one: f"metric={one.metric or '?'}",
)
_TASK: tuple[_Aspect, ...] = (lambda one: f"task={one.task or '?'}",)
_SETTING: tuple[_Aspect, ...] = (lambda one: f"setting={one.setting}" * bool(one.setting),)
_STANDING: tuple[_Aspect, ...] = (lambda one: "unranked" * (not one.ranked),)
_SYSTEM: tuple[_Aspect, ...] = (lambda one: f"model={one.model or '?'}", lambda one: "own" * one.own)


def _proposal(meanings: Mapping[Place, Meaning]) -> Iterator[str]:
    results = {place: one for place, one in meanings.items() if one.is_result}
    for aspects in (_BOARD, _TASK, _SETTING, _SYSTEM, _STANDING):
        shared = [aspect for aspect in aspects if len(set(map(aspect, results.values()))) == 1]
        for together in (shared, [aspect for aspect in aspects if aspect not in shared]):
            groups = defaultdict(set)
            for place, one in results.items():
                groups["; ".join(filter(None, (aspect(one) for aspect in together)))].add(place)
            places = {said: written(at, results.keys()) for said, at in groups.items() if said}
            for said in sorted(places, key=lambda said: [*map(int, re.findall(r"\d+", places[said][0]))]):
                yield f"{' and '.join(places[said])}: {said}"
    if skipped := meanings.keys() - results.keys():
        yield f"{' and '.join(written(skipped, meanings.keys()))}: skip"
