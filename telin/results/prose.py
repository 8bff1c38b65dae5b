"""What linking asks of a paper's running text, worked out once."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from sys import intern

from telin.entities.words import CITATION, name_key, name_words
from telin.records import Paper, PaperTable

OPENING_SENTENCES = 12
"""The title and about an abstract."""

_DECIMAL = re.compile(r"(?<![\w.])\d+\.\d+")
_CLAIM = re.compile(r"\b(?:[Ww]e|[Oo]ur|proposed)\b")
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
        sentences = self.paper.sentences
        sections = {sentences[index].section for index in item.citing_sentences} - {""}
        return [index for index, sentence in enumerate(sentences) if sentence.section in sections]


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
        Counter(word for sentence in words for word in sentence),
        Counter(word for text, sentence in zip(texts, words, strict=True) if _CLAIM.search(text) for word in sentence),
        cited,
        decimals,
    )
