"""The labelled tables that fine-tuning draws from."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from telin.evaluation.tuples.labelled import LabelledGrid
from telin.training.tablelm.examples import Example, one_window
from telin.training.tablelm.invented import invented_table
from telin.training.tablelm.misreadings import with_spans_cut
from telin.training.tablelm.spreadsheets import as_spreadsheet
from telin.training.tablelm.words import Words
from telin.tuples.tablelm.extractor import WINDOW_TOKENS

_SHARES = {"hitab": 38, "spreadsheet": 11, "numericnlg": 1, "typeset": 24, "drawn": 26}
_CROPPED_TOKENS = (128, 160, 192, 320)
_LARGE_TABLE_VALUES = 400
_MISREAD_SHARE = 0.22


@dataclass(frozen=True)
class Mixture:
    hitab: Sequence[LabelledGrid]
    numericnlg: Sequence[LabelledGrid]
    typeset: Sequence[LabelledGrid]
    words: Words
    tokenizer: Any
    seed: int

    def cropped(self, rng: random.Random) -> Example:
        """A new window with its picture, kept short for the encoder's sake."""
        while True:
            source = _source(rng)
            if source in ("hitab", "spreadsheet"):
                grid = rng.choices(self.hitab, cum_weights=self._hitab_weights)[0]
                grid = as_spreadsheet(grid, rng) if source == "spreadsheet" else grid
            elif source == "drawn":
                grid = _maybe_misread(invented_table(self.words, rng), rng)
            else:
                grid = _maybe_misread(rng.choice(self.typeset if source == "typeset" else self.numericnlg), rng)
            if example := one_window(grid, self.tokenizer, rng.choice(_CROPPED_TOKENS), rng, pixels=True):
                return example

    def prepared(self, rng: random.Random) -> Example:
        """A full window without a picture. They are made once, as that takes longer than the classifier's step."""
        examples, weights = self._pools[_source(rng)]
        return rng.choices(examples, cum_weights=weights)[0]

    @cached_property
    def _hitab_weights(self) -> list[float]:
        # A large table has more to teach, but not in proportion.
        return list(accumulate(len(grid.links) ** 0.5 for grid in self.hitab))

    @cached_property
    def _pools(self) -> dict[str, tuple[list[Example], list[float]]]:
        rng = random.Random(self.seed)
        grids = {
            "hitab": [grid for grid in self.hitab for _ in range(1 + len(grid.links) // _LARGE_TABLE_VALUES)],
            "spreadsheet": [as_spreadsheet(grid, rng) for grid in self.hitab[::2]],
            "numericnlg": self.numericnlg,
            "typeset": [_maybe_misread(grid, rng) for grid in self.typeset],
            "drawn": [_maybe_misread(invented_table(self.words, rng), rng) for _ in range(3 * len(self.typeset) // 2)],
        }
        pools = {source: list(self._examples(found, rng)) for source, found in grids.items()}
        return {
            source: (pool, list(accumulate(len(one.true) ** 0.3 for one in pool))) for source, pool in pools.items()
        }

    def _examples(self, grids: Sequence[LabelledGrid], rng: random.Random) -> Iterator[Example]:
        return filter(None, (one_window(grid, self.tokenizer, WINDOW_TOKENS, rng, pixels=False) for grid in grids))


def _maybe_misread(grid: LabelledGrid, rng: random.Random) -> LabelledGrid:
    return with_spans_cut(grid, rng) if rng.random() < _MISREAD_SHARE else grid


def _source(rng: random.Random) -> str:
    return rng.choices(list(_SHARES), list(_SHARES.values()))[0]
