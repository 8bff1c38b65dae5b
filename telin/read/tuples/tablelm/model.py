"""TableLM (Yang, Cao and Luo, 2022), as a function of one window's tensors."""

from typing import Any

import torch
from torch import Tensor, nn

from telin.read.tuples.tablelm.config import TableLmConfig
from telin.read.tuples.tablelm.inputs import MOST_LINES, MOST_SPAN, CellInputs, Inputs, TextInputs
from telin.read.tuples.tablelm.layout import SHAPE_FEATURES
from telin.read.tuples.tablelm.lines import Array
from telin.read.tuples.tablelm.pairs import WIDTH, PairClassifier
from telin.read.tuples.tablelm.picture import SLOT_HEIGHT, SLOT_WIDTH

_CHANNELS = 64


class Vision(nn.Module):
    """A CNN over the pixels, then one over the places of the grid. A cell gets the mean of its places."""

    def __init__(self, size: int) -> None:
        super().__init__()
        slot = (SLOT_HEIGHT // 4, SLOT_WIDTH // 4)
        self.pixels = nn.Sequential(
            *(nn.Conv2d(1, 8, 4, 2, 1), nn.ReLU(), nn.Conv2d(8, 16, 3, 2, 1), nn.ReLU()),
            *(nn.Conv2d(16, _CHANNELS, slot, slot), nn.ReLU()),
        )
        self.places = nn.Sequential(
            nn.Conv2d(_CHANNELS, _CHANNELS, 3, padding=1), nn.ReLU(), nn.Conv2d(_CHANNELS, _CHANNELS, 3, padding=1)
        )
        self.tokens = nn.Sequential(nn.LayerNorm(_CHANNELS), nn.Linear(_CHANNELS, size))

    def forward(self, pixels: Tensor, cells: CellInputs[Tensor]) -> Tensor:
        places = self.pixels(pixels[None, None])
        places = (places + self.places(places))[0].flatten(1)
        covered = (cells.rows[:, :, None] * cells.columns[:, None]).flatten(1)
        return self.tokens(covered @ places.T / covered.sum(1, keepdim=True))  # type: ignore[no-any-return]


class TableLm(nn.Module):
    # Word embeddings are small, and a new embedding must not drown them.
    _SCALE = 0.05

    def __init__(self, encoder: Any, config: TableLmConfig) -> None:
        super().__init__()
        self.config, self.bert = config, encoder
        self.size = size = int(encoder.config.hidden_size)
        self.role_size = 2 * size + SHAPE_FEATURES
        self.classifier = PairClassifier(size)
        self.places = nn.ModuleList(
            nn.Embedding(count, size) for count in (MOST_LINES, MOST_LINES, MOST_SPAN, MOST_SPAN)
        )
        self.shapes = nn.Linear(SHAPE_FEATURES, size)
        self.segments = nn.Parameter(torch.zeros(2, size))
        self.vis, self.num = nn.Parameter(torch.randn(1, size)), nn.Parameter(torch.randn(1, size))
        self.vision = Vision(size) if config.vision else None
        self.cell_norm, self.value_norm = nn.LayerNorm(size), nn.LayerNorm(size)
        self.numerical_attention = nn.MultiheadAttention(size, encoder.config.num_attention_heads)
        self.value_context, self.text_context = nn.Linear(size, WIDTH, bias=False), nn.Linear(size, WIDTH, bias=False)
        # The classifier is first trained alone, and must not be upset when the encoder joins it.
        for context in (self.value_context, self.text_context):
            nn.init.zeros_(context.weight)
        for weight in self.places.parameters():
            nn.init.normal_(weight, std=0.1)

    def forward(self, inputs: Inputs[Tensor]) -> tuple[Tensor, Tensor]:
        """By value and text, the logit that the text describes the value; and each text's vector for the role head."""
        sequence = inputs.sequence
        hidden, owners, texts = self.encode(sequence, inputs.texts, look=True)
        own = (sequence.owners == torch.arange(sequence.separators.shape[0])[:, None]).float()
        tokens = self.bert.get_input_embeddings()(sequence.tokens), hidden[: sequence.tokens.shape[0]]
        words, in_context = (nn.functional.layer_norm(own @ vectors, [self.size]) for vectors in tokens)
        for_roles = torch.cat([words, (in_context + texts) / 2, inputs.texts.shapes], dim=1)
        return self._pairs(inputs, hidden, owners, texts), for_roles

    def _pairs(self, inputs: Inputs[Tensor], hidden: Tensor, owners: Tensor, texts: Tensor) -> Tensor:
        values = inputs.values
        queries = self._normed(self._SCALE * (self.num + self._placed(values)), torch.zeros_like(values.places[:, 0]))
        unseen = _hidden_from(values, inputs.texts)[:, owners]
        attended, _ = self.numerical_attention(queries, hidden, hidden, attn_mask=unseen, need_weights=False)
        return self.classify(self.value_context(self.value_norm(queries + attended)), self.text_context(texts), inputs)

    def classify(self, values: Tensor, texts: Tensor, inputs: Inputs[Tensor]) -> Tensor:
        sequence = inputs.sequence
        own = (sequence.owners == torch.arange(sequence.separators.shape[0])[:, None]) & (sequence.positions > 0)
        words = nn.functional.normalize(own.float() @ self.bert.get_input_embeddings()(sequence.tokens))
        logits: Tensor = self.classifier(values, texts, 3 * nn.functional.dropout(words, 0.3, self.training), inputs)
        return logits

    def encode(self, sequence: TextInputs[Tensor], cells: CellInputs[Tensor], *, look: bool) -> tuple[Tensor, ...]:
        """Each token's hidden vector and its cell, and each cell's vector (Eq. 2). [VIS] has the cell -1."""
        placed, length = self._placed(cells), sequence.tokens.shape[0]
        words = self.bert.get_input_embeddings()(sequence.tokens)
        parts = [words + self._SCALE * (placed[sequence.owners] + self.segments[0]), self._SCALE * self.vis]
        owners = [sequence.owners, sequence.owners.new_full((1,), -1)]
        vision = self.vision if look else None
        if vision:
            parts.append(self._SCALE * (vision(sequence.pixels, cells) + placed + self.segments[1]))
            owners.append(torch.arange(placed.shape[0]))
        owner = torch.cat(owners)
        hidden = self._normed(torch.cat(parts), torch.cat([sequence.positions, torch.zeros_like(owner[length:])]))
        mask = nn.functional.pad(_hidden_from(cells, cells), (0, 0, 0, 1))[owner][:, owner]
        for layer in self.bert.encoder.layer:
            hidden = layer(hidden[None], mask[None, None])[0]
        own = hidden[sequence.separators]
        return hidden, owner, self.cell_norm(own + hidden[length + 1 :] if vision else own)

    def _placed(self, cells: CellInputs[Tensor]) -> Tensor:
        embedded = [embedding(cells.places[:, index]) for index, embedding in enumerate(self.places)]
        return torch.stack([self.shapes(cells.shapes), *embedded]).sum(0)

    def _normed(self, embedded: Tensor, positions: Tensor) -> Tensor:
        normed: Tensor = self.bert.embeddings(
            inputs_embeds=embedded[None], position_ids=positions[None], token_type_ids=torch.zeros_like(positions)[None]
        )
        return normed[0]


def _hidden_from(cells: CellInputs[Tensor], texts: CellInputs[Tensor]) -> Tensor:
    """-inf where a cell shares no row or column with a text. The last column is [VIS], which all can see."""
    shared = cells.rows @ texts.rows.T + cells.columns @ texts.columns.T
    return nn.functional.pad(torch.zeros_like(shared).masked_fill(shared == 0, -torch.inf), (0, 1))


def as_tensors(inputs: Inputs[Array]) -> Inputs[Tensor]:
    parts: tuple[Any, ...] = inputs
    return Inputs(*(type(part)(*map(torch.from_numpy, part)) for part in parts))
