"""Whether "74,612" has a decimal comma or parts thousands."""

import re
from collections.abc import Iterable

from telin.read.tables.numbers import DECIMAL_COMMA, parse_numbers
from telin.records import Cell, Paper, Table

_EITHER = re.compile(r"(?<![\d,.])([1-9]\d{0,2}),(\d{3})(?![\d,.])")
_NO_DECIMAL_COMMA = re.compile(r"\d\.\d+(?![\d,])|\d,\d{3},\d{3}")
_FEWEST_ELSEWHERE = 2


def with_decimal_points(table: Table, paper: Paper) -> dict[Cell, str]:
    """The text of each such cell whose column, or else table, or else paper has mostly plain decimal commas."""
    if not (either := [cell for cell in table.cells if "," in cell.text and _EITHER.search(cell.text)]):
        return {}
    around = _lead(table.cells) or _lead(cell for item in paper.tables for cell in item.table.cells)
    columns = {col: _lead(cell for cell in table.cells if cell.col == col) for col in {cell.col for cell in either}}
    return {
        cell: _EITHER.sub(r"\1.\2", cell.text)
        for cell in either
        if (columns[cell.col] or around >= _FEWEST_ELSEWHERE) > 0
    }


def _lead(cells: Iterable[Cell]) -> int:
    texts = (cell.text for cell in cells if parse_numbers(cell.text))
    return sum(bool(DECIMAL_COMMA.search(text)) - bool(_NO_DECIMAL_COMMA.search(text)) for text in texts)
