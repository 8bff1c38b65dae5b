"""SpERT's entities and relations for sentences that are already split into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from typing import Any

import torch
from torch import Tensor

from telin.entities.spert.batches import make_batch, rough_length
from telin.entities.spert.model import Encoding, Spert, candidate_spans, fast_precision

RELATION_THRESHOLD = 0.4
_BATCH_PIECES = 768
_PAIRS_AT_ONCE = 64


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    probabilities: tuple[float, ...]
    """One for each of the model's entity types."""


@dataclass(frozen=True)
class Link:
    """`head` and `tail` index the sentence's spans."""

    head: int
    tail: int
    kind: str
    probability: float


@dataclass(frozen=True)
class Prediction:
    spans: list[Span]
    links: list[Link]


def predict(model: Spert, tokenizer: Any, sentences: Sequence[Sequence[str]]) -> list[Prediction]:
    device = model.size_embeddings.weight.device
    predictions = {}
    with torch.inference_mode(), fast_precision(device):
        for indexes in _batches_by_length(sentences):
            batch = make_batch(tokenizer, [sentences[index] for index in indexes], device)
            encoding = model.encode(batch)
            spans = _entities(model, encoding, batch.lengths)
            for index, found, links in zip(indexes, spans, _relations(model, encoding, spans), strict=True):
                predictions[index] = Prediction(found, links)
    return [predictions[index] for index in range(len(sentences))]


def _batches_by_length(sentences: Sequence[Sequence[str]]) -> Iterator[list[int]]:
    batch: list[int] = []
    for length, index in sorted((rough_length(words), index) for index, words in enumerate(sentences)):
        if batch and len(batch) * length > _BATCH_PIECES:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@cache
def _candidates(length: int) -> Tensor:
    return torch.tensor(candidate_spans(length))


def _entities(model: Spert, encoding: Encoding, lengths: list[int]) -> list[list[Span]]:
    """The likeliest spans that do not overlap."""
    candidates = torch.cat(
        [torch.nn.functional.pad(_candidates(length), (1, 0), value=row) for row, length in enumerate(lengths)]
    ).to(encoding.context.device)
    probabilities = model.classify_spans(encoding, candidates).float().softmax(1)
    named = probabilities.argmax(1) > 0
    found: list[list[Span]] = [[] for _ in lengths]
    for (_, *types), (row, start, end) in sorted(
        zip(probabilities[named].tolist(), candidates[named].tolist(), strict=True)
    ):
        if all(end <= other.start or other.end <= start for other in found[row]):
            found[row].append(Span(start, end, tuple(types)))
    return [sorted(spans, key=lambda span: span.start) for spans in found]


def _relations(model: Spert, encoding: Encoding, spans: list[list[Span]]) -> list[list[Link]]:
    links: list[list[Link]] = [[] for _ in spans]
    pairs = [(row, *pair) for row, found in enumerate(spans) for pair in permutations(range(len(found)), 2)]
    if not pairs:
        return links
    heads, tails = (
        torch.tensor(
            [(pair[0], spans[pair[0]][pair[side]].start, spans[pair[0]][pair[side]].end) for pair in pairs],
            device=encoding.context.device,
        )
        for side in (1, 2)
    )
    # A list of thirty names has nearly a thousand pairs, each as large as its sentence.
    chunks = zip(heads.split(_PAIRS_AT_ONCE), tails.split(_PAIRS_AT_ONCE), strict=True)
    probabilities = torch.cat([model.classify_pairs(encoding, *chunk) for chunk in chunks]).float().sigmoid()
    for index, kind in (probabilities >= RELATION_THRESHOLD).nonzero().tolist():
        row, head, tail = pairs[index]
        links[row].append(Link(head, tail, model.config.relation_types[kind], probabilities[index, kind].item()))
    return links
