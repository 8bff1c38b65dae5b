"""Sentence-BERT vectors of short strings."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from telin.errors import TelinError
from telin.hub import encoder_folder, silence_model_loading


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text."""
        ...


class SentenceEmbedder:
    def __init__(self, name: str) -> None:
        folder = encoder_folder(name)
        from sentence_transformers import SentenceTransformer

        silence_model_loading()
        try:
            self._model = SentenceTransformer(str(folder), device="cpu", local_files_only=True)
        except Exception as error:  # Each kind of module that it loads fails in its own way.
            raise TelinError(f"{name}: sentence-transformers cannot load this model: {error}") from error

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = self._model.encode(list(texts), batch_size=64, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)
