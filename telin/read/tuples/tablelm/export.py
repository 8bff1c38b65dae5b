"""TableLM as one graph, from a window's arrays to its logits and the vectors of its texts."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from torch import Tensor, nn

from telin.read.runtime.graphs import Traceable, write_bundle
from telin.read.tuples.tablelm.checkpoints import load_tablelm
from telin.read.tuples.tablelm.extractor import GRAPH, WINDOW_TOKENS
from telin.read.tuples.tablelm.inputs import CellInputs, Inputs, PairInputs, TextInputs, flattened, window_inputs
from telin.read.tuples.tablelm.layout import CellTokenizer, Layout
from telin.read.tuples.tablelm.lines import Array
from telin.read.tuples.tablelm.model import TableLm
from telin.read.tuples.tablelm.picture import table_picture
from telin.read.tuples.tablelm.windows import windows
from telin.records import Box, Cell, Table


class FromArrays(nn.Module):
    def __init__(self, model: TableLm) -> None:
        super().__init__()
        self.model = model

    def forward(self, *arrays: Tensor) -> tuple[Tensor, Tensor]:
        rest = iter(arrays)
        kinds: tuple[Any, ...] = TextInputs, CellInputs, CellInputs, PairInputs
        parts = (kind(*islice(rest, len(kind._fields))) for kind in kinds)
        return self.model.forward(Inputs(*parts))


def export(source: Path, folder: Path, weights_in: Sequence[Path] = ()) -> None:
    model, tokenizer = load_tablelm(source)
    whole = Traceable(FromArrays(model), _example(tokenizer, 4, 3), _example(tokenizer, 7, 5))
    special = {"separator": tokenizer.separator, "mask": tokenizer.mask}
    write_bundle(folder, {GRAPH: whole}, tokenizer.pieces, weights_in, special)


def _example(tokenizer: CellTokenizer, rows: int, columns: int) -> list[Array]:
    cells = tuple(
        Cell(row, col, f"{row}{col}.5" if row and col else f"Name {row + col}")
        for row in range(rows)
        for col in range(columns)
    )
    table = Table(1, Box(0, 0, 1, 1), cells)
    layout = Layout(table, tokenizer)
    return flattened(window_inputs(layout, table_picture(table, None), next(windows(layout, WINDOW_TOKENS))))
