"""A table's header rows and columns, and their types by majority of their cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from telin.link.knowledge.lexicon import Lexicon, can_be_name, entity_words, majority
from telin.link.metrics import initials_spelled_out
from telin.read.entities.vocabulary import CHANGES, NOT_SCORES, STUB_HEADS
from telin.read.entities.words import CITATION, name_words
from telin.records import Cell, EntityType, PaperTable

OURS = re.compile(r"\b(?:ours?|proposed|this (?:work|paper|study))\b", re.IGNORECASE)


class Role(Enum):
    COLUMN_HEAD = "column head"
    ROW_LABEL = "row label"
    GROUP_TITLE = "group title"


@dataclass(frozen=True)
class Header:
    role: Role
    cells: tuple[Cell, ...]
    heads_models: bool = False
    """It stands under "Model", "Method" or the like."""
    confirmed: EntityType | None = None
    """The type that a reviewer gave it."""


@dataclass(frozen=True)
class LabelledHeader:
    header: Header
    type: EntityType | None
    own_types: Mapping[Cell, EntityType | None]
    """What each cell that can be a name is, on its own evidence."""

    def type_of(self, cell: Cell) -> EntityType | None:
        return self.own_types.get(cell) or (self.type if cell in self.own_types else None)

    def share(self, *kinds: EntityType) -> float:
        return sum(kind in kinds for kind in self.own_types.values()) / max(len(self.own_types), 1)


def find_headers(item: PaperTable) -> list[Header]:
    value_rows = {row for found in item.tuples for row in found.cell.rows}
    first_value_col = min((found.cell.col for found in item.tuples), default=0)
    described = {cell for found in item.tuples for cell in found.descriptions}
    filled = Counter(cell.row for cell in item.table.cells)
    lines: defaultdict[tuple[Role, int], list[Cell]] = defaultdict(list)
    for cell in (cell for cell in item.table.cells if cell in described):
        if value_rows.intersection(cell.rows) or (filled[cell.row] > 1 and cell.cols.stop <= first_value_col):
            lines[Role.ROW_LABEL, cell.col].append(cell)
        elif cell.col < first_value_col or (filled[cell.row] == 1 and cell.row > min(value_rows)):
            lines[Role.GROUP_TITLE, 0].append(cell)
        else:
            lines[Role.COLUMN_HEAD, cell.row].append(cell)
    model_columns = {
        cell.col
        for cell in stub_heads(item)
        if STUB_HEADS.intersection(name_words(re.split(r"[\\/]", cell.text)[0])[-1:])
    }
    return [
        Header(role, tuple(cells), role is Role.ROW_LABEL and index in model_columns)
        for (role, index), cells in lines.items()
    ]


def stub_heads(item: PaperTable) -> list[Cell]:
    """The cells above the numbers that describe none of them."""
    described = {cell for found in item.tuples for cell in found.descriptions}
    first_row = min((found.cell.row for found in item.tuples), default=0)
    return [cell for cell in item.table.cells if cell.row < first_row and cell not in described]


@lru_cache(maxsize=1 << 14)
def is_no_score(text: str) -> bool:
    """Whether a head announces sizes, times or changes."""
    return "#" in text or "∆" in text or announces_change(text) or not NOT_SCORES.isdisjoint(name_words(text))


@lru_cache(maxsize=1 << 14)
def announces_change(text: str) -> bool:
    """The last letters of a name in capitals do not, even where they are "SD"."""
    return not CHANGES.isdisjoint(name_words(re.sub(r"\b[A-Z]{2,}-[A-Z]{2,3}\b", " ", text)))


def cell_type(paper: str, text: str, lexicon: Lexicon) -> EntityType | None:
    if OURS.search(text):
        return EntityType.MODEL
    if kind := lexicon.type_of(paper, text):
        return kind
    for name, named_by in lexicon.find(paper, text):
        if 2 * len(named_by) >= len(entity_words(text)) and name.type is not EntityType.TASK:
            return name.type
    return EntityType.MODEL if CITATION.search(text) or text.lower().endswith("baselines") else None


def label_header(paper: str, header: Header, lexicon: Lexicon) -> LabelledHeader:
    """More than half of the distinct names decide. Sizes, splits and words such as "All" have no vote."""
    voters = [
        cell
        for cell in header.cells
        if CITATION.search(cell.text)
        or OURS.search(cell.text)
        or (can_be_name(cell.text) and not (header.role is Role.COLUMN_HEAD and is_no_score(cell.text)))
    ]
    spelled = initials_spelled_out(cell.text for cell in voters)
    by_text = {text: cell_type(paper, spelled.get(text, text), lexicon) for text in {cell.text for cell in voters}}
    votes = Counter(filter(None, by_text.values()))
    winner = majority(votes) if votes and 2 * max(votes.values()) > len(by_text) else None
    if header.heads_models and winner is not EntityType.METRIC:
        winner = winner if winner is EntityType.DATASET and len(by_text) > 1 else EntityType.MODEL
    if header.confirmed:
        winner = None if header.confirmed is EntityType.OTHER else header.confirmed
        by_text = dict.fromkeys(by_text, winner)
    return LabelledHeader(header, winner, {cell: by_text[cell.text] for cell in voters})
