"""A table's tuples from TableLM's pairs, and the roles of its texts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from telin.read.pdf import Page
from telin.read.runtime.bundle import Bundle
from telin.read.runtime.cache import exported
from telin.read.runtime.hub import encoder_folder
from telin.read.runtime.runtime import Graph, Runtime
from telin.read.runtime.shipped import shipped_model
from telin.read.runtime.timing import timed
from telin.read.tables.numbers import parse_numbers
from telin.read.tuples.tablelm.config import read_config, tablelm_sources
from telin.read.tuples.tablelm.inputs import flattened, window_inputs
from telin.read.tuples.tablelm.layout import CellTokenizer, Layout
from telin.read.tuples.tablelm.lines import Array
from telin.read.tuples.tablelm.picture import Picture, table_picture
from telin.read.tuples.tablelm.roles import Encoded, load_role_head, tag_roles
from telin.read.tuples.tablelm.windows import windows
from telin.records import Cell, NumericTuple, PaperTable, Table

WINDOW_TOKENS = 512
GRAPH = "tablelm"
_EXPORT_CODE = ("checkpoints.py", "export.py", "inputs.py", "model.py", "pairs.py")


@dataclass(frozen=True)
class TableLmExtractor:
    graph: Graph
    tokenizer: CellTokenizer
    role_head: Mapping[str, Array] = field(default_factory=dict)

    @timed("TableLM")
    def extract(self, number: int, table: Table, page: Page | None) -> PaperTable:
        if not any(parse_numbers(cell.text) for cell in table.cells):
            return PaperTable(number, table, ())
        tuples, encoded = self.from_picture(table, table_picture(table, page))
        return PaperTable(number, table, tuples, roles=tag_roles(self.role_head, encoded) if self.role_head else ())

    def from_picture(self, table: Table, picture: Picture) -> tuple[tuple[NumericTuple, ...], Encoded]:
        layout, cells, found, vectors = Layout(table, self.tokenizer), table.cells, {}, dict[int, Array]()
        for window in windows(layout, WINDOW_TOKENS):
            logits, texts = self.graph(*flattened(window_inputs(layout, picture, window)))
            vectors |= dict(zip(window.texts.tolist(), texts, strict=True))
            for value, scores in zip(window.values.tolist(), logits, strict=True):
                if chosen := [cells[index] for index in window.texts[scores > 0] if index != value]:
                    found[value] = NumericTuple(cells[value], _in_order(cells[value], chosen, layout))
        encoded = Encoded([cells[index] for index in vectors], np.array(list(vectors.values())))
        return tuple(found[value] for value in sorted(found)), encoded


def load_extractor(checkpoint: Path, runtime: Runtime) -> TableLmExtractor:
    runtime.require_device()
    config, shipped = read_config(checkpoint), shipped_model("tablelm")
    if config == read_config(shipped):
        bundle = Bundle(shipped, [checkpoint, encoder_folder(config.encoder)])
    else:
        sources = [*tablelm_sources(checkpoint), *map(Path(__file__).with_name, _EXPORT_CODE)]
        folder = exported("telin.read.tuples.tablelm.export", checkpoint, sources)
        bundle = Bundle(folder, [folder])
    tokenizer = CellTokenizer(bundle.tokenizer(), **bundle.manifest.special_tokens)
    return TableLmExtractor(bundle.graph(GRAPH, runtime), tokenizer, load_role_head(checkpoint))


def _in_order(value: Cell, descriptions: Iterable[Cell], layout: Layout) -> tuple[Cell, ...]:
    """Column heads from the top, a head that is spoken of before the value's own; then titles; then row labels."""
    rows, columns = layout.rows, layout.columns
    first_body_row = int(rows.has_numbers[1:].argmax()) + 1 if rows.count > 1 else 0

    def place(cell: Cell) -> tuple[int, ...]:
        over = cell.rows.stop <= value.row
        if rows.is_title[cell.row] and over:
            heads_follow = rows.is_head[cell.rows.stop] or (cell.col > 0 and cell.row < first_body_row)
            return (0, cell.rows.stop, 0, cell.col) if heads_follow or cell.row == 0 else (1, cell.row, cell.col)
        in_header = cell.row < first_body_row or not rows.has_values[cell.row]
        if over and (value.col in cell.cols or (in_header and cell.col > 0 and columns.has_numbers[cell.col])):
            return 0, cell.rows.stop, value.col in cell.cols, cell.col
        return 2, cell.col, cell.row

    return tuple(sorted(descriptions, key=place))
