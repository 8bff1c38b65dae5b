"""Which table a reviewer should see next, and why."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from telin.link.facts import Facts
from telin.link.knowledge import can_be_name
from telin.link.names import name_key
from telin.link.proposals import Proposal, ProposedHeader
from telin.link.vocabulary import TYPES
from telin.records import EntityType, Paper, Result
from telin.review.doubts import doubts
from telin.review.influence import entity_graph, entropy, header_entropy, influences, spreading
from telin.review.orders import Order

_WEIGHT_OF_EQUATION_6 = 0.1


@dataclass(frozen=True)
class Waiting:
    paper: str
    table: int
    numbers: int
    doubt: float
    """About how many of its entries are missing or wrong."""
    influence: float
    """Eq. 6 of its most influential name that has no answer yet."""
    name: str
    skipped: bool
    faults: int = 0
    """How many of its cells are fused or unreadable."""


class Queue:
    def __init__(self, papers: Mapping[str, Paper], proposals: Mapping[str, Proposal]) -> None:
        headers = (header for proposal in proposals.values() for table in proposal.tables for header in table.headers)
        self._spread = spreading(entity_graph(_read(header)[0] for header in headers))
        self._entropies = _entity_entropies(papers, self._spread)

    def waiting(
        self, proposals: Mapping[str, Proposal], results: Iterable[Result], facts: Facts, order: Order, seed: int = 0
    ) -> list[Waiting]:
        """The tables that are not done, the first to show first. Skipped ones come last."""
        tables = [(paper, table) for paper, proposal in proposals.items() for table in proposal.tables]
        headers = [[_read(header) for header in table.headers] for _, table in tables]
        confirmed = {name_key(text) for _, text in facts.types}
        unconfirmed = {key: value for key, value in self._entropies.items() if key not in confirmed}
        influence = influences(unconfirmed, self._spread, (header for of_table in headers for header in of_table))
        found, in_doubt = [], doubts(proposals, results, facts)
        for (paper, table), of_table in zip(tables, headers, strict=True):
            answered = facts.of(paper)
            if table.number not in answered.done:
                names = (
                    (influence[key], text) for texts, _ in of_table for key, text in texts.items() if key in influence
                )
                top = max(names, default=(0.0, ""))
                doubt, skipped = in_doubt[paper, table.number], table.number in answered.skipped
                found.append(Waiting(paper, table.number, len(table.numbers), doubt, *top, skipped, table.faults))
        most = max((one.influence for one in found), default=0) or 1
        misread_first = max((one.doubt for one in found), default=0) + 1

        def priority(one: Waiting) -> float:
            if order is Order.RANDOM:
                return random.Random(f"{seed} {one.paper} {one.table}").random()
            combined = one.doubt + misread_first * bool(one.faults) + _WEIGHT_OF_EQUATION_6 * one.influence / most
            return {Order.INFLUENCE: combined, Order.EQUATION_6: one.influence, Order.LARGEST: one.numbers}[order]

        return sorted(found, key=lambda one: (one.skipped, -round(priority(one), 6), one.paper, one.table))


@lru_cache(maxsize=1 << 16)
def _read(header: ProposedHeader) -> tuple[dict[str, str], float]:
    """Its names by key, and its entropy."""
    labels = [label for label in header.labels if can_be_name(label.text)]
    return {name_key(label.text): label.text for label in labels}, header_entropy(
        [TYPES.get(label.role) for label in labels]
    )


def _entity_entropies(papers: Mapping[str, Paper], names: Mapping[str, float]) -> dict[str, float]:
    """From the mean of a name's mentions; one that SpERT never found could be of any type, or of none."""
    distributions = defaultdict(list)
    for paper in papers.values():
        for mention in paper.mentions:
            if (key := name_key(mention.text)) in names:
                distributions[key].append((*mention.distribution, max(0.0, 1 - sum(mention.distribution))))
    unknown = math.log(len(EntityType) + 1)
    return {key: entropy(np.mean(distributions[key], axis=0)) if key in distributions else unknown for key in names}
