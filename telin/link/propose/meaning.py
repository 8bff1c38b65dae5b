"""What Sentence-BERT says of a paper: its subject, the kind of each caption, and the listed name nearest a head."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from telin.link.glossary import Glossary
from telin.link.matching import NameIndex, match_names
from telin.link.names import name_key
from telin.link.scorer import Array, Features
from telin.link.vocabulary import CAPTION_KINDS
from telin.read.entities.embedding import Embedder
from telin.records import Paper

if TYPE_CHECKING:
    from telin.link.propose.surroundings import Surroundings

_OPENING_LETTERS, _CAPTION_LETTERS = 240, 110
_NEAREST_TASKS = 3
_DECIMALS = 3
_TABLE_NUMBER = re.compile(r"^\W*tab(?:le|\.)? ?[\w.]+\W*", re.IGNORECASE)


class Subjects:
    """The vectors that every paper is compared with."""

    def __init__(self, glossary: Glossary, embedder: Embedder) -> None:
        self.glossary, self.embedder = glossary, embedder

    @cached_property
    def kinds(self) -> Array:
        return self.embedder.embed(list(CAPTION_KINDS.values()))

    @cached_property
    def tasks(self) -> Array:
        return self.embedder.embed(self.glossary.tasks) if self.glossary.tasks else self.kinds[:0]


class Meanings:
    def __init__(self, paper: Paper, captions: Sequence[str], subjects: Subjects) -> None:
        self._subjects = subjects
        opening = " ".join(sentence.text for sentence in paper.sentences[:4])[:_OPENING_LETTERS]
        starts = [_TABLE_NUMBER.sub("", caption)[:_CAPTION_LETTERS] or "Table" for caption in captions]
        self._opening, *self.captions = subjects.embedder.embed([opening or "Paper", *starts])
        self._tasks: dict[Surroundings, tuple[dict[str, tuple[float, float]], list[str]]] = {}

    def matches(self, texts: Sequence[str], in_paper: Sequence[str]) -> dict[str, tuple[str, float]]:
        """The nearest listed benchmark, or else the nearest that the paper's sentences name."""
        embedder, spelled = self._subjects.embedder, set(map(name_key, in_paper))
        own = match_names((text for text in texts if name_key(text) not in spelled), NameIndex(in_paper), embedder)
        return own | match_names(texts, self._subjects.glossary.index, embedder)

    def kinds_near(self, caption: Array) -> Features:
        nearness = _cosines(self._subjects.kinds, caption)
        return {f"like_{kind}": near - max(nearness) for kind, near in zip(CAPTION_KINDS, nearness, strict=True)} | {
            "like_any": max(nearness)
        }

    def tasks_near(self, around: "Surroundings") -> tuple[dict[str, tuple[float, float]], list[str]]:
        """How near each listed task is to the opening and to the caption, and the nearest whose words the paper has."""
        if around not in self._tasks:
            tasks, to_caption = self._subjects.glossary.tasks, _cosines(self._subjects.tasks, around.vector)
            order = np.argsort(-2 * np.array(self._to_opening) - to_caption, kind="stable")[:_NEAREST_TASKS]
            nearest = (tasks[at] for at in order.tolist() if self._to_opening[at] > 0)
            nearness = dict(zip(tasks, zip(self._to_opening, to_caption, strict=True), strict=True))
            self._tasks[around] = nearness, list(filter(around.text.has_words_of, nearest))
        return self._tasks[around]

    @cached_property
    def _to_opening(self) -> list[float]:
        return _cosines(self._subjects.tasks, self._opening)

    def nearness(self, around: "Surroundings", tasks: Sequence[str]) -> dict[str, tuple[float, float]]:
        """The same for any tasks."""
        vectors = self._subjects.embedder.embed(tasks)
        return dict(
            zip(
                tasks, zip(_cosines(vectors, self._opening), _cosines(vectors, around.vector), strict=True), strict=True
            )
        )


def _cosines(vectors: Array, vector: Array) -> list[float]:
    """Rounded, so that no choice hangs on the last bits of a vector."""
    return list(np.round((vectors * vector).sum(axis=1, dtype=np.float64), _DECIMALS).tolist())
