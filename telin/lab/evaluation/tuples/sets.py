"""The public sets of labelled tables, as grids. No grid takes anything from its labels but numericNLG's.

Each file may be plain, `.gz` or `.xz`:

- `hitab/tables.jsonl` (microsoft/HiTab): `texts`, `merged_regions`, `top_root`, `left_root`, and `qa_splits`, the
  splits whose questions use the table.
- `numericnlg/table_val.json` and `table_test.json` (titech-nlp/numeric-nlg): `row_headers`, `column_headers` and
  `contents`.
- `troy200/tables.jsonl`: `cells` (`v`, `bold` and `indent`, by address) between `start` and `end`, `merged`, `entries`
  and `labels`. It is for testing only, but the training's spreadsheets imitate its bold groups.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from telin.errors import TelinError
from telin.io.files.datafiles import read_text
from telin.lab.evaluation.tuples.labelled import JUXTAPOSED_HEAD, LabelledGrid, labelled_grid
from telin.records import Cell

_POINTS_A_SPACE, _SPACES_AN_INDENT = 3.5, 2

Place = tuple[int, int]


@contextmanager
def _records(data: Path, pattern: str) -> Iterator[list[Any]]:
    path = min(data.glob(pattern), default=None)
    if path is None:
        raise TelinError(f"{data}: there is no {pattern} in this folder")
    try:
        text = read_text(path)
        yield [json.loads(line) for line in text.split("\n") if line] if ".jsonl" in path.name else json.loads(text)
    except (ValueError, LookupError, TypeError) as error:
        raise TelinError(f"{path}: not in this set's format ({type(error).__name__}: {error})") from error


def read_hitab(data: Path, split: str) -> list[LabelledGrid]:
    """A dev or test table that repeats the texts of a training table is left out."""
    with _records(data, "hitab/tables.jsonl*") as records:
        seen = {repr(record["texts"]) for record in records if "train" in record["qa_splits"] and split != "train"}
        chosen = [record for record in records if split in record["qa_splits"] and repr(record["texts"]) not in seen]
        return [grid for grid in map(_hitab_grid, chosen) if grid.links]


def _merged(cells: dict[Place, Cell], regions: Sequence[tuple[Place, Place]]) -> dict[Place, Cell]:
    """The cell in each place."""
    owners = dict(cells)
    for (top, left), (bottom, right) in regions:
        places = [(row, col) for row in range(top, bottom + 1) for col in range(left, right + 1) if (row, col) in cells]
        if places and all(owners[place] is cells[place] for place in places):
            (top, left), (bottom, right) = places[0], places[-1]
            cell = next((cells[place] for place in places if cells[place].text), cells[places[0]])
            cell = replace(cell, row=top, col=left, row_span=bottom - top + 1, col_span=right - left + 1)
            owners |= dict.fromkeys(places, cell)
    return owners


def _hitab_grid(record: Any) -> LabelledGrid:
    cells = {
        (row, col): Cell(row, col, " ".join(text.split()))
        for row, texts in enumerate(record["texts"])
        for col, text in enumerate(texts)
    }
    regions = [
        ((region["first_row"], region["first_column"]), (region["last_row"], region["last_column"]))
        for region in record["merged_regions"]
    ]
    owners = _merged(cells, regions)

    def paths(node: Any, above: tuple[Cell, ...]) -> Iterator[tuple[Place, tuple[Cell, ...]]]:
        for child in node["children"]:
            place = child["row_index"], child["column_index"]
            path = (*above, owners[place]) if place in owners else above
            yield place, path
            yield from paths(child, path)

    top, left = list(paths(record["top_root"], ())), list(paths(record["left_root"], ()))
    headers = {cell for _, path in (*top, *left) for cell in path}
    above, beside = {col: path for (_, col), path in top}, {row: path for (row, _), path in left}
    links, unknown = {}, {}
    for cell in set(owners.values()) - headers:
        if cell.col in above and cell.row in beside:
            links[cell] = (*above[cell.col], *beside[cell.row])
            if any(JUXTAPOSED_HEAD.search(head.text) for head in above[cell.col]):
                unknown[cell] = {head for col in above if col < cell.col for head in above[col]} - {*links[cell]}
    return labelled_grid(set(owners.values()), links, unknown=unknown)


def read_numericnlg(data: Path, split: str) -> list[LabelledGrid]:
    """The set holds paths and no printed grid, so a grid is laid out from them."""
    with _records(data, f"numericnlg/table_{split}.json*") as records:
        return [grid for grid in map(_numericnlg_grid, records) if grid.links]


def _numericnlg_grid(record: Any) -> LabelledGrid:
    rows, columns = _levelled(record["row_headers"]), _levelled(record["column_headers"])
    # A level that is the same in every row, with another after it, is the stub head of that other.
    stub_heads, levels, head = [], [], ""
    for level in range(len(rows[0])):
        if not head and level + 1 < len(rows[0]) and len({path[level] for path in rows}) == 1:
            head = rows[0][level]
        else:
            stub_heads.append(head)
            levels.append(level)
            head = ""
    depth = len(columns[0])
    heads = [[replace(cell, col=cell.col + len(levels)) for cell in path] for path in _nested(columns)]
    labels = [
        [Cell(cell.col + depth, cell.row, cell.text, row_span=cell.col_span) for cell in path]
        for path in _nested([[path[level] for level in levels] for path in rows])
    ]
    links = {
        Cell(depth + row, len(levels) + col, text.strip()): (*above, *beside)
        for row, (texts, beside) in enumerate(zip(record["contents"], labels, strict=False))
        for col, (text, above) in enumerate(zip(texts, heads, strict=False))
    }
    corner = [Cell(0, col, text, row_span=depth) for col, text in enumerate(stub_heads)]
    return labelled_grid({*corner, *links, *(cell for path in (*heads, *labels) for cell in path)}, links)


def _levelled(paths: Sequence[Sequence[str]]) -> list[list[str]]:
    """All of one length. The set writes "-" for a level that a path lacks."""
    depth = max(map(len, paths))
    return [["" if text.strip() == "-" else text.strip() for text in (*path, *"-" * depth)][:depth] for path in paths]


def _nested(paths: Sequence[Sequence[str]]) -> list[list[Cell]]:
    """Each path as column heads. Neighbours that begin alike share all cells but the last."""
    cells: list[list[Cell]] = [[] for _ in paths]
    for level in range(len(paths[0])):
        keys = [index if level + 1 == len(path) else path[: level + 1] for index, path in enumerate(paths)]
        for _, group in groupby(range(len(paths)), keys.__getitem__):
            run = list(group)
            for index in run:
                cells[index].append(Cell(level, run[0], paths[index][level], col_span=len(run)))
    return cells


def read_troy(data: Path) -> list[LabelledGrid]:
    with _records(data, "troy200/tables.jsonl*") as records:
        return [grid for grid in map(_troy_grid, records) if grid.links]


def _place(name: str) -> Place:
    letters, digits = re.findall(r"[A-Z]+|\d+", name)
    return int(digits), sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _troy_grid(record: Any) -> LabelledGrid:
    """Rows and columns that hold nothing are left out, as the PDF reader never sees such."""
    (top, left), (bottom, right) = _place(record["start"]), _place(record["end"])
    printed = {
        place: found
        for name, found in record["cells"].items()
        if top < (place := _place(name))[0] < bottom and left < place[1] < right and str(found["v"]).strip()
    }
    rows, columns = (sorted({place[axis] for place in printed}) for axis in (0, 1))
    cells = {(row, col): Cell(row, col, "") for row in range(len(rows)) for col in range(len(columns))}
    moved = {(row, col): (rows.index(row), columns.index(col)) for row, col in printed}
    for place, found in printed.items():
        text = str(found["v"])
        spaces = len(text) - len(text.lstrip()) + _SPACES_AN_INDENT * found["indent"]
        cells[moved[place]] = Cell(*moved[place], " ".join(text.split()), 1, 1, found["bold"], _POINTS_A_SPACE * spaces)
    regions = [
        (
            (sum(row < first[0] for row in rows), sum(col < first[1] for col in columns)),
            (sum(row <= last[0] for row in rows) - 1, sum(col <= last[1] for col in columns) - 1),
        )
        for first, last in (map(_place, region.split(":")) for region in record["merged"])
    ]
    owners = _merged(cells, regions)
    parents = {label["cell"]: label["parent"] for label in record["labels"]}

    def lineage(name: str | None) -> Iterator[Cell]:
        if name:
            yield from [owners[moved[_place(name)]]] if _place(name) in moved else []
            yield from lineage(parents.get(name))

    links = {
        owners[moved[_place(entry["cell"])]]: [cell for name in entry["labels"] for cell in lineage(name)]
        for entry in record["entries"]
        if _place(entry["cell"]) in moved
    }
    return labelled_grid(set(owners.values()), links)
