"""A static site that opens from disk, with no network."""

import hashlib
import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from importlib.resources import files

from telin.boards.ranking import Entry
from telin.errors import UnreadablePaperError
from telin.io.export.findings import Findings, Source
from telin.io.export.pictures import READ_BEFORE, Picture, table_picture, unchanged_file
from telin.io.export.wording import board_label, conversion, distinct_slugs, model_label, paper_label, plain
from telin.read.pdf import open_pdf
from telin.records import Table

logger = logging.getLogger(__name__)

_PAGE_FILES = ("style.css", "dom.js", "plot.js", "proof.js", "app.js", "index.html")

Json = dict[str, object]


@dataclass(frozen=True)
class _Shown:
    table: Table
    picture: Picture | None = None
    """None where the PDF is gone."""

    @property
    def file(self) -> str:
        return f"tables/{hashlib.sha256(self.picture.png).hexdigest()[:16]}.png" if self.picture else ""


def site(findings: Findings) -> Iterator[tuple[str, bytes]]:
    """Pictures are named by their content and come first, so that a site that is being replaced never mixes two."""
    wanted = defaultdict(set)
    for board in findings.boards:
        for entry in board.entries:
            wanted[entry.result.paper].add(entry.result.table)
    shown = {
        (paper, number): one
        for paper in sorted(wanted)
        for number, one in _pictures(findings.sources[paper], wanted[paper]).items()
    }
    yield from {one.file: one.picture.png for one in shown.values() if one.picture}.items()
    if lost := sorted({paper for (paper, _), one in shown.items() if not one.picture}):
        logger.warning(
            "Tables are shown as text where the PDF has moved or changed: %s, %d in all. "
            "`telin run` on the new place, with the same --out, brings the pictures back.",
            lost[0],
            len(lost),
        )
    # A page that is opened from disk may load scripts, but not JSON. Nothing in this one can pass for a tag.
    data = json.dumps(_data(findings, shown), separators=(",", ":")).replace("<", "\\u003c")
    yield "data.js", f"const DATA = {data};\n".encode()
    yield from ((name, (files(__name__) / name).read_bytes()) for name in _PAGE_FILES)


def _pictures(source: Source, numbers: Set[int]) -> dict[int, _Shown]:
    tables = {item.number: item.table for item in source.paper.tables if item.number in numbers}
    found = {number: _Shown(table) for number, table in tables.items()}
    if path := unchanged_file(source.files, source.sha256):
        try:
            with open_pdf(path, READ_BEFORE) as document:
                for number, table in tables.items():
                    found[number] = _Shown(table, table_picture(document, table))
        except UnreadablePaperError as error:
            logger.warning("%s: %s", path, error)
    return found


def _data(findings: Findings, shown: Mapping[tuple[str, int], _Shown]) -> Json:
    places = {place: index for index, place in enumerate(shown)}
    leaders = [board.entries[0].result for board in findings.boards]
    named = {entry.result.paper: entry.result for board in findings.boards for entry in board.entries}
    ids = distinct_slugs([board_label(leader.board) for leader in leaders])
    boards = [
        {
            "id": name,
            "task": plain(leader.task),
            "dataset": plain(leader.dataset),
            "metric": plain(leader.metric),
            "higherIsBetter": leader.higher_is_better,
            "entries": [_entry(entry, places, shown) for entry in board.entries],
        }
        for name, leader, board in zip(ids, leaders, findings.boards, strict=True)
    ]
    tables = [
        _table(one)
        | {
            "paper": plain(paper),
            "title": plain(named[paper].title or paper),
            "label": paper_label(named[paper]),
            "date": findings.sources[paper].paper.date,
            "url": findings.sources[paper].url,
        }
        for (paper, _), one in shown.items()
    ]
    return {"boards": boards, "tables": tables}


def _table(shown: _Shown) -> Json:
    table = shown.table
    about: Json = {"page": table.page, "caption": plain(table.caption)}
    if shown.picture:
        return about | {"picture": shown.file, "size": [round(side) for side in shown.picture.size]}
    return about | {"cells": [[cell.row, cell.col, cell.row_span, cell.col_span, cell.text] for cell in table.cells]}


def _entry(entry: Entry, places: Mapping[tuple[str, int], int], shown: Mapping[tuple[str, int], _Shown]) -> Json:
    one = entry.result
    return {
        "rank": entry.rank,
        "score": f"{one.score:f}",
        "spread": "" if one.spread is None else f"{one.spread:f}",
        "printed": plain(one.printed),
        "conversion": conversion(one),
        "model": model_label(one),
        "setting": plain(one.setting),
        "own": one.own,
        "ocr": one.ocr,
        "confidence": one.confidence,
        "table": places[one.paper, one.table],
        "cell": [one.row, one.col],
        "mark": _mark(shown[one.paper, one.table], one.row, one.col),
    }


def _mark(shown: _Shown, row: int, col: int) -> list[float] | None:
    """The cell's left, top, width and height, as shares of the picture."""
    cell = next((cell.box for cell in shown.table.cells if (cell.row, cell.col) == (row, col)), None)
    if not (cell and shown.picture):
        return None
    place = shown.picture.place_of(cell)
    return [round(share, 4) for share in (place.left, place.top, place.width, place.height)]
