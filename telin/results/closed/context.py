"""How near to a number each word of a taxonomy's name stands."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise

from telin.entities.words import forms, is_number, name_words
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
    numbers_after: Mapping[str, Set[str]] = field(default_factory=dict)


def read_text(level: Level, texts: Iterable[str], aliases: Mapping[str, Set[str]]) -> Text:
    """`aliases` gives, for a form, the other forms that it stands for."""
    found = Counter[str]()
    numbers_after = defaultdict(set)
    for words in map(name_words, texts):
        found.update([form for form, _ in forms(words)])
        for word, following in pairwise(words):
            if is_number(following):
                numbers_after[word].add(following)
    for form, count in [(form, found[form]) for form in aliases.keys() & found.keys()]:
        found.update(dict.fromkeys(aliases[form], count))
    if level < Level.CAPTION:
        # In running text, a lone number or letter is everywhere.
        for form in [form for form in found if len(form) == 1 or (is_number(form) and is_number(form[-1]))]:
            del found[form]
    return Text(level, found, numbers_after)


def levels(pattern: Pattern, texts: Iterable[Text], start: Sequence[Level] = ()) -> list[Level]:
    """The nearest level of each word, in these texts or in those that gave `start`."""
    found = list(start) or [Level.NOWHERE] * len(pattern.words)
    for text in texts:
        for form, place in pattern.forms:
            if form in text.forms:
                for index in place:
                    found[index] = max(found[index], text.level)
    return found


def has_other_number(pattern: Pattern, found: Sequence[Level], texts: Sequence[Text]) -> bool:
    """Whether "CIFAR-100" stands nearer than "CIFAR-10" does, and as near as any 10."""
    return any(
        text.level >= max(Level.CITING, found[index])
        and word in text.numbers_after
        and not any(word + following in other.forms for other in texts if other.level >= text.level)
        for index, (word, following) in enumerate(pairwise(pattern.words), 1)
        if is_number(following) and not is_number(word)
        for text in texts
    )
