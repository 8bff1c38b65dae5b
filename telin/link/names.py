"""Names as plain words, so that "WMT'14" and "wmt 2014" compare equal, and CIFAR-10 and CIFAR-100 do not."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import field as attribute
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from telin.read.entities.citations import bare_name

# A version's "v" is no word, and a plus sign is one only where it ends a name.
_WORD = re.compile(r"([^\W\d_]+(?<![vV](?=\d))|[vV]?\d+(?:\.\d+)?|\.(?<![\w.]\.)\d+|\+(?<=[\w+]\+)(?![\w(]))")
OURS = re.compile(r"\b(?:ours?|proposed|this (?:work|paper|study))\b", re.IGNORECASE)
_ROLES = re.compile(r"(?:base(?:line)?|best|full|single|ensemble|sota|previous|small|large|none|all|model|\d)*")
_NO_SYSTEM = re.compile(
    r"\W*(?:(?:humans?|random|majority|chance)"
    r"(?:[ -](?:transcr|perf|lev|base|guess|class|play|agent|agree|annot|expert|choice|chance|eval)\w*.*)?"
    r"|ground.?truth|gt|real(?: data| motions?| images?)?|reference|average|avg|mean)\W*(?:\(.*)?$"
    r"|(?!.*\b(?:dyn\w*|static)\W+oracle).*\b(?:oracle|upper.?bound)\b",
    re.IGNORECASE,
)
_RAISED = re.compile("[⁰¹²³⁴-⁹]+")
_BOX_OR_MASK = re.compile(r"(?<=A[PR])\^([bm])(?![a-z])")
"""Raised after AP, these letters are no footnote."""
_PLAIN = re.compile(r"[-+./@A-Za-z0-9]+")
"""One word, so with no citation."""
_SHORTEST_PART = 3


class Field(StrEnum):
    """What a column's numbers are named by."""

    BENCHMARK = "benchmark"
    METRIC = "metric"
    SUBSET = "subset"
    SPLIT = "split"
    SETTING = "setting"
    TASK = "task"


FIELDS = tuple(Field)


@dataclass(frozen=True, slots=True)
class Name:
    field: Field
    key: str
    text: str = attribute(compare=False)
    listed: bool = attribute(default=False, compare=False)
    """The catalogue or the knowledge base has it."""
    base: str = attribute(default="", compare=False)
    """The key of the listed name that it is made from: ImageNet's for "ImageNet-17", pass@#'s for "pass@8"."""

    def __hash__(self) -> int:
        return hash(self.key)


class Found(NamedTuple):
    """A name in the characters `start:end` of a text."""

    name: Name
    start: int
    end: int


class PlacedWords(NamedTuple):
    words: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int]


@lru_cache(maxsize=1 << 17)
def plain_word(word: str) -> str:
    if word[0] in "vV" and word[1:2].isdecimal():
        word = word[1:]
    if word[0] == "." or word[0].isdecimal():
        if "." in word:
            return (f"0{word}" if word[0] == "." else word).rstrip("0").rstrip(".")
        return word[2:] if re.fullmatch(r"20[0-3]\d", word) else word
    if word.isascii():
        return word.lower()
    return "".join(part for part in unicodedata.normalize("NFKD", word) if not unicodedata.combining(part)).lower()


def words(text: str) -> list[str]:
    return list(map(plain_word, _WORD.findall(text)))


@lru_cache(maxsize=1024)
def placed_words(text: str) -> PlacedWords:
    parts = _WORD.split(text)
    edges = list(accumulate(map(len, parts)))
    return PlacedWords(list(map(plain_word, parts[1::2])), edges[:-1:2], edges[1::2])


@lru_cache(maxsize=1 << 17)
def plain_label(text: str) -> str:
    """A cell's text without citations and marks, in ordinary letters. A raised digit stands apart."""
    if _PLAIN.fullmatch(text):
        return text
    text = _BOX_OR_MASK.sub(lambda raised: " box " if raised[1] == "b" else " mask ", text) if "^" in text else text
    return unicodedata.normalize("NFKC", _RAISED.sub(r" \g<0>", bare_name(text)))


@lru_cache(maxsize=1 << 17)
def name_words(text: str) -> tuple[str, ...]:
    return tuple(words(plain_label(text)))


@lru_cache(maxsize=1 << 17)
def name_key(text: str) -> str:
    """Equal for the spellings of one name."""
    return "".join(name_words(text))


def free_name(field: Field, text: str) -> Name:
    """One that only the paper has."""
    return Name(field, name_key(text), text)


def titled(task: str) -> str:
    """As the catalogue writes its own."""
    return (
        task
        if task[:1].isupper() and not task[1:].islower()
        else " ".join(word[0].upper() + word[1:] if len(word) > 2 else word for word in task.split())
    )


def is_number(word: str) -> bool:
    return word[0].isdecimal()


def same_model(one: str, other: str) -> bool:
    """Whether two names for the same number are one model's: papers shorten them, and add to them."""
    short, long = sorted((name_key(one), name_key(other)), key=len)
    if len(short) < _SHORTEST_PART:
        return short == long != ""
    return short in long or name_words(one)[0] == name_words(other)[0]


@lru_cache(maxsize=1 << 12)
def is_nameless(model: str) -> bool:
    """Whether a label names a model only inside its own paper: "Ours", "Baseline", "λ = 0.1", "B"."""
    return not has_a_word(model) or bool(OURS.search(model) or _ROLES.fullmatch(name_key(model)))


def has_a_word(text: str) -> bool:
    return bool(re.search(r"[A-Za-z]\w|[^\W\d]{2}", text))


@lru_cache(maxsize=1 << 12)
def is_no_system(model: str) -> bool:
    """People, chance and oracles are nobody's result."""
    return bool(_NO_SYSTEM.match(model))
