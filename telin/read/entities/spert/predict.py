"""SpERT's entities and relations for sentences that are already split into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from telin.read.entities.spert.batches import Batch, candidate_spans, make_batch, rough_length
from telin.read.entities.spert.network import Network

RELATION_THRESHOLD = 0.4
_BATCH_PIECES = 128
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


def predict(network: Network, sentences: Sequence[Sequence[str]]) -> list[Prediction]:
    """In int8 a sentence's numbers depend a little on the others that it is given with."""
    predictions = {}
    for indexes in _batches_by_length(sentences):
        batch = make_batch(network.tokenizer, [sentences[index] for index in indexes])
        candidates = candidates_of(batch)
        probabilities, pooled = network.spans(*batch, candidates)
        spans = _entities(candidates, probabilities, len(indexes))
        for index, found, links in zip(indexes, spans, _relations(network, pooled, spans), strict=True):
            predictions[index] = Prediction(found, links)
    return [predictions[index] for index in range(len(sentences))]


def candidates_of(batch: Batch) -> NDArray[np.int64]:
    """Rows of (sentence, first word, word after the last)."""
    return np.concatenate([_candidates(length) + np.array([row, 0, 0]) for row, length in enumerate(batch.lengths)])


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
def _candidates(length: int) -> NDArray[np.int64]:
    return np.array([(0, *span) for span in candidate_spans(length)], dtype=np.int64)


def _entities(candidates: NDArray[np.int64], probabilities: NDArray[np.float32], sentences: int) -> list[list[Span]]:
    """The likeliest spans that do not overlap."""
    named = probabilities.argmax(1) > 0
    found: list[list[Span]] = [[] for _ in range(sentences)]
    for (_, *types), (row, start, end) in sorted(
        zip(probabilities[named].tolist(), candidates[named].tolist(), strict=True)
    ):
        if all(end <= other.start or other.end <= start for other in found[row]):
            found[row].append(Span(start, end, tuple(types)))
    return [sorted(spans, key=lambda span: span.start) for spans in found]


def _relations(network: Network, pooled: NDArray[np.float32], spans: list[list[Span]]) -> list[list[Link]]:
    links: list[list[Link]] = [[] for _ in spans]
    pairs = [(row, *pair) for row, found in enumerate(spans) for pair in permutations(range(len(found)), 2)]
    if not network.pairs:
        return links
    # A list of thirty names has nearly a thousand pairs, each as large as its sentence.
    for chunk in (pairs[start : start + _PAIRS_AT_ONCE] for start in range(0, len(pairs), _PAIRS_AT_ONCE)):
        ends = [[(row, spans[row][side].start, spans[row][side].end) for side in pair] for row, *pair in chunk]
        (probabilities,) = network.pairs(pooled, np.array(ends, dtype=np.int64))
        for index, kind in np.argwhere(probabilities >= RELATION_THRESHOLD).tolist():
            row, head, tail = chunk[index]
            links[row].append(Link(head, tail, network.config.relation_types[kind], float(probabilities[index, kind])))
    return links
