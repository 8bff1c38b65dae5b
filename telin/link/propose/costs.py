"""A model's size and cost, as plain numbers, from its line or its name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from telin.link.names import name_words, plain_label
from telin.link.propose.columns import SEPARATOR, Column, Grid, Line
from telin.link.sizes import POWERS, size_in_name
from telin.link.vocabulary import OPERATIONS, PARAMETERS
from telin.read.tables.numbers import cell_parts
from telin.read.tuples.header_paths import is_label
from telin.records import Cell, Number

_UNIT_IN_HEAD = re.compile(
    r"[(\[/,] ?(?:in )?([kmgbt])(?:illions?|il|n)? ?(?:[)\]]|$)"
    r"|\b([kmgbt])-?(?:flop|mac|madd|params)|\b([mb])illion| ([mgb])$",
    re.IGNORECASE,
)
_UNIT = re.compile(r"([kmgbt])(?:n|il|illion|flops?)?", re.IGNORECASE)
_PART_OF_A_MODEL = re.compile(r"activ|train|tun|learn|extra|add(?:ed|it)|embed|%|[∆Δ]", re.IGNORECASE)
_BILLIONS = re.compile(r"\d+(?:\.\d+)? ?B")
_SMALLEST_PLAIN_COUNT = 10_000
_NEAR, _FEWEST_WITNESSES = Decimal("0.03"), 2


class Costs(NamedTuple):
    params: int | None
    flops: int | None


class _Printed(NamedTuple):
    line: Line
    column: tuple[int, int]
    """Its table and its place there."""
    value: Decimal
    power: int | None
    """None where neither the cell nor its heads give a unit."""


def costs_of(grids: Sequence[Grid]) -> dict[Line, Costs]:
    """For a paper's lines. Multiply-adds count as FLOPs, as papers use the two words."""
    params, flops = (
        _counts([one for grid in grids for one in _printed(grid, head)]) for head in (PARAMETERS, OPERATIONS)
    )
    named = {line: size_in_name(line.model) for grid in grids for line in grid.lines}
    return {line: Costs(params.get(line, size and size.size), flops.get(line)) for line, size in named.items()}


def is_cost(column: Column) -> bool:
    innermost = column.text[column.pieces[-1].start :] if column.pieces else ""
    return bool(PARAMETERS.search(innermost) or OPERATIONS.search(innermost))


def unheaded_size(line: Line, grid: Grid) -> str:
    """The "30B" that stands right after a name, under no head."""
    cells = grid.frame.item.table.cells
    after = max((label.cell.cols.stop for label in line.labels if line.index in label.cell.rows), default=-1)
    column = [] if line.transposed else [cell for cell in cells if cell.col == after]
    sizes = (cell.text for cell in column if line.index in cell.rows and _BILLIONS.fullmatch(cell.text))
    return next(sizes, "") if column and _BILLIONS.fullmatch(column[0].text) else ""


def _printed(grid: Grid, head: re.Pattern[str]) -> Iterator[_Printed]:
    """From the cells themselves: a cost may have been read as a score, as a label, or as neither."""
    cells = grid.frame.item.table.cells
    for transposed in (False, True):
        lines = [line for line in grid.lines if line.transposed == transposed]
        first = min((line.index for line in lines), default=0)
        heads = defaultdict(list)
        for cell in cells:
            along, across = _spans(cell, transposed)
            if along.stop <= first and is_label(cell) and (across.start or len(across) == 1):
                for place in across:
                    heads[place].append(plain_label(cell.text))
        for place, texts in sorted(heads.items()):
            if any(head.search(part.strip()) for text in texts for part in text.split("/")):
                under = [cell for cell in cells if _spans(cell, transposed)[1] == range(place, place + 1)]
                for line in lines:
                    for cell in (cell for cell in under if line.index in _spans(cell, transposed)[0]):
                        for number, text in _under_heads(cell, texts):
                            if head.search(text.rpartition(SEPARATOR)[2]) or head.search(text.partition(SEPARATOR)[0]):
                                yield from _read(line, (grid.frame.item.number, place), number, text)


def _spans(cell: Cell, transposed: bool) -> tuple[range, range]:
    """The lines that it stands in, and its places along them."""
    return (cell.cols, cell.rows) if transposed else (cell.rows, cell.cols)


def _under_heads(cell: Cell, heads: Sequence[str]) -> list[tuple[Number, str]]:
    """Each number of "4.5 / 28.3" takes its part of "FLOPs / Params"."""
    parts, named = cell_parts(cell.text), [part.strip() for part in heads[-1].split("/")]
    texts = [heads] if len(parts) == 1 else [[*heads[:-1], name] for name in named] if len(named) == len(parts) else []
    return [(part[0], SEPARATOR.join(text)) for part, text in zip(parts, texts, strict=False) if part]


def _read(line: Line, column: tuple[int, int], number: Number, head: str) -> Iterator[_Printed]:
    own, in_head, value = _UNIT.fullmatch(number.unit), _UNIT_IN_HEAD.search(head), Decimal(number.value)
    if value > 0 and not number.signed and (own or not number.unit) and not _PART_OF_A_MODEL.search(head):
        letter = own[1] if own else next(filter(None, in_head.groups())) if in_head else ""
        power = POWERS.get(letter.lower(), 0 if value >= _SMALLEST_PLAIN_COUNT else None)
        # With no unit, a "size" is as likely an image's.
        if power is not None or not head.lower().endswith("size"):
            yield _Printed(line, column, value, power)


def _counts(printed: Sequence[_Printed]) -> dict[Line, int]:
    """A column with no unit takes the one that the paper's other tables give the same models' same numbers."""
    stated = defaultdict(list)
    for one in printed:
        if one.power is not None:
            stated[name_words(one.line.model)[:1]].append(one)
    witnesses: dict[tuple[int, int], Counter[int | None]] = defaultdict(Counter)
    for one in printed:
        if one.power is None:
            alike = stated[name_words(one.line.model)[:1]]
            witnesses[one.column].update({other.power for other in alike if abs(other.value / one.value - 1) <= _NEAR})
    lines = Counter(one.column for one in printed)
    powers = {
        column: next(iter(of))
        for column, of in witnesses.items()
        if len(of) == 1 and of.total() >= max(_FEWEST_WITNESSES, lines[column] / 3)
    }
    counts: dict[Line, int] = {}
    for one in printed:
        if (power := powers.get(one.column) if one.power is None else one.power) is not None:
            counts.setdefault(one.line, int(one.value.scaleb(power)))
    return counts
