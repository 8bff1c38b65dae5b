"""The matrix in LaTeX, for a paper in one column or two."""

import re
from collections.abc import Iterator, Mapping, Sequence

from telin.boards.matrix import Cell
from telin.io.export.findings import Findings
from telin.io.export.latex import (
    MARKS,
    ROWS_A_PAGE,
    SHRUNK,
    document,
    name_text,
    parts,
    score_text,
    table_line,
)
from telin.io.export.latex_text import latex_text
from telin.io.export.matrix.sources import DISPUTED_MARK, aside, head, legend, quoting_papers, source_note
from telin.io.export.matrix.table import Column, Matrix, Row
from telin.io.export.wording import COST_HEADS, arrow, cost_text, costs_known, slug

_COLUMNS_A_TABLE = 8
_WIDEST_IN_A_COLUMN = 55
"""In letters. A wider table spans both columns of a paper that has two."""
_MARKS = MARKS | {DISPUTED_MARK: r"\textsuperscript{\S}"}
_BIB_PATH = re.compile(r"[A-Za-z0-9_./-]+")


def latex(matrix: Matrix, findings: Findings, keys: Mapping[str, str], name: str, bibs: Sequence[str]) -> bytes:
    """`name` gives the label. Compiled alone, the file lists its references from `bibs`, if BibTeX can name them."""
    label = re.sub(r"[^a-z0-9]+", "-", slug(name))
    floats: list[str] = []
    for columns in parts(matrix.columns, _COLUMNS_A_TABLE):
        rows = [row for row in matrix.rows if any(row.model in column.cells for column in columns)]
        for held in parts(rows, ROWS_A_PAGE):
            floats.append("\n".join(_float(columns, held, findings, keys, "" if floats else label)))
    listed = ",".join(bib for bib in bibs if _BIB_PATH.fullmatch(bib))
    return document(floats, rf"\bibliographystyle{{plain}}\bibliography{{{listed}}}" * bool(listed))


def _float(
    columns: Sequence[Column], rows: Sequence[Row], findings: Findings, keys: Mapping[str, str], label: str
) -> Iterator[str]:
    costs = costs_known((row.params, row.flops) for row in rows)
    environment = "table*" if _width(columns, rows) + 7 * len(costs) > _WIDEST_IN_A_COLUMN else "table"
    caption = "Models by benchmarks" + " (continued)" * (not label)
    yield rf"\begin{{{environment}}}[!htbp]"
    yield r"\centering\small"
    yield rf"\caption{{{caption}. The best score is in bold, and the second is underlined.}}" + (
        rf"\label{{tab:{label}}}" * bool(label) + r"\smallskip"
    )
    yield SHRUNK
    yield rf"\begin{{tabular}}{{l{'r' * (len(costs) + len(columns))}}}"
    yield r"\toprule"
    yield table_line(["Model", *(COST_HEADS[cost] for cost in costs), *(name_text(one.name) for one in columns)])
    metrics = [f"{one.metric} {arrow(one.higher_is_better)}" for one in columns]
    for texts in filter(any, (metrics, [one.setting for one in columns])):
        yield table_line([*[""] * (1 + len(costs)), *(rf"{{\scriptsize {name_text(text)}}}" for text in texts)])
    yield r"\midrule"
    shown = []
    for row in rows:
        found = [column.cells.get(row.model) for column in columns]
        sizes = (cost_text(getattr(row, cost), cost) or "--" for cost in costs)
        yield table_line([_model(row, keys), *sizes, *map(_score, columns, found)])
        for column, cell in zip(columns, found, strict=True):
            if cell:
                shown.append(cell)
                yield f"%   {latex_text(f'{head(column)}: {source_note(cell, findings)}')}"
    yield r"\bottomrule"
    yield r"\end{tabular}}\par\smallskip\footnotesize"
    if any(map(quoting_papers, rows)):
        yield "A paper after ``via'' quotes the model's scores."
    yield from (_MARKS[mark] + note for mark, note in legend(shown).items())
    yield rf"\end{{{environment}}}"


def _width(columns: Sequence[Column], rows: Sequence[Row]) -> int:
    def widest(column: Column) -> int:
        beside = (7 + len(aside(column, cell.result)) for cell in column.cells.values())
        return max(len(column.name), len(column.metric), *beside)

    return max(len(row.name) for row in rows) + 8 + sum(widest(column) + 2 for column in columns)


def _model(row: Row, keys: Mapping[str, str]) -> str:
    own = rf"~\cite{{{keys[row.model.paper]}}}" if row.model.paper else ""
    quoting = ",".join(dict.fromkeys(keys[paper] for paper in quoting_papers(row)))
    return name_text(row.name) + own + rf" {{\scriptsize via~\cite{{{quoting}}}}}" * bool(quoting)


def _score(column: Column, cell: Cell | None) -> str:
    if not cell:
        return "--"
    styles = dict(zip(column.podium, ("textbf", "underline"), strict=False))
    text = score_text(cell.result, styles.get(cell.result.score, "")) + _MARKS[DISPUTED_MARK] * bool(cell.disagreeing)
    # On the left, so that the column's numbers stay in line.
    return (rf"{{\scriptsize({name_text(beside)})}} " if (beside := aside(column, cell.result)) else "") + text
