"""What every format says beside a matrix's numbers: heads, settings, marks and sources."""

from collections.abc import Iterator, Mapping, Sequence

from telin.boards.matrix import Cell
from telin.io.export.findings import Findings
from telin.io.export.matrix.table import Column, Matrix, Row
from telin.io.export.outputs import Sheet
from telin.io.export.wording import conversion, notes, paper_label, plain
from telin.records import Result

DISPUTED_MARK = "§"
_DISPUTED_NOTE = "Another paper prints a different number."
_SOURCE_COLUMNS = (
    *("model", "task", "dataset", "metric", "setting", "score", "spread", "own_paper", "paper", "title", "cite"),
    *("page", "table", "row", "col", "printed_model", "printed", "converted", "ocr", "confidence"),
    *("disagreement", "other_settings"),
)


def aside(column: Column, result: Result) -> str:
    """What the column's head does not say of this number."""
    said = (result.metric * (result.metric != column.metric), result.setting * (not column.setting))
    return plain(", ".join(filter(None, said)))


def head(column: Column) -> str:
    return f"{column.name} ({plain(', '.join(filter(None, (column.metric, column.setting))))})"


def filled(matrix: Matrix) -> Iterator[tuple[Row, Column, Cell]]:
    for row in matrix.rows:
        yield from ((row, column, cell) for column, cell in zip(matrix.columns, row.cells, strict=True) if cell)


def legend(found: Sequence[Cell]) -> dict[str, str]:
    """By mark, for those that these cells have."""
    disputed = {DISPUTED_MARK: _DISPUTED_NOTE} if any(cell.disagreeing for cell in found) else {}
    return disputed | notes([cell.result for cell in found])


def place(result: Result, findings: Findings) -> str:
    """The table goes by the number that its paper prints."""
    paper = findings.sources[result.paper].paper
    label = paper.tables[result.table - 1].table.label
    known_as = f"arXiv:{paper.arxiv_id}" if paper.arxiv_id else result.paper
    return plain(f"{paper_label(result)} ({known_as}), {f'Table {label}, ' * bool(label)}p. {result.page}")


def disagreement(cell: Cell, findings: Findings) -> str:
    return "; ".join(_said(one, findings) for one in cell.disagreeing)


def source_note(cell: Cell, findings: Findings) -> str:
    parts = (
        place(cell.result, findings),
        conversion(cell.result),
        "read by OCR" * cell.result.ocr,
        f"other papers print {disagreement(cell, findings)}" * bool(cell.disagreeing),
        f"in other settings {_others(cell, findings)}" * bool(cell.others),
    )
    return "; ".join(filter(None, parts))


def quoting_papers(row: Row) -> list[str]:
    return list(dict.fromkeys(one.paper for one in row.results if one.paper != row.model.paper))


def source_sheet(matrix: Matrix, findings: Findings, keys: Mapping[str, str]) -> Sheet:
    rows: list[list[object]] = []
    for row, _, cell in filled(matrix):
        one = cell.result
        own = {
            "model": row.name,
            "own_paper": one.paper == row.model.paper,
            "cite": keys.get(one.paper, ""),
            "printed_model": one.model,
            "disagreement": disagreement(cell, findings),
            "other_settings": _others(cell, findings),
        }
        rows.append([own[name] if name in own else getattr(one, name) for name in _SOURCE_COLUMNS])
    return Sheet(_SOURCE_COLUMNS, rows)


def _others(cell: Cell, findings: Findings) -> str:
    return "; ".join(_said(one, findings) for one in cell.others)


def _said(result: Result, findings: Findings) -> str:
    setting = f" ({plain(result.setting)})" * bool(result.setting)
    return f"{result.score:f}{setting} in {place(result, findings)}"
