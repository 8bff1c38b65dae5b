"""Invented tables typeset by TeX and read back by the PDF reader, whose mistakes stay in their grids."""

import random
import shutil
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from telin.errors import TelinError
from telin.lab.evaluation.tuples.labelled import LabelledGrid, labelled_grid
from telin.lab.latex.table_styles import Rules, random_style
from telin.lab.latex.tables import SourceTable
from telin.lab.training.splitter.tabulars import tabular_page
from telin.lab.training.splitter.typeset import read_back
from telin.lab.training.tablelm.invented import invented_table
from telin.lab.training.tablelm.words import Corpus, Split, Words
from telin.lab.training.tablelm.work import kept
from telin.options import DEFAULT_SPLITTER
from telin.read.tables.cells import grid_to_cells, ruled_rows
from telin.read.tables.grid import Grid
from telin.read.tables.reader import load_splitter
from telin.read.tables.splitting import content_to_grid
from telin.read.tuples.tablelm.picture import grid_size, table_picture
from telin.records import Cell

_BATCH_TABLES = 100
_FAMILIES = {
    Split.TRAIN: ("ptm", "ptm", "ptm", "cmr", "cmr", "ppl", "phv"),
    Split.DEV: ("pbk", "cmss"),
    Split.TEST: ("pnc", "bch", "put", "pag"),
}


def typeset_tables(corpus: Corpus, split: Split, count: int, seed: int, work: Path) -> list[LabelledGrid]:
    """`work` keeps them for reuse. One of which the reader finds no value is left out."""
    tables: list[LabelledGrid] = []
    for first in range(0, count, _BATCH_TABLES):
        size, name = min(_BATCH_TABLES, count - first), f"{split}-{seed}-{first}"
        make = partial(_typeset, corpus.words[split], split, size, random.Random(name))
        tables += kept(work / f"tables-{len(corpus.tables)}-{name}-{size}", list[LabelledGrid], make)
    return tables


def _typeset(words: Words, split: Split, count: int, rng: random.Random) -> list[LabelledGrid]:
    if not shutil.which("pdflatex"):
        raise TelinError("pdflatex is not on the PATH: install TeX Live, which typesets the tables")
    splitter = load_splitter(DEFAULT_SPLITTER)
    truths = [invented_table(words, rng, complex_only=split != Split.TRAIN) for _ in range(count)]
    pages = [_page(truth, split, rng) for truth in truths]
    tables = []
    for truth, (page, content) in zip(truths, read_back(pages), strict=True):
        if content and (read := _as_read(truth, content_to_grid(content, splitter))).links:
            tables.append(replace(read, pixels=table_picture(read.table, page).tobytes()))
    return tables


def _page(truth: LabelledGrid, split: Split, rng: random.Random) -> str:
    """Training never sees the held-out fonts, nor a table that has inner rules alone."""
    style = random_style(rng, report=False)
    if split == Split.TRAIN and style.rules == Rules.INNER:
        style = replace(style, rules=Rules.HORIZONTAL)
    elif split != Split.TRAIN and rng.random() < 0.4:
        style = replace(style, rules=Rules.INNER)
    table, (rows, columns) = truth.table, grid_size(truth.table)
    covered = {(row, col) for cell in table.cells for row in cell.rows for col in cell.cols}
    blanks = [Cell(row, col, "") for row in range(rows) for col in range(columns) if (row, col) not in covered]
    source = SourceTable((*table.cells, *blanks), "", table.ruled_rows)
    return tabular_page(source, rng, report=False, style=style, family=rng.choice(_FAMILIES[split]))


def _as_read(truth: LabelledGrid, grid: Grid) -> LabelledGrid:
    """A word's colour is the index of its true cell. A read cell stands for every cell whose words it holds."""
    cells = grid_to_cells(grid)
    by_box = {cell.box: cell for cell in cells}
    read_as = defaultdict(set)
    for block in grid.blocks:
        for word in block.words:
            read_as[word.colour].add(by_box[block.box])
    links = {
        value: {cell for index in descriptions for cell in read_as[index]} - {value}
        for number, descriptions in truth.links.items()
        for value in read_as[number]
    }
    return labelled_grid(cells, links, ruled_rows(grid))
