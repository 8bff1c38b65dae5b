"""The knowledge base: what the results tables of one paper teach about those of the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import networkx as nx

from telin.entities.embedding import Embedder
from telin.entities.matching import match_names
from telin.entities.words import bare_name
from telin.knowledge.headers import Header, find_headers
from telin.knowledge.lexicon import BOARD_TYPES, Lexicon, Name, can_be_name, majority
from telin.knowledge.tables import LabelledTable, PaperNames, label_table, paper_names, surroundings
from telin.knowledge.taxonomy import Taxonomy
from telin.records import EntityType, Paper

_FEWEST_NAMES_TO_TEACH = 3


@dataclass(frozen=True)
class KnowledgeBase:
    lexicon: Lexicon
    paper_names: Mapping[str, PaperNames]
    results_tables: Sequence[LabelledTable]
    graph: "nx.Graph[Name]"
    """Tasks, datasets and metrics. An edge's `papers` are those with a results table that joins its two ends."""

    def seen_with(self, name: Name, kind: EntityType, *, outside: str) -> dict[str, float]:
        """For each name of `kind`, the share of the other papers with `name` that have it in the same table."""
        edges = self.graph[name].items() if name in self.graph else ()
        papers = {other.key: edge["papers"] - {outside} for other, edge in edges if other.type is kind}
        total = len(set().union(*papers.values()))
        return {key: len(found) / total for key, found in papers.items() if found}


def build_knowledge(papers: Mapping[str, Paper], taxonomy: Taxonomy | None, embedder: Embedder) -> KnowledgeBase:
    """Label the tables, learn the names that their headers pass a type to, and repeat until none is new.

    A name is learned once and never changes, so this ends. Each round sees only the one before, so the order of the
    papers does not matter.
    """
    lexicon = Lexicon(papers, taxonomy)
    tables = [
        (name, item, surroundings(papers[name], item), find_headers(item))
        for name in sorted(papers)
        for item in papers[name].tables
        if item.tuples
    ]
    _match_cells([(name, header) for name, *_, headers in tables for header in headers], lexicon, embedder)
    while True:
        names = {name: paper_names(name, paper, lexicon) for name, paper in papers.items()}
        labelled = (
            label_table(name, item, around, headers, names[name], lexicon) for name, item, around, headers in tables
        )
        results_tables = [table for table in labelled if table.holds_results]
        if not _learn(results_tables, lexicon):
            return KnowledgeBase(lexicon, names, results_tables, _graph(results_tables))


def _match_cells(headers: Iterable[tuple[str, Header]], lexicon: Lexicon, embedder: Embedder) -> None:
    """A header cell that no mention spells exactly takes the nearest by Eq. 2."""
    unknown: defaultdict[str, set[str]] = defaultdict(set)
    for paper, header in headers:
        for cell in header.cells:
            if can_be_name(cell.text) and not lexicon.type_of(paper, cell.text):
                unknown[bare_name(cell.text)].add(lexicon.key(paper, cell.text))
    known = {lexicon.spelling(key): key for key, kind in sorted(lexicon.types.items()) if kind is not EntityType.OTHER}
    for text, name in match_names(unknown, known, embedder).items():
        for key in unknown[text]:
            lexicon.equate(key, known[name])


def _learn(tables: Iterable[LabelledTable], lexicon: Lexicon) -> bool:
    votes: defaultdict[str, Counter[EntityType]] = defaultdict(Counter)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for table in tables:
        for header in table.headers:
            if header.type and len(header.own_types) >= _FEWEST_NAMES_TO_TEACH:
                for cell in (cell for cell, kind in header.own_types.items() if not kind and can_be_name(cell.text)):
                    key = lexicon.key(table.paper, cell.text)
                    votes[key][header.type] += 1
                    spellings[key][cell.text] += 1
    new = [key for key in votes if lexicon.types.get(key, EntityType.OTHER) is EntityType.OTHER]
    for key in new:
        lexicon.learn(key, majority(votes[key]), majority(spellings[key]))
    return bool(new)


def _graph(tables: Iterable[LabelledTable]) -> "nx.Graph[Name]":
    graph: nx.Graph[Name] = nx.Graph()
    for table in tables:
        names = [Name(kind, key) for kind in BOARD_TYPES[1:] for key in table.named(kind)]
        if table.task_evidence:
            names.append(Name(EntityType.TASK, majority(table.task_evidence)))
        for one, other in combinations(names, 2):
            if one.type is not other.type:
                graph.add_edge(one, other)
                graph.edges[one, other].setdefault("papers", set()).add(table.paper)
    return graph
