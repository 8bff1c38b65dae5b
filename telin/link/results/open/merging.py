"""Which of the boards that the papers name are one board."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from networkx.utils import UnionFind

from telin.link.acronyms import abbreviates
from telin.link.knowledge.aliases import Aliases
from telin.link.results.agreement import Spot, Ties
from telin.link.results.open.found import Naming
from telin.read.entities.vocabulary import METRICS
from telin.read.entities.words import is_number, name_words, words

_GOES_WITHOUT_SAYING = {"accuracy": ("top", "1"), "error": ("top", "1"), "bleu": ("4",), "ap": ("mean",)}
_OVERLAPS = {"0.5": "50", "0.75": "75"}
_MOST_COMPARED = 200


class Identity(NamedTuple):
    dataset: str
    details: tuple[str, ...]
    metric: str
    split: str
    """Empty for a test split."""

    @property
    def text(self) -> str:
        return " ".join((self.dataset, *self.details, self.metric))

    @property
    def measure(self) -> tuple[str, ...]:
        return tuple(word for word in name_words(self.metric) if word in METRICS)

    @property
    def qualifiers(self) -> tuple[str, ...]:
        """All that narrows the board, whether a paper puts it with the dataset or with the metric."""
        found = [word for word in name_words(self.metric) if word not in METRICS]
        if "ap" in self.measure:
            found = [_OVERLAPS.get(word, word) for word in found if word != "box"]
        for measure in self.measure:
            if set(unsaid := _GOES_WITHOUT_SAYING.get(measure, ())) <= set(found):
                found = [word for word in found if word not in unsaid]
        return (*(word for detail in self.details for word in name_words(detail)), *found)


def identity_of(naming: Naming) -> Identity:
    return Identity(
        naming.dataset.key, naming.details, naming.metric.key, "" if naming.split == "test" else naming.split
    )


def merged(
    identities: Mapping[Spot, Identity], tables: Mapping[Spot, tuple[int, int]], ties: Ties, aliases: Aliases
) -> dict[Identity, Identity]:
    """Each identity's board, which has the names that most papers use. Two columns of one table are never merged."""
    in_tables, papers = defaultdict(set), defaultdict(set)
    for spot, identity in identities.items():
        in_tables[identity].add(tables[spot])
        papers[identity].add(spot.paper)
    ranked = sorted(papers, key=lambda identity: (-len(papers[identity]), -len(identity.dataset), identity))
    groups = UnionFind(ranked)
    for one, other in (*_spelled_alike(ranked), *_tied(identities, ties)):
        if aliases.parts(one.text, other.text):
            continue
        first, second = groups[one], groups[other]
        if first != second and in_tables[first].isdisjoint(in_tables[second]):
            groups.union(first, second)
            in_tables[groups[first]] = in_tables[first] | in_tables[second]
    leaders: dict[Identity, Identity] = {}
    return {identity: leaders.setdefault(groups[identity], identity) for identity in ranked}


def _spelled_alike(ranked: Sequence[Identity]) -> Iterator[tuple[Identity, Identity]]:
    alike = defaultdict(list)
    for identity in ranked:
        alike[identity.dataset, identity.measure, identity.split].append((identity, identity.qualifiers))
    for group in alike.values():
        for (one, these), (other, those) in combinations(group[:_MOST_COMPARED], 2):
            if _same_qualifiers(these, those):
                yield one, other


def _same_qualifiers(one: Sequence[str], other: Sequence[str]) -> bool:
    """ "CS", "X-Sub" and "Cross-Subject"; "Rest." and "Restaurant"."""
    if sorted(one) == sorted(other):
        return True
    if not (one and other) or list(filter(is_number, one)) != list(filter(is_number, other)):
        return False
    short, long = sorted((one, other), key=lambda found: len("".join(found)))
    clipped = len(short) == len(long) and all(
        b.startswith(a) and (len(a) > 2 or a == b) for a, b in zip(short, long, strict=True)
    )
    initials = "".join(word[0] for word in long)
    return clipped or "".join(short) == "".join(long) or (len(long) > 1 and "".join(short) == initials)


def _tied(identities: Mapping[Spot, Identity], ties: Ties) -> list[tuple[Identity, Identity]]:
    """Those that share numbers, and whose names could be the same; the best attested first."""
    shared = Counter[tuple[Identity, Identity]]()
    for spot, others in ties.items():
        for other, count in others.items():
            if spot < other and spot in identities and other in identities:
                shared[identities[spot], identities[other]] += count
    return [
        pair
        for pair, count in sorted(shared.items(), key=lambda item: (-item[1], item[0]))
        if _may_be_one(*pair, count)
    ]


def _may_be_one(one: Identity, other: Identity, shared: int) -> bool:
    short, long = sorted((one.dataset, other.dataset), key=len)
    numbers = [
        {word for word in (*words(identity.dataset), *identity.qualifiers) if is_number(word)}
        for identity in (one, other)
    ]
    if one.split != other.split or (all(numbers) and not (numbers[0] <= numbers[1] or numbers[1] <= numbers[0])):
        return False
    if shared == 1:
        return short in long and one.measure == other.measure and _same_qualifiers(one.qualifiers, other.qualifiers)
    like_measure = one.measure == other.measure or not (one.measure and other.measure)
    return like_measure and (short in long or abbreviates(short, long) or shared > 3)
