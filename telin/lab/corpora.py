"""Labelled sentences from SciERC, TDMSci, SciREX and the original SpERT's JSON, in SciERC's types.

A split's file is named after it, and may be plain, `.gz` or `.xz`:

- `scierc`: a document a line, with `sentences`, `ner` and `relations`.
- `tdmsci`: a token a line, tab-separated, with its BIO tag last.
- `scirex`: a paper a line, with `words`, `sentences` and `ner`.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from telin.errors import TelinError
from telin.io.files.datafiles import read_text

_SCIERC_NAMES = {"task": "Task", "dataset": "Material", "metric": "Metric", "model": "Method", "method": "Method"}


@dataclass(frozen=True)
class LabelledSentence:
    words: tuple[str, ...]
    entities: tuple[tuple[int, int, str], ...]
    """First word, word after the last, type."""
    relations: tuple[tuple[int, int, str], ...] = ()
    """Head and tail, as indexes into `entities`, and kind."""


@dataclass(frozen=True)
class Corpus:
    name: str
    sentences: tuple[LabelledSentence, ...]

    @property
    def entity_types(self) -> set[str]:
        return {kind for sentence in self.sentences for *_, kind in sentence.entities}

    @property
    def relation_types(self) -> set[str]:
        return {kind for sentence in self.sentences for *_, kind in sentence.relations}


def read_split(data: Path, name: str, split: str) -> Corpus:
    """One split of `scierc`, `tdmsci` or `scirex`, from that sub-folder of `data`."""
    path = min((data / name).glob(f"{split}*"), default=None)
    if path is None:
        raise TelinError(f"{data / name}: no file named {split}*")
    return _read(name, path, {"scierc": _scierc, "tdmsci": _tdmsci, "scirex": _scirex}[name])


def read_spert_json(path: Path) -> Corpus:
    return _read(path.name, path, _spert_json)


def _read(name: str, path: Path, parse: Callable[[str], Iterator[LabelledSentence]]) -> Corpus:
    try:
        sentences = tuple(sentence for sentence in parse(read_text(path)) if sentence.words)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise TelinError(f"{path}: not in the expected format: {error!r}") from error
    if not sentences:
        raise TelinError(f"{path}: holds no sentence")
    return Corpus(name, sentences)


def _type(name: str) -> str:
    return _SCIERC_NAMES.get(name.lower(), name)


def _scierc(text: str) -> Iterator[LabelledSentence]:
    brackets = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
    for document in map(json.loads, text.strip().split("\n")):
        offset = 0
        for words, entities, relations in zip(
            document["sentences"], document["ner"], document["relations"], strict=True
        ):
            index = {(start, end): position for position, (start, end, _) in enumerate(entities)}
            yield LabelledSentence(
                tuple(brackets.get(word, word) for word in words),
                tuple((start - offset, end + 1 - offset, kind) for start, end, kind in entities),
                tuple((index[a, b], index[c, d], kind.capitalize()) for a, b, c, d, kind in relations),
            )
            offset += len(words)


def _tdmsci(text: str) -> Iterator[LabelledSentence]:
    for block in text.replace("\r\n", "\n").split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if line.strip()]
        entities: list[tuple[int, int, str]] = []
        for position, (*_, tag) in enumerate(rows):
            if tag.startswith("I-") and entities and entities[-1][1:] == (position, _type(tag[2:])):
                entities[-1] = (entities[-1][0], position + 1, entities[-1][2])
            elif tag != "O":
                entities.append((position, position + 1, _type(tag[2:])))
        yield LabelledSentence(tuple(row[0] for row in rows), tuple(entities))


def _scirex(text: str) -> Iterator[LabelledSentence]:
    for paper in map(json.loads, text.strip().split("\n")):
        starting_at = {start: (end, kind) for start, end, kind in paper["ner"]}
        for first, last in paper["sentences"]:
            inside = [(start, *starting_at[start]) for start in range(first, last) if start in starting_at]
            yield LabelledSentence(
                tuple(paper["words"][first:last]),
                tuple((start - first, end - first, kind) for start, end, kind in inside if end <= last),
            )


def _spert_json(text: str) -> Iterator[LabelledSentence]:
    for item in json.loads(text):
        yield LabelledSentence(
            tuple(item["tokens"]),
            tuple((entity["start"], entity["end"], _type(entity["type"])) for entity in item["entities"]),
            tuple((link["head"], link["tail"], link["type"]) for link in item.get("relations", ())),
        )
