"""A frame's numbers, gathered into lines (one system each) and columns (one measurement each)."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from telin.link.names import Field, Found, Name
from telin.link.propose.commas import with_decimal_points
from telin.link.propose.frames import Frame, Label, Place
from telin.link.propose.text import PaperText
from telin.link.scorer import Features, mean
from telin.link.settings import setting_name
from telin.link.vocabulary import CHANGE_LINE, QUOTED, TITLES, WHOLE
from telin.read.tables.faults import faulty_cells
from telin.read.tables.numbers import cell_parts
from telin.records import Cell, Number, Role

SEPARATOR = " ; "
_LEAST_MODEL, _LEAST_LONE_MODEL, _LEAST_MEASURING = 0.45, 0.12, 0.4
_LEAST_SECOND_SIDE = 0.65
_HEADER_WEIGHT = {Place.HEAD: 0.4, Place.ROW: 0.5, Place.BAND: 0.3}
_MEASURING = (Role.BENCHMARK, Role.METRIC, Role.SUBSET, Role.SPLIT, Role.COST)
_SIZED = re.compile(r"^(?:[A-Za-z][\w. -]*[- (])?\d+(?:\.\d+)?[Bb]\b(?!.*(?:token|[Ss]cale|[Mm]odels|[Pp]aram))")
"""A head or a title with billions in it names a model, and never a benchmark or a subset."""
A_SIZE = re.compile(r"tiny|small|base|medium|large|huge|x+l|[\d.]+ ?[mb]", re.IGNORECASE)
_SLASHED = re.compile(r"[^\s/(),;:]+(?:\s?/\s?[^\s/(),;:]+)+")


@dataclass(eq=False, slots=True)
class Value:
    """One number of a cell."""

    cell: Cell
    part: int
    number: Number
    size: float
    line: "Line"
    column: "Column"
    settings: Sequence[Name]
    """Those that its own heads and labels state."""
    features: Features = field(default_factory=dict)
    is_score: float = 0.0
    confidence: float = 0.0


@dataclass(eq=False)
class Line:
    labels: Sequence[Label]
    """Those that name its model."""
    others: Sequence[Label]
    """The rest on its side of the table."""
    index: int
    """Its row, or its column in a table with models along the top."""
    transposed: bool
    values: list[Value] = field(default_factory=list)
    features: Features = field(default_factory=dict)
    own: float = 0.0
    model: str = ""

    @cached_property
    def text(self) -> str:
        return " ".join(label.cell.text for label in self.labels)


class Piece(NamedTuple):
    """A label's place in its column's text."""

    label: Label
    start: int
    end: int


@dataclass(eq=False)
class Column:
    table: int
    text: str
    pieces: Sequence[Piece]
    found: Sequence[Found]
    values: list[Value] = field(default_factory=list)

    @cached_property
    def typical(self) -> float:
        return median_low(value.size for value in self.values)

    @cached_property
    def largest(self) -> float:
        return max(value.size for value in self.values)

    @cached_property
    def smallest(self) -> float:
        return min(value.size for value in self.values)

    @cached_property
    def arrow(self) -> bool | None:
        """Whether an arrow in the heads points up."""
        arrows = {arrow in "↑⇑" for piece in self.pieces for arrow in re.findall("[↑⇑↓⇓]", piece.label.cell.text)}
        return arrows.pop() if len(arrows) == 1 else None

    @cached_property
    def bolded(self) -> bool | None:
        """Whether the bold number is the highest or the lowest, where it is just one of these."""
        bold = {value.size for value in self.values if value.cell.bold}
        highest, lowest = self.largest in bold, self.smallest in bold
        return highest if highest != lowest else None

    @cached_property
    def says_whole(self) -> bool:
        return bool(WHOLE.search(self.text))

    def share(self, role: Role) -> float:
        """That of the label which most likely has this role."""
        return max([piece.label.roles[role] for piece in self.pieces]) if self.pieces else 0.0


@dataclass(eq=False)
class Grid:
    frame: Frame
    lines: list[Line]
    columns: list[Column]
    rejections: dict[Cell, str]
    """Why a numerical cell gives no result."""
    features: Features = field(default_factory=dict)

    @cached_property
    def stating(self) -> Mapping[str, float]:
        """For each kind of setting, the share of the lines that state one."""
        kinds = Counter(kind for line in self.lines for kind in {name.base for name in line.values[0].settings})
        return defaultdict(float, {kind: count / len(self.lines) for kind, count in kinds.items()})

    @cached_property
    def faults(self) -> Mapping[Cell, str]:
        return faulty_cells(self.frame.item.table)


def grid_of(frame: Frame, paper: PaperText) -> Grid:
    lines: dict[object, Line] = {}
    columns: dict[object, Column] = {}
    rejections = {}
    settings = {label: _settings_of(label) for label in frame.labels}
    naming = {label.cell for label in _naming(frame)}
    measuring = {
        label
        for label in settings
        if sum(label.roles[role] for role in _MEASURING) >= _LEAST_MEASURING * (1 - label.roles[Role.MODEL] / 2)
    }
    changes = {
        one
        for one in settings
        if one.place is not Place.BAND and (one.place is Place.ROW or not one.found) and CHANGE_LINE.match(one.text)
    }
    caption = frame.item.table.caption
    in_caption = [caption[one.start : one.end] for one in paper.find(caption) if one.name.field is Field.METRIC]
    around = (
        f"{frame.corner} ; {caption} ; {'/'.join(dict.fromkeys(metric.replace(' ', '-') for metric in in_caption))}"
    )
    pointed = with_decimal_points(frame.item.table, paper.paper)
    for cell, labels in frame.described.items():
        models = [label for label in labels if label.cell in naming]
        if not models and (likeliest := max(labels, key=lambda one: one.roles[Role.MODEL], default=None)):
            models = (
                [likeliest] if likeliest.roles[Role.MODEL] >= _LEAST_LONE_MODEL and likeliest not in measuring else []
            )
        if models and all(A_SIZE.fullmatch(one.text) for one in models):
            models = [
                one for one in labels if one.place is Place.BAND and not one.found and not QUOTED.search(one.text)
            ][-1:] + models
        heads = [label for label in labels if label.place is Place.HEAD]
        transposed = (
            bool(heads)
            and heads[-1] in models
            and any(one in measuring and one.place is Place.ROW for one in labels if one not in models)
        )
        transposed |= (
            bool(models)
            and all(one.place is Place.HEAD for one in models)
            and any(one.place is Place.ROW for one in labels)
        )
        along = Place.ROW if transposed else Place.HEAD
        measures = [
            one
            for one in labels
            if one not in models
            and (one in measuring or (one.place is along and (not transposed or one is labels[-1])))
        ]
        measures.sort(key=lambda one: one.place is along)
        parts = cell_parts(pointed.get(cell, cell.text))
        texts = _texts_by_part([one.text for one in measures], len(parts), around if labels else "")
        if change := next((one for one in labels if one in changes), None):
            rejections[cell] = f"'{change.text}' announces a change or a deviation"
        elif cell.text.startswith(("<", ">", "≤", "≥")):
            rejections[cell] = "it is a bound"
        elif not texts:
            rejections[cell] = "it holds several numbers, and no head says what each is"
        elif not any(len(part) == 1 and not part[0].signed for part in parts):
            rejections[cell] = "it is printed as a change, or as no single number"
        else:
            at, across = (cell.col, cell.row) if transposed else (cell.row, cell.col)
            if (key := (at, *models)) not in lines:
                others = [one for one in labels if one not in models and one not in measures]
                lines[key] = Line(models, others, at, transposed)
            stated = [name for label in labels for name in settings[label]] + _shots(labels)
            for index, (part, own) in enumerate(zip(parts, texts, strict=True)):
                if len(part) == 1 and not part[0].signed:
                    if (place := (across, index, *own)) not in columns:
                        columns[place] = _column(frame.item.number, measures or labels[-1:], own, paper)
                    value = Value(cell, index, part[0], float(part[0].value), lines[key], columns[place], stated)
                    value.line.values.append(value)
                    value.column.values.append(value)
    return Grid(frame, list(lines.values()), list(columns.values()), rejections)


def whole_tables(grids: Sequence[Grid]) -> list[list[Grid]]:
    """The parts of each table whose list of systems goes on over a page break, and each other table alone."""
    wholes: list[list[Grid]] = []
    for before, grid in zip([None, *grids], grids, strict=False):
        item = grid.frame.item
        goes_on = before and item.table.continues and item.number == before.frame.item.number + 1
        if goes_on and not grid.lines[0].transposed:
            wholes[-1].append(grid)
        else:
            wholes.append([grid])
    return wholes


def _naming(frame: Frame) -> list[Label]:
    """The labels that name models. A header decides together, and models stand on one side unless both are sure."""
    odds, sides = dict[Label, float](), {True: 0.0, False: 0.0}
    for header in frame.headers:
        voters = [label.roles[Role.MODEL] for label in header if label.roles[Role.COST] < 0.5] or [0]
        vote, weight = mean(voters), _HEADER_WEIGHT[header[0].place]
        odds |= {
            label: (1 - weight) * label.roles[Role.MODEL] + weight * vote * (1 - label.roles[Role.COST])
            for label in header
        }
        if header[0].place is not Place.BAND and len(voters) > 1:
            sides[header[0].place is Place.HEAD] = max(sides[header[0].place is Place.HEAD], vote)
    sized = (label for label in odds if _SIZED.search(label.text) and not label.found and not label.confirmed)
    odds |= {label: 1.0 for label in sized if label.place is not Place.ROW and label.roles[Role.COST] < 0.5}
    odds |= {
        label: 1.0
        for label in odds
        if label.place is Place.ROW and label.text.lower() == "ours" and not label.confirmed
    }
    weaker = min(sides, key=sides.__getitem__)
    return [
        label
        for label, share in odds.items()
        if share
        >= (
            _LEAST_SECOND_SIDE
            if label.place is not Place.BAND
            and (label.place is Place.HEAD) == weaker
            and sides[not weaker] >= _LEAST_MODEL
            else _LEAST_MODEL
        )
    ]


def _settings_of(label: Label) -> list[Name]:
    found = [one.name for one in label.found if one.name.field is Field.SETTING]
    if label.text.isdecimal() and TITLES["shots"].search(label.title):
        return [setting_name("shots", f"{label.text}-shot")]
    return found


def _shots(labels: Sequence[Label]) -> list[Name]:
    """The 5 under a head "Shots"."""
    return [
        setting_name("shots", f"{inner.text}-shot")
        for outer, inner in pairwise(labels)
        if inner.text.isdecimal() and outer.place is inner.place and TITLES["shots"].search(outer.text)
    ]


def _column(table: int, labels: Sequence[Label], texts: Sequence[str], paper: PaperText) -> Column:
    pieces, found, start = [], [], 0
    # A name that the caption gives a number's part stands with the innermost label.
    for label, text in zip([*labels, *labels[-1:]], texts, strict=False):
        pieces.append(Piece(label, start, start + len(text)))
        own = label.found if text == label.text else paper.find_in_label(text)
        found += [Found(one.name, start + one.start, start + one.end) for one in own]
        start += len(text) + len(SEPARATOR)
    whole = SEPARATOR.join(texts)
    if len(texts) != len(pieces) or len(pieces) > 1:
        across = [one for one in paper.find_in_label(whole) if one not in found]
        # "mask" over "AP" is one name. A number under a metric may as well count shots or steps.
        longer = [
            one
            for one in across
            if one.name.listed and not whole[: one.end].rpartition(SEPARATOR)[2].replace(".", "").isdecimal()
        ]
        found = [
            one
            for one in found
            if not any(
                other.name.field is one.name.field and other.start <= one.start and one.end <= other.end
                for other in longer
            )
        ] + across
    return Column(table, whole, pieces, found)


def _texts_by_part(texts: Sequence[str], count: int, caption: str) -> list[Sequence[str]]:
    """Each number of "81.2/88.5" takes its part of "EM/F1". Without such a head, none can be told what it is."""
    if count == 1:
        return [texts]
    for level in reversed(range(len(texts))):
        if len(parts := texts[level].split("/")) == count:
            shared = _shared_start(parts)
            named = (f"{shared * bool(index)}{part}".strip() for index, part in enumerate(parts))
            return [(*texts[:level], part, *texts[level + 1 :]) for part in named]
    for slashed in _SLASHED.findall(caption):
        if len(parts := slashed.split("/")) == count:
            return [(*texts, part.strip()) for part in parts]
    return []


def _shared_start(parts: Sequence[str]) -> str:
    """The "MNLI-" of "MNLI-m/mm", the "Top-" of "Top-1/5"."""
    found = re.match(r".*[-@(]|\S+ (?=\S)", parts[0].strip())
    return found[0] if found and not re.search(r"[-@]", parts[1]) else ""


def odd_units(column: Column) -> set[Value]:
    """900ms cannot be ranked beside 1.2s: only the numbers in the commonest unit stay."""
    by_unit = defaultdict(set)
    for value in column.values:
        by_unit[value.number.unit.strip("%")].add(value)
    usual = Counter({unit: len(values) for unit, values in by_unit.items()}).most_common(1)[0][0]
    return {value for unit, values in by_unit.items() if unit != usual for value in values}
