"""The collection's names: one key an entity, and its type by majority of SpERT's mentions."""

import copy
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, TypeVar

from telin.link.acronyms import find_acronyms
from telin.link.knowledge.taxonomy import Taxonomy
from telin.link.metrics import is_metric_name
from telin.read.entities.vocabulary import FIELDS, GENERIC, SPLITS
from telin.read.entities.words import bare_name, forms, is_number, name_words
from telin.records import EntityType, Paper

Choice = TypeVar("Choice", bound=str)

BOARD_TYPES = (EntityType.TASK, EntityType.DATASET, EntityType.METRIC)
_SHORTEST_SHARED_ACRONYM = 3
_SHORTEST_IN_TEXT = 3
_CALLED_A_DATASET = re.compile(r"\b(?:the|on) ((?:[A-Z][\w.+-]* ){1,3})(?:data ?set|corpus|benchmark)\b")
_ADJECTIVE = re.compile(r"(?:[a-z]{2}ed|level|ive|ual|shot|wise|grained)$")
_AROUND_A_NAME = re.compile(
    r"^(?:(?:the|an?|(?-i:in|on|for|of))\s+)+|(?:[\s-]+(?:data ?sets?|corpus|benchmarks?|database|tasks?|sets?"
    r"|test|dev|val|validation|development|train|training))+$",
    re.IGNORECASE,
)


@lru_cache(maxsize=1 << 17)
def entity_words(text: str) -> tuple[str, ...]:
    """A split is no part of a name: "SQuAD dev" is SQuAD."""
    return tuple(word for word in name_words(text) if word not in SPLITS)


@lru_cache(maxsize=1 << 17)
def can_be_name(text: str) -> bool:
    return any(word not in GENERIC and not is_number(word) for word in entity_words(text))


@lru_cache(maxsize=1 << 17)
def without_surroundings(text: str) -> str:
    """ "the SQuAD dev set" is "SQuAD"."""
    return _AROUND_A_NAME.sub("", bare_name(text))


def majority(votes: Mapping[Choice, float]) -> Choice:
    """Ties go by the alphabet, so that the order of the papers never matters."""
    return min(votes, key=lambda choice: (-round(votes[choice], 6), choice))


class Name(NamedTuple):
    type: EntityType
    key: str


class Lexicon:
    def __init__(self, papers: Mapping[str, Paper], taxonomy: Taxonomy | None = None) -> None:
        self.acronyms = {
            name: find_acronyms(sentence.text for sentence in paper.sentences) for name, paper in papers.items()
        }
        self._expansions = {name: _expansions(found) for name, found in self.acronyms.items()}
        self._shared = _shared_expansions(self._expansions.values())
        self._matches: dict[str, str] = {}
        self.confirmed: dict[str, EntityType] = {}
        """The types that a reviewer gave. Nothing overrides them."""
        self._spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        votes: defaultdict[str, defaultdict[EntityType, float]] = defaultdict(lambda: defaultdict(float))
        for name, paper in papers.items():
            for text, kind, weight in (vote for vote in _votes(paper) if can_be_name(vote[0])):
                key = self.key(name, text)
                votes[key][kind] += weight
                self._spellings[key][without_surroundings(text)] += 1
        self._votes = {key: dict(counted) for key, counted in votes.items()}
        self.types: dict[str, EntityType] = {key: majority(counted) for key, counted in votes.items()}
        self.types |= {key: EntityType.OTHER for key in self.types if self._is_too_vague(key)}
        self.agreed_acronyms = {
            short: long
            for name in sorted(papers)
            for short, long in self.acronyms[name].items()
            if self._shared.get("".join(entity_words(short))) == (key := "".join(entity_words(long)))
            and self.types.get(key) in (EntityType.TASK, EntityType.DATASET)
        }
        """Those of tasks and datasets on which the collection agrees."""
        for board in taxonomy.boards if taxonomy else ():
            for kind, text in zip(BOARD_TYPES, (board.task, board.dataset, board.metric), strict=True):
                if can_be_name(text) and self.types.get(key := self.key("", text)) not in BOARD_TYPES:
                    self.learn(key, kind, text)

    def key(self, paper: str, text: str) -> str:
        """The same for every spelling of an entity, and for its acronym."""
        return self._resolved(paper, _joined_words(text))

    def share(self, key: str, kind: EntityType) -> float:
        """Of SpERT's votes on a name, those for one type; -1 for a name that it never found."""
        votes = self._votes.get(key)
        if key in self.confirmed and not (votes and majority(votes) is self.confirmed[key]):
            return float(self.confirmed[key] is kind)
        return votes.get(kind, 0) / sum(votes.values()) if votes else -1

    def spellings(self, key: str) -> Mapping[str, int]:
        return self._spellings.get(key, {})

    def keys_by_form(self, kind: EntityType) -> dict[str, str]:
        """How each name of a type is written in running text, and its key."""
        return {
            "".join(entity_words(text)): key
            for key in sorted(self.types)
            if self.types[key] is kind
            for text in self.spellings(key)
        }

    def spelling(self, key: str) -> str:
        """The commonest; a task's acronym is spelled out."""
        seen = self._spellings[key]
        in_words = {text: count for text, count in seen.items() if " " in text}
        commonest = majority(seen)
        return (
            majority(in_words) if in_words and commonest.isupper() and self.types[key] is EntityType.TASK else commonest
        )

    def type_of(self, paper: str, text: str) -> EntityType | None:
        key = self.key(paper, text)
        kind = self.types.get(key) if can_be_name(text) else None
        if (
            is_metric_name(text)
            and key not in self.confirmed
            and (kind is not EntityType.MODEL or len(entity_words(text)) == 1)
        ):
            return EntityType.METRIC
        return None if kind is EntityType.OTHER else kind

    def find(self, paper: str, text: str) -> list[tuple[Name, tuple[str, ...]]]:
        """The tasks, datasets and metrics that a text names, in its order, each with its words. Longest first."""
        sequence = entity_words(text)
        found: dict[range, Name] = {}
        own, shared, matches, types = self._expansions.get(paper, {}), self._shared, self._matches, self.types
        for form, place in _telling_forms(sequence):
            if not (form in types or form in own or form in shared or form in matches):
                continue
            kind = types.get(key := self._resolved(paper, form))
            if kind in BOARD_TYPES and all(place.stop <= other.start or other.stop <= place.start for other in found):
                found[place] = Name(kind, key)
        return [(found[place], sequence[place.start : place.stop]) for place in sorted(found, key=min)]

    def learn(self, key: str, kind: EntityType, text: str) -> None:
        self.types[key] = kind
        self._spell(key, text)

    def confirm(self, paper: str, text: str, kind: EntityType) -> None:
        key = self.key(paper, text)
        self.types[key] = self.confirmed[key] = kind
        if key not in self._spellings:
            self._spell(key, text)

    def copy(self) -> "Lexicon":
        """One that can learn without changing this."""
        other = copy.copy(self)
        other.types, other.confirmed, other._spellings = dict(self.types), dict(self.confirmed), self._spellings.copy()
        return other

    def equate(self, key: str, known: str) -> None:
        self._matches[key] = known

    def _is_too_vague(self, key: str) -> bool:
        """SpERT also calls "noisy speech" a dataset, and "supervised" a task. Neither could head a leaderboard."""
        spelling = self.spelling(key)
        if self.types[key] is EntityType.DATASET:
            return spelling.islower() and not re.search(r"\d", key)
        if self.types[key] is EntityType.METRIC:
            return spelling.islower() and not is_metric_name(spelling) and self._votes[key][EntityType.METRIC] < 2
        return self.types[key] is EntityType.TASK and (key in FIELDS or bool(_ADJECTIVE.search(spelling)))

    def _resolved(self, paper: str, key: str) -> str:
        key = self._expansions.get(paper, {}).get(key) or self._shared.get(key, key)
        return self._matches.get(key, key)

    def _spell(self, key: str, text: str) -> None:
        # A new counter, since a copy of the lexicon shares the old one.
        seen = self._spellings[key] = self._spellings[key].copy()
        seen[without_surroundings(text)] += 1


@lru_cache(maxsize=1 << 17)
def _joined_words(text: str) -> str:
    return "".join(entity_words(text))


@lru_cache(maxsize=1 << 14)
def _telling_forms(sequence: tuple[str, ...]) -> list[tuple[str, range]]:
    """Those that could be a name in running text, the longest first."""
    telling = list(accumulate((word not in GENERIC and not is_number(word) for word in sequence), initial=0))
    found = [
        (form, place)
        for form, place in forms(sequence)
        if len(form) >= _SHORTEST_IN_TEXT and telling[place.stop] > telling[place.start]
    ]
    return sorted(found, key=lambda item: -len(item[1]))


def _votes(paper: Paper) -> Iterator[tuple[str, EntityType, float]]:
    """SpERT's mentions, and the names that the text itself calls datasets."""
    for mention in paper.mentions:
        yield mention.text, mention.type, mention.probability
    for text in (one.text for one in paper.sentences):
        if "data" in text or "corpus" in text or "benchmark" in text:
            yield from ((name, EntityType.DATASET, 1.0) for name in _CALLED_A_DATASET.findall(text))


def _expansions(acronyms: Mapping[str, str]) -> dict[str, str]:
    pairs = ((short, long) for short, long in acronyms.items() if not is_metric_name(short) and can_be_name(long))
    return {"".join(entity_words(short)): "".join(entity_words(long)) for short, long in pairs}


def _shared_expansions(by_paper: Iterable[dict[str, str]]) -> dict[str, str]:
    """An acronym that a paper leaves undefined means what most of the others define it as."""
    longs: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for expansions in by_paper:
        for short, long in expansions.items():
            if len(short) >= _SHORTEST_SHARED_ACRONYM:
                longs[short][long] += 1
    return {short: majority(seen) for short, seen in longs.items() if 2 * max(seen.values()) > seen.total()}
