"""Sentence-BERT vectors of short strings."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from telin.errors import TelinError
from telin.hub import DEFAULT_ENCODER, encoder_folder, silence_model_loading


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
    """The default model loads at first use, when the workers have given their memory back.

    A user's own loads at once, so that a bad one is refused before any paper is read.
    """

    def __init__(self, name: str) -> None:
        self._name, self._folder = name, encoder_folder(name)
        self._model = None if name == DEFAULT_ENCODER else self._load()

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if self._model is None:
            self._model = self._load()
        vectors = self._model.encode(list(texts), batch_size=64, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)

    def _load(self) -> Any:
        from sentence_transformers import SentenceTransformer

        silence_model_loading()
        try:
            return SentenceTransformer(str(self._folder), device="cpu", local_files_only=True)
        except Exception as error:  # Each kind of module that it loads fails in its own way.
            raise TelinError(f"{self._name}: sentence-transformers cannot load this model: {error}") from error
