"""What linking asks of a paper's running text, worked out once."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress
from sys import intern

from telin.read.entities.words import CITATION, name_key, name_words
from telin.records import Paper, PaperTable

OPENING_SENTENCES = 12
"""The title and about an abstract."""

_DECIMAL = re.compile(r"\d(?<![\w.]\d)\d*\.\d+")
_CLAIM = re.compile(r"\b(?:[Ww]e|[Oo]ur|proposed)\b")
_CLOSING = re.compile("conclu", re.IGNORECASE)
_MOST_WORDS_BEFORE_A_CITATION = 2


@dataclass(frozen=True)
class Prose:
    paper: Paper
    words: tuple[tuple[str, ...], ...]
    """Of each sentence."""
    word_counts: Mapping[str, int]
    claimed_counts: Mapping[str, int]
    """Of the words in the sentences that say "we" or "our"."""
    cited: Mapping[str, int]
    """How often a citation follows a name, by its key."""
    decimals: Mapping[float, tuple[int, ...]]
    """The sentences that print each number with a decimal point."""

    def around(self, item: PaperTable) -> list[int]:
        """The sentences of the sections that cite a table."""
        sections = {self.paper.sentences[index].section for index in item.citing_sentences} - {""}
        return sorted(index for section in sections for index in self._sections[section])

    @cached_property
    def heading_words(self) -> Set[str]:
        return {word for section in self._sections for word in name_words(section)}

    @cached_property
    def closing_words(self) -> Set[str]:
        closing = (found for section, found in self._sections.items() if _CLOSING.search(section))
        return {word for found in closing for index in found for word in self.words[index]}

    @cached_property
    def _sections(self) -> Mapping[str, list[int]]:
        found = defaultdict(list)
        for index, sentence in enumerate(self.paper.sentences):
            found[sentence.section].append(index)
        return found


def read_prose(paper: Paper) -> Prose:
    texts = [sentence.text for sentence in paper.sentences]
    words = tuple(tuple(map(intern, name_words(text))) for text in texts)
    cited = Counter(
        key
        for text in texts
        for citation in CITATION.finditer(text)
        if (before := text[: citation.start()].split())
        for key in {name_key(" ".join(before[-count:])) for count in range(1, _MOST_WORDS_BEFORE_A_CITATION + 1)}
    )
    decimals: dict[float, tuple[int, ...]] = {}
    for index, text in enumerate(texts):
        for number in set(map(float, _DECIMAL.findall(text))):
            decimals[number] = (*decimals.get(number, ()), index)
    return Prose(
        paper,
        words,
        Counter(chain.from_iterable(words)),
        Counter(chain.from_iterable(compress(words, map(_CLAIM.search, texts)))),
        cited,
        decimals,
    )
