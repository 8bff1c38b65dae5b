"""A clean grid as a LaTeX tabular, in one of the looks that papers and reports use."""

import random
from dataclasses import dataclass
from enum import Enum, auto

from telin.lab.latex.tables import SourceTable
from telin.lab.latex.text import escaped
from telin.records import Cell

_WRAPPED_FROM = 45


class Rules(Enum):
    BOOKTABS = auto()
    HORIZONTAL = auto()
    BOXED = auto()
    INNER = auto()
    EVERY_ROW = auto()
    GRID = auto()
    NONE = auto()


@dataclass(frozen=True, slots=True)
class TableStyle:
    rules: Rules
    bars: float
    """The share of the gaps between columns that have a vertical rule."""
    header_shade: str
    row_shade: str
    alignment: str
    column_gap: float
    row_stretch: float
    double_rule: bool


def random_style(rng: random.Random, *, report: bool) -> TableStyle:
    """Reports have the looks of a word processor: more grids, more shading, looser rows."""
    rules = rng.choices(list(Rules), [1, 2, 2, 1, 2, 7, 3] if report else [27, 22, 20, 16, 3, 8, 4])[0]
    bars = {
        Rules.GRID: 1.0,
        Rules.BOXED: rng.choice([0.3, 1, 1]),
        Rules.INNER: rng.choice([0, 0.3, 1]),
        Rules.HORIZONTAL: rng.choice([0, 0.3, 1]),
        Rules.BOOKTABS: rng.choice([0, 0, 0, 0.3]),
    }.get(rules, 0.0)
    shaded = 0.45 if report else 0.05
    hue = rng.choice(["black", "black", "blue", "cyan", "orange", "green"])
    return TableStyle(
        rules=rules,
        bars=bars,
        header_shade=f"{hue}!{rng.randint(12, 50)}" if rng.random() < shaded else "",
        row_shade=f"{hue}!{rng.randint(6, 20)}" if rng.random() < shaded else "",
        alignment=rng.choice("cccrl"),
        column_gap=rng.choice([2, 3, 4, 6, 6, 6, 8, 12]) * (1.5 if report else 1),
        row_stretch=rng.uniform(1, 1.9) if report else rng.choice([0.95, 1, 1, 1, 1.1, 1.2, 1.35]),
        double_rule=rng.random() < 0.25,
    )


def tabular(table: SourceTable, style: TableStyle, rng: random.Random) -> str:
    """Needs the packages array, booktabs, multirow, amssymb and xcolor with its table option."""
    framed = style.rules in (Rules.BOXED, Rules.GRID)
    inner = [rng.random() < (style.bars * 3 if gap == 0 else style.bars) for gap in range(table.column_count - 1)]
    bars = ["|" if drawn else "" for drawn in (framed, *inner, framed)]
    columns = bars[0] + "".join(_column(table, col, style) + bars[col + 1] for col in range(table.column_count))
    rows = "\n".join(_rule_above(table, row, style) + _row(table, row, style, bars) for row in range(table.row_count))
    return (
        rf"\setlength\tabcolsep{{{style.column_gap}pt}}\def\arraystretch{{{style.row_stretch:.2f}}}"
        rf"\begin{{tabular}}{{{columns}}}{rows}{_rule_above(table, table.row_count, style)}\end{{tabular}}"
    )


def _column(table: SourceTable, col: int, style: TableStyle) -> str:
    longest = max((len(cell.text) for cell in table.cells if cell.col == col and cell.col_span == 1), default=0)
    if longest > _WRAPPED_FROM:
        return rf"p{{{min(longest / 4, 48 / table.column_count + 4):.0f}em}}"
    return style.alignment if col else "l"


def _row(table: SourceTable, row: int, style: TableStyle, bars: list[str]) -> str:
    def printed(cell: Cell) -> str:
        text = escaped(cell.text[:300]) if cell.row == row else ""
        if cell.bold:
            text = rf"\textbf{{{text}}}"
        if cell.row_span > 1 and not (style.header_shade or style.row_shade):
            text = rf"\multirow{{{cell.row_span}}}{{*}}{{{text}}}"
        if cell.col_span > 1:
            column = ("" if cell.col else bars[0]) + "c" + bars[cell.cols.stop]
            text = rf"\multicolumn{{{cell.col_span}}}{{{column}}}{{{text}}}"
        return text

    shade = style.header_shade if row < table.header_rows else style.row_shade if row % 2 else ""
    cells = sorted((cell for cell in table.cells if row in cell.rows), key=lambda cell: cell.col)
    return (rf"\rowcolor{{{shade}}}" if shade else "") + " & ".join(map(printed, cells)) + r" \\"


def _rule_above(table: SourceTable, row: int, style: TableStyle) -> str:
    booktabs = style.rules is Rules.BOOKTABS
    if style.rules is Rules.NONE:
        return ""
    if row in (0, table.row_count):
        return r"\toprule " if booktabs else "" if style.rules is Rules.INNER else r"\hline "
    if row == table.header_rows and style.double_rule and not booktabs:
        return r"\hline\hline "
    if row == table.header_rows or row in table.ruled_rows:
        return r"\midrule " if booktabs else r"\hline "
    every_row = style.rules in (Rules.GRID, Rules.EVERY_ROW)
    underlined = (
        cell
        for cell in table.cells
        if cell.rows.stop == row and (every_row or (row < table.header_rows and cell.col_span > 1))
    )
    partial_rule = r"\cmidrule(lr)" if booktabs else r"\cline"
    return "".join(f"{partial_rule}{{{cell.col + 1}-{cell.cols.stop}}}" for cell in underlined)
