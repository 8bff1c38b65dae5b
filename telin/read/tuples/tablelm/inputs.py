"""A window as the arrays that the network takes."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from telin.read.tuples.tablelm.layout import Layout
from telin.read.tuples.tablelm.lines import Array
from telin.read.tuples.tablelm.picture import SLOT_HEIGHT, Picture
from telin.read.tuples.tablelm.windows import Window

MOST_LINES, MOST_SPAN = 64, 8
PAIR_FEATURES = 4

T = TypeVar("T")


class CellInputs(NamedTuple, Generic[T]):
    places: T
    """Each cell's row, column, row span and column span, within the window."""
    shapes: T
    rows: T
    """1 where a cell covers a row of the window."""
    columns: T


class TextInputs(NamedTuple, Generic[T]):
    tokens: T
    positions: T
    """Within the token's cell."""
    owners: T
    """Each token's cell."""
    separators: T
    """Each cell's first token."""
    pixels: T


class PairInputs(NamedTuple, Generic[T]):
    row_relations: T
    column_relations: T
    direct: T
    """By value and text: the same row, the same column, on the value's header path, and whether it has one."""


class Inputs(NamedTuple, Generic[T]):
    sequence: TextInputs[T]
    texts: CellInputs[T]
    values: CellInputs[T]
    pairs: PairInputs[T]


def flattened(inputs: Inputs[T]) -> list[T]:
    """In the order of the exported graph's inputs."""
    return [*inputs.sequence, *inputs.texts, *inputs.values, *inputs.pairs]


def window_inputs(layout: Layout, picture: Picture, window: Window) -> Inputs[Array]:
    cells = np.r_[window.texts, window.values]
    rows, columns = np.unique(layout.rows.start[cells]), np.unique(layout.columns.start[cells])
    texts, values = (_cell_inputs(layout, chosen, rows, columns) for chosen in (window.texts, window.values))
    pixels = picture[rows][:, :, columns].reshape(len(rows) * SLOT_HEIGHT, -1)
    sequence = text_inputs([layout.tokens[index] for index in window.texts.tolist()], pixels)
    linked = np.zeros((len(window.values), len(layout.cells)), dtype=bool)
    for row, value in zip(linked, window.values.tolist(), strict=True):
        row[layout.paths.get(value, [])] = True
    linked = linked[:, window.texts]
    has_path = np.broadcast_to(linked.any(axis=1, keepdims=True), linked.shape)
    direct = (values.rows @ texts.rows.T > 0, values.columns @ texts.columns.T > 0, linked, has_path)
    relations = layout.rows.relations(rows, window.texts), layout.columns.relations(columns, window.texts)
    return Inputs(sequence, texts, values, PairInputs(*relations, np.stack(direct, axis=-1, dtype=np.float32)))


def text_inputs(tokens: list[list[int]], pixels: Array) -> TextInputs[Array]:
    lengths = np.array([len(ids) for ids in tokens])
    separators, owners = np.cumsum(lengths) - lengths, np.repeat(np.arange(len(tokens)), lengths)
    positions = np.arange(lengths.sum()) - separators[owners]
    return TextInputs(np.concatenate(tokens), positions, owners, separators, pixels.astype(np.float32) / 128)


def _cell_inputs(layout: Layout, cells: Array, rows: Array, columns: Array) -> CellInputs[Array]:
    covers = layout.rows.cover(cells, rows), layout.columns.cover(cells, columns)
    starts = [np.minimum(cover.argmax(axis=1), MOST_LINES - 1) for cover in covers]
    spans = [np.minimum(axis.stop[cells] - axis.start[cells], MOST_SPAN) - 1 for axis in (layout.rows, layout.columns)]
    places = np.stack([*starts, *spans], axis=1)
    return CellInputs(places, layout.shapes[cells], *(cover.astype(np.float32) for cover in covers))
