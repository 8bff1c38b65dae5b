"""How much a paper, and one of its tables, speak of a task."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import fmean

import numpy as np

from telin.link.results.columns import ScoreTable
from telin.link.results.learned.features import Features, from_rows
from telin.link.results.prose import OPENING_SENTENCES, Prose
from telin.link.results.study import Study
from telin.read.entities.words import name_words, stem


class TaskEvidence:
    """Tasks are compared by stems and pairs of stems: a paper on "tagging" speaks of its "tagger"."""

    def __init__(self, prose: Prose, acronyms: Mapping[str, str]) -> None:
        self._acronyms = acronyms
        sentences = prose.paper.sentences
        self._body = _terms(prose.words)
        for short, long in acronyms.items():
            if count := prose.word_counts.get("".join(name_words(short))):
                self._body.update(dict.fromkeys(_terms([name_words(long)]), count))
        self._far = {
            "title": self._spelled_out([sentences[0].text]),
            "opening": self._spelled_out(sentence.text for sentence in sentences[:OPENING_SENTENCES]),
            "headings": self._spelled_out({sentence.section for sentence in sentences}),
        }

    def of_paper(self, tasks: Sequence[str]) -> Features:
        rows = []
        for task in tasks:
            single, paired = ([math.log1p(self._body[term]) for term in terms] for terms in _task_terms(task))
            counts = {"rarest": min(single), "mean": fmean(single), "rarest_pair": min(paired), "top_pair": max(paired)}
            rows.append(counts | {"evidence": sum(count - 1.5 for count in single) + fmean(paired)})
        return from_rows(rows) | _shares(tasks, self._far)

    def of_table(self, tasks: Sequence[str], table: ScoreTable) -> Features:
        around = table.labelled.around
        heads = {head for column in table.columns for head in (*column.place.heads, *column.place.notes)}
        near = {"caption": self._spelled_out([around.caption, *heads]), "citing": self._spelled_out(around.citing)}
        return _shares(tasks, near)

    def _spelled_out(self, texts: Iterable[str]) -> Counter[str]:
        texts = list(texts)
        texts += [self._acronyms[word] for text in texts for word in re.findall(r"\w+", text) if word in self._acronyms]
        return _terms(map(name_words, texts))


def task_evidence(study: Study, acronyms: Mapping[str, str]) -> TaskEvidence:
    return _evidence(study, tuple(acronyms.items()))


@lru_cache(maxsize=1)
def _evidence(study: Study, acronyms: tuple[tuple[str, str], ...]) -> TaskEvidence:
    """A taxonomy's tasks and the paper's own are weighed one after the other, on the same evidence."""
    return TaskEvidence(study.prose, dict(acronyms))


def _shares(tasks: Sequence[str], places: Mapping[str, Counter[str]]) -> Features:
    terms = list(map(_task_terms, tasks))
    return {
        f"{kind}_in_{place}": np.array(
            [sum(map(said.__contains__, of_task[side])) / len(of_task[side]) for of_task in terms], dtype=np.float32
        )
        for place, said in places.items()
        for side, kind in enumerate(("words", "pairs"))
    }


@lru_cache(maxsize=1 << 14)
def _task_terms(task: str) -> tuple[list[str], list[str]]:
    stems = [stem(word) for word in name_words(task)] or [task]
    return stems, list(map(" ".join, pairwise(stems))) or stems


def _terms(sentences: Iterable[Sequence[str]]) -> Counter[str]:
    terms: list[str] = []
    for words in sentences:
        stems = list(map(stem, words))
        terms += stems
        terms += map(" ".join, pairwise(stems))
    return Counter(terms)
