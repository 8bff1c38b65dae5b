"""A graph's weights, straight from safetensors files. A shipped graph holds none, so each is stored once."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from telin.errors import TelinError

WEIGHTS_FILE = "model.safetensors"
QUANTISED, SCALES = ":int8", ":scales"
"""After a matrix's name: its transpose in int8, and a scale for each output channel."""
_FLOATS = {"F16": "<f2", "F32": "<f4"}
# Without VNNI, x86 adds two products of a u8 and an s8 in 16 bits. Weights of 7 bits never saturate that sum.
_LARGEST = 64

Tensors = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class _Entry:
    dtype: str = ""
    shape: tuple[int, ...] = ()
    data_offsets: tuple[int, int] = (0, 0)


def mapped_tensors(path: Path) -> dict[str, NDArray[Any]]:
    """Not copied, as the library would: the workers share the word embeddings, and only the rows in use take memory."""
    try:
        content = np.asarray(np.memmap(path, np.uint8, "r"))
        start = 8 + int.from_bytes(content[:8].tobytes(), "little")
        return {
            name: content[start:][slice(*entry.data_offsets)].view(_FLOATS[entry.dtype]).reshape(entry.shape)
            for name, entry in msgspec.json.decode(content[8:start].data, type=dict[str, _Entry]).items()
            if entry.dtype in _FLOATS
        }
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise TelinError(f"{path}: the weights cannot be loaded: {error}") from error


def initializers(tensors: Tensors, names: Iterable[str]) -> Iterator[tuple[str, NDArray[Any]]]:
    """By the names that a graph gives them."""
    for name in names:
        stem = name.removesuffix(QUANTISED)
        weight = np.asarray(tensors[stem], dtype=np.float32)
        if name == stem:
            yield name, weight
        else:
            largest = np.abs(weight).max(axis=1)
            scales = np.where(largest > 0, largest / _LARGEST, np.float32(1))
            yield name, np.ascontiguousarray(np.rint(weight / scales[:, None]).astype(np.int8).T)
            yield stem + SCALES, scales
