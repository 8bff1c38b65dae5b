"""The catalogue's names, ready to be found in text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, compress

from telin.link.catalogue import Benchmark, Catalogue, Metric, Use, pattern_key
from telin.link.matching import NameIndex
from telin.link.names import FIELDS, Field, Found, Name, is_number, name_key, name_words, placed_words
from telin.link.settings import find_settings, find_splits

_MOST_WORDS = 9
_SHORT_NAME = 4
_GLUED_AFTER, _GLUED_BEFORE = re.compile(r"(?:[-_]?[^\W_]+(?:\.\d+)?)+\+*"), re.compile(r"(?:[^\W_]++[-_]?)++$")
_NUMBER_SIGN = re.compile(r"[\d#]")
_AROUND_A_NAME, _LONGEST_WORD = 24, 7
_LENGTH = re.compile(r"[-_](?:4|8|16|32|64|128|256)k")
_ONLY_SAY_SO = ("accuracy", "score", "error")
"""After another metric: "pass@1 accuracy"."""


class Glossary:
    def __init__(self, catalogue: Catalogue) -> None:
        self.benchmarks: dict[str, Benchmark] = {}
        self.metrics: dict[str, Metric] = {}
        self.tasks = sorted({use.task for one in catalogue.benchmarks for use in one.uses if use.task})
        self._names: dict[str, dict[Field, Name]] = {
            name_key(task): {Field.TASK: _listed(Field.TASK, task)} for task in self.tasks
        }
        self._learned: dict[str, dict[Field, Name]] = {}
        self._subsets: dict[str, dict[str, Name]] = {}
        self._metrics_of: dict[tuple[str, ...], tuple[Name, ...]] = {}
        self._enter(catalogue, self._names)
        self._learned_starts: set[str] = set()
        self._catalogue = catalogue

    @cached_property
    def popularity(self) -> Counter[str]:
        """Of each metric, among the benchmarks."""
        return Counter(metric.base for use in self._uses() for metric in self.metrics_of(use))

    @cached_property
    def any_subset(self) -> set[str]:
        return {name_key(text) for use in self._uses() for texts in use.subsets for text in texts}

    @cached_property
    def index(self) -> NameIndex:
        return NameIndex(text for one in self._catalogue.benchmarks for text in (one.name, *one.aliases))

    @cached_property
    def _starts(self) -> set[str]:
        return _starts(self._names)

    @cached_property
    def _first_words(self) -> set[str]:
        spellings = (text for one in self._catalogue.entries for text in (one.name, *one.aliases))
        return {
            *self._names,
            *(word for text in (*spellings, *self.tasks) for word in name_words(text)[:1]),
            *(_NUMBER_SIGN.split(key)[0] for key in self._names),
        }

    def _uses(self) -> Iterator[Use]:
        return (use for one in self._catalogue.benchmarks for use in one.uses)

    def with_learned(self, learned: Catalogue) -> "Glossary":
        """With what the collection has taught. It shares the rest, so it costs little."""
        if not learned.entries:
            return self
        wider = copy(self)
        wider.popularity, wider.any_subset = self.popularity, self.any_subset
        wider._starts, wider._first_words = self._starts, self._first_words
        wider.benchmarks, wider.metrics, wider._learned = dict(self.benchmarks), dict(self.metrics), {}
        wider._enter(learned, wider._learned)
        wider._learned_starts = _starts(wider._learned)
        return wider

    def _enter(self, catalogue: Catalogue, names: dict[str, dict[Field, Name]]) -> None:
        for one in catalogue.benchmarks:
            name = _listed(Field.BENCHMARK, one.name)
            self.benchmarks[name.key] = one
            for text in (*one.aliases, one.name):
                names.setdefault(name_key(text), {})[Field.BENCHMARK] = name
        for metric in catalogue.metrics:
            name = Name(Field.METRIC, key := pattern_key(metric.name), metric.name, listed=True, base=key)
            self.metrics[key] = metric
            for text in (*metric.aliases, metric.name):
                names.setdefault(pattern_key(text), {})[Field.METRIC] = name
            if metric.name.isupper() and len(key) > _SHORT_NAME - 1 and key.isalpha():
                names.setdefault(f"{key}s", {}).setdefault(Field.METRIC, name)

    def named(self, field: Field, text: str) -> Name:
        """The listed name that the whole text spells, or else the text itself."""
        key = name_key(text)
        if name := self._names.get(key, {}).get(field) or self._learned.get(key, {}).get(field):
            return name
        if field is Field.METRIC and any(map(str.isdecimal, key)):
            for found in self.find(text, prose=False):
                if found.name.field is field and name_key(text[found.start : found.end]) == key:
                    return found.name
        return Name(field, key, text)

    def uses(self, benchmark: Name | None) -> tuple[Use, ...]:
        listed = self.benchmarks.get(benchmark.base) if benchmark else None
        return listed.uses if listed else ()

    def metric(self, name: Name | None) -> Metric | None:
        return self.metrics.get(name.base) if name else None

    def metrics_of(self, use: Use) -> tuple[Name, ...]:
        """In the spelling of that benchmark: "box AP" for COCO's AP."""
        if (texts := use.metrics) not in self._metrics_of:
            self._metrics_of[texts] = tuple(replace(self.named(Field.METRIC, text), text=text) for text in texts)
        return self._metrics_of[texts]

    def subsets(self, benchmark: Name | None) -> Mapping[str, Name]:
        """By the key of each spelling."""
        if not (benchmark and self.uses(benchmark)):
            return {}
        if benchmark.base not in self._subsets:
            listed = (texts for use in self.uses(benchmark) for texts in use.subsets)
            self._subsets[benchmark.base] = {
                name_key(text): _listed(Field.SUBSET, texts[0]) for texts in listed for text in texts
            }
        return self._subsets[benchmark.base]

    def find(self, text: str, *, prose: bool) -> list[Found]:
        """The longest names of each field. In prose, a name that is also a word must look like a name."""
        found = [*find_settings(text)]
        splits = [one for one in find_splits(text) if not (prose and one.name.key == "train")]
        words, starts, ends = placed_words(text)
        if found:
            free = [not any(one.start <= start < one.end for one in found) for start in starts]
            words, starts, ends = [*compress(words, free)], [*compress(starts, free)], [*compress(ends, free)]
        reached = dict.fromkeys(FIELDS, 0)
        for first in self._openings(words, prose):
            start, near = starts[first], slice(first, first + _MOST_WORDS)
            following = list(zip(words[near], starts[near], ends[near], strict=True))
            longest = self._longest(text, following, prose)
            if splits and not prose and Field.METRIC in longest:
                # The "val" of "AP val 50".
                unsplit = [
                    span for span in following if span[1] == start or not any(one.start == span[1] for one in splits)
                ]
                longest[Field.METRIC] = self._longest(text, unsplit, prose).get(Field.METRIC, longest[Field.METRIC])
            for name, end in longest.values():
                if start >= reached[name.field]:
                    if not (name.key in _ONLY_SAY_SO and 0 <= start - reached[name.field] <= 1 < start):
                        found.append(Found(name, start, end))
                    reached[name.field] = end
        found = [
            self._whole(text, one, [*found, *splits]) if one.name.field is Field.BENCHMARK else one for one in found
        ]
        found += splits
        return [one for one in found if not any(_holds(other, one) for other in found)] if len(found) > 1 else found

    def _openings(self, words: Sequence[str], prose: bool) -> list[int]:
        """The places at which a name may start: its first word, and more of it if that is not all."""
        names, starts, learned = self._names, self._starts, self._learned_starts
        firsts, following = self._first_words if prose else starts, [*words[1:], " "]
        return [
            at
            for at, word in enumerate(words)
            if word in learned
            or (
                word in firsts
                and (
                    word in names
                    or word + following[at] in starts
                    or following[at][0].isdecimal()
                    or word[0].isdecimal()
                )
            )
        ]

    def _longest(self, text: str, spans: Sequence[tuple[str, int, int]], prose: bool) -> dict[Field, tuple[Name, int]]:
        longest, key, pattern, number, start, before = {}, "", "?", "", spans[0][1], spans[0][1]
        for word, at, end in spans:
            # In "an accuracy of 5" and in "ImageNet-R [65]" the number is no cut-off.
            if is_number(word) and not (
                prose and text[before:at].strip(" ") != "@" and text[before:at] not in ("", "-", "_")
            ):
                pattern, number = f"{key}#", word
            else:
                pattern += word
            key, before = key + word, end
            if key not in self._starts and pattern not in self._starts and key not in self._learned_starts:
                break
            if not (key in self._names or key in self._learned or pattern in self._names):
                continue
            names = self._learned.get(key, {}) | self._names.get(key, {})
            if Field.METRIC not in names and (family := self._names.get(pattern, {}).get(Field.METRIC)):
                names[Field.METRIC] = numbered(family, number)
            for field, name in names.items():
                # The B-64 of "Name-6B-64k" is no BLEU.
                inside = field is Field.METRIC and (
                    text[start - 1 : start].isdecimal()
                    or (is_number(word) and text[end : end + 1].isalpha() and len(key) - len(word) < 2)
                )
                if not inside and (not prose or _looks_like(text[start:end], name, key)):
                    longest[field] = name, end
        return longest

    def _whole(self, text: str, found: Found, others: Sequence[Found]) -> Found:
        """A listed name with more glued to it is another benchmark, "Mini-ImageNet", unless that is its subset."""
        stops = [one for one in others if one.name.field is not Field.TASK and one is not found]
        low = max((one.end for one in stops if one.end <= found.start), default=0)
        high = min((one.start for one in stops if one.start >= found.end), default=len(text))
        before = _GLUED_BEFORE.search(text, max(low, found.start - _AROUND_A_NAME), found.start)
        after = _GLUED_AFTER.match(text, found.end, high)
        if after and (name_key(after[0]) in self.subsets(found.name) or _LENGTH.fullmatch(after[0])) and not before:
            return found
        start, end = before.start() if before else found.start, after.end() if after else found.end
        if (start, end) == found[1:]:
            return found
        return Found(Name(Field.BENCHMARK, name_key(text[start:end]), text[start:end], base=found.name.key), start, end)


def numbered(family: Name, number: str) -> Name:
    """AP@0.5 is AP50."""
    if family.text.endswith("AP#") and number.startswith("0."):
        key = family.key.replace("#", f"{100 * float(number):g}")
        return replace(family, key=key, text=family.text.replace("#", f"@{number}"))
    return replace(family, key=family.key.replace("#", number), text=family.text.replace("#", number))


def _listed(field: Field, text: str) -> Name:
    return Name(field, key := name_key(text), text, listed=True, base=key)


def _starts(keys: Iterable[str]) -> set[str]:
    return {start for key in keys for start in accumulate(key)}


def _looks_like(printed: str, name: Name, key: str) -> bool:
    """ "MATH" and "IS" are names, "math" and "is" are not."""
    if name.field is Field.TASK or printed == name.text:
        return True
    if name.field is Field.METRIC:
        # "R1" is as often a model's.
        if re.fullmatch(r"[A-Za-z][-_]?\d+", printed):
            return False
        return (
            len(key) > _SHORT_NAME
            or "@" in printed
            or (len(key) > 1 and not printed[1:].islower())
            or key in ("acc", "ppl")
        )
    # Two letters that a comma or a space parts are symbols, and no K&K.
    if len(key) == 2 and not re.fullmatch(r"\w(?: ?& ?|-)?\w", printed):
        return False
    last = printed.split()[-1]
    # "COCO object detection" does not name COCO-Object, nor "Quality" QuALITY.
    if (last.islower() and last.isalpha() and not name.text.endswith(last)) or (
        printed.islower() and not re.search(r"\d", printed)
    ):
        return False
    return len(key) > 1 and not (
        printed.isalpha()
        and printed.istitle()
        and name.key == key
        and not name.text.istitle()
        and len(key) <= _LONGEST_WORD
    )


def _holds(outer: Found, inner: Found) -> bool:
    """The "Test" of "Hendrycks Test" is no split."""
    if outer.end - outer.start <= inner.end - inner.start or outer.name.field is Field.TASK or not outer.name.listed:
        return False
    is_aside = inner.name.field is Field.SPLIT and outer.start < inner.start and inner.end < outer.end
    return outer.start <= inner.start and inner.end <= outer.end and not is_aside


def find_subsets(text: str, subsets: Mapping[str, Name]) -> Iterator[Found]:
    """The longest at each place."""
    if not subsets:
        return
    spans = list(zip(*placed_words(text.replace("×", "x")), strict=True))
    # "Image → Text" is image-to-text, and "En → De" is en-de.
    arrows = [("to", *arrow.span()) for arrow in re.finditer("→|->", text)]
    yield from list(_spelled_subsets(spans, subsets)) or _spelled_subsets(
        sorted(spans + arrows, key=lambda span: span[1]), subsets
    )


def _spelled_subsets(spans: Sequence[tuple[str, int, int]], subsets: Mapping[str, Name]) -> Iterator[Found]:
    reached = 0
    for first, (_, start, _) in enumerate(spans):
        key, longest = "", None
        for word, _, end in spans[first : first + _MOST_WORDS]:
            if (key := key + word) in subsets:
                longest = Found(subsets[key], start, end)
        if longest and start >= reached:
            reached = longest.end
            yield longest
