"""A model of sentence-transformers, with its pooling, as one graph."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from telin.errors import TelinError
from telin.read.entities.embedding import GRAPH
from telin.read.runtime.graphs import Traceable, in_torch, plain_tokenizer, write_bundle
from telin.read.runtime.hub import silence_model_loading
from telin.read.runtime.runtime import FP32

_PROBE = "Top-1 Accuracy"


class _UnitVectors(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, pieces: torch.Tensor) -> tuple[torch.Tensor]:
        features = {"input_ids": pieces, "attention_mask": torch.ones_like(pieces)}
        return (torch.nn.functional.normalize(self.model(features)["sentence_embedding"]),)


def export(source: Path, folder: Path, weights_in: Sequence[Path] = ()) -> None:
    silence_model_loading()
    try:
        model = SentenceTransformer(str(source), device="cpu", local_files_only=True).float().eval()
    except Exception as error:  # Each kind of module that it loads fails in its own way.
        raise TelinError(f"{source}: sentence-transformers cannot load this model: {error}") from error
    tokenizer, vectors = plain_tokenizer(model.tokenizer), _UnitVectors(model)
    if model.max_seq_length:
        tokenizer.enable_truncation(model.max_seq_length)
    pieces = np.array([tokenizer.encode(_PROBE).ids])
    if not np.allclose(in_torch(vectors)(pieces)[0], model.encode([_PROBE], normalize_embeddings=True), atol=1e-4):
        raise ValueError("it does more to a text than to split it, such as adding a prompt")
    whole = Traceable(vectors, [np.tile(pieces, (2, 2))], [pieces])
    write_bundle(folder, {GRAPH: whole}, tokenizer, weights_in, precisions=[FP32])
