"""Labelled windows, and the loss of fine-tuning (Eq. 5)."""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from telin.lab.evaluation.tuples.labelled import LabelledGrid
from telin.read.tuples.tablelm.inputs import CellInputs, Inputs, window_inputs
from telin.read.tuples.tablelm.layout import Layout
from telin.read.tuples.tablelm.lines import Array
from telin.read.tuples.tablelm.model import TableLm, as_tensors
from telin.read.tuples.tablelm.pairs import WIDTH
from telin.read.tuples.tablelm.picture import SLOT_HEIGHT
from telin.read.tuples.tablelm.windows import windows

_MOST_VALUES = 48


@dataclass(frozen=True, slots=True)
class Example:
    inputs: Inputs[Array]
    true: Array
    unknown: Array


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
    return Example(window_inputs(layout, picture, window), true, unknown)


def pair_loss(model: TableLm, example: Example, rng: random.Random, *, encoded: bool) -> Tensor:
    """The mean over some of the values, of the sum over their pairs. Unless `encoded`, the encoder is not asked."""
    count, whole = len(example.true), example.inputs
    chosen = rng.sample(range(count), min(count, _MOST_VALUES))
    values = CellInputs(*(array[chosen] for array in whole.values))
    inputs = as_tensors(whole._replace(values=values, pairs=whole.pairs._replace(direct=whole.pairs.direct[chosen])))
    logits = model(inputs) if encoded else model.classify(torch.zeros(WIDTH), torch.zeros(WIDTH), inputs)
    true, unknown = torch.from_numpy(example.true[chosen]).float(), torch.from_numpy(example.unknown[chosen])
    losses = functional.binary_cross_entropy_with_logits(logits, true, reduction="none")
    return losses.masked_fill(unknown, 0).sum(dim=1).mean()
