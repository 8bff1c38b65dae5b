"""What the words of a head may be short for: "H@10", "Rest.", "MNLI", "Amz. F."."""

import re
from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cache

from telin.link.acronyms import abbreviates
from telin.link.results.closed.context import Aliases
from telin.read.entities.vocabulary import GENERIC, METRICS
from telin.read.entities.words import forms, is_number, name_words

_LONGEST_SQUEEZED = 5


@dataclass(frozen=True)
class HeadWord:
    word: str
    forms: frozenset[str]
    """Those that hold it, and those that it surely stands for."""
    possible: frozenset[str]
    """Those that merely have its letters in order."""


class Abbreviations:
    def __init__(self, long_forms: Iterable[tuple[str, ...]], vocabulary: Set[str], aliases: Aliases) -> None:
        self._by_initial: defaultdict[str, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
        for parts in sorted(long_forms):
            self._by_initial[parts[0][0]].append(("".join(parts), parts))
        self._vocabulary, self._aliases = vocabulary, aliases
        self.read = cache(self._read)
        self._longer = cache(self._longer_forms)

    def _read(self, text: str) -> tuple[HeadWord, ...]:
        head, capitals = name_words(text), bool(re.search("[A-Z]{2}", text))
        sure: list[set[str]] = [set() for _ in head]
        possible: list[set[str]] = [set() for _ in head]
        for form, place in forms(head):
            found = {form, *self._aliases.get(form, ())}
            if len(place) > 1 and form.isalpha():
                found.add("".join(head[index][0] for index in place))
            elif len(place) == 1 and not is_number(form):
                longer = self._longer(form)
                possible[place.start] = {long for long, _ in longer}
                if form not in self._vocabulary or len(form) == 1:
                    found |= {long for long, parts in longer if _is_short_for(form, parts, place.start > 0, capitals)}
            for index in place:
                sure[index] |= found
        return tuple(map(HeadWord, head, map(frozenset, sure), map(frozenset, possible)))

    def _longer_forms(self, short: str) -> list[tuple[str, tuple[str, ...]]]:
        return [
            (long, parts)
            for long, parts in self._by_initial[short[0]]
            if (len(parts) <= len(short) and abbreviates(short, long) and short[-1] in parts[-1] and long != short)
            or (len(parts) == 1 and len(long) > 3 and short.startswith(long))
        ]


def _is_short_for(short: str, parts: tuple[str, ...], follows_a_word: bool, in_capitals: bool) -> bool:
    """Alone, one letter can only be a metric, and two must be in capitals."""
    if len(short) == 1 and not follows_a_word:
        return parts[0] in METRICS or parts[0] == "rank"
    if len(short) == 2 and not in_capitals:
        return False
    clipped = len(parts) == 1 and parts[0].startswith(short) and (len(short) > 2 or parts[0] not in GENERIC)
    squeezed = in_capitals and 2 - follows_a_word < len(short) <= _LONGEST_SQUEEZED
    return clipped or squeezed or (len(parts) > 1 and "".join(part[0] for part in parts) == short)
