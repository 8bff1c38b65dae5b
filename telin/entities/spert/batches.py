"""Sentences, as lists of words, to the encoder's tensors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

WORD_SHAPES = 9
MAX_PIECES = 256


@dataclass(frozen=True)
class Batch:
    pieces: Tensor
    attention: Tensor
    shapes: Tensor
    word_of_piece: Tensor
    """-1 for special tokens and padding."""
    lengths: list[int]
    """The words of each sentence that fit in `MAX_PIECES`."""


def word_shape(word: str) -> int:
    """1 to 8: lower case, capitalised, upper case or mixed, without and with a digit."""
    case = 0 if word == word.lower() else 2 if word.isupper() else 1 if word[1:] == word[1:].lower() else 3
    return 1 + case + 4 * any(character.isdigit() for character in word)


def rough_length(words: Sequence[str]) -> int:
    """About how many pieces a sentence has: sentences of one length share a batch, to save padding."""
    return len(re.findall(r"[a-z]{1,9}|[A-Z][a-z]{1,5}|[A-Z]{1,2}|\d{1,3}|\S", " ".join(words)))


def make_batch(tokenizer: Any, sentences: Sequence[Sequence[str]], device: torch.device) -> Batch:
    encoded = tokenizer(
        [list(words) for words in sentences],
        is_split_into_words=True,
        padding=True,
        truncation=True,
        max_length=MAX_PIECES,
    )
    owners = [[-1 if word is None else word for word in encoded.word_ids(row)] for row in range(len(sentences))]
    shapes = []
    for words, row in zip(sentences, owners, strict=True):
        by_word = [*map(word_shape, words), 0]
        shapes.append([by_word[word] for word in row])
    pieces, attention, shape_ids, word_of_piece = (
        torch.tensor(rows, device=device) for rows in (encoded["input_ids"], encoded["attention_mask"], shapes, owners)
    )
    return Batch(pieces, attention, shape_ids, word_of_piece, [max(1, max(row) + 1) for row in owners])
