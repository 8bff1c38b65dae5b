"""The cells of a table that were plainly not read as printed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from telin.read.tables.numbers import parse_numbers
from telin.records import Cell, Table

UNREADABLE, FUSED = "holds a glyph that could not be read", "seems to hold the text of several cells"
FEWEST_SCORES = 2
RANGE_FACTOR = 1.5

_UNREADABLE = re.compile("[\ufffd\ue000-\uf8ff]")
_BULLETED = re.compile("^[\uf0a7\uf0d8] ")
_SCORE = r"[-−]?\d+\.\d+%?(?: ?± ?\d*\.\d+)?[*∗†‡]?"
_SCORES = re.compile(
    rf"{_SCORE}(?: (?:{_SCORE}|[-–—]))+|(?:[-–—] )+{_SCORE}(?: {_SCORE})+|(?:\d+\.\d{{2,}}%?)+\d\.\d+%?"
)
_NAME_AND_SCORE = re.compile(r".*[^\W\d]{2}.*?(?<![-\d.=@×v])(?<![=≥≤<>] )(\d+\.\d+)%?(?: ?± ?\d*\.\d+)?")
_NO_HEAD = re.compile(r"[↑↓]|\([^()]*\)|\[[^\[\]]*\]")

Scores = Mapping[int, Sequence[Cell]]
"""By column, for the columns that have several."""


@lru_cache(maxsize=256)
def faulty_cells(table: Table) -> dict[Cell, str]:
    """Each with what is wrong with it."""
    columns = defaultdict(list)
    for cell in table.cells:
        if cell.col_span == 1 and any("." in number.value for number in parse_numbers(cell.text)):
            columns[cell.col].append(cell)
    scores = {col: cells for col, cells in columns.items() if len(cells) >= FEWEST_SCORES}
    taken = {(row, col) for cell in table.cells for row in cell.rows for col in cell.cols}
    numbers = [cell for cell in table.cells if _holds_several_scores(cell, scores)]
    fused = {
        *numbers,
        *_describing_fused(table, numbers),
        *(
            cell
            for cell in table.cells
            if _ends_in_a_score(cell, scores, taken) or _is_several_heads(cell, scores, taken)
        ),
    }
    return {
        cell: FUSED if cell in fused else UNREADABLE
        for cell in table.cells
        if cell in fused or _UNREADABLE.search(_BULLETED.sub("", cell.text))
    }


def _holds_several_scores(cell: Cell, scores: Scores) -> bool:
    """ "92.8 −0.5" is a score and its change, unless it lies over two columns of scores."""
    return bool(_SCORES.fullmatch(cell.text)) and (
        not parse_numbers(cell.text) or sum(col in scores for col in cell.cols) > 1
    )


def _describing_fused(table: Table, fused: Sequence[Cell]) -> Iterator[Cell]:
    """Where most of a row's or a column's numbers are fused, it is two, and so is its label or head."""
    numbers = [cell for cell in table.cells if parse_numbers(cell.text) and cell not in fused] if fused else []
    for row, count in Counter(cell.row for cell in fused).items():
        if count >= max(FEWEST_SCORES, sum(cell.row == row for cell in numbers)):
            yield from (cell for cell in table.cells if cell.row == row and cell.row_span == 1 and cell not in numbers)
    for col, count in Counter(cell.col for cell in fused if cell.col_span == 1).items():
        if count >= max(FEWEST_SCORES, sum(cell.col == col for cell in numbers)):
            top = min(cell.row for cell in (*fused, *numbers) if cell.col == col)
            yield from [cell for cell in table.cells if cell.col == col and cell.row < top][-1:]


def _ends_in_a_score(cell: Cell, scores: Scores, taken: set[tuple[int, int]]) -> bool:
    """A label that ends in a number like those of the column that it reaches into or leaves empty."""
    col = cell.cols.stop - 1 if cell.col_span > 1 else cell.col + 1
    if col not in scores or cell.col in scores or (col not in cell.cols and (cell.row, col) in taken):
        return False
    if parse_numbers(cell.text) or not (found := _NAME_AND_SCORE.fullmatch(cell.text)):
        return False
    peers = [parse_numbers(peer.text)[0].value for peer in scores[col]]
    sizes = list(map(float, peers))
    return (
        any(peer.row == cell.row for peers in scores.values() for peer in peers)
        and len(found[1].partition(".")[2]) in {len(peer.partition(".")[2]) for peer in peers}
        and min(sizes) / RANGE_FACTOR <= float(found[1]) <= max(sizes) * RANGE_FACTOR
    )


def _is_several_heads(cell: Cell, scores: Scores, taken: set[tuple[int, int]]) -> bool:
    """A name for each of the columns of scores under it, and no lower head that tells them apart."""
    if cell.col_span == 1 or not all(col in scores for col in cell.cols):
        return False
    first = min(peer.row for peers in scores.values() for peer in peers)
    if cell.rows.stop > first or any((row, col) in taken for row in range(cell.rows.stop, first) for col in cell.cols):
        return False
    names = _NO_HEAD.sub(" ", cell.text).split()
    # A change or a deviation may stand beside its score, under one head.
    usual = [parse_numbers(scores[col][-1].text)[0] for col in cell.cols]
    asides = any(one.signed for one in usual) or any(scores[col][-1].text[0] in "(±-−" for col in cell.cols[1:])
    return len(names) == cell.col_span and not any(map(str.islower, names)) and not asides
