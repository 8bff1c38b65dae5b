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
from telin.lab.training.tablelm.papers import turned
from telin.lab.training.tablelm.rewording import Rewording
from telin.lab.training.tablelm.spreadsheets import spreadsheet
from telin.lab.training.tablelm.words import Words
from telin.read.tuples.tablelm.extractor import WINDOW_TOKENS

_PREPARED_SHARES = {"hitab": 28, "spreadsheet": 24, "numericnlg": 1, "typeset": 15, "drawn": 20, "papers": 12}
_FRESH_SHARES = {"hitab": 25, "spreadsheet": 23, "numericnlg": 2, "typeset": 25, "drawn": 25}
_CROPPED_TOKENS = (160, 192, 256, 320)
_LARGE_TABLE_VALUES = 400
_MISREAD_SHARE, _REWORDED_SHARE, _TURNED_SHARE = 0.22, 0.35, 0.1


@dataclass(frozen=True)
class Mixture:
    hitab: Sequence[LabelledGrid]
    numericnlg: Sequence[LabelledGrid]
    typeset: Sequence[LabelledGrid]
    papers: Sequence[LabelledGrid]
    words: Words
    reworded: Rewording
    tokenizer: Any
    seed: int

    def fresh(self, rng: random.Random) -> Example:
        """A new short window with its picture, of any table but a paper's."""
        while True:
            grid = self._grid(_source(_FRESH_SHARES, rng), rng)
            if example := one_window(grid, self.tokenizer, rng.choice(_CROPPED_TOKENS), rng, pixels=True):
                return example

    def of_paper(self, number: int, rng: random.Random) -> Example:
        """Such a window of a paper's table. They take turns, so that none is learned by heart."""
        passes, place = divmod(number, len(self.papers))
        grid = self.papers_in_turn(passes)[place]
        grid = turned(grid) if rng.random() < _TURNED_SHARE else grid
        return one_window(grid, self.tokenizer, rng.choice(_CROPPED_TOKENS), rng, pixels=True) or self.fresh(rng)

    def papers_in_turn(self, passes: int) -> list[LabelledGrid]:
        return random.Random(f"{self.seed}-{passes}").sample(self.papers, len(self.papers))

    def _grid(self, source: str, rng: random.Random) -> LabelledGrid:
        if source in ("hitab", "spreadsheet"):
            grid = rng.choices(self.hitab, cum_weights=self._hitab_weights)[0]
            return grid if source == "hitab" else spreadsheet(grid, rng)
        if source == "numericnlg":
            return rng.choice(self.numericnlg)
        if source == "drawn":
            grid = invented_table(self.words, rng, complex_only=rng.random() < 0.6)
        else:
            grid = rng.choice(self.typeset)
        return self._disguised(grid, rng)

    def _disguised(self, grid: LabelledGrid, rng: random.Random) -> LabelledGrid:
        grid = self.reworded(grid, rng) if rng.random() < _REWORDED_SHARE else grid
        return with_spans_cut(grid, rng) if rng.random() < _MISREAD_SHARE else grid

    def prepared(self, rng: random.Random) -> Example:
        """A full window without a picture. They are made once, as that takes longer than the classifier's step."""
        examples, weights = self._pools[_source({source: _PREPARED_SHARES[source] for source in self._pools}, rng)]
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
            "spreadsheet": [spreadsheet(grid, rng) for grid in (*self.hitab, *self.hitab[::2])],
            "numericnlg": self.numericnlg,
            "typeset": [self._disguised(grid, rng) for grid in self.typeset],
            "drawn": [self._grid("drawn", rng) for _ in range(5 * len(self.typeset) // 2)],
            "papers": [grid for grid in self.papers if grid.links],
        }
        pools = {source: list(self._examples(found, rng)) for source, found in grids.items() if found}
        return {
            source: (pool, list(accumulate(len(one.true) ** 0.3 for one in pool))) for source, pool in pools.items()
        }

    def _examples(self, grids: Sequence[LabelledGrid], rng: random.Random) -> Iterator[Example]:
        return filter(None, (one_window(grid, self.tokenizer, WINDOW_TOKENS, rng, pixels=False) for grid in grids))


def _source(shares: dict[str, int], rng: random.Random) -> str:
    return rng.choices(list(shares), list(shares.values()))[0]
