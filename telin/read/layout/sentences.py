"""A paper's text as sentences, with those that cite each table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from telin.read.layout.body import Block
from telin.read.layout.identity import best_title
from telin.records import RegionKind, Sentence, Table

_ABBREVIATIONS = "al|e\\.g|i\\.e|cf|vs|etc|resp|approx|w\\.r\\.t|Figs?|Tabs?|Eqn?s?|Sect?|No|Ms|Mr|Dr|[A-Z]"
_SENTENCE_END = re.compile(r"[.!?](?:[\"”’)]?|(?<=\.)(?<!\d\.)\d)\s+(?=[A-Z(\[“•])")
_ENDS_IN_ABBREVIATION = re.compile(rf"(?:^|[\s(])(?:{_ABBREVIATIONS})$")
_LABEL = r"(?:[A-Z]?\.?\d+(?:\.\d+)?|[IVXL]+\b)"
_TABLE_CITATION = re.compile(
    rf"\b(?i:tables?|tabs?\.?|tbl\.?)\s*({_LABEL}(?:[a-z]?\s*(?:,\s*and|,|and|&|[-–]|to)\s*{_LABEL})*)"
)
_MAY_CITE_A_TABLE = re.compile("ta?b")
_MAX_CHARACTERS = 800
_PART = re.compile(rf"\S.{{0,{_MAX_CHARACTERS}}}(?!\S)")
_BROKEN_WORD, _WORD = re.compile(r"\b(\w+)-$"), re.compile(r"\w+")


@dataclass(frozen=True)
class PaperText:
    sentences: tuple[Sentence, ...]
    """The title, the body, then the tables' captions."""
    citations: tuple[tuple[int, ...], ...]
    """For each table, the indexes of the sentences that cite it."""


def paper_text(title: Sequence[str], blocks: Sequence[Block], tables: Sequence[Table], stated: str = "") -> PaperText:
    """`title` is the lines of the printed title, and `stated` the title in the PDF's metadata."""
    whole = "\n".join(line for block in blocks for line in block.lines).lower()
    tokens = set(whole.split())
    compounds = " ".join(token for token in tokens if "-" in token)
    vocabulary = {*re.findall(r"\w+", " ".join(tokens)), *re.findall(r"(?=\b(\w+-\w+))", compounds)}
    body = list(_body_sentences(blocks, vocabulary))
    sentences = [Sentence(best_title(join_lines(title, vocabulary), stated, (one.text for one in body)), 1), *body]
    citing = defaultdict(list)
    for index, sentence in enumerate(sentences):
        for label in cited_labels(sentence.text):
            citing[label].append(index)
    citations = tuple(tuple(citing[table.label]) for table in tables)
    for caption, page in {table.caption: table.page for table in tables}.items():
        sentences += [Sentence(text, page) for text in split_sentences(caption)]
    return PaperText(tuple(sentences), citations)


def cited_labels(text: str) -> set[str]:
    labels = set()
    for listed in _TABLE_CITATION.findall(text) if _MAY_CITE_A_TABLE.search(text.lower()) else ():
        labels.update(re.findall(_LABEL, listed))
        for first, last in re.findall(r"\b(\d\d?)\s*(?:[-–]|to)\s*(\d\d?)\b", listed):
            labels.update(map(str, range(int(first), int(last))))
    return labels


def split_sentences(text: str) -> list[str]:
    ends = [
        found.end()
        for found in _SENTENCE_END.finditer(text)
        if not _ENDS_IN_ABBREVIATION.search(text[max(0, found.start() - 8) : found.start()])
    ]
    whole = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [part.strip() for sentence in whole for part in _PART.findall(sentence)]


def join_lines(lines: Iterable[str], vocabulary: set[str]) -> str:
    """Join a word broken at a line's end. It keeps its hyphen if the paper writes it so elsewhere."""
    text = ""
    for line in lines:
        if text.endswith("-") and (broken := _BROKEN_WORD.search(text[-40:])) and (rest := _WORD.match(line)):
            joined, hyphenated = (f"{broken[1]}{mark}{rest[0]}".lower() for mark in ("", "-"))
            compound = hyphenated in vocabulary or not (rest[0].islower() and broken[1][-1].islower())
            text = (text if compound and joined not in vocabulary else text[:-1]) + line
        else:
            text = f"{text} {line}" if text else line
    return text


def _body_sentences(blocks: Sequence[Block], vocabulary: set[str]) -> Iterator[Sentence]:
    section = ""
    for block in _whole_paragraphs(blocks):
        text = join_lines(block.lines, vocabulary)
        if block.kind is RegionKind.HEADING:
            section = text
        else:
            yield from (Sentence(sentence, block.page, section) for sentence in split_sentences(text))


def _whole_paragraphs(blocks: Sequence[Block]) -> list[Block]:
    """A paragraph that stops in mid-sentence goes on in the next column, past any figure."""
    whole: list[Block] = []
    unfinished = None
    for block in blocks:
        if block.kind is RegionKind.PARAGRAPH and unfinished is not None:
            whole[unfinished] = replace(whole[unfinished], lines=whole[unfinished].lines + block.lines)
        else:
            whole.append(block)
        if block.kind is RegionKind.HEADING or (block.kind is RegionKind.PARAGRAPH and _finished(block)):
            unfinished = None
        elif block.kind is RegionKind.PARAGRAPH and unfinished is None:
            unfinished = len(whole) - 1
    return whole


def _finished(block: Block) -> bool:
    return block.lines[-1].rstrip().endswith((".", "!", "?"))
