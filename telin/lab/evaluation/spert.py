"""SpERT against a labelled corpus, micro-averaged, as the SpERT paper scores SciERC."""

from collections.abc import Hashable

from telin.lab.corpora import Corpus
from telin.lab.evaluation.measures import Scores, from_sets
from telin.read.entities.spert.network import Network
from telin.read.entities.spert.predict import predict


def score_spert(network: Network, corpus: Corpus) -> dict[str, Scores]:
    """An entity needs its span and type; a relation its two spans and kind. Types that the corpus lacks don't count."""
    config, labelled = network.config, corpus.entity_types

    def relation(sentence: int, head: tuple[int, int], tail: tuple[int, int], kind: str) -> Hashable:
        return sentence, kind, *(sorted([head, tail]) if kind in config.symmetric_relations else [head, tail])

    entities: tuple[set[Hashable], set[Hashable]] = set(), set()
    relations: tuple[set[Hashable], set[Hashable]] = set(), set()
    predictions = predict(network, [sentence.words for sentence in corpus.sentences])
    for index, (gold, found) in enumerate(zip(corpus.sentences, predictions, strict=True)):
        spans = [(span.start, span.end) for span in found.spans]
        for span in found.spans:
            kind = max(zip(span.probabilities, config.entity_types, strict=True))[1]
            if kind in labelled:
                entities[0].add((index, span.start, span.end, kind))
        entities[1].update((index, *entity) for entity in gold.entities)
        relations[0].update(relation(index, spans[link.head], spans[link.tail], link.kind) for link in found.links)
        relations[1].update(
            relation(index, gold.entities[head][:2], gold.entities[tail][:2], kind)
            for head, tail, kind in gold.relations
        )
    return {"entities": from_sets(*entities)} | ({"relations": from_sets(*relations)} if relations[1] else {})
