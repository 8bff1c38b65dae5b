"""The sentences that are worth tagging.

Linking needs from SpERT the type of each name in a table, and the paper's tasks and datasets. Most sentences are about
the method, and add to neither.
"""

import re
from collections import Counter
from collections.abc import Sequence

from telin.records import PaperTable, Sentence

_OPENING_SENTENCES = 16
"""The title, the abstract and the start of the introduction."""
_CITING_SENTENCES = 1
_SENTENCES_OF_A_NAME = 2
_SPEAKS_OF_A_BOARD = re.compile(r"(?i)\b(?:data ?sets?|corpus|corpora|benchmarks?|tasks?)\b")
_NAME = re.compile(r"\b(?=\w*[A-Z])\w{2,}")


def sentences_that_matter(sentences: Sequence[Sentence], tables: Sequence[PaperTable]) -> set[int]:
    """The opening, the captions, and those that cite a table, speak of a dataset or task, or use a table's names."""
    captions = " ".join(item.table.caption for item in tables)
    chosen = {index for item in tables for index in item.citing_sentences[:_CITING_SENTENCES]}
    chosen.update(
        index
        for index, sentence in enumerate(sentences)
        if index < _OPENING_SENTENCES or sentence.text in captions or _SPEAKS_OF_A_BOARD.search(sentence.text)
    )
    cells = {cell.text for item in tables for found in item.tuples for cell in found.descriptions}
    names = {name for text in cells for name in _NAME.findall(text)}
    used = [names.intersection(_NAME.findall(sentence.text)) for sentence in sentences]
    seen = Counter(name for index in chosen for name in used[index])
    for index, found in enumerate(used):
        if index not in chosen and any(seen[name] < _SENTENCES_OF_A_NAME for name in found):
            chosen.add(index)
            seen.update(found)
    return chosen
