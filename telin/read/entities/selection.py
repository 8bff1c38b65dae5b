"""The sentences that are worth tagging.

Linking needs from SpERT the type of each name in a table, and the paper's tasks and datasets. Most sentences are about
the method, and add to neither.
"""

import re
from collections.abc import Sequence, Set

from telin.read.entities.citations import bare_name, without_citations
from telin.records import PaperTable, Sentence

_OPENING_SENTENCES = 16
"""The title, the abstract and the start of the introduction."""
_SHORT_SENTENCE = 40
_SPEAKS_OF_A_BOARD = re.compile(r"(?i)\b(?:data ?sets?|corpus|corpora|benchmarks?|tasks?)\b")
_PROPER_NAME = re.compile(r"\b(?=\w*[A-Z])\w{2,}")
_WORD = re.compile(r"[^\W_]+")


def sentences_that_matter(sentences: Sequence[Sentence], tables: Sequence[PaperTable]) -> set[int]:
    """The opening, the captions, each table's first citation, and one use of each name that may matter."""
    captions = " ".join(item.table.caption for item in tables)
    chosen = {index for item in tables for index in item.citing_sentences[:1]}
    chosen.update(
        index for index, sentence in enumerate(sentences) if index < _OPENING_SENTENCES or sentence.text in captions
    )
    of_boards = _names_beside_boards(sentences, chosen)
    used = [[*one, *other] for one, other in zip(_names_used(sentences, tables), of_boards, strict=True)]
    seen = {name for index in chosen for name in used[index]}
    # The sentences with the most names for their length come first.
    for index in sorted(range(len(used)), key=lambda at: -len(used[at]) / (len(sentences[at].text) + _SHORT_SENTENCE)):
        if not seen.issuperset(used[index]):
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


def _names_beside_boards(sentences: Sequence[Sentence], chosen: Set[int]) -> list[set[str]]:
    """For each sentence that speaks of a dataset or task, or is chosen already, the proper names of such talk."""
    speaking = {index for index, one in enumerate(sentences) if _SPEAKS_OF_A_BOARD.search(one.text)}
    # A sentence's first capital makes no name. The sign keeps these apart from the tables' names.
    names = {
        index: {f"#{name}" for name in _PROPER_NAME.findall(without_citations(sentences[index].text)[1:])}
        for index in speaking | chosen
    }
    wanted = {name for index in speaking for name in names[index]}
    return [wanted.intersection(names.get(index, ())) for index in range(len(sentences))]


def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "
