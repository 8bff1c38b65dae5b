"""Labelled windows, and the losses of their pairs (Eq. 5) and their roles."""

import random
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from telin.lab.evaluation.tuples.labelled import LabelledGrid
from telin.lab.training.linker.role_head import UNKNOWN_ROLE, new_head, role_losses
from telin.read.tuples.tablelm.inputs import CellInputs, Inputs, window_inputs
from telin.read.tuples.tablelm.layout import Layout
from telin.read.tuples.tablelm.lines import Array
from telin.read.tuples.tablelm.model import TableLm, as_tensors
from telin.read.tuples.tablelm.pairs import WIDTH
from telin.read.tuples.tablelm.picture import SLOT_HEIGHT
from telin.read.tuples.tablelm.roles import neighbours
from telin.read.tuples.tablelm.windows import windows
from telin.records import Cell

_MOST_VALUES = 48
_MASKED_CELLS, _ROLE_WEIGHT = 0.1, 0.2


@dataclass(frozen=True, slots=True)
class Example:
    inputs: Inputs[Array]
    true: Array
    unknown: Array
    texts: list[Cell]
    roles: Array


def one_window(grid: LabelledGrid, tokenizer: Any, tokens: int, rng: random.Random, *, pixels: bool) -> Example | None:
    """None if the table has no pair to classify."""
    layout = Layout(grid.table, tokenizer)
    if not (parts := list(windows(layout, tokens))):
        return None
    window = rng.choices(parts, [len(part.values) for part in parts])[0]
    picture = grid.picture if pixels else np.zeros((layout.rows.count, SLOT_HEIGHT, layout.columns.count, 1), np.uint8)
    true, unknown = (
        np.array([[text in pairs.get(value, ()) for text in window.texts.tolist()] for value in window.values.tolist()])
        for pairs in (grid.links, grid.unknown)
    )
    if grid.partial:
        unknown[~np.isin(window.values, list(grid.links))] = True
    texts = window.texts.tolist()
    roles = np.array([grid.roles.get(text, UNKNOWN_ROLE) for text in texts])
    return Example(window_inputs(layout, picture, window), true, unknown, [layout.cells[text] for text in texts], roles)


def classifier_loss(model: TableLm, example: Example, rng: random.Random) -> Tensor:
    """The encoder is not asked."""
    example = _with_few_values(example, rng)
    return _pair_loss(model.classify(torch.zeros(WIDTH), torch.zeros(WIDTH), as_tensors(example.inputs)), example)


class FineTuning(nn.Module):
    """The whole model and the role head, on both losses."""

    def __init__(self, model: TableLm, mask_token: int) -> None:
        super().__init__()
        self.model, self._mask_token = model, mask_token
        self.head = nn.ParameterDict(new_head(model.role_size))

    def forward(self, example: Example, rng: random.Random) -> Tensor:
        example = _with_few_values(example, rng)
        inputs, known = as_tensors(example.inputs), int((example.roles != UNKNOWN_ROLE).sum())
        if not known:
            return _pair_loss(self.model(inputs)[0], example)
        # A hidden name cannot be learned by heart: its row and column must tell its role.
        sequence = inputs.sequence
        masked = (torch.rand(len(example.texts)) < _MASKED_CELLS)[sequence.owners] & (sequence.positions > 0)
        sequence = sequence._replace(tokens=sequence.tokens.masked_fill(masked, self._mask_token))
        logits, vectors = self.model(inputs._replace(sequence=sequence))
        around, roles = torch.from_numpy(neighbours(example.texts)), torch.from_numpy(example.roles)
        role_loss: Tensor = role_losses(dict(self.head), vectors, around, roles).sum() / known**0.5
        return _pair_loss(logits, example) + _ROLE_WEIGHT * role_loss


def _with_few_values(example: Example, rng: random.Random) -> Example:
    count, whole = len(example.true), example.inputs
    chosen = rng.sample(range(count), min(count, _MOST_VALUES))
    values = CellInputs(*(array[chosen] for array in whole.values))
    inputs = whole._replace(values=values, pairs=whole.pairs._replace(direct=whole.pairs.direct[chosen]))
    return replace(example, inputs=inputs, true=example.true[chosen], unknown=example.unknown[chosen])


def _pair_loss(logits: Tensor, example: Example) -> Tensor:
    """The mean over the values, of the sum over their pairs."""
    losses = functional.binary_cross_entropy_with_logits(
        logits, torch.from_numpy(example.true).float(), reduction="none"
    )
    return losses.masked_fill(torch.from_numpy(example.unknown), 0).sum(dim=1).mean()
