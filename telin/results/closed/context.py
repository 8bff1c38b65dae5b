"""How near to a number each word of a taxonomy's name stands."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from telin.entities.words import forms, is_number, name_key, name_words
from telin.results.closed.patterns import Pattern


class Level(IntEnum):
    NOWHERE = 0
    PAPER = 1
    OFTEN = 2
    """In the title or abstract, or many times in the text."""
    CITING = 3
    CAPTION = 4
    NOTE = 5
    HEAD = 6


@dataclass(frozen=True)
class Text:
    """All that stands at one level."""

    level: Level
    forms: Counter[str]
    numbers_after: Mapping[str, set[str]]


def read_text(level: Level, texts: Iterable[str], aliases: Mapping[str, Sequence[str]]) -> Text:
    """`aliases` gives, for a form, the other names that it stands for."""
    found = Counter[str]()
    numbers_after = defaultdict(set)
    for words in map(name_words, texts):
        found.update(form for form, _ in forms(words))
        for word, following in pairwise(words):
            if is_number(following):
                numbers_after[word].add(following)
    for form in aliases.keys() & found.keys():
        found.update({other: found[form] for alias in aliases[form] for other, _ in forms(name_words(alias))})
    if level < Level.CAPTION:
        # In running text, a lone number or letter is everywhere.
        found = Counter(
            {form: count for form, count in found.items() if len(form) > 1 and not form.replace(".", "").isdigit()}
        )
    return Text(level, found, numbers_after)


def acronym_aliases(acronyms: Mapping[str, str]) -> dict[str, list[str]]:
    aliases = defaultdict(list)
    for short, long in acronyms.items():
        aliases[name_key(short)].append(long)
        aliases[name_key(long)].append(short)
    return dict(aliases)


def levels(pattern: Pattern, texts: Sequence[Text]) -> list[Level]:
    """The nearest level of each word."""
    found = [Level.NOWHERE] * len(pattern.words)
    for text in texts:
        for form, place in pattern.forms:
            if form in text.forms:
                for index in place:
                    found[index] = max(found[index], text.level)
    return found


def has_other_number(pattern: Pattern, found: Sequence[Level], texts: Sequence[Text]) -> bool:
    """Whether "CIFAR-100" stands nearer than the 10 of "CIFAR-10" does."""
    return any(
        text.level >= Level.CITING and text.level > found[index] and not is_number(word) and word in text.numbers_after
        for index, (word, following) in enumerate(pairwise(pattern.words), 1)
        if is_number(following)
        for text in texts
    )
