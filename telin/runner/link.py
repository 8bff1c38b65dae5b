"""The link phase: over the whole collection, with no PDF open."""

from collections.abc import Mapping
from dataclasses import dataclass

from telin.entities.embedding import Embedder
from telin.knowledge.base import build_knowledge
from telin.knowledge.taxonomy import Taxonomy
from telin.records import Paper, Result
from telin.results.assembly import assemble
from telin.results.ranking import Leaderboard, leaderboards, own_best


@dataclass(frozen=True)
class Linked:
    results: list[Result]
    best: list[Result]
    leaderboards: list[Leaderboard]


def link(papers: Mapping[str, Paper], taxonomy: Taxonomy | None, embedder: Embedder) -> Linked:
    papers = dict(sorted(papers.items()))
    knowledge = build_knowledge(papers, taxonomy, embedder)
    results = assemble(papers, knowledge, taxonomy)
    return Linked(results, own_best(results), leaderboards(results))
