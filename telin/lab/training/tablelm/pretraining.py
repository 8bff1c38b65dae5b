"""Pre-training: the cell contrastive loss (Eq. 3) and the whole-cell masked loss."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from telin.read.tuples.tablelm.inputs import CellInputs, TextInputs, text_inputs, window_inputs
from telin.read.tuples.tablelm.layout import SHAPE_FEATURES, Layout
from telin.read.tuples.tablelm.model import TableLm, as_tensors
from telin.read.tuples.tablelm.picture import table_picture
from telin.read.tuples.tablelm.windows import Window, windows
from telin.records import Table

_MASKED_SHARE = 0.15
_TEMPERATURE = 0.07
_PRETRAINING_TOKENS = 128


class Pretraining(nn.Module):
    def __init__(self, model: TableLm, tokenizer: Any, *, contrastive: bool) -> None:
        super().__init__()
        self.model, self._tokenizer, self._contrastive = model, tokenizer, contrastive
        self.to_word = nn.Sequential(nn.Linear(model.size, model.size), nn.GELU(), nn.LayerNorm(model.size))
        self.word_bias = nn.Parameter(torch.zeros(model.bert.config.vocab_size))

    def forward(self, tables: Sequence[Table], rng: random.Random) -> Tensor:
        in_context, masked_tokens, hidden_cells = [], [], []
        for table in tables:
            layout = Layout(table, self._tokenizer)
            whole = Window(np.flatnonzero(layout.is_text), np.array([], dtype=int))
            window = rng.choice(list(windows(layout, _PRETRAINING_TOKENS)) or [whole])
            inputs = as_tensors(window_inputs(layout, table_picture(table, None), window))
            sequence, count = inputs.sequence, len(window.texts)
            chosen = sorted(rng.sample(range(count), max(1, round(_MASKED_SHARE * count))))
            masked = torch.isin(sequence.owners, torch.tensor(chosen)) & (sequence.positions > 0)
            sequence = sequence._replace(tokens=sequence.tokens.masked_fill(masked, self._tokenizer.mask))
            hidden, _, cells = self.model.encode(sequence, inputs.texts, look=True)
            in_context.append(cells[chosen])
            masked_tokens.append(hidden[: len(masked)][masked])
            hidden_cells += [layout.tokens[index] for index in window.texts[chosen]]
        words = self.model.bert.get_input_embeddings().weight
        logits = self.to_word(torch.cat(masked_tokens)) @ words.T + self.word_bias
        true_words = torch.tensor([token for tokens in hidden_cells for token in tokens[1:]], dtype=torch.long)
        loss = functional.cross_entropy(logits, true_words, reduction="sum") / max(len(true_words), 1)
        return loss + self._cell_contrastive(torch.cat(in_context), hidden_cells) if self._contrastive else loss

    def _cell_contrastive(self, in_context: Tensor, cells: list[list[int]]) -> Tensor:
        """Each cell is read as a table of its own: in one sequence, but seeing no other."""
        count = len(cells)
        apart = CellInputs(torch.zeros(count, 4).long(), torch.zeros(count, SHAPE_FEATURES), *[torch.eye(count)] * 2)
        sequence = TextInputs(*map(torch.from_numpy, text_inputs(cells, np.zeros(0))))
        local = self.model.encode(sequence, apart, look=False)[2]
        similarity = functional.normalize(in_context) @ functional.normalize(local).T
        return functional.cross_entropy(similarity / _TEMPERATURE, torch.arange(count))
