"""A table as a line of `TABLES.jsonl`."""

import json

from telin.records import PaperTable


def table_line(paper: str, item: PaperTable, *, with_tuples: bool) -> str:
    table = item.table
    line = {
        "paper": paper,
        "page": table.page,
        "bbox": [round(edge, 1) for edge in table.box],
        "caption": table.caption,
        "cells": [
            {
                "row": cell.row,
                "col": cell.col,
                "row_span": cell.row_span,
                "col_span": cell.col_span,
                "text": cell.text,
                "bold": cell.bold,
                "indent": round(cell.indent, 1),
            }
            for cell in table.cells
        ],
    }
    if with_tuples:
        line["tuples"] = [
            {
                "row": found.cell.row,
                "col": found.cell.col,
                "value": found.cell.text,
                "descriptions": [{"row": cell.row, "col": cell.col, "text": cell.text} for cell in found.descriptions],
            }
            for found in item.tuples
        ]
    return json.dumps(line, ensure_ascii=False) + "\n"
