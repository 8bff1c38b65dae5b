"""The tables of a LaTeX paper as clean grids, which can be typeset again in any style."""

import random
import re
from dataclasses import dataclass, replace

from telin.lab.latex.text import argument_of, braced, plain_text
from telin.records import Cell

_FLOAT = re.compile(r"\\begin\{(?:wrap|sideways)?table\*?\}(.*?)\\end\{(?:wrap|sideways)?table\*?\}", re.DOTALL)
_TABULAR_EDGE = re.compile(r"\\(begin|end)\{tabular([*xy]?)\}")
_ROW_END = r"\\\\\*?(?:\s*\[-?[\d.]+\s*[a-z]{2}\])?|\\tabularnewline"
_FULL_RULE = re.compile(r"\\(?:hline|midrule|hdashline|Xhline|specialrule)")
_RULE_WITH_ARGUMENTS = re.compile(
    r"\\(?:c(?:line|midrule|dashline)|hhline|Xhline|specialrule)\s*(?:\[[^\]]*\])?(?:\([^)]*\))?(?:\s*\{[^{}]*\})+"
)
_SPAN = re.compile(r"\\multi(column|row)\s*(?:\[\w\])?\s*\{\s*(-?\d+)[^}]*\}\s*\*?")
_BOLD = re.compile(r"\\(?:textbf|bf|bfseries|mathbf)\b")
_STRIPPED_SPREAD = re.compile(r"^(\d+\.\d+) (\d+\.\d+)$")
_DECIMAL = re.compile(r"\d+\.\d+")
_MOST_ROWS, _MOST_COLUMNS = 60, 24


@dataclass(frozen=True, slots=True)
class SourceTable:
    cells: tuple[Cell, ...]
    """Every cell of the grid, the empty ones too, by row and then by column. No two overlap."""
    caption: str
    ruled_rows: tuple[int, ...]
    """The rows below the first that have a full rule above them."""

    @property
    def row_count(self) -> int:
        return max(cell.rows.stop for cell in self.cells)

    @property
    def column_count(self) -> int:
        return max(cell.cols.stop for cell in self.cells)

    @property
    def header_rows(self) -> int:
        return self.ruled_rows[0] if self.ruled_rows and self.ruled_rows[0] <= 3 else 1


def source_tables(latex: str) -> list[SourceTable]:
    """The tables in the paper's table floats that have at least two rows and two columns."""
    tables = (
        _parsed(body, argument_of("caption", table_float))
        for table_float in _FLOAT.findall(latex)
        for body in _tabular_bodies(table_float)
    )
    return [table for table in tables if table]


def with_maths_restored(table: SourceTable, rng: random.Random) -> SourceTable:
    """The corpus has lost its inline maths: put numbers in emptied cells, and signs on some of the others."""
    body = [cell for cell in table.cells if cell.row >= table.header_rows and cell.col > 0]
    emptied = sum(not cell.text for cell in body) > len(body) / 3
    filler = rng.choice(["{:.1f}", "{:.2f}", "{:.1f}±0.3", "{:.0f}", "✓"])
    arrows = rng.random() < 0.1

    def restored(cell: Cell) -> str:
        if cell.row < table.header_rows:
            return cell.text + rng.choice("↑↓") if arrows and cell.text and cell.col else cell.text
        if not cell.text and cell.col and emptied and rng.random() < 0.85:
            return filler.format(rng.uniform(1, 99))
        if _DECIMAL.fullmatch(cell.text) and rng.random() < 0.02:
            return rng.choice(["{}†", "{}*", "−{}", "{}²"]).format(cell.text)
        return _STRIPPED_SPREAD.sub(r"\1 ± \2", cell.text)

    return replace(table, cells=tuple(replace(cell, text=restored(cell)) for cell in table.cells))


def _tabular_bodies(source: str) -> list[str]:
    """The rows of each outermost tabular. One nested in a cell becomes a brace group, so that it stays one cell."""
    bodies: list[str] = []
    depth = position = 0
    for edge in _TABULAR_EDGE.finditer(source):
        if depth:
            bodies[-1] += source[position : edge.start()]
        position = edge.end()
        if edge[1] == "begin":
            for _ in range(2 if edge[2] else 1):
                position = braced(source, position)[1]
            if depth:
                bodies[-1] += "{"
            else:
                bodies.append("")
            depth += 1
        elif depth:
            depth -= 1
            bodies[-1] += "}" if depth else ""
    return bodies


def _split_outside_braces(source: str, separator: str) -> list[str]:
    parts = []
    depth = start = 0
    for token in re.finditer(rf"(?P<separator>{separator})|\\.|[{{}}]", source):
        if token["separator"] and depth <= 0:
            parts.append(source[start : token.start()])
            start = token.end()
        depth += {"{": 1, "}": -1}.get(token[0], 0)
    return [*parts, source[start:]]


def _cell(source: str, row: int, col: int) -> Cell:
    spans = {"column": 1, "row": 1}
    while span := _SPAN.search(source):
        spans[span[1]] = max(1, int(span[2]))
        rest = span.end() if span[0].endswith("*") else braced(source, span.end())[1]
        source = source[: span.start()] + source[rest:]
    return Cell(row, col, plain_text(source), spans["row"], spans["column"], bold=bool(_BOLD.search(source)))


def _parsed(body: str, caption: str) -> SourceTable | None:
    rows: list[list[Cell]] = []
    ruled: set[int] = set()
    for line in _split_outside_braces(body, _ROW_END):
        if _FULL_RULE.search(line):
            ruled.add(len(rows))
        row: list[Cell] = []
        for source in _split_outside_braces(_RULE_WITH_ARGUMENTS.sub("", line), "&"):
            row.append(_cell(source, len(rows), row[-1].cols.stop if row else 0))
        if len(row) > 1 or row[0].text:
            rows.append(row)
    columns = max((row[-1].cols.stop for row in rows), default=0)
    if not (2 <= len(rows) <= _MOST_ROWS and 2 <= columns <= _MOST_COLUMNS):
        return None
    return SourceTable(_tiled(rows, columns), caption, tuple(sorted(ruled & set(range(1, len(rows))))))


def _tiled(rows: list[list[Cell]], columns: int) -> tuple[Cell, ...]:
    """Cover the grid exactly once: a row span ends at the next text below it, and short rows are filled."""
    printed = {(cell.row, col) for row in rows for cell in row if cell.text for col in cell.cols}
    cells = [cell for row in rows for cell in row if cell.text]
    for index, cell in enumerate(cells):
        blocked = (row for row in cell.rows[1:] if row >= len(rows) or any((row, c) in printed for c in cell.cols))
        cells[index] = replace(cell, row_span=next(blocked, cell.rows.stop) - cell.row)
    covered = {(row, col) for cell in cells for row in cell.rows for col in cell.cols}
    cells += [Cell(row, col, "") for row in range(len(rows)) for col in range(columns) if (row, col) not in covered]
    return tuple(sorted(cells, key=lambda cell: (cell.row, cell.col)))
