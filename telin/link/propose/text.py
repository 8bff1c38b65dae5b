"""What a paper's sentences say: which names they hold and where, and which of them is the paper's own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from telin.link.acronyms import find_acronyms
from telin.link.glossary import Glossary
from telin.link.names import Field, Found, Name, name_key, placed_words, plain_label
from telin.link.vocabulary import COMMON_TERMS, DIRECTION, NO_NAME
from telin.records import EntityType, Paper

OPENING_SENTENCES = 12
"""The title and the abstract."""
_INTRODUCTION_SENTENCES = 60
STEM = 5
_LONGEST_NAME, _LONGEST_TITLE_NAME = 6, 3
_FIELDS = {EntityType.DATASET: Field.BENCHMARK, EntityType.METRIC: Field.METRIC, EntityType.TASK: Field.TASK}
_KINDS = tuple(EntityType)
_PROPER = r"[A-Z\d][\w+&]*(?:[-./]\w+)*\+*"
_CALLED_A_DATASET = re.compile(r"(?:data ?sets?|benchmarks?|corpus|database|(?:test|val\w*|dev\w*)[- ](?:set|split))\b")
_A_DATASET = re.compile(
    r"\b(?:an?|new|novel) (?:\S+ ){0,5}(?:benchmark|data ?set|corpus|test ?bed|suite)\b", re.IGNORECASE
)
_NAME_BEFORE = re.compile(rf"((?:{_PROPER} ){{1,4}})(?:\[[\d, ]+\] |\([^()]*\) )?$")
_TRACK = re.compile(r"[ -](?:19|20)\d\d(?: [A-Z][a-z]+){1,4}? Track\b")
_ON_A_NAME = re.compile(rf"\b(?:on|On) (?:the )?({_PROPER}(?: {_PROPER}){{0,2}})")
_AROUND_A_NAME = re.compile(
    r"^(?:(?:the|a|an|our|this|these|both|all|on|in|for|table \w+|\d{1,2})\s+)+"
    r"|(?:[\s-]+(?:data ?sets?|benchmarks?|corpus|corpora|database|data"
    r"|sets?|splits?|test|val\w*|dev\w*|tasks?|scores?|metrics?))+$",
    re.IGNORECASE,
)
_COINED = r"(?<![\w-])(?=[\w.-]+[A-Z\d])[A-Za-z\d][\w-]*(?:\.\d+)?\w*\+*"
_TITLE_CASE_AFTER_A_HYPHEN = re.compile(r"-[A-Z](?=[a-z]+\b)")
_PLURAL = re.compile(r"[A-Z\d]+s")
_INTRODUCES = re.compile(
    r"\b[Ww]e (?:\w+ ){0,2}(?:propose|present|introduce|develop|design|describe|release)\b|"
    r"\b(?:called|named|dubbed|termed|coined|namely|[Ww]e (?:call|name|dub|term|refer to))\b"
)
_POSSESSED = re.compile(rf"\b(?:[Oo]ur|proposed) (?:(?:model|method|system|approach|framework),? )?({_COINED})")
_CLAIMS = re.compile(r"\b(?:[Oo]ur|proposed|[Ww]e (?:\w+ )?(?:propose|present|introduce))\b")
_CITATION_START = re.compile(r"\[\d|\([A-Z][\w’'-]+(?: et al| and | &|, ?[12])")
_LAST_WORD = re.compile(r"(?<![\w+.-])[\w+.-]+$")
_EVALUATED = re.compile(r"evaluat|report|test|measur|result|metric")


class PaperText:
    def __init__(self, paper: Paper, glossary: Glossary) -> None:
        self.paper, self.glossary = paper, glossary
        self.sentences = [one.text for one in paper.sentences]
        self.acronyms = find_acronyms(self.sentences)
        self._long_forms = {name_key(short): long for short, long in self.acronyms.items()}
        self._short_forms = {name_key(long): short for short, long in self.acronyms.items()}
        self._having: dict[str, list[int]] = {}
        self._having_stem: dict[str, set[int]] = {}
        self._beside: dict[tuple[Name, bool, Field, int], Counter[Name]] = {}
        self._in_labels: dict[str, list[Found]] = {}
        self.votes: dict[str, list[float]] = {}
        """By key, the sum of the distributions that SpERT gave its mentions."""
        self.places: defaultdict[Name, list[int]] = defaultdict(list)
        self.tracks = self._find_tracks()
        self._words: list[str] = []
        """Those of all sentences, each of which ends in a line break."""
        self._sentence_at: list[int] = []
        for index, text in enumerate(self.sentences):
            self._words += [*placed_words(text).words, "\n"]
            self._sentence_at += [index] * (len(self._words) - len(self._sentence_at))
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, word in enumerate(self._words):
            self._places[word].append(place)
        self.found = [self.find(text) for text in self.sentences]
        self._add_mentions()
        for index, found in enumerate(self.found):
            for name in dict.fromkeys(one.name for one in found):
                self.places[name].append(index)
        for name in self.places:
            if not name.listed and len(spelled := self.sentences_with(name.key)) > len(self.places[name]):
                self.places[name] = spelled
        by_count = sorted(self.places, key=lambda name: -len(self.places[name]))
        self.commonest = {field: [name for name in by_count if name.field is field] for field in Field}

    def find(self, text: str) -> list[Found]:
        """Listed names, and what the text itself calls a dataset."""
        found = [self._with_its_track(text, one) for one in self.glossary.find(text, prose=True)]
        for noun in _CALLED_A_DATASET.finditer(text):
            if called := _NAME_BEFORE.search(text, max(0, noun.start() - 80), noun.start()):
                found += self._unlisted(Field.BENCHMARK, text, called.start(1), called.end(1) - 1, found)
        return found

    def _find_tracks(self) -> dict[Name, Name]:
        """A campaign's track is a benchmark of its own. After "TREC 2021 Clinical Trials Track", "TREC" means that."""
        tracks = Counter(
            (one.name, text[one.start : track.end()])
            for text in self.sentences
            if " Track" in text
            for one in self.glossary.find(text, prose=True)
            if one.name.field is Field.BENCHMARK and (track := _TRACK.match(text, one.end))
        )
        return {name: self.glossary.named(Field.BENCHMARK, text) for (name, text), _ in reversed(tracks.most_common())}

    def _with_its_track(self, text: str, found: Found) -> Found:
        if found.name.field is Field.BENCHMARK and (track := _TRACK.match(text, found.end)):
            name = self.glossary.named(Field.BENCHMARK, text[found.start : track.end()])
            return Found(name, found.start, track.end())
        return found._replace(name=self.tracks[found.name]) if found.name in self.tracks else found

    def find_in_label(self, text: str) -> list[Found]:
        if text not in self._in_labels:
            self._in_labels[text] = [
                one
                for one in self.glossary.find(text, prose=False)
                if "_" in text or not self._is_a_word(text[one.start : one.end], one.name)
                if not DIRECTION.fullmatch(text, one.start, one.end)
            ]
        return self._in_labels[text]

    def _is_a_word(self, printed: str, name: Name) -> bool:
        """A head "Quality" is not QuALITY in a paper that speaks of quality, and never of that benchmark."""
        if (
            name.field is not Field.BENCHMARK
            or not name.listed
            or printed == name.text
            or not (printed.isalpha() and printed[1:].islower())
        ):
            return False
        return name not in self.places and any(
            printed.lower() in self.sentences[index] for index in self.sentences_with(name.key)
        )

    def find_in_caption(self, caption: str) -> list[Found]:
        found = self.find(caption)
        for index, sentence in enumerate(self.sentences):
            if (start := caption.find(sentence)) >= 0:
                for one in (one for one in self.found[index] if not one.name.listed):
                    found += self._unlisted(one.name.field, caption, start + one.start, start + one.end, found)
        for on in _ON_A_NAME.finditer(caption):
            found += self._unlisted(Field.BENCHMARK, caption, *on.span(1), found)
        return sorted(found, key=lambda one: one.start)

    def named(self, field: Field, text: str) -> Name:
        """An acronym is its long form, as the paper defines it."""
        name = self.glossary.named(field, text)
        if self._is_a_word(text, name):
            return Name(field, name.key, text)
        if not name.listed and (other := self._long_forms.get(name.key) or self._short_forms.get(name.key)):
            if (listed := self.glossary.named(field, other)).listed:
                return listed
            if field is Field.TASK:
                return listed if name.key in self._long_forms else name
            return replace(name, key=listed.key) if name.key in self._short_forms else name
        return name

    def sentences_with(self, key: str) -> list[int]:
        if key not in self._having:
            places = [
                place
                for stop in range(1, len(key))
                for place in self._places.get(key[:stop], ())
                if self._words[place + 1][:1] == key[stop] and self._spells(place, key)
            ]
            self._having[key] = sorted({self._sentence_at[place] for place in (*places, *self._places.get(key, ()))})
        return self._having[key]

    def sentences_of(self, name: Name) -> list[int]:
        return self.places.get(name) or ([] if name.listed else self.sentences_with(name.key))

    def beside(self, name: Name, field: Field, following: int = 0) -> Counter[Name]:
        """The field's names in the sentences that have this one, and in so many after each."""
        if (key := (name, name.listed, field, following)) not in self._beside:
            near = (found for index in self.sentences_of(name) for found in self.found[index : index + 1 + following])
            self._beside[key] = Counter(one.name for found in near for one in found if one.name.field is field)
        return self._beside[key]

    def has_words_of(self, name: str) -> bool:
        return all(map(self.sentences_with_stem, placed_words(name).words))

    def sentences_with_stem(self, word: str) -> set[int]:
        if (stem := word[:STEM]) not in self._having_stem:
            places = (place for word in self._by_stem.get(stem, ()) for place in self._places[word])
            self._having_stem[stem] = {self._sentence_at[place] for place in places}
        return self._having_stem[stem]

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        having = defaultdict(list)
        for word in self._places:
            having[word[:STEM]].append(word)
        return having

    def vote(self, key: str, kind: EntityType) -> float:
        votes = self.votes.get(key)
        return votes[_KINDS.index(kind)] / (sum(votes) + 0.5) if votes else 0.0

    @cached_property
    def cited(self) -> Counter[str]:
        """How often a citation follows each word."""
        before = (part.removesuffix(" ") for text in self.sentences for part in _CITATION_START.split(text)[:-1])
        return Counter(name_key(word) for part in before for word in _LAST_WORD.findall(part, part.rfind(" ") + 1))

    @cached_property
    def evaluating(self) -> set[int]:
        return {index for index, text in enumerate(self.sentences) if _EVALUATED.search(text.lower())}

    @cached_property
    def claiming(self) -> set[int]:
        likely = {
            self._sentence_at[place] for word in ("our", "proposed", "we") for place in self._places.get(word, ())
        }
        return {index for index in likely if _CLAIMS.search(self.sentences[index])}

    @cached_property
    def introduced(self) -> dict[str, tuple[str, float]]:
        """By key, each name that the paper gives its own work, with the weight of the evidence; the likeliest first."""
        weights = defaultdict[str, float](float)
        spellings: dict[str, str] = {}
        for text, weight in self._introductions():
            key = name_key(text)
            if len(key) > 1 and not key.isdecimal() and not (COMMON_TERMS.fullmatch(key) or _PLURAL.fullmatch(text)):
                weights[key] += weight
                spellings.setdefault(key, text)
        for key in weights:
            is_other = any(
                self.glossary.named(field, key).listed for field in (Field.BENCHMARK, Field.METRIC, Field.TASK)
            )
            weights[key] = min(weights[key], 8) / (1 + self.cited[key]) / (4 if is_other else 1)
            weights[key] *= (
                min(len(self.sentences_with(key)), 4) / 4 if len(self.sentences) > _INTRODUCTION_SENTENCES else 1
            )
        return {
            key: (spellings[key], weight)
            for key, weight in sorted(weights.items(), key=lambda pair: -pair[1])
            if weight >= 0.5
        }

    @cached_property
    def own_benchmarks(self) -> list[Name]:
        """Those that the opening introduces as a benchmark or a dataset."""
        opening = [index for index, text in enumerate(self.sentences[:OPENING_SENTENCES]) if _A_DATASET.search(text)]
        names = (
            self.named(Field.BENCHMARK, text)
            for key, (text, _) in self.introduced.items()
            if set(opening).intersection(self.sentences_with(key))
        )
        return list(names)[:2]

    def _introductions(self) -> Iterator[tuple[str, float]]:
        title = self.paper.title
        head, colon, _ = title.partition(":")
        if colon and len(head.split()) <= _LONGEST_TITLE_NAME:
            yield head.strip(), 3
        if not title.isupper():
            yield from ((text, 1) for text in re.findall(_COINED, _TITLE_CASE_AFTER_A_HYPHEN.sub(" ", title)))
        yield from (
            (short, 1.5) for short, long in self.acronyms.items() if name_key(long).rstrip("s") in name_key(title)
        )
        for index, text in enumerate(self.sentences):
            if index in self.claiming:
                yield from ((name, 0.5) for name in _POSSESSED.findall(text))
            if index < _INTRODUCTION_SENTENCES and (verb := _INTRODUCES.search(text)):
                rest = plain_label(text[verb.end() :])
                named = (
                    re.findall(r"^,? ?([A-Z]\w+)(?=[,:.])", rest)
                    or re.findall(rf"\(({_COINED})\)", rest)
                    or re.findall(_COINED, rest)
                )
                yield from ((name, 2 if index < OPENING_SENTENCES else 1) for name in named[:1])

    def _spells(self, place: int, key: str) -> bool:
        spelled = ""
        for word in self._words[place : place + 2 * _LONGEST_NAME]:
            if len(spelled := spelled + word) >= len(key):
                break
        return spelled == key

    def _add_mentions(self) -> None:
        for mention in self.paper.mentions:
            key = name_key(_AROUND_A_NAME.sub("", mention.text))
            before = self.votes.get(key, [0.0] * len(_KINDS))
            self.votes[key] = [one + other for one, other in zip(before, mention.distribution, strict=True)]
            text = self.sentences[mention.sentence]
            # An alias of another length has moved the mention.
            start = mention.start if text.startswith(mention.text, mention.start) else text.find(mention.text)
            if start >= 0 and (field := _FIELDS.get(mention.type)):
                found = self.found[mention.sentence]
                found += self._unlisted(field, text, start, start + len(mention.text), found)

    def _unlisted(self, field: Field, text: str, start: int, end: int, others: list[Found]) -> list[Found]:
        name = _AROUND_A_NAME.sub("", plain_label(text[start:end]))
        if not name_key(NO_NAME.sub("", name)).strip("0123456789.") or len(name.split()) > _LONGEST_NAME:
            return []
        start = max(start, text.find(name, start, end))
        end = min(end, start + len(name))
        overlapping = (one for one in others if one.start < end and start < one.end)
        # A longer name around a listed one may be another's: "TREC 2022 Fair Ranking".
        if any(
            (one.start <= start and end <= one.end)
            or (one.name.field is field and not (one.name.listed and field is Field.BENCHMARK and name.count(" ") > 1))
            for one in overlapping
        ):
            return []
        return [Found(self.named(field, name), start, end)]
