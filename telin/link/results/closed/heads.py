"""How much of a column's heads a board leaves unexplained. What is left belongs to another board."""

from collections.abc import Mapping, Sequence

import numpy as np

from telin.link.results.closed.abbreviations import HeadWord
from telin.link.results.closed.paper import PaperEvidence
from telin.link.results.learned.features import Vector
from telin.read.entities.vocabulary import METRICS, NOT_SCORES, SPLITS
from telin.read.entities.words import is_number

LEFT_OVER = (
    *("left_words", "left_inner", "left_metrics", "left_numbers", "left_no_scores", "left_datasets"),
    *("left_at_least", "left_inner_at_least", "explained_words"),
)
_NEUTRAL = frozenset((*SPLITS, "all", "overall", "total", "result", "results", "performance", "single", "model", "at"))
_USUALLY_UNSAID = frozenset(("top1", "mean"))


def left_over(
    heads: Sequence[Sequence[HeadWord]], paper: PaperEvidence, task_forms: Mapping[str, Sequence[int]], tasks: Vector
) -> Vector:
    """A row for each of the paper's readings, with the figures of `LEFT_OVER`."""
    words = [(word, head is heads[-1]) for head in heads for word in head if word.word not in _NEUTRAL]
    sure, possible = np.zeros((2, len(paper.names), len(words)), dtype=bool)
    of_task = np.zeros((tasks.max() + 1, len(words)), dtype=bool)
    for place, (word, _) in enumerate(words):
        for found, forms in ((sure, word.forms), (possible, word.possible)):
            found[[row for form in forms for row in paper.names.with_form.get(form, ())], place] = True
        of_task[[task for form in word.forms for task in task_forms.get(form, ())], place] = True
    of_some_dataset = np.asarray(sure[: paper.dataset.max() + 1].any(axis=0))
    kinds = np.array(
        [
            np.array((1, inner, word.word in METRICS, is_number(word.word), word.word in NOT_SCORES, named))
            * (1 if _USUALLY_UNSAID.isdisjoint(word.forms) else 0.25)
            for (word, inner), named in zip(words, of_some_dataset, strict=True)
        ],
        dtype=np.float32,
    ).reshape(len(words), 6)
    left = ~(sure[paper.dataset] | sure[paper.metric] | of_task[tasks])
    at_least = left & ~(possible[paper.dataset] | possible[paper.metric])
    # Both factors are finite, but OpenBLAS now and then raises the flag on small ones.
    with np.errstate(invalid="ignore"):
        return np.column_stack([left @ kinds, at_least @ kinds[:, :2], ~left @ kinds[:, 0]])
