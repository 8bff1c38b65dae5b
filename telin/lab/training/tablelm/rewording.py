"""Juxtaposed columns under heads that no list foresees. Without these, the model learns the list by heart."""

import random
import re
from collections import Counter
from dataclasses import replace

from telin.lab.evaluation.tuples.labelled import LabelledGrid
from telin.lab.training.tablelm.words import Corpus, Split

_MOST_WORDS = 3000


class Rewording:
    def __init__(self, corpus: Corpus) -> None:
        heads = {
            split: {head for run in words.juxtaposed.values() for head in run} for split, words in corpus.words.items()
        }
        self._heads = heads[Split.TRAIN]
        plain = (head for run in corpus.words[Split.TRAIN].heads for head in run)
        taken = set(_words(" ".join([*heads[Split.DEV], *heads[Split.TEST], *plain])))
        counts = Counter(word for table in corpus.tables for word in _words(table.caption) if word not in taken)
        self._words = [word.capitalize() for word, _ in counts.most_common(_MOST_WORDS)]

    def __call__(self, grid: LabelledGrid, rng: random.Random) -> LabelledGrid:
        """The new head is a word of the captions that heads no plain column, so the numbers must tell."""
        heads = sorted({cell.text for cell in grid.table.cells} & self._heads)
        new = {head: rng.choice(self._words or [head]) for head in heads}
        cells = tuple(replace(cell, text=new.get(cell.text, cell.text)) for cell in grid.table.cells)
        return replace(grid, table=replace(grid.table, cells=cells))


def _words(text: str) -> list[str]:
    return re.findall("[a-z]{3,}", text.lower())
