"""A results table's numbers, each with the cells that name its model apart from those that name its board."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from statistics import median_low

from telin.entities.metrics import initials_spelled_out
from telin.entities.vocabulary import CHANGES, SPLITS
from telin.entities.words import bare_name, name_words
from telin.knowledge.headers import LabelledHeader, Role, is_no_score
from telin.knowledge.lexicon import BOARD_TYPES, majority
from telin.knowledge.tables import LabelledTable
from telin.records import Cell, EntityType, Number, NumericTuple
from telin.tables.numbers import parse_numbers

_MODEL_SHARE = 0.5
_SCORED_ON_TRAINING = re.compile(r"\btrain(?:ing)?(?: set)? (?:acc|err|perplex)", re.IGNORECASE)
_SPREAD_IN_HEAD = re.compile(r"\(?(?:mean)?\s*(?:±|\+/-)\s*\w*\.?\)?", re.IGNORECASE)
_VARIANT_HEAD = re.compile(r"\b(?:ours|baseline)\b", re.IGNORECASE)
_SLASHED = re.compile(r"[^\s/(),;:]+(?:\s?/\s?[^\s/(),;:]+)+")


@dataclass(frozen=True)
class Place:
    """What a column says of its numbers; in a table with models in its columns, a row."""

    heads: tuple[str, ...]
    """From the outermost to the innermost."""
    notes: tuple[str, ...]
    """Group titles and side columns: they may name the board, or only the kind of model."""
    arrow: bool | None = None
    """Whether an arrow in the heads points up."""


@dataclass(frozen=True)
class Candidate:
    cell: Cell
    number: Number
    model: tuple[Cell, ...]
    titles: tuple[Cell, ...]
    place: Place
    typical: Decimal = Decimal()
    """The median of the numbers under the same heads. It tells fractions from percents, and errors from accuracies."""
    largest: Decimal = Decimal()

    @property
    def value(self) -> Decimal:
        return Decimal(self.number.value)


def models_in_columns(table: LabelledTable) -> bool:
    heads, labels = (
        [one for one in table.headers if one.header.role is role] for role in (Role.COLUMN_HEAD, Role.ROW_LABEL)
    )
    if any(one.header.heads_models and one.type is EntityType.MODEL for one in labels):
        return False
    across, down = (
        max((one.share(EntityType.MODEL) for one in side if len(one.own_types) > 1), default=0)
        for side in (heads, labels)
    )
    if labels and all(one.type in (EntityType.DATASET, EntityType.METRIC) for one in labels):
        return across > 0 or all(one.type not in BOARD_TYPES for one in heads)
    return across >= _MODEL_SHARE and across > 1.5 * down


def find_candidates(table: LabelledTable) -> list[Candidate]:
    header_of = {cell: header for header in table.headers for cell in header.header.cells}
    model_role = Role.COLUMN_HEAD if models_in_columns(table) else Role.ROW_LABEL
    spelled = initials_spelled_out(cell.text for cell in header_of)
    found = [
        candidate
        for numeric in table.item.tuples
        for candidate in _candidates(numeric, header_of, model_role, spelled, table.around.caption)
    ]
    alike = defaultdict(list)
    for candidate in found:
        alike[candidate.place.heads, candidate.titles].append(candidate)
    kept = [candidate for group in alike.values() for candidate in _comparable(group)]
    return sorted(kept, key=lambda candidate: (candidate.cell.row, candidate.cell.col))


def _comparable(group: Sequence[Candidate]) -> list[Candidate]:
    """900ms cannot be ranked beside 1.2s: only the numbers in the commonest unit stay."""
    units = [candidate.number.unit.strip("%") for candidate in group]
    usual = majority(Counter(units))
    kept = [candidate for candidate, unit in zip(group, units, strict=True) if unit == usual]
    typical, largest = (measure(candidate.value for candidate in kept) for measure in (median_low, max))
    return [replace(candidate, typical=typical, largest=largest) for candidate in kept]


def split_of(place: Place, caption: str) -> str:
    """The one split that the nearest text names, if any."""
    for text in (*reversed(place.heads), *(note for note in place.notes if len(name_words(note)) <= 3)):
        if len(named := _splits(text)) == 1:
            return named.pop()
    # Most captions that speak of training say what the models were trained on.
    named = _splits(caption) - (set() if _SCORED_ON_TRAINING.search(caption) else {"train"})
    return named.pop() if len(named) == 1 else ""


def _splits(text: str) -> set[str]:
    return {SPLITS[word] for word in name_words(text) if word in SPLITS}


def _candidates(
    numeric: NumericTuple,
    header_of: dict[Cell, LabelledHeader],
    model_role: Role,
    spelled: dict[str, str],
    caption: str,
) -> list[Candidate]:
    model, titles, heads, notes = [], [], [], []
    for cell in numeric.descriptions:
        header = header_of[cell]
        if header.header.role is Role.GROUP_TITLE:
            titles.append(cell)
        elif _names_board(cell, header) or not (header.header.role is model_role or _compares_variants(header)):
            heads.append(cell)
        else:
            model.append(cell)
            if header.type is not EntityType.MODEL:
                notes.append(cell)
    # The heads of the number's own line come last: they are the innermost.
    heads.sort(key=lambda cell: header_of[cell].header.role is not model_role)
    printed = [spelled.get(cell.text, cell.text) for cell in heads]
    texts = [_SPREAD_IN_HEAD.sub("", bare_name(text) or text).strip() or text for text in printed]
    if any(word in CHANGES for text in texts for word in name_words(text)):
        return []
    arrows = {arrow in "↑⇑" for text in printed for arrow in re.findall("[↑⇑↓⇓]", text)}
    arrow = arrows.pop() if len(arrows) == 1 else None
    said = tuple(bare_name(cell.text) for cell in (*titles, *notes[: len(model) - 1]))
    # A part may be blank, as in "-/95.4", and still has its place.
    parts = [parse_numbers(part) for part in numeric.cell.text.split("/")]
    if sum(map(len, parts)) != len(numbers := parse_numbers(numeric.cell.text)) or "+/-" in numeric.cell.text:
        parts = [numbers]
    return [
        Candidate(numeric.cell, part[0], tuple(model), tuple(titles), Place(own_heads, said, arrow))
        for part, own_heads in zip(parts, _heads_by_number(texts, len(parts), caption), strict=False)
        if len(part) == 1 and not part[0].signed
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
