"""The numbers that the linker left unread, entered in their table as no results, so that an answer can name them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from telin.link.facts import Facts
from telin.link.proposals import (
    Doubt,
    Doubted,
    Named,
    Proposal,
    ProposedColumn,
    ProposedLine,
    ProposedNumber,
    ProposedTable,
)
from telin.read.tables.numbers import cell_parts
from telin.records import Cell, Paper, PaperTable

NO_SINGLE_NUMBER = Doubt(Doubted.CELL, "its cell holds no single number, so its score must be typed")
_UNDESCRIBED = "no head or label was found for it"
_NO_LINE = ProposedLine("", 0.0, None, None, "its line names no model")


def with_answered_numbers(
    proposals: Mapping[str, Proposal], papers: Mapping[str, Paper], facts: Facts
) -> dict[str, Proposal]:
    whole = dict(proposals)
    for paper in facts.papers.keys() & proposals.keys():
        tables = {table.number: table for table in proposals[paper].tables}
        read = {(table.number, one.row, one.col) for table in tables.values() for one in table.numbers}
        if unread := {key[:3] for key in facts.papers[paper].spoken_of} - read:
            for item in papers[paper].tables:
                if cells := [cell for cell in item.table.cells if (item.number, cell.row, cell.col) in unread]:
                    tables[item.number] = _with_cells(tables.get(item.number), item, cells)
            whole[paper] = replace(proposals[paper], tables=tuple(tables[number] for number in sorted(tables)))
    return whole


def completed(read: ProposedTable | None, item: PaperTable) -> ProposedTable:
    """With every cell that holds a number and is no head or label."""
    unread = {(row, col) for row, col, _ in read.unread} if read else set()
    used = {(one.row, one.col) for one in read.numbers} if read else set()
    used |= {(one.row, one.col) for header in (read.headers if read else ()) for one in header.labels} - unread
    cells = [
        cell
        for cell in item.table.cells
        if (cell.row, cell.col) not in used and ((cell.row, cell.col) in unread or any(cell_parts(cell.text)))
    ]
    return _with_cells(read, item, cells)


def is_turned(read: ProposedTable) -> bool:
    """Whether its models stand along the top."""
    return len({(one.col, one.line) for one in read.numbers}) < len({(one.row, one.line) for one in read.numbers})


def _with_cells(read: ProposedTable | None, item: PaperTable, cells: Sequence[Cell]) -> ProposedTable:
    """Each takes the line and the column of its neighbours, where these agree. Else it has its own, with no names."""
    read = read or ProposedTable(item.number, 1.0, (), (), (), (), ())
    why = {(row, col): reason for row, col, reason in read.unread}
    lines, columns, numbers = list(read.lines), list(read.columns), list(read.numbers)
    turned = is_turned(read)
    for cell in cells:
        in_row = [one for one in read.numbers if one.row == cell.row]
        in_col = [one for one in read.numbers if one.col == cell.col]
        of_line, of_column = (in_col, in_row) if turned else (in_row, in_col)
        if len(shared := {one.line for one in of_line}) != 1:
            shared, lines = {len(lines)}, [*lines, _NO_LINE]
        parts, reason = cell_parts(cell.text), why.pop((cell.row, cell.col), _UNDESCRIBED)
        for index, part in [(index, part) for index, part in enumerate(parts) if part] or [(0, ())]:
            value, spread = (Decimal(part[0].value), part[0].spread) if part else (Decimal(0), "")
            if len(parts) > 1 or len(beside := {one.column for one in of_column}) != 1:
                beside, columns = {len(columns)}, [*columns, _unnamed_column(float(value))]
            numbers.append(
                ProposedNumber(
                    *(cell.row, cell.col, index, min(shared), min(beside), value),
                    spread=Decimal(spread) if spread else None,
                    printed=cell.text,
                    setting="",
                    confidence=0.0,
                    rejected=reason,
                    doubts=(NO_SINGLE_NUMBER,) * (len(part) != 1),
                )
            )
    return replace(
        read,
        lines=tuple(lines),
        columns=tuple(columns),
        numbers=tuple(sorted(numbers, key=lambda one: (one.row, one.col, one.part))),
        unread=tuple((*place, reason) for place, reason in why.items()),
    )


def _unnamed_column(value: float) -> ProposedColumn:
    return ProposedColumn(Named(), Named(), Named(), Named(), "", "", 0.0, False, value, None, None, value > 1 or None)
