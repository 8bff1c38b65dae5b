"""Sentence-BERT vectors of short strings."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from telin.options import DEFAULT_ENCODER
from telin.read.runtime.bundle import Bundle
from telin.read.runtime.cache import exported
from telin.read.runtime.cores import cores
from telin.read.runtime.digests import PACKAGE
from telin.read.runtime.hub import encoder_folder
from telin.read.runtime.runtime import Graph, Runtime
from telin.read.runtime.shipped import shipped_model
from telin.read.runtime.timing import timed

GRAPH = "sbert"
_BATCH_PIECES = 16

Pieces = tuple[int, ...]


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text."""
        ...


class Remembering:
    """Each distinct string is embedded once."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if new := sorted(set(texts) - self._vectors.keys()):
            self._vectors.update(zip(new, self._embedder.embed(new), strict=True))
        return np.array([self._vectors[text] for text in texts], dtype=np.float32)


class SentenceEmbedder:
    """In fp32 and with no padding, so that a string's vector is the same whatever is embedded with it.

    The default model loads at first use, when the workers have given their memory back. A user's own loads at once,
    so that a bad one is refused before any paper is read.
    """

    def __init__(self, name: str) -> None:
        # Without that file, sentence-transformers would pool in its own way.
        self._folder, self._is_default = encoder_folder(name, "modules.json"), name == DEFAULT_ENCODER
        if not self._is_default:
            self.embed(["a"])

    @timed("SBERT")
    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        by_length: defaultdict[int, dict[Pieces, None]] = defaultdict(dict)
        pieces = [tuple(self._model[0].encode(text).ids) for text in texts]
        for ids in pieces:
            by_length[len(ids)][ids] = None
        batches = []
        for length, distinct in by_length.items():
            alike, size = list(distinct), _batch_size(length)
            batches += [alike[start : start + size] for start in range(0, len(alike), size)]
        vectors: dict[Pieces, NDArray[np.float32]] = {}
        with ThreadPoolExecutor(cores()) as threads:
            for batch, found in zip(batches, threads.map(self._run, batches), strict=True):
                vectors.update(zip(batch, found, strict=False))
        return np.array([vectors[ids] for ids in pieces], dtype=np.float32)

    def _run(self, batch: Sequence[Pieces]) -> NDArray[np.float32]:
        # Matrix kernels sum in an order that may depend on the shape, so a length has one shape.
        length = len(batch[0])
        return self._model[1](np.resize(np.array(batch, dtype=np.int64), (_batch_size(length), length)))[0]

    @cached_property
    def _model(self) -> tuple[Tokenizer, Graph]:
        if self._is_default:
            bundle = Bundle(shipped_model("sbert"), [self._folder])
        else:
            code = PACKAGE / "read/entities/embedding_export.py"
            folder = exported("telin.read.entities.embedding_export", self._folder, [self._folder, code])
            bundle = Bundle(folder, [folder])
        return bundle.tokenizer(), bundle.graph(GRAPH, Runtime("cpu", reference=True))


def _batch_size(length: int) -> int:
    return max(1, _BATCH_PIECES // length)
