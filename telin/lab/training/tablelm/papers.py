"""The tables of labelled papers, with their pairs and the roles of their texts, kept apart by paper."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from telin.io.files.catalogue import shipped_catalogue
from telin.lab.evaluation.cell_labels import UNLABELLED, read_labels
from telin.lab.evaluation.tuples.labelled import LabelledGrid, labelled_grid
from telin.lab.training.linker import Material, shelved
from telin.lab.training.linker.papers import Report, Shelf, lot
from telin.lab.training.linker.truth import Truth
from telin.lab.training.tablelm.carriers import labelled_pairs
from telin.lab.training.tablelm.words import Split
from telin.lab.training.tablelm.work import file_key, kept
from telin.link.glossary import Glossary
from telin.link.propose.frames import frame_of
from telin.read.arxiv_ids import unversioned
from telin.read.pdf import open_pdf
from telin.read.tuples.header_paths import header_path_tuples
from telin.read.tuples.tablelm.picture import grid_size, table_picture
from telin.records import Cell, NumericTuple, Paper, PaperTable, Table
from telin.run.inputs import find_pdfs

_HELD_OUT_SHARE = 0.1
_MOST_TURNED_ROWS = 14

PaperTables = dict[Split, list[LabelledGrid]]


def split_of(paper: str) -> Split:
    return {0: Split.DEV, 1: Split.TEST}.get(int(lot(paper, "TableLM split") / _HELD_OUT_SHARE), Split.TRAIN)


def paper_tables(material: Material, report: Report) -> PaperTables:
    """The work folder keeps them, and the papers as they were read."""
    labels = [file_key(path) for path in sorted(material.labels.glob("*.csv*"))]
    key = zlib.crc32(repr((labels, [str(path.resolve()) for path in (*material.pdfs, *material.latex)])).encode())
    return kept(material.work / f"paper-tables-{key:08x}", PaperTables, partial(_paper_tables, material, report))


def _paper_tables(material: Material, report: Report) -> PaperTables:
    shelf, labels, glossary = Shelf(material.work), read_labels(material.labels), Glossary(shipped_catalogue())
    pdfs, latex = shelved(material, shelf, labels, report)
    paths = {unversioned(path.stem): path for path in (find_pdfs(material.pdfs) if pdfs else ())}
    tables: PaperTables = {split: [] for split in Split}
    for name in (*pdfs, *latex):
        paper = shelf[name]
        tables[split_of(name)] += _grids(paper, Truth(name, paper, labels, glossary), glossary, paths.get(name))
    return tables


def _grids(paper: Paper, truth: Truth, glossary: Glossary, pdf: Path | None) -> Iterator[LabelledGrid]:
    with open_pdf(pdf) if pdf else nullcontext() as document:
        for item in (item for item in paper.tables if item.number in truth.kinds):
            grid = paper_grid(item.number, item.table, truth, glossary)
            if grid.links or grid.roles:
                pixels = table_picture(grid.table, document.page(item.table.page)).tobytes() if document else b""
                yield replace(grid, pixels=pixels)


def paper_grid(number: int, table: Table, truth: Truth, glossary: Glossary) -> LabelledGrid:
    """Nothing in it comes from a TableLM: where the labels are silent, the header paths say whose role is asked."""
    found = zip(table.cells, truth.of_cells(number, table.cells), strict=True)
    links, unknown = labelled_pairs(table, {cell: one for cell, one in found if one and one.kind != UNLABELLED})
    described = defaultdict(list, {value: list(cells) for value, cells in links.items()})
    for path in header_path_tuples(table):
        described[path.cell] += [cell for cell in path.descriptions if cell in unknown.get(path.cell, (cell,))]
    tuples = tuple(NumericTuple(value, tuple(cells)) for value, cells in described.items() if cells)
    frame = frame_of(PaperTable(number, table, tuples), partial(glossary.find, prose=False))
    roles = {label.cell: role for label in frame.labels if (role := truth.role(frame, label)) is not None}
    return replace(labelled_grid(table.cells, links, table.ruled_rows, unknown, roles), partial=True)


def turned(grid: LabelledGrid) -> LabelledGrid:
    """A small table without titles gets its rows and columns swapped, as few papers print them."""
    cells = grid.table.cells
    has_titles = any(cell.col == 0 and cell.col_span > 2 for cell in cells)
    if has_titles or not grid.links or grid_size(grid.table)[0] > _MOST_TURNED_ROWS:
        return grid
    swapped = [Cell(cell.col, cell.row, cell.text, cell.col_span, cell.row_span, cell.bold) for cell in cells]
    links, unknown = (
        {swapped[value]: [swapped[index] for index in found] for value, found in pairs.items()}
        for pairs in (grid.links, grid.unknown)
    )
    roles = {swapped[index]: role for index, role in grid.roles.items()}
    return replace(labelled_grid(swapped, links, [min(value.row for value in links)], unknown, roles), partial=True)
