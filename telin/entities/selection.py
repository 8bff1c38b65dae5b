"""The sentences that are worth tagging.

Linking needs from SpERT the type of each name in a table, and the paper's tasks and datasets. Most sentences are about
the method, and add to neither.
"""

import re
from collections import Counter
from collections.abc import Sequence

from telin.entities.words import bare_name
from telin.records import PaperTable, Sentence

_OPENING_SENTENCES = 16
"""The title, the abstract and the start of the introduction."""
_SENTENCES_OF_A_NAME = 3
_SHORT_SENTENCE = 40
_SPEAKS_OF_A_BOARD = re.compile(r"(?i)\b(?:data ?sets?|corpus|corpora|benchmarks?|tasks?)\b")
_PROPER_NAME = re.compile(r"\b(?=\w*[A-Z])\w{2,}")
_WORD = re.compile(r"[^\W_]+")


def sentences_that_matter(sentences: Sequence[Sentence], tables: Sequence[PaperTable]) -> set[int]:
    """The opening, the captions, each table's first citation, all talk of datasets and tasks, and each name's uses."""
    captions = " ".join(item.table.caption for item in tables)
    chosen = {index for item in tables for index in item.citing_sentences[:1]}
    chosen.update(
        index
        for index, sentence in enumerate(sentences)
        if index < _OPENING_SENTENCES or sentence.text in captions or _SPEAKS_OF_A_BOARD.search(sentence.text)
    )
    used = _names_used(sentences, tables)
    seen = Counter(name for index in chosen for name in used[index])
    # The sentences with the most names for their length come first.
    for index in sorted(range(len(used)), key=lambda at: -len(used[at]) / (len(sentences[at].text) + _SHORT_SENTENCE)):
        if index not in chosen and any(seen[name] < _SENTENCES_OF_A_NAME for name in used[index]):
            chosen.add(index)
            seen.update(used[index])
    return chosen


def _names_used(sentences: Sequence[Sentence], tables: Sequence[PaperTable]) -> list[set[str]]:
    """For each sentence, which of the tables' heads and labels it has: whole, or a proper name in them."""
    texts = {cell.text for item in tables for found in item.tuples for cell in found.descriptions}
    proper = {name for text in texts for name in _PROPER_NAME.findall(text)}
    whole = {phrase for text in texts if re.search("[a-z]{2}", phrase := _spaced(bare_name(text)))}
    return [
        proper.intersection(_PROPER_NAME.findall(one.text)).union(filter(_spaced(one.text).__contains__, whole))
        for one in sentences
    ]


def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "
