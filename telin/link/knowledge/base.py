"""The knowledge base: what the results tables of one paper teach about those of the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import networkx as nx

from telin.link.knowledge.headers import Header, LabelledHeader, find_headers, label_header
from telin.link.knowledge.lexicon import Lexicon, Name, can_be_name, majority
from telin.link.knowledge.tables import LabelledTable, PaperNames, Surroundings, label_table, paper_names, surroundings
from telin.link.knowledge.taxonomy import Taxonomy
from telin.link.matching import match_names
from telin.read.entities.embedding import Embedder
from telin.read.entities.words import bare_name
from telin.records import EntityType, Paper, PaperTable

_FEWEST_NAMES_TO_TEACH = 3


@dataclass(frozen=True)
class KnowledgeBase:
    lexicon: Lexicon
    paper_names: Mapping[str, PaperNames]
    tables: Sequence[LabelledTable]
    """All that have numbers and announce no other content, by paper and number."""
    ruled_out: Sequence[LabelledTable]
    """Those that do announce other content."""
    graph: "nx.Graph[Name]"
    """Each dataset of a results table, joined to its tasks and metrics. An edge's `papers` are those that say so."""

    def seen_with(self, name: Name, kind: EntityType) -> dict[str, float]:
        """For each name of `kind`, the share of the papers with `name` that have it in the same table."""
        edges = self.graph[name].items() if name in self.graph else ()
        papers = {other.key: edge["papers"] for other, edge in edges if other.type is kind}
        total = len(set().union(*papers.values()))
        return {key: len(found) / total for key, found in papers.items()}


def build_knowledge(papers: Mapping[str, Paper], taxonomy: Taxonomy | None, embedder: Embedder) -> KnowledgeBase:
    """Label the tables, learn the names that their headers pass a type to, and repeat until none is new.

    A name is learned once and never changes, so this ends. Each round sees only the one before, so the order of the
    papers does not matter.
    """
    lexicon = Lexicon(papers, taxonomy)
    tables = [
        _Unlabelled(name, item, surroundings(papers[name], item), find_headers(item))
        for name in sorted(papers)
        for item in papers[name].tables
        if item.tuples
    ]
    _match_cells([(table.paper, header) for table in tables for header in table.headers], lexicon, embedder)
    _learn_all(tables, papers, lexicon)
    names = {name: paper_names(name, paper, lexicon) for name, paper in papers.items()}
    labelled = [table.labelled(names, lexicon) for table in tables]
    ruled_out = [table for table in labelled if table.holds_other_content]
    candidates = [table for table in labelled if not table.holds_other_content]
    return KnowledgeBase(lexicon, names, candidates, ruled_out, _graph(_with_results(labelled), names))


@dataclass(frozen=True, eq=False)
class _Unlabelled:
    paper: str
    item: PaperTable
    around: Surroundings
    headers: Sequence[Header]

    def labelled(self, names: Mapping[str, PaperNames], lexicon: Lexicon) -> LabelledTable:
        return label_table(self.paper, self.item, self.around, self.headers, names[self.paper], lexicon)


def _learn_all(tables: Sequence[_Unlabelled], papers: Mapping[str, Paper], lexicon: Lexicon) -> None:
    """Few tables have anything to teach, and only those are labelled in a round."""
    untyped = [(table, header) for table in tables for header in table.headers]
    while True:
        judged = [(table, label_header(table.paper, header, lexicon)) for table, header in untyped]
        untyped = [(table, one.header) for table, one in judged if None in one.own_types.values()]
        teaching = dict.fromkeys(table for table, one in judged if _untaught(table.paper, one, lexicon))
        names = {name: paper_names(name, papers[name], lexicon) for name in {table.paper for table in teaching}}
        if not learn_from_headers(_with_results(table.labelled(names, lexicon) for table in teaching), lexicon):
            return


def _with_results(tables: Iterable[LabelledTable]) -> list[LabelledTable]:
    return [table for table in tables if table.holds_results and not table.holds_other_content]


def _untaught(paper: str, header: LabelledHeader, lexicon: Lexicon) -> list[tuple[str, str]]:
    """The key and text of each cell to which a header would pass its type."""
    if not (header.type and len(header.own_types) >= _FEWEST_NAMES_TO_TEACH):
        return []
    texts = [cell.text for cell, kind in header.own_types.items() if not kind and can_be_name(cell.text)]
    keys = [lexicon.key(paper, text) for text in texts]
    return [
        (key, text)
        for key, text in zip(keys, texts, strict=True)
        if key not in lexicon.confirmed and lexicon.types.get(key, EntityType.OTHER) is EntityType.OTHER
    ]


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


def learn_from_headers(tables: Iterable[LabelledTable], lexicon: Lexicon) -> list[str]:
    """A header passes its type to its cells that have none. Returns their keys."""
    votes: defaultdict[str, Counter[EntityType]] = defaultdict(Counter)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for table in tables:
        for header in table.headers:
            if header.type:
                for key, text in _untaught(table.paper, header, lexicon):
                    votes[key][header.type] += 1
                    spellings[key][text] += 1
    for key in votes:
        lexicon.learn(key, majority(votes[key]), majority(spellings[key]))
    return list(votes)


def _graph(tables: Iterable[LabelledTable], names: Mapping[str, PaperNames]) -> "nx.Graph[Name]":
    graph: nx.Graph[Name] = nx.Graph()
    for table in tables:
        for dataset in table.named(EntityType.DATASET):
            others = [Name(EntityType.METRIC, key) for key in table.named(EntityType.METRIC)]
            # A paper on one task may test on another's dataset, so the dataset's own sentences come first.
            beside = names[table.paper].tasks_beside.get(dataset)
            tasks = list(beside or ([majority(table.task_evidence)] if table.task_evidence else []))
            for other in (*others, *(Name(EntityType.TASK, key) for key in tasks)):
                graph.add_edge(Name(EntityType.DATASET, dataset), other)
                graph.edges[Name(EntityType.DATASET, dataset), other].setdefault("papers", set()).add(table.paper)
    return graph
