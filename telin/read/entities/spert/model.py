"""SpERT (Eberts and Ulges, 2020): a span classifier and a relation classifier on one encoder.

The parameters have the original's names and shapes, so that its checkpoints load. A `refined` model adds what a
small uncased encoder needs: each word's letter case, and a hidden layer that sees a span's boundaries.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from telin.read.entities.spert.batches import MAX_SPAN_WORDS, WORD_SHAPES
from telin.read.entities.spert.config import SpertConfig

_SIZES = 100
_REFINER_WIDTH = 192


@dataclass(frozen=True)
class Encoding:
    context: Tensor
    """[sentence, hidden]: the [CLS] vectors."""
    pooled: Tensor
    """[sentence, words in the span - 1, first word, hidden]: the max-pooled spans."""

    @property
    def words(self) -> Tensor:
        return self.pooled[:, 0]

    def of(self, spans: Tensor) -> Tensor:
        sentence, start, end = spans.unbind(1)
        _, sizes, length, hidden = self.pooled.shape
        return self.pooled.view(-1, hidden).index_select(0, (sentence * sizes + end - start - 1) * length + start)


class Spert(nn.Module):
    """Spans are rows of (sentence, first word, word after the last)."""

    def __init__(self, encoder: Any, config: SpertConfig) -> None:
        super().__init__()
        self.config = config
        self.bert = encoder
        hidden, size = encoder.config.hidden_size, config.size_embedding
        classes, pair_width = len(config.entity_types) + 1, 3 * hidden + 2 * size
        self.size_embeddings = nn.Embedding(_SIZES, size)
        self.entity_classifier = nn.Linear(2 * hidden + size, classes)
        self.rel_classifier = nn.Linear(pair_width, len(config.relation_types))
        self.dropout = nn.Dropout(0.2)
        if config.refined:
            self.shape_embeddings = nn.Embedding(WORD_SHAPES, encoder.get_input_embeddings().embedding_dim)
            nn.init.zeros_(self.shape_embeddings.weight)
            self.boundaries = nn.Linear(3 * hidden, 2 * _REFINER_WIDTH)
            self.inside = nn.Linear(hidden + size, _REFINER_WIDTH)
            self.entity_refiner = nn.Linear(_REFINER_WIDTH, classes)
            self.rel_refiner = nn.Sequential(
                nn.Linear(pair_width, _REFINER_WIDTH), nn.GELU(), nn.Linear(_REFINER_WIDTH, len(config.relation_types))
            )

    def encode(self, pieces: Tensor, attention: Tensor, shapes: Tensor, word_pieces: Tensor) -> Encoding:
        embedded = self.bert.get_input_embeddings()(pieces)
        if self.config.refined:
            embedded = embedded + self.shape_embeddings(shapes)
        states = self.bert(inputs_embeds=embedded, attention_mask=attention).last_hidden_state
        words = functional.embedding(word_pieces, functional.pad(states.flatten(0, 1), (0, 0, 1, 0))).amax(2)
        pooled, padded = [words], functional.pad(words, (0, 0, 0, MAX_SPAN_WORDS))
        for offset in range(1, MAX_SPAN_WORDS):
            pooled.append(torch.maximum(pooled[-1], padded[:, offset : offset - MAX_SPAN_WORDS]))
        return Encoding(states[:, 0], torch.stack(pooled, 1))

    def classify_spans(self, encoding: Encoding, spans: Tensor) -> Tensor:
        sentence, start, end = spans.unbind(1)
        inside = torch.cat([encoding.of(spans), self.size_embeddings(end - start)], 1)
        # One linear layer over [context, inside], with the context's share worked out once a sentence.
        weight, hidden = self.entity_classifier.weight, encoding.context.shape[1]
        context = functional.linear(self.dropout(encoding.context), weight[:, :hidden], self.entity_classifier.bias)
        logits = context[sentence] + functional.linear(inside, weight[:, hidden:])
        if not self.config.refined:
            return logits
        padded = functional.pad(self.dropout(encoding.words), (0, 0, 1, 1))
        opening, closing = self.boundaries(torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], 2)).chunk(2, 2)
        seen = opening[sentence, start] + closing[sentence, end - 1] + self.inside(inside)
        refinement: Tensor = self.entity_refiner(functional.gelu(seen))
        return logits + refinement

    def classify_pairs(self, encoding: Encoding, heads: Tensor, tails: Tensor) -> Tensor:
        position = torch.arange(encoding.words.shape[1], device=heads.device)
        after, before = torch.minimum(heads[:, 2], tails[:, 2]), torch.maximum(heads[:, 1], tails[:, 1])
        # The words between the two, the last repeated: a mask over the sentence takes ONNX Runtime twice as long.
        between = torch.minimum(after[:, None] + position, before[:, None] - 1).clamp(min=0)
        context = functional.embedding(heads[:, :1] * position.shape[0] + between, encoding.words.flatten(0, 1)).amax(1)
        sizes = [self.size_embeddings(spans[:, 2] - spans[:, 1]) for spans in (heads, tails)]
        pair = self.dropout(
            torch.cat([context * (after < before)[:, None], encoding.of(heads), encoding.of(tails), *sizes], 1)
        )
        logits: Tensor = self.rel_classifier(pair)
        return logits + self.rel_refiner(pair) if self.config.refined else logits


def fast_precision(device: torch.device) -> torch.autocast:
    """bf16 where the processor has instructions for it; elsewhere it is slower than fp32."""
    native = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)
