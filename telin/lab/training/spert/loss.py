"""SpERT's joint loss, with negative sampling, on corpora that label different types."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from telin.lab.corpora import LabelledSentence
from telin.read.entities.spert.batches import MAX_SPAN_WORDS, candidate_spans, make_batch
from telin.read.entities.spert.model import Encoding, Spert

_NEGATIVE_SPANS = 100
_NEGATIVE_PAIRS = 40
_RELATION_WEIGHT = 0.3


@dataclass(frozen=True)
class Example:
    sentence: LabelledSentence
    labelled_types: frozenset[str]
    labels_relations: bool


def joint_loss(model: Spert, tokenizer: Any, examples: Sequence[Example], rng: random.Random) -> Tensor:
    device = model.size_embeddings.weight.device
    batch = make_batch(tokenizer, [example.sentence.words for example in examples])
    encoding = model.encode(*(torch.tensor(array, device=device) for array in batch))
    loss = _entity_loss(model, encoding, examples, batch.lengths, rng)
    return loss + _RELATION_WEIGHT * _relation_loss(model, encoding, examples, batch.lengths, rng)


def masked_cross_entropy(logits: Tensor, allowed: Tensor) -> Tensor:
    """Each row may be any of its allowed classes: the loss says nothing about which."""
    return (logits.logsumexp(1) - logits.masked_fill(~allowed, -torch.inf).logsumexp(1)).sum()


def _fits(entity: tuple[int, int, str], length: int) -> bool:
    return entity[1] <= length and 0 < entity[1] - entity[0] <= MAX_SPAN_WORDS


def _entity_loss(
    model: Spert, encoding: Encoding, examples: Sequence[Example], lengths: list[int], rng: random.Random
) -> Tensor:
    types = model.config.entity_types
    spans, allowed = [], []
    for row, (example, length) in enumerate(zip(examples, lengths, strict=True)):
        gold = {entity[:2]: entity[2] for entity in example.sentence.entities if _fits(entity, length)}
        others = [span for span in candidate_spans(length) if span not in gold]
        negatives = set(rng.sample(others, min(len(others), _NEGATIVE_SPANS)))
        # Near misses are the hard negatives, so all of them are shown.
        negatives.update(
            (start, end)
            for start, end in others
            if any(abs(start - first) + abs(end - last) <= 2 for first, last in gold)
        )
        spans += [(row, *span) for span in (*gold, *sorted(negatives))]
        allowed += [[False, *(kind == wanted for kind in types)] for wanted in gold.values()]
        # An unlabelled span may be of a type that this corpus does not label.
        allowed += [[True, *(kind not in example.labelled_types for kind in types)]] * len(negatives)
    device = encoding.context.device
    logits = model.classify_spans(encoding, torch.tensor(spans, device=device)).float()
    return masked_cross_entropy(logits, torch.tensor(allowed, device=device)) / len(examples)


def _relation_loss(
    model: Spert, encoding: Encoding, examples: Sequence[Example], lengths: list[int], rng: random.Random
) -> Tensor:
    config, device = model.config, encoding.context.device
    heads, tails, targets = [], [], []
    for row, (example, length) in enumerate(zip(examples, lengths, strict=True)):
        if not example.labels_relations:
            continue
        entities, gold = example.sentence.entities, set(example.sentence.relations)
        gold |= {(tail, head, kind) for head, tail, kind in gold if kind in config.symmetric_relations}
        related = {(head, tail) for head, tail, _ in gold}
        pairs = list(permutations([index for index, entity in enumerate(entities) if _fits(entity, length)], 2))
        rng.shuffle(pairs)
        for head, tail in sorted(pairs, key=lambda pair: pair not in related)[: len(related) + _NEGATIVE_PAIRS]:
            heads.append((row, *entities[head][:2]))
            tails.append((row, *entities[tail][:2]))
            targets.append([float((head, tail, kind) in gold) for kind in config.relation_types])
    if not targets:
        return torch.zeros((), device=device)
    logits = model.classify_pairs(encoding, torch.tensor(heads, device=device), torch.tensor(tails, device=device))
    wanted = torch.tensor(targets, device=device)
    return functional.binary_cross_entropy_with_logits(logits.float(), wanted, reduction="sum") / len(examples)
