"""All that TableLM needs to know of one table, as arrays over its cells."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from telin.read.tables.numbers import parse_numbers
from telin.read.tuples.header_paths import header_path_tuples, is_label
from telin.read.tuples.tablelm.lines import LINE_FEATURES, TOTAL, Lines
from telin.read.tuples.tablelm.split import YEAR, split_cells
from telin.records import Cell, Table

SHAPE_FEATURES = 27 + 2 * LINE_FEATURES
MOST_CELL_TOKENS = 8
GRAND_TOTAL = re.compile(r"Total|All\b")
_LAST_TOKENS = 3
_CITATION = re.compile(r"(?<=\S)\s*(?:\[[\d,;\s–-]+\]|[(\[][A-Z][^()\[\]]*(?:19|20)\d\d[a-z]?[)\]])")


class CellTokenizer(NamedTuple):
    pieces: Tokenizer
    separator: int
    mask: int


class Layout:
    def __init__(self, table: Table, tokenizer: CellTokenizer) -> None:
        self.cells = cells = table.cells
        sets = split_cells(cells)
        self.is_value = np.array([cell in sets.values for cell in cells])
        self.rows = Lines(cells, sets, table.ruled_rows, across=False)
        self.columns = Lines(cells, sets, (), across=True)
        self.is_text = self.rows.is_text
        texts = np.flatnonzero(self.is_text).tolist()
        self.tokens = dict(zip(texts, _tokens([cells[index].text for index in texts], tokenizer), strict=True))
        """Of each text: [SEP], then its start and its end."""
        index = {cell: number for number, cell in enumerate(cells)}
        paths = header_path_tuples(table)
        self.paths = {index[found.cell]: [index[cell] for cell in found.descriptions] for found in paths}
        repeats = Counter(cell.text for cell in cells)
        whole_table = (any(cell.text != cell.text.lower() for cell in sets.texts), bool(table.ruled_rows))
        shapes = [(*_shape(cell, self.columns.count), repeats[cell.text] > 1, *whole_table) for cell in cells]
        lines = [axis.features[axis.start] for axis in (self.rows, self.columns)]
        self.shapes = np.column_stack([np.array(shapes), self.is_text, *lines]).astype(np.float32)


def _tokens(texts: Sequence[str], tokenizer: CellTokenizer) -> list[list[int]]:
    # TeX's delta is read as the increment sign, which vocabularies lack.
    plain = [_CITATION.sub("", text).replace("∆", "Δ") for text in texts]
    pieces = [tokenizer.pieces.encode(text, add_special_tokens=False).ids for text in plain]
    first = MOST_CELL_TOKENS - _LAST_TOKENS
    return [[tokenizer.separator, *ids[:first], *ids[first:][-_LAST_TOKENS:]] for ids in pieces]


def _shape(cell: Cell, columns: int) -> tuple[float, ...]:
    text, number = cell.text, next(iter(parse_numbers(cell.text)), None)
    figures: tuple[float, ...] = (0,) * 7
    if number:
        size = min(math.log10(1 + abs(float(number.value))), 8) / 4
        decimals = min(len(number.value.partition(".")[2]), 4) / 2
        signed = number.signed or number.value.startswith("-")
        figures = (1, size, decimals, signed, bool(number.unit), bool(number.spread), number.value[-1] in "05")
    return (
        *figures,
        *(cell.bold, cell.indent > 0, min(cell.indent, 30) / 15, cell.col_span == columns, cell.cols.stop == columns),
        *(bool(YEAR.match(text)), bool(TOTAL.search(text)), is_label(cell), bool(_CITATION.search(text))),
        *(text[:1].isupper(), text.isupper(), text.startswith(("+", "-", "−", "–")), text.startswith("(")),
        *(text.endswith(":"), bool(GRAND_TOTAL.match(text)), math.log1p(min(len(text), 200)) / 4),
    )
