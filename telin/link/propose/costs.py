"""A model's size and cost, as plain numbers, from its line or its name."""

import re
from decimal import Decimal

from telin.link.propose.columns import Column, Grid, Line
from telin.link.sizes import POWERS, size_in_name
from telin.link.vocabulary import OPERATIONS, PARAMETERS
from telin.read.tables.numbers import parse_numbers
from telin.records import Number

_UNIT_IN_HEAD = re.compile(
    r"[(\[/,] ?(?:in )?([kmgbt])(?:illions?|il|n)? ?(?:[)\]]|$)"
    r"|\b([kmgbt])-?(?:flop|mac|madd|params)|\b([mb])illion| ([mgb])$",
    re.IGNORECASE,
)
_UNIT = re.compile(r"([kmgbt])(?:n|il|illion|flops?)?", re.IGNORECASE)
_PART_OF_A_MODEL = re.compile(r"activ|train|tun|learn|extra|add|embed", re.IGNORECASE)
_SMALLEST_PLAIN_COUNT = 10_000


def parameters(line: Line, grid: Grid) -> int | None:
    named = size_in_name(line.model)
    return _of_the_line(line, grid, PARAMETERS) or (named.size if named else None)


def operations(line: Line, grid: Grid) -> int | None:
    """Multiply-adds count as FLOPs, as papers use the two words."""
    return _of_the_line(line, grid, OPERATIONS)


def is_cost(column: Column) -> bool:
    innermost = column.text[column.pieces[-1].start :] if column.pieces else ""
    return bool(PARAMETERS.search(innermost) or OPERATIONS.search(innermost))


def _of_the_line(line: Line, grid: Grid, head: re.Pattern[str]) -> int | None:
    beside = [other for other in grid.lines if (other.index, other.transposed) == (line.index, line.transposed)]
    printed = [(value.column.text, value.number) for other in beside for value in other.values]
    printed += [
        (label.title, number) for label in (*line.labels, *line.others) for number in parse_numbers(label.cell.text)[:1]
    ]
    counts = (
        _count(number, text)
        for text, number in printed
        if head.search(text.rpartition(" ; ")[2]) or head.search(text.partition(" ; ")[0])
        if not _PART_OF_A_MODEL.search(text)
    )
    return next(filter(None, counts), None)


def _count(number: Number, head: str) -> int | None:
    in_head = _UNIT_IN_HEAD.search(head)
    own = _UNIT.fullmatch(number.unit)
    if number.unit and not own:
        return None
    letter = own[1] if own else next(filter(None, in_head.groups())) if in_head else ""
    count = Decimal(number.value).scaleb(POWERS.get(letter.lower(), 0))
    return int(count) if (letter and count > 0) or count >= _SMALLEST_PLAIN_COUNT else None
