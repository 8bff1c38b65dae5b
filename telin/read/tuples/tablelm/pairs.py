"""The classifier of (value, description) pairs."""

import torch
from torch import Tensor, nn

from telin.read.tuples.tablelm.inputs import PAIR_FEATURES, Inputs
from telin.read.tuples.tablelm.layout import SHAPE_FEATURES
from telin.read.tuples.tablelm.lines import RELATION_FEATURES

WIDTH, _MATCH, _BARRIERS = 96, 32, 16


class Reach(nn.Module):
    """How far a text reaches along the rows, or the columns: each line on the way may end its group."""

    def __init__(self) -> None:
        super().__init__()
        self.relation, self.match = nn.Linear(RELATION_FEATURES, WIDTH), nn.Linear(_MATCH, WIDTH)
        self.line, self.text = nn.Linear(WIDTH, WIDTH + _MATCH), nn.Linear(WIDTH, WIDTH + _MATCH)
        self.deeper, self.barriers = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, _BARRIERS)
        self.passed = nn.Linear(_BARRIERS, WIDTH)

    def forward(self, texts: Tensor, cover: Tensor, relations: Tensor) -> Tensor:
        """By line and text."""
        lines = self.line(cover.T @ texts / cover.sum(0).clamp(min=1)[:, None])[:, None]
        own = self.text(texts)[None]
        matched = self.match(lines[..., WIDTH:] * own[..., WIDTH:])
        hidden = torch.relu(self.relation(relations) + lines[..., :WIDTH] + own[..., :WIDTH] + matched)
        hidden = self.deeper(hidden)
        inside = cover.T[:, :, None]
        barriers = torch.cumsum(nn.functional.softplus(self.barriers(torch.relu(hidden)) - 2) * (1 - inside), dim=0)
        on_the_way = barriers - (barriers * inside).sum(0) / inside.sum(0)
        reach: Tensor = hidden + self.passed(torch.exp(-on_the_way.abs()))
        return reach


class PairClassifier(nn.Module):
    """Eq. 4. A layer over a concatenation is a sum of layers over its parts, each worked out once."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.values, self.texts = nn.Linear(SHAPE_FEATURES, WIDTH), nn.Linear(SHAPE_FEATURES, WIDTH)
        self.words = nn.Linear(size, WIDTH)
        self.value, self.text = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.rows, self.columns = Reach(), Reach()
        self.direct = nn.Linear(PAIR_FEATURES, WIDTH)
        self.output = nn.Sequential(nn.ReLU(), nn.Linear(WIDTH, WIDTH // 2), nn.ReLU(), nn.Linear(WIDTH // 2, 1))

    def forward(self, values: Tensor, texts: Tensor, words: Tensor, inputs: Inputs[Tensor]) -> Tensor:
        """`values` and `texts` are the cells' vectors, and `words` each text's mean word embedding."""
        values = torch.relu(values + self.values(inputs.values.shapes))
        texts = torch.relu(texts + self.words(words) + self.texts(inputs.texts.shapes))
        rows = self.rows(texts, inputs.texts.rows, inputs.pairs.row_relations) + self.text(texts)
        columns = self.columns(texts, inputs.texts.columns, inputs.pairs.column_relations)
        own_row, own_column = inputs.values.rows.argmax(1), inputs.values.columns.argmax(1)
        reach = rows.index_select(0, own_row) + columns.index_select(0, own_column)
        logits: Tensor = self.output(reach + self.value(values)[:, None] + self.direct(inputs.pairs.direct))
        return logits[..., 0] - 2
