"""Which sentences each epoch sees, and in which batches."""

import random
from collections.abc import Sequence

from telin.lab.corpora import Corpus, LabelledSentence
from telin.lab.training.spert.loss import Example
from telin.read.entities.spert.batches import rough_length

_BATCH_SENTENCES = 16
_BATCHES_SORTED_TOGETHER = 24
_MAX_WORDS = 80
# The auxiliary corpora's sentences, as a multiple of the main ones', in the first epoch and the last. They draw
# spans differently, so they teach names early and give way.
_FIRST_SHARE, _LAST_SHARE = 1.8, 0.3


def _examples(corpus: Corpus) -> list[Example]:
    types, labels_relations = frozenset(corpus.entity_types), bool(corpus.relation_types)
    return [Example(sentence, types, labels_relations) for sentence in corpus.sentences]


def _interest(sentence: LabelledSentence) -> float:
    """Datasets and metrics are rare in running text, and what leaderboards need most."""
    if len(sentence.words) > _MAX_WORDS:
        return 0.01
    return 5.0 if any(kind in ("Material", "Metric") for *_, kind in sentence.entities) else 1.0


def plan_epochs(
    main: Sequence[Corpus], auxiliary: Sequence[Corpus], epochs: int, rng: random.Random
) -> list[list[list[Example]]]:
    """Every epoch's batches: all of the main corpora, and a shrinking sample of the auxiliary ones."""
    always = [example for corpus in main for example in _examples(corpus)]
    pools = [_examples(corpus) for corpus in auxiliary]
    weights = [[_interest(example.sentence) for example in pool] for pool in pools]
    # By the root of its size, so that a small corpus is neither drowned nor learned by heart.
    sizes = [len(pool) ** 0.5 for pool in pools]
    plan = []
    for epoch in range(epochs):
        extra = len(always) * (_FIRST_SHARE + (_LAST_SHARE - _FIRST_SHARE) * epoch / max(epochs - 1, 1))
        drawn = list(always)
        for pool, weight, size in zip(pools, weights, sizes, strict=True):
            drawn += rng.choices(pool, weight, k=round(extra * size / sum(sizes)))
        plan.append(batches(drawn, rng))
    return plan


def batches(examples: list[Example], rng: random.Random) -> list[list[Example]]:
    rng.shuffle(examples)
    window = _BATCH_SENTENCES * _BATCHES_SORTED_TOGETHER
    found = []
    for start in range(0, len(examples), window):
        alike = sorted(examples[start : start + window], key=lambda example: rough_length(example.sentence.words))
        found += [alike[first : first + _BATCH_SENTENCES] for first in range(0, len(alike), _BATCH_SENTENCES)]
    rng.shuffle(found)
    return found
