"""TELIN's Eq. 3 to 6: how much knowing one name's type would tell about the collection."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations

import networkx as nx


def entropy(probabilities: Iterable[float]) -> float:
    """Eq. 3, of the probabilities of a name's types."""
    return -sum(share * math.log(share) for share in probabilities if share > 0)


def header_entropy(labels: Sequence[Hashable]) -> float:
    """Eq. 4, of the types of a header's cells. It is high where no type has the majority yet."""
    return entropy(count / len(labels) for count in Counter(labels).values())


def entity_graph(headers: Iterable[Iterable[str]]) -> "nx.Graph[str]":
    """Names are joined where they stand in one header. An edge's `headers` counts those that they share."""
    graph: nx.Graph[str] = nx.Graph()
    for names in (sorted(set(header)) for header in headers):
        graph.add_nodes_from(names)
        for one, other in combinations(names, 2):
            graph.add_edge(one, other, headers=graph.get_edge_data(one, other, {"headers": 0})["headers"] + 1)
    return graph


def spreading_abilities(graph: "nx.Graph[str]", name: str) -> dict[str, float]:
    """Eq. 5, from each of a name's neighbours to it."""
    degrees = {neighbour: len(graph[neighbour]) for neighbour in graph[name]}
    total = sum(degrees.values())
    return {neighbour: entropy([degree / total]) for neighbour, degree in degrees.items()}


def spreading(graph: "nx.Graph[str]") -> dict[str, float]:
    """The middle term of Eq. 6. The paper leaves n_uv undefined: here it counts the headers that u and v share."""
    return {
        name: sum(
            graph[name][other]["headers"] * ability for other, ability in spreading_abilities(graph, name).items()
        )
        for name in graph
    }


def influences(
    entropies: Mapping[str, float], spread: Mapping[str, float], headers: Iterable[tuple[Iterable[str], float]]
) -> dict[str, float]:
    """Eq. 6 for each name in `entropies`. A header is its names and its entropy."""
    found = {name: uncertainty + spread.get(name, 0) for name, uncertainty in entropies.items()}
    for names, uncertainty in headers:
        for name in found.keys() & names if uncertainty else ():
            found[name] += uncertainty
    return found
