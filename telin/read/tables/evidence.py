"""What a splitter is shown: named measurements, one value for each choice that it has to make."""

import math
import re
from array import array
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from telin.read.tables.content import BULLETS
from telin.read.tables.numbers import parse_numbers

Array = NDArray[Any]
Evidence = dict[str, Array]

_SHAPES = {
    "decimal": re.compile(r"^\W?\d*\.\d"),
    "small_start": re.compile(r"^[a-z]"),
    "capital_start": re.compile(r"^[A-Z]"),
    "bracket_start": re.compile(r"^[(\[{]"),
    "bracket_end": re.compile(r"[)\]}]$"),
    "unclosed": re.compile(r"[(\[][^)\]]*$"),
    "joining_start": re.compile(r"^[±/×=&·:,%)\]≤≥∪→]|^[<>]=?$"),
    "joining_end": re.compile(r"[±/×=&·,+(\[<>≤≥∪→∼~≈#]$|\w-$|\b(?:of|and|with|the|in|on|for|to|per|by|or|et|al\.)$"),
    "plus_start": re.compile(r"^\+|^[-−–]\s?[A-Za-z]|^w/"),
    "stop_end": re.compile(r"[.:]$"),
    "dash": re.compile(r"^[-−–—]+$"),
    "symbol": re.compile(r"^[\W_]+$"),
    "arrow_start": re.compile(r"^\(?[↑↓]"),
    "arrow_end": re.compile(r"[↑↓]\)?$"),
    "citation": re.compile(r"^\[\d|^[(\[].*(?:19|20)\d\d"),
}
_BULLET = re.compile(f"^[{BULLETS}]")
_BARE_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_LONG_WORD = re.compile(r"[A-Za-z]{5,}")
_ONES = str.maketrans("023456789", "1" * 9)
SHAPE_NAMES = ("numeric", "length", *_SHAPES)


def text_shapes(texts: Iterable[str]) -> Evidence:
    """How each text looks, with nothing of what it says."""
    shapes = np.frombuffer(b"".join(map(_shape, texts))).reshape(-1, len(SHAPE_NAMES))
    return dict(zip(SHAPE_NAMES, shapes.T, strict=True))


@lru_cache(maxsize=65536)
def _shape(text: str) -> bytes:
    # Most texts look like many others, so one stands for all.
    if _BARE_NUMBER.fullmatch(text) and (like := text.translate(_ONES)) != text:
        return _shape(like)
    if _LONG_WORD.fullmatch(text) and (like := "xX"[text[0].isupper()] * len(text)) != text:
        return _shape(like)
    text = _BULLET.sub("-", text)
    found = [pattern.search(text) is not None for pattern in _SHAPES.values()]
    return array("d", [bool(parse_numbers(text)), math.log1p(len(text)), *found]).tobytes()


def overlaps(starts: Array, ends: Array, other_starts: Array, other_ends: Array) -> Array:
    """The length that each interval shares with each other interval; negative where they lie apart."""
    shared: Array = np.minimum(ends[:, None], other_ends) - np.maximum(starts[:, None], other_starts)
    return shared


def squashed(ems: Array) -> Array:
    """A distance on a scale that tells small ones apart and large ones hardly."""
    return np.asarray(np.copysign(np.log1p(8 * np.minimum(np.abs(ems), 30)), ems))


def all_squashed(**ems: Array) -> Evidence:
    return dict(zip(ems, squashed(np.array(list(ems.values()))), strict=True))


def picked(prefix: str, evidence: Mapping[str, Array], indexes: Array | int) -> Evidence:
    return dict(zip(prefixed(prefix, tuple(evidence)), [values[indexes] for values in evidence.values()], strict=True))


@cache
def prefixed(prefix: str, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{prefix}_{name}" for name in names)


def bordered(values: Array, filler: int) -> Array:
    """With one more place on every side. `np.pad` takes twenty times as long."""
    wider = np.full([length + 2 for length in values.shape], filler, dtype=values.dtype)
    wider[(slice(1, -1),) * values.ndim] = values
    return wider


def projected(prefix: str, evidence: Mapping[str, Array], names: tuple[str, ...], together: Array) -> Evidence:
    """Projection pooling: for each choice, the mean of these measurements over the choices in line with it."""
    weights = together.astype(np.float32)
    values = np.array([evidence[name] for name in names], dtype=np.float32).T
    means = weights @ values / np.maximum(weights.sum(axis=1, keepdims=True), 1)
    return dict(zip(prefixed(prefix, names), means.T, strict=True))


def as_matrix(evidence: Evidence) -> NDArray[np.float32]:
    return np.array(list(evidence.values()), dtype=np.float32).T
