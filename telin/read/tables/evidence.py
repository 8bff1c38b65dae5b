"""What a splitter is shown: named measurements, one value for each choice that it has to make."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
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
SHAPE_NAMES = ("numeric", "length", *_SHAPES)


def text_shapes(texts: Iterable[str]) -> Evidence:
    """How each text looks, with nothing of what it says."""
    return dict(zip(SHAPE_NAMES, np.array([_shape(text) for text in texts]).T, strict=True))


@lru_cache(maxsize=65536)
def _shape(text: str) -> tuple[float, ...]:
    text = _BULLET.sub("-", text)
    found = (float(pattern.search(text) is not None) for pattern in _SHAPES.values())
    return float(bool(parse_numbers(text))), float(np.log1p(len(text))), *found


def overlaps(starts: Array, ends: Array, other_starts: Array, other_ends: Array) -> Array:
    """The length that each interval shares with each other interval; negative where they lie apart."""
    shared: Array = np.minimum(ends[:, None], other_ends) - np.maximum(starts[:, None], other_starts)
    return shared


def squashed(ems: Array) -> Array:
    """A distance on a scale that tells small ones apart and large ones hardly."""
    return np.asarray(np.sign(ems) * np.log1p(8 * np.minimum(np.abs(ems), 30)))


def picked(prefix: str, evidence: Mapping[str, Array], indexes: Array) -> Evidence:
    return {f"{prefix}_{name}": values[indexes] for name, values in evidence.items()}


def projected(prefix: str, evidence: Mapping[str, Array], names: Sequence[str], together: Array) -> Evidence:
    """Projection pooling: for each choice, the mean of these measurements over the choices in line with it."""
    weights = together.astype(np.float32)
    values = np.stack([evidence[name] for name in names], axis=1).astype(np.float32)
    means = weights @ values / np.maximum(weights.sum(axis=1, keepdims=True), 1)
    return {f"{prefix}_{name}": means[:, index] for index, name in enumerate(names)}


def as_matrix(evidence: Evidence) -> NDArray[np.float32]:
    return np.stack(list(evidence.values()), axis=1).astype(np.float32)
