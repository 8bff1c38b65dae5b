"""A piece is the text that is known to belong to one cell: first a phrase on one line, then a block of lines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from telin.read.pdf.words import Word, join_lines, phrase_text
from telin.records import Box, enclosing

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    box: Box
    words: tuple[Word, ...]
    lines: int = 1

    @property
    def main_word(self) -> Word:
        return max(self.words, key=lambda word: word.size)

    @property
    def bold(self) -> bool:
        """Whether it starts in bold: a spread or a citation after a bold number or name is often light."""
        return next((word for word in self.words if any(map(str.isalnum, word.text))), self.words[0]).bold


def words_to_phrase(words: Sequence[Word]) -> Piece:
    main = max(words, key=lambda word: word.size)
    box = enclosing(word.box for word in words)
    return Piece(
        phrase_text(words),
        box._replace(top=main.box.top, bottom=main.box.bottom) if main.upright else box,
        tuple(words),
    )


def pieces_to_block(pieces: Sequence[Piece]) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    return Piece(
        join_lines(piece.text for piece in pieces),
        enclosing(piece.box for piece in pieces),
        tuple(word for piece in pieces for word in piece.words),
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
