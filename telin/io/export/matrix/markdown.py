"""The matrix in GitHub's Markdown, with each cell's source below it."""

from collections.abc import Mapping

from telin.boards.matrix import Cell
from telin.io.export.destination import BLANK_SEAL
from telin.io.export.findings import Findings
from telin.io.export.markdown import escaped, paper_link, table_line
from telin.io.export.matrix.sources import DISPUTED_MARK, aside, filled, head, legend, quoting_papers, source_note
from telin.io.export.matrix.table import Column, Matrix, Row
from telin.io.export.wording import COST_HEADS, arrow, cost_text, costs_known, marks, score_text


def markdown(matrix: Matrix, findings: Findings, keys: Mapping[str, str]) -> bytes:
    costs = costs_known((row.params, row.flops) for row in matrix.rows)
    heads = [f"{escaped(head(column))} {arrow(column.higher_is_better)}" for column in matrix.columns]
    lines = [
        table_line(["Model", *(COST_HEADS[cost] for cost in costs), *heads, "Source"]),
        table_line(["---", *["---:"] * (len(costs) + len(heads)), "---"]),
    ]
    for row in matrix.rows:
        sizes = (cost_text(getattr(row, cost), cost) or "–" for cost in costs)
        scores = (_score(column, cell) for column, cell in zip(matrix.columns, row.cells, strict=True))
        lines.append(table_line([escaped(row.name), *sizes, *scores, _papers(row, findings, keys)]))
    lines += ["", "↑ higher is better, ↓ lower is better. The best score is in bold, and the second is underlined."]
    for mark, note in legend([cell for _, _, cell in filled(matrix)]).items():
        lines += ["", f"{mark} {note}"]
    lines += ["", "## Sources", ""]
    for row, column, cell in filled(matrix):
        lines.append(f"- {escaped(f'On {head(column)}, {row.name}: {source_note(cell, findings)}')}")
    return "\n".join([*lines, "", f"<!-- {BLANK_SEAL} -->", ""]).encode()


def _score(column: Column, cell: Cell | None) -> str:
    if not cell:
        return "–"
    styles = dict(zip(column.podium, ("**{}**", "<ins>{}</ins>"), strict=False))
    beside = aside(column, cell.result)
    after = f" {DISPUTED_MARK}" * bool(cell.disagreeing) + marks(cell.result) + f" ({beside})" * bool(beside)
    return f"{styles.get(cell.result.score, '{}').format(score_text(cell.result))} {escaped(after)}".rstrip()


def _papers(row: Row, findings: Findings, keys: Mapping[str, str]) -> str:
    """A key of the user's is cited as Pandoc does."""
    results = {one.paper: one for one in row.model.results}

    def named(paper: str) -> str:
        return paper_link(results[paper], findings) + (f" [@{keys[paper]}]" if paper in keys else "")

    quoting = ", ".join(map(named, quoting_papers(row)))
    return "; ".join(filter(None, (row.model.paper and named(row.model.paper), quoting and f"quoted in {quoting}")))
