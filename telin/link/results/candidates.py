"""A table's numbers, each with the cells that name its model apart from those that name its board."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from telin.link.knowledge.headers import LabelledHeader, Role, announces_change, is_no_score
from telin.link.knowledge.lexicon import BOARD_TYPES
from telin.link.knowledge.tables import LabelledTable
from telin.link.metrics import initials_spelled_out, is_metric_name
from telin.read.entities.vocabulary import SPLITS
from telin.read.entities.words import bare_name, name_words
from telin.read.tables.numbers import cell_parts
from telin.records import Cell, EntityType, Number, NumericTuple

_SPREAD_IN_HEAD = re.compile(r"\(?(?:mean)?\s*(?:±|\+/-)\s*\w*\.?\)?", re.IGNORECASE)
_VARIANT_HEAD = re.compile(r"\b(?:ours|baseline)\b", re.IGNORECASE)
_FEWEST_TELLING_DIGITS = 3
_SLASHED = re.compile(r"[^\s/(),;:]+(?:\s?/\s?[^\s/(),;:]+)+")
_CHANGE_LABEL = re.compile(r"\W*(?:(?:rel|abs)\w*\.? )?(?:gains?|improv\w*|impr?\b|diff\w*|[∆Δδ]|std\b)", re.IGNORECASE)

Rejections = dict[Cell, str]
"""Why a numerical cell gives no result."""


@dataclass(frozen=True)
class Place:
    """What a column says of its numbers; in a table with models in its columns, a row."""

    line: int
    """The column's index, or the row's."""
    heads: tuple[str, ...]
    """From the outermost to the innermost."""
    notes: tuple[str, ...]
    """Group titles and side columns: they may name the board, or only the kind of model."""
    arrow: bool | None = None
    """Whether an arrow in the heads points up."""


@dataclass(frozen=True, eq=False)
class Candidate:
    cell: Cell
    number: Number
    value: Decimal
    part: int
    """Its place among the cell's numbers."""
    model: tuple[Cell, ...]
    titles: tuple[Cell, ...]
    place: Place


def is_telling(value: Decimal) -> bool:
    """Whether meeting it twice is more than chance: any board has a 0.5 or an 80."""
    return len(value.as_tuple().digits) >= _FEWEST_TELLING_DIGITS


def find_candidates(table: LabelledTable, *, transposed: bool) -> tuple[list[Candidate], Rejections]:
    reader = _TupleReader(table, transposed)
    found: list[Candidate] = []
    rejections: Rejections = {}
    for numeric in table.item.tuples:
        read = reader.read(numeric)
        if isinstance(read, str):
            rejections[numeric.cell] = read
        else:
            found += read
    return found, rejections


class _TupleReader:
    def __init__(self, table: LabelledTable, transposed: bool) -> None:
        self._header_of = {cell: header for header in table.headers for cell in header.header.cells}
        self._transposed, self._caption = transposed, table.around.caption
        self._model_role = Role.COLUMN_HEAD if transposed else Role.ROW_LABEL
        self._spelled = initials_spelled_out(cell.text for cell in self._header_of)
        variants = [header for header in table.headers if _compares_variants(header)]
        self._models = {
            cell
            for cell, header in self._header_of.items()
            if (header.header.role is self._model_role or header in variants) and not _names_board(cell, header)
        }
        lines = defaultdict(set)
        for numeric in table.item.tuples:
            for cell in numeric.descriptions:
                lines[cell.text].add(numeric.cell.col if transposed else numeric.cell.row)
        # A label that one model alone has is a part of that model, unless it is known as a board's name.
        self._notes = {
            cell
            for cell in self._models
            if (header := self._header_of[cell]).type is not EntityType.MODEL
            and (len(lines[cell.text]) > 1 or header.own_types.get(cell) in BOARD_TYPES)
        }
        self._value_columns = Counter(numeric.cell.col for numeric in table.item.tuples)

    def read(self, numeric: NumericTuple) -> list[Candidate] | str:
        """The cell's candidates, or why it has none."""
        by_role = defaultdict(list)
        for cell in numeric.descriptions:
            by_role[self._header_of[cell].header.role].append(cell)
        if beside := self._spoken_of(numeric.cell, by_role[Role.COLUMN_HEAD]):
            if not is_metric_name(by_role[Role.COLUMN_HEAD][-1].text):
                return f"it speaks of the column '{beside[-1].text}'"
            by_role[Role.COLUMN_HEAD] = [cell for cell in by_role[Role.COLUMN_HEAD] if cell not in beside]
        # The heads of the number's own line come last: they are the innermost.
        labels = [*by_role[self._model_role], *by_role[Role.ROW_LABEL if self._transposed else Role.COLUMN_HEAD]]
        model = tuple(cell for cell in labels if cell in self._models)
        printed = [self._spelled.get(cell.text, cell.text) for cell in labels if cell not in self._models]
        texts = [_SPREAD_IN_HEAD.sub("", bare_name(text) or text).strip() or text for text in printed]
        changes = [text for text in texts if announces_change(text)]
        if changes := changes or [cell.text for cell in model[-1:] if _CHANGE_LABEL.match(cell.text)]:
            return f"'{changes[0]}' announces a change or a deviation"

        titles = tuple(by_role[Role.GROUP_TITLE])
        noted = [cell for cell in model if cell in self._notes][: len(model) - 1]
        notes = tuple(bare_name(cell.text) for cell in (*titles, *noted))
        arrows = {arrow in "↑⇑" for text in printed for arrow in re.findall("[↑⇑↓⇓]", text)}
        arrow = arrows.pop() if len(arrows) == 1 else None
        line = numeric.cell.row if self._transposed else numeric.cell.col
        parts = cell_parts(numeric.cell.text)
        if not (heads := _heads_by_number(texts, len(parts), self._caption)):
            return "it holds several numbers, and no head says what each is"
        return [
            Candidate(numeric.cell, part[0], Decimal(part[0].value), at, model, titles, Place(line, own, notes, arrow))
            for at, (part, own) in enumerate(zip(parts, heads, strict=True))
            if len(part) == 1 and not part[0].signed
        ] or "it is printed as a change, or as no single number"

    def _spoken_of(self, value: Cell, heads: Sequence[Cell]) -> list[Cell]:
        """The heads of another column of numbers, which stand in the row of one of the value's own."""
        own_rows = {row for head in heads if value.col in head.cols for row in head.rows}
        return [
            head
            for head in heads
            if value.col not in head.cols and own_rows.intersection(head.rows) and self._value_columns[head.col]
        ]


def _compares_variants(header: LabelledHeader) -> bool:
    """Networks down the side, and "Baseline" against a method along the top."""
    return header.type is EntityType.MODEL and any(_VARIANT_HEAD.search(cell.text) for cell in header.header.cells)


def _names_board(cell: Cell, header: LabelledHeader) -> bool:
    if header.type in BOARD_TYPES or (header.header.role is Role.COLUMN_HEAD and is_no_score(cell.text)):
        return True
    only_splits = bool(found := name_words(cell.text)) and all(word in SPLITS for word in found)
    return only_splits or (header.header.role is Role.COLUMN_HEAD and header.own_types.get(cell) in BOARD_TYPES[1:])


def _heads_by_number(heads: Sequence[str], count: int, caption: str) -> list[tuple[str, ...]]:
    """Each number of "81.2/88.5" takes its part of "EM/F1". Without such a head, none can be told what it is."""
    if count == 1:
        return [tuple(heads)]
    for level in reversed(range(len(heads))):
        if len(parts := heads[level].split("/")) == count:
            shared = _shared_start(parts)
            return [
                (*heads[:level], f"{shared * bool(index)}{part}".strip(), *heads[level + 1 :])
                for index, part in enumerate(parts)
            ]
    for slashed in _SLASHED.findall(caption):
        if len(parts := slashed.split("/")) == count:
            return [(*heads, part.strip()) for part in parts]
    return []


def _shared_start(parts: Sequence[str]) -> str:
    """The "MNLI-" of "MNLI-m/mm", the "Top-" of "Top-1/5"."""
    found = re.match(r".*[-@(]|\S+ (?=\S)", parts[0].strip())
    return found[0] if found and not re.search(r"[-@]", parts[1]) else ""
