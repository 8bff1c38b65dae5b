import numpy as np
import pytest

from telin.errors import TelinError
from telin.options import DEFAULT_ENCODER
from telin.read.entities.embedding import SentenceEmbedder
from telin.read.runtime.hub import encoder_folder

TEXTS = ["", "F1", "f1", "Top-1 Accuracy (%)", "Größe ± 中", *(f"Harbor{' set' * (n % 13)} {n}" for n in range(40))]


@pytest.fixture(scope="module")
def embedder():
    return SentenceEmbedder(DEFAULT_ENCODER)


def of_sentence_transformers(folder, texts):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(folder), device="cpu").encode(texts, normalize_embeddings=True)


@pytest.mark.slow
def test_the_vectors_are_those_of_sentence_transformers(embedder):
    texts = [*TEXTS[:8], "too long " * 200]
    expected = of_sentence_transformers(encoder_folder(DEFAULT_ENCODER), texts)
    assert np.abs(embedder.embed(texts) - expected).max() < 1e-5


def test_a_vector_has_the_same_bytes_whatever_is_embedded_with_it(embedder):
    together = embedder.embed(TEXTS)
    assert together.tobytes() == embedder.embed(TEXTS[::-1])[::-1].tobytes()
    assert together.tobytes() == b"".join(embedder.embed([text]).tobytes() for text in TEXTS)


def test_a_users_own_encoder_is_used(tiny_encoder):
    found = SentenceEmbedder(str(tiny_encoder)).embed(TEXTS)
    assert np.abs(found - of_sentence_transformers(tiny_encoder, TEXTS)).max() < 1e-5


def test_a_folder_without_a_model_is_refused_at_once(tmp_path):
    with pytest.raises(TelinError, match="cannot load this model"):
        SentenceEmbedder(str(tmp_path))
