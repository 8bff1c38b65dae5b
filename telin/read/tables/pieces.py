"""A piece is the text that is known to belong to one cell: first a phrase on one line, then a block of lines."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

from telin.read.pdf.words import Word, join_lines, phrase_text
from telin.records import Box, enclosing

Item = TypeVar("Item")


_size = attrgetter("size")


class Piece(NamedTuple):
    text: str
    box: Box
    words: tuple[Word, ...]
    main_word: Word
    """The first of the largest."""
    bold: bool
    """Whether it starts in bold: a spread or a citation after a bold number or name is often light."""
    lines: int = 1


def word_to_piece(word: Word) -> Piece:
    return Piece(word.text, word.box, (word,), word, word.bold)


def words_to_phrase(words: Sequence[Word]) -> Piece:
    if len(words) == 1:
        return word_to_piece(words[0])
    main, box = max(words, key=_size), enclosing([word.box for word in words])
    if main.upright:
        box = Box(box.left, main.box.top, box.right, main.box.bottom)
    return Piece(phrase_text(words), box, tuple(words), main, _starts_bold(words))


def pieces_to_block(pieces: Sequence[Piece]) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    words = tuple(word for piece in pieces for word in piece.words)
    return Piece(
        join_lines(piece.text for piece in pieces),
        enclosing(piece.box for piece in pieces),
        words,
        max(words, key=_size),
        _starts_bold(words),
        sum(piece.lines for piece in pieces),
    )


def chains(items: Sequence[Item], links: Iterable[tuple[int, int]]) -> list[list[Item]]:
    """The runs that `links` make of `items`, where each has at most one link in and one out."""
    following = dict(links)
    followers = set(following.values())
    runs = []
    for index in range(len(items)):
        if index not in followers:
            runs.append([items[index]])
            while index in following:
                index = following[index]
                runs[-1].append(items[index])
    return runs


def _starts_bold(words: Sequence[Word]) -> bool:
    return next((word for word in words if any(map(str.isalnum, word.text))), words[0]).bold
