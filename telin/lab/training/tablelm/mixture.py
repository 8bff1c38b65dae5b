"""The labelled tables that fine-tuning draws from."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from telin.lab.evaluation.tuples.labelled import LabelledGrid
from telin.lab.training.tablelm.examples import Example, one_window
from telin.lab.training.tablelm.invented import invented_table
from telin.lab.training.tablelm.misreadings import with_spans_cut
from telin.lab.training.tablelm.rewording import Rewording
from telin.lab.training.tablelm.spreadsheets import as_spreadsheet, with_bold_rows, with_outer_level_flush
from telin.lab.training.tablelm.words import Words
from telin.read.tuples.tablelm.extractor import WINDOW_TOKENS

_PREPARED_SHARES = {"hitab": 38, "spreadsheet": 11, "numericnlg": 1, "typeset": 24, "drawn": 26}
_FRESH_SHARES = {"hitab": 18, "spreadsheet": 20, "numericnlg": 2, "typeset": 28, "drawn": 32}
_CROPPED_TOKENS = (160, 192, 256, 320)
_LARGE_TABLE_VALUES = 400
_MISREAD_SHARE, _REWORDED_SHARE = 0.22, 0.35


@dataclass(frozen=True)
class Mixture:
    hitab: Sequence[LabelledGrid]
    numericnlg: Sequence[LabelledGrid]
    typeset: Sequence[LabelledGrid]
    words: Words
    reworded: Rewording
    tokenizer: Any
    seed: int

    def fresh(self, rng: random.Random, *, encoded: bool) -> Example:
        """A new window. For the encoder it has its picture, and is kept short."""
        while True:
            tokens = rng.choice(_CROPPED_TOKENS) if encoded else WINDOW_TOKENS
            if example := one_window(self._fresh_grid(rng), self.tokenizer, tokens, rng, pixels=encoded):
                return example

    def _fresh_grid(self, rng: random.Random) -> LabelledGrid:
        source = _source(_FRESH_SHARES, rng)
        if source in ("hitab", "spreadsheet"):
            grid = rng.choices(self.hitab, cum_weights=self._hitab_weights)[0]
            if source == "hitab":
                return grid
            grid = as_spreadsheet(grid, rng)
            grid = with_outer_level_flush(grid, rng) if rng.random() < 0.5 else grid
            return with_bold_rows(grid) if rng.random() < 0.8 else grid
        if source == "numericnlg":
            return rng.choice(self.numericnlg)
        if source == "drawn":
            grid = invented_table(self.words, rng, complex_only=rng.random() < 0.6)
        else:
            grid = rng.choice(self.typeset)
        return _maybe_misread(self.reworded(grid, rng) if rng.random() < _REWORDED_SHARE else grid, rng)

    def prepared(self, rng: random.Random) -> Example:
        """A full window without a picture. They are made once, as that takes longer than the classifier's step."""
        examples, weights = self._pools[_source(_PREPARED_SHARES, rng)]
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


def _source(shares: dict[str, int], rng: random.Random) -> str:
    return rng.choices(list(shares), list(shares.values()))[0]
