"""A table as a CSV file of its own."""

import codecs
from pathlib import Path

from telin.io.export.csv_files import csv_bytes, write_parts
from telin.records import PaperTable, Table


def write_table_csv(folder: Path, paper: str, item: PaperTable) -> None:
    write_parts({folder / f"{paper}-table-{item.number}.csv": [codecs.BOM_UTF8, csv_bytes(table_rows(item.table))]})


def table_rows(table: Table) -> list[list[str]]:
    """A spanning cell's text stands in every place that it covers, so that each column keeps its headers."""
    width, height = max(cell.cols.stop for cell in table.cells), max(cell.rows.stop for cell in table.cells)
    rows = [[""] * width for _ in range(height)]
    for cell in table.cells:
        for row in cell.rows:
            rows[row][cell.col : cell.cols.stop] = [cell.text] * cell.col_span
    return rows
