"""The matrix as plain columns, for CSV and DataFrames."""

from collections import Counter
from collections.abc import Mapping, Sequence

from telin.io.export.matrix.sources import aside, head, quoting_papers
from telin.io.export.matrix.table import Matrix
from telin.io.export.outputs import Sheet
from telin.io.export.wording import costs_known

_LAST_COLUMNS = ("disagreement", "paper", "quoted_in")


def short_heads(matrix: Matrix) -> list[str]:
    """The benchmark alone, unless it has two columns."""
    counts = Counter([*(one.name for one in matrix.columns), "model", "params", "flops", "cite", *_LAST_COLUMNS])
    return [one.name if counts[one.name] == 1 else f"{one.name} {one.board[2]}" for one in matrix.columns]


def flat_sheet(matrix: Matrix, keys: Mapping[str, str], *, heads_say_all: bool) -> Sheet:
    """Numbers stay numbers, so what would stand beside one gets a column of its own."""
    rows, names = matrix.rows, short_heads(matrix)
    columns: dict[str, Sequence[object]] = {"model": [row.name for row in rows]}
    columns |= {
        cost: [getattr(row, cost) for row in rows] for cost in costs_known((row.params, row.flops) for row in rows)
    }
    for name, column in zip(names, matrix.columns, strict=True):
        results = [cell.result if (cell := column.cells.get(row.model)) else None for row in rows]
        columns[head(column) if heads_say_all else name] = [one and one.score for one in results]
        unsaid = column.setting * (not heads_say_all)
        beside = [", ".join(filter(None, (aside(column, one), unsaid))) if one else "" for one in results]
        if any(beside):
            columns[f"{name} setting"] = beside
    columns["disagreement"] = [
        "; ".join(name for name, cell in zip(names, row.cells, strict=True) if cell and cell.disagreeing)
        for row in rows
    ]
    columns["paper"] = [row.model.paper for row in rows]
    columns["quoted_in"] = ["; ".join(quoting_papers(row)) for row in rows]
    if keys:
        cited = (filter(None, (row.model.paper, *quoting_papers(row))) for row in rows)
        columns["cite"] = [",".join(keys[paper] for paper in papers if paper in keys) for papers in cited]
    return Sheet(list(columns), [list(values) for values in zip(*columns.values(), strict=True)])
