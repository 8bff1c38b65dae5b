"""TableLM's role head: what each head and label is, from the encoder's vectors and those of its row and column."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from telin.errors import TelinError
from telin.read.tuples import ROLES_FILE
from telin.read.tuples.tablelm.lines import Array
from telin.records import Cell, CellRoles

_DECIMALS = 2


class Encoded(NamedTuple):
    """A table's texts, each with its vector."""

    cells: Sequence[Cell]
    vectors: Array


def neighbours(cells: Sequence[Cell]) -> Array:
    """By row, column and table: each cell's weights for a mean over the others there."""
    top, bottom, left, right = np.array([(c.row, c.rows.stop, c.col, c.cols.stop) for c in cells]).T
    rows, columns = (
        (start[:, None] < stop) & (start < stop[:, None]) for start, stop in ((top, bottom), (left, right))
    )
    shared = np.stack([rows, columns, np.ones_like(rows)]) & ~np.eye(len(top), dtype=bool)
    return np.asarray(shared / np.maximum(shared.sum(axis=2, keepdims=True), 1), dtype=np.float32)


def role_logits(
    weights: Mapping[str, Any], vectors: Any, neighbours: Any, dropout: Callable[[Any], Any] = lambda same: same
) -> Any:
    """Of numpy's arrays in a run, and of torch's in training."""
    hidden = (dropout(vectors) @ weights["cell"] + weights["cell_bias"]).clip(min=0)
    around = ((neighbours @ dropout(hidden)) @ weights["around"]).sum(0)
    mixed = (dropout(hidden) @ weights["own"] + around + weights["mixed_bias"]).clip(min=0)
    return dropout(mixed) @ weights["role"] + weights["role_bias"]


def tag_roles(weights: Mapping[str, Array], encoded: Encoded) -> tuple[CellRoles, ...]:
    if not encoded.cells:
        return ()
    logits = role_logits(weights, encoded.vectors, neighbours(encoded.cells)).astype(np.float64)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares = np.round(odds / odds.sum(axis=1, keepdims=True), _DECIMALS).tolist()
    return tuple(CellRoles(cell.row, cell.col, tuple(one)) for cell, one in zip(encoded.cells, shares, strict=True))


def load_role_head(checkpoint: Path) -> dict[str, Array]:
    """Empty for a checkpoint that has none."""
    try:
        return load_file(checkpoint / ROLES_FILE) if (checkpoint / ROLES_FILE).is_file() else {}
    except (OSError, SafetensorError) as error:
        raise TelinError(f"{checkpoint / ROLES_FILE}: the role head cannot be loaded: {error}") from error
