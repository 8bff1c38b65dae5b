"""Which table a reviewer should see next, and why."""

import math
import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from telin.link.knowledge.answers import Facts
from telin.link.knowledge.headers import LabelledHeader
from telin.link.knowledge.lexicon import Lexicon
from telin.link.results.assembly import Assembled
from telin.records import EntityType, Paper
from telin.review.influence import entity_graph, entropy, header_entropy, influences, spreading
from telin.review.orders import Order

_WEIGHT_OF_EQUATION_6 = 0.1


@dataclass(frozen=True)
class Waiting:
    paper: str
    table: int
    numbers: int
    doubt: float
    """About how many of the paper's entries in it are missing or wrong."""
    influence: float
    """Eq. 6 of its most influential name that has no answer yet."""
    name: str
    skipped: bool

    @property
    def why(self) -> str:
        doubt = f"About {self.doubt:.1f} of its results for the leaderboards are in doubt"
        return doubt + (f", and '{self.name}' has the influence {self.influence:.1f}." if self.name else ".")


class Queue:
    def __init__(self, papers: Mapping[str, Paper], assembled: Assembled) -> None:
        knowledge = assembled.knowledge
        self._headers: dict[int, tuple[LabelledHeader, dict[str, str], float]] = {}
        names = [
            self._read(one, table.paper, knowledge.lexicon)[0] for table in knowledge.tables for one in table.headers
        ]
        self._spread = spreading(entity_graph(names))
        self._entropies = _entity_entropies(papers, knowledge.lexicon, self._spread)

    def waiting(self, assembled: Assembled, facts: Facts, order: Order, seed: int = 0) -> list[Waiting]:
        """The tables that are not done, the first to show first. Skipped ones come last."""
        lexicon, tables = assembled.knowledge.lexicon, assembled.knowledge.tables
        headers = [[self._read(one, table.paper, lexicon) for one in table.headers] for table in tables]
        unconfirmed = {key: value for key, value in self._entropies.items() if key not in lexicon.confirmed}
        influence = influences(unconfirmed, self._spread, (header for of_table in headers for header in of_table))
        found = []
        for table, of_table in zip(tables, headers, strict=True):
            answered, number = facts.of(table.paper), table.item.number
            if number not in answered.done:
                names = (
                    (influence[key], text) for texts, _ in of_table for key, text in texts.items() if key in influence
                )
                doubt = assembled.judged[table.paper].doubts.get(number, 0)
                top = max(names, default=(0.0, ""))
                found.append(
                    Waiting(table.paper, number, len(table.item.tuples), doubt, *top, number in answered.skipped)
                )
        most = max((one.influence for one in found), default=0) or 1

        def priority(one: Waiting) -> float:
            if order is Order.RANDOM:
                return random.Random(f"{seed} {one.paper} {one.table}").random()
            combined = one.doubt + _WEIGHT_OF_EQUATION_6 * one.influence / most
            return {Order.INFLUENCE: combined, Order.EQUATION_6: one.influence, Order.LARGEST: one.numbers}[order]

        return sorted(found, key=lambda one: (one.skipped, -round(priority(one), 6), one.paper, one.table))

    def _read(self, header: LabelledHeader, paper: str, lexicon: Lexicon) -> tuple[dict[str, str], float]:
        """Its names by key, and its entropy. Most headers stay the same object from one answer to the next."""
        if id(header) not in self._headers:
            names = {key: cell.text for cell in header.own_types if (key := lexicon.key(paper, cell.text))}
            self._headers[id(header)] = header, names, header_entropy(list(header.own_types.values()))
        return self._headers[id(header)][1:]


def _entity_entropies(papers: Mapping[str, Paper], lexicon: Lexicon, names: Mapping[str, float]) -> dict[str, float]:
    """From the mean of a name's mentions; one that SpERT never found could be of any type, or of none."""
    distributions = defaultdict(list)
    for name, paper in papers.items():
        for mention in paper.mentions:
            if (key := lexicon.key(name, mention.text)) in names:
                distributions[key].append((*mention.distribution, max(0.0, 1 - sum(mention.distribution))))
    unknown = math.log(len(EntityType) + 1)
    return {key: entropy(np.mean(distributions[key], axis=0)) if key in distributions else unknown for key in names}
