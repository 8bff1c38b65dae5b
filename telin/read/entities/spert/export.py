"""SpERT's two steps as graphs. The choice of spans, between them, is left to `predict`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor, nn

from telin.read.entities.spert.batches import make_batch
from telin.read.entities.spert.checkpoints import load_spert
from telin.read.entities.spert.config import write_config
from telin.read.entities.spert.model import Encoding, Spert
from telin.read.entities.spert.network import PAIRS, SPANS, Network
from telin.read.entities.spert.predict import candidates_of
from telin.read.runtime.graphs import Traceable, in_torch, write_bundle

_EXAMPLES = (
    ("We tag names in Finnish news .", "It works ."),
    ("A parser", "Our model , TernLM-XL-2 , has the lowest perplexity on two sets of English text .", "See below"),
)


class _Step(nn.Module):
    def __init__(self, model: Spert) -> None:
        super().__init__()
        self.model = model.eval()


class _Spans(_Step):
    def forward(
        self, pieces: Tensor, attention: Tensor, shapes: Tensor, word_pieces: Tensor, candidates: Tensor
    ) -> tuple[Tensor, Tensor]:
        encoding = self.model.encode(pieces, attention, shapes, word_pieces)
        return self.model.classify_spans(encoding, candidates).softmax(1), encoding.pooled


class _Pairs(_Step):
    def forward(self, pooled: Tensor, pairs: Tensor) -> tuple[Tensor]:
        without_context = Encoding(pooled.new_zeros(0), pooled)
        return (self.model.classify_pairs(without_context, pairs[:, 0], pairs[:, 1]).sigmoid(),)


def as_network(model: Spert, tokenizer: Tokenizer) -> Network:
    """In torch, as it stands: for a training's validation, and to hold an export against."""
    pairs = in_torch(_Pairs(model)) if model.config.relation_types else None
    return Network(model.config, tokenizer, in_torch(_Spans(model)), pairs)


def export(source: Path, folder: Path, weights_in: Sequence[Path] = ()) -> None:
    model, tokenizer = load_spert(source)
    batches = [make_batch(tokenizer, [text.split() for text in texts]) for texts in _EXAMPLES]
    inputs = [(*batch, candidates_of(batch)) for batch in batches]
    modules = {SPANS: Traceable(_Spans(model), *inputs)}
    if model.config.relation_types:
        pairs = ((in_torch(_Spans(model))(*one)[1], _some_pairs(one[-1])) for one in inputs)
        modules[PAIRS] = Traceable(_Pairs(model), *pairs)
    write_bundle(folder, modules, tokenizer, weights_in)
    write_config(model.config, folder)


def _some_pairs(candidates: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each span with the first of its sentence."""
    return np.stack([candidates * [1, 0, 0] + [0, 0, 1], candidates], axis=1)
