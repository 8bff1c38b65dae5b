"""One small invented table in each public set's format."""

import json


def node(row, col, *children):
    return {"row_index": row, "column_index": col, "children": list(children)}


def hitab_record(split, label):
    return {
        "qa_splits": [split],
        "texts": [["kind", "2019", ""], ["", "count", "change"], ["trees", "", ""], [label, "1,204", "3.7"]],
        "merged_regions": [{"first_row": 0, "last_row": 0, "first_column": 1, "last_column": 2}],
        "top_root": node(-1, -1, node(0, 1, node(1, 1), node(1, 2))),
        "left_root": node(-1, -1, node(2, 0, node(3, 0))),
    }


NUMERICNLG = {
    "row_headers": [["Model", "Alder", "small"], ["Model", "Alder", "large"], ["Model", "Birch", "-"]],
    "column_headers": [["News", "P"], ["News", "R"]],
    "contents": [["71.2", "70.4"], ["77.3", "-"], ["68.1", "67.6"]],
}
_TROY_CELLS = {"B1": "A title", "C3": "Exports", "B5": "Timber", "C5": "2 871", "B6": "\xa0\xa0\xa0Oak", "C6": "413"}
TROY = {
    "start": "A2",
    "end": "E7",
    "cells": {name: {"v": text, "bold": name == "B5", "indent": 0} for name, text in _TROY_CELLS.items()},
    "merged": ["B1:D1", "C3:D3"],
    "entries": [{"cell": "C5", "labels": ["B5", "C3"]}, {"cell": "C6", "labels": ["B6", "C3"]}],
    "labels": [{"cell": "C3", "parent": None}, {"cell": "B5", "parent": None}, {"cell": "B6", "parent": "B5"}],
}


def write_sets(folder):
    hitab = [hitab_record("train", "alder"), hitab_record("test", "alder"), hitab_record("test", "birch")]
    files = {
        "hitab/tables.jsonl": "\n".join(map(json.dumps, hitab)),
        "numericnlg/table_val.json": json.dumps([NUMERICNLG]),
        "numericnlg/table_test.json": json.dumps([NUMERICNLG]),
        "troy200/tables.jsonl": json.dumps(TROY),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def texts(grid):
    """Each value's descriptions, by their texts."""
    return {value.text: {cell.text for cell in cells} for value, cells in grid.tuples.items()}
