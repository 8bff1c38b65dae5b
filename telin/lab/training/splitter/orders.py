"""The orders in which one table may be drawn."""

import random
from dataclasses import replace

from telin.lab.latex.tables import SourceTable
from telin.read.pdf.words import Word
from telin.read.tables.content import Content

BY_LINES_SHARE = 0.16
"""As OCR reads it, and as some programs draw it."""
WRAPPED_BY_HAND_SHARE = 0.15
"""Its author wrote each line of a cell in a row of its own."""
BY_COLUMNS_SHARE = SCATTERED_SHARE = 0.025
"""As a drawing program may."""


def redrawn(content: Content, table: SourceTable, rng: random.Random) -> Content:
    """TeX drew it cell by cell."""
    lot, lines = rng.random(), _line_numbers(content)
    if lot < BY_LINES_SHARE:
        return replace(content, words=tuple(sorted(content.words, key=lambda word: (lines[word], word.box.left))))
    if lot > 1 - BY_COLUMNS_SHARE:
        return replace(content, words=tuple(sorted(content.words, key=lambda word: table.cells[word.colour].col)))
    if lot > 1 - BY_COLUMNS_SHARE - SCATTERED_SHARE:
        turns = rng.sample(range(len(table.cells)), len(table.cells))
        return replace(content, words=tuple(sorted(content.words, key=lambda word: turns[word.colour])))
    if lot > BY_LINES_SHARE + WRAPPED_BY_HAND_SHARE:
        return content
    # A cell of one line may stand between lines, and is still drawn with the first line of its row.
    row_lines: dict[int, int] = {}
    for word in content.words:
        row = table.cells[word.colour].row
        row_lines[row] = min(lines[word], row_lines.get(row, lines[word]))

    def place(word: Word) -> tuple[int, float]:
        cell = table.cells[word.colour]
        return lines[word] if "\n" in cell.text or len(cell.text) > 40 else row_lines[cell.row], word.box.left

    return replace(content, words=tuple(sorted(content.words, key=place)))


def _line_numbers(content: Content) -> dict[Word, int]:
    numbers, number, start = {}, 0, -1.0
    for word in sorted(content.words, key=lambda word: word.box.centre[1]):
        if word.box.centre[1] - start > 0.45 * content.em:
            number, start = number + 1, word.box.centre[1]
        numbers[word] = number
    return numbers
