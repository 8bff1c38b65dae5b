"""Sentences, as lists of words, to the encoder's arrays."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

WORD_SHAPES = 9
MAX_PIECES = 256
MAX_SPAN_WORDS = 10


class Batch(NamedTuple):
    pieces: NDArray[np.int64]
    attention: NDArray[np.int64]
    shapes: NDArray[np.int64]
    word_pieces: NDArray[np.int64]
    """By sentence and word, its pieces' places in the batch, from 1, the last repeated. 0 where there are none."""

    @property
    def lengths(self) -> list[int]:
        """The words of each sentence that fit in `MAX_PIECES`."""
        return [int(np.flatnonzero(row).max(initial=0)) + 1 for row in self.word_pieces[:, :, 0]]


@lru_cache(maxsize=1 << 14)
def word_shape(word: str) -> int:
    """1 to 8: lower case, capitalised, upper case or mixed, without and with a digit."""
    case = 0 if word == word.lower() else 2 if word.isupper() else 1 if word[1:] == word[1:].lower() else 3
    return 1 + case + 4 * any(character.isdigit() for character in word)


def rough_length(words: Sequence[str]) -> int:
    """About how many pieces a sentence has: sentences of one length share a batch, to save padding."""
    return len(re.findall(r"[a-z]{1,9}|[A-Z][a-z]{1,5}|[A-Z]{1,2}|\d{1,3}|\S", " ".join(words)))


def make_batch(tokenizer: Tokenizer, sentences: Sequence[Sequence[str]]) -> Batch:
    encoded = tokenizer.encode_batch([list(words) for words in sentences], is_pretokenized=True)
    owners = [[-1 if word is None else word for word in one.word_ids] for one in encoded]
    shapes = []
    for words, row in zip(sentences, owners, strict=True):
        by_word = [*map(word_shape, words), 0]
        shapes.append([by_word[word] for word in row])
    rows = [one.ids for one in encoded], [one.attention_mask for one in encoded], shapes
    pieces, attention, shape_ids = (np.array(one, dtype=np.int64) for one in rows)
    return Batch(pieces, attention, shape_ids, _word_pieces(np.array(owners)))


def _word_pieces(owners: NDArray[np.int64]) -> NDArray[np.int64]:
    rows, columns = np.nonzero(owners >= 0)
    counts, last = np.zeros((2, len(owners), max(1, owners.max() + 1)), dtype=np.int64)
    np.add.at(counts, (rows, owners[rows, columns]), 1)
    np.maximum.at(last, (rows, owners[rows, columns]), rows * owners.shape[1] + columns + 1)
    first = last - np.maximum(counts - 1, 0)
    return np.asarray(np.minimum(first[:, :, None] + np.arange(max(1, counts.max())), last[:, :, None]))


def candidate_spans(length: int) -> list[tuple[int, int]]:
    return [
        (start, end) for start in range(length) for end in range(start + 1, min(start + MAX_SPAN_WORDS, length) + 1)
    ]
