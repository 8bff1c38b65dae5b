"""Whether a grid is a table, or a plot's labels, an equation, an algorithm or a list of authors."""

import re
from dataclasses import dataclass

from telin.read.layout.captions import Subject
from telin.read.layout.sheet import Sheet
from telin.read.layout.table_regions import TableRegion
from telin.read.pdf.arrays import sides
from telin.read.tables.cells import ruled_rows
from telin.read.tables.content import Content
from telin.read.tables.evidence import Array
from telin.read.tables.grid import Grid
from telin.read.tables.numbers import parse_numbers
from telin.records import RegionKind

FEWEST_CELLS = 6
FEWEST_SIGNS = 3
"""Of a table that has no caption: each long rule, its numbers, and the layout model's word."""
FEWEST_UNRULED_ROWS = 5
LONG_RULE_SHARE = 0.8
LEAST_DENSITY = 0.45
DENSE = 0.75
SOME_NUMBERS = 0.25
MOSTLY_NUMBERS = 0.5
MOST_MATHS_SHARE = 0.2
LEAST_TEXT_COVER = 0.08

_NOT_OF_TABLES = re.compile(
    r"\w@\w+\.|^(?:\d+:\s?)?(?:Input:|Output:|Require:|Ensure:|end (?:for|if|while)\b|(?:for|while) .* do$)|^\d+:$"
)
_MATHS = re.compile(r"[√∑∫∂\ufffd\uf8e5-\uf8fe]| [+−] |^[=+≤≥]$|^=|=$")
_EQUATION_NUMBER = re.compile(r"\(\d{1,2}[a-z]?\)")
_WORD = re.compile(r"[^\W\d]{2}")


@dataclass(frozen=True, slots=True)
class _Looks:
    rows: int
    columns: int
    density: float
    """Cells over places in the grid. Scattered labels need many rows and columns, and fill few."""
    numeric: float
    long_rules: int


def may_be_table(content: Content, region: TableRegion, sheet: Sheet) -> bool:
    """What can be told without the grid, which takes far longer to find."""
    subject = region.caption.subject if region.caption else None
    if subject in (Subject.TABLE, Subject.ALGORITHM):
        return subject == Subject.TABLE
    in_figure = subject == Subject.FIGURE or _is_seen_as_figure(region, sheet)
    return (
        not (in_figure and _long_rules(sides(content.level_rules), region) < 2)
        and sum(word.box.area for word in content.words) >= LEAST_TEXT_COVER * region.box.area
        and any(_WORD.search(word.text) for word in content.words)
    )


def is_table(grid: Grid, region: TableRegion, sheet: Sheet) -> bool:
    """Of a region that may be one."""
    looks, subject = _looks(grid, region), region.caption.subject if region.caption else None
    seen_as_figure = _is_seen_as_figure(region, sheet)
    if subject == Subject.TABLE:
        scattered = seen_as_figure and not region.detected and looks.density < LEAST_DENSITY
        return looks.long_rules >= 2 or (len(grid.blocks) >= 2 and not scattered)
    if _is_scant(grid, region, looks) or _is_other_text(grid, looks):
        return False
    if subject == Subject.FIGURE:
        return _is_table_in_figure(grid, looks)
    if seen_as_figure:
        return _is_table_in_figure(grid, looks) or (looks.density >= DENSE and looks.long_rules > FEWEST_SIGNS)
    if _is_heads_over_scores(grid, looks):
        return True
    if looks.rows >= FEWEST_UNRULED_ROWS and looks.density >= DENSE and looks.numeric >= MOSTLY_NUMBERS:
        return True
    seen = region.detected * (2 if looks.density >= DENSE else 1)
    return looks.long_rules + (looks.numeric >= SOME_NUMBERS) + seen >= FEWEST_SIGNS


def _is_seen_as_figure(region: TableRegion, sheet: Sheet) -> bool:
    return any(2 * figure.shared_area(region.box) > region.box.area for figure in sheet.boxes_of(RegionKind.FIGURE))


def _long_rules(rules: Array, region: TableRegion) -> int:
    starts, _, ends, _ = rules
    return int((ends - starts > LONG_RULE_SHARE * region.box.width).sum())


def _looks(grid: Grid, region: TableRegion) -> _Looks:
    rows, columns = grid.owners.shape
    return _Looks(
        rows,
        columns,
        density=len(grid.blocks) / (rows * columns),
        numeric=sum(bool(parse_numbers(block.text)) for block in grid.blocks) / len(grid.blocks),
        long_rules=_long_rules(grid.level_rules, region),
    )


def _is_scant(grid: Grid, region: TableRegion, looks: _Looks) -> bool:
    return (
        min(looks.rows, looks.columns) < 2
        or (len(grid.blocks) < FEWEST_CELLS and (bool(region.caption) or not _is_heads_over_scores(grid, looks)))
        or (looks.density < LEAST_DENSITY and not (region.detected and looks.long_rules >= FEWEST_SIGNS))
    )


def _is_other_text(grid: Grid, looks: _Looks) -> bool:
    """Authors, an algorithm or equations."""
    texts = [block.text for block in grid.blocks]
    last_column = [text for text, (_, last) in zip(texts, grid.columns, strict=True) if last == looks.columns - 1]
    return (
        any(map(_NOT_OF_TABLES.search, texts))
        or (sum(bool(_MATHS.search(text)) for text in texts) > MOST_MATHS_SHARE * len(texts) and looks.density < DENSE)
        or (looks.long_rules < 2 and any(map(_EQUATION_NUMBER.fullmatch, last_column)))
    )


def _is_heads_over_scores(grid: Grid, looks: _Looks) -> bool:
    """A table within the text: no caption, and a rule under its heads alone."""
    texts = [(block.text, row) for block, (row, _) in zip(grid.blocks, grid.rows, strict=True)]
    heads, body = [text for text, row in texts if not row], [text for text, row in texts if row]
    scores = sum("." in text and bool(parse_numbers(text)) for text in body)
    return (
        ruled_rows(grid)[:1] == (1,)
        and looks.density >= DENSE
        and 2 * sum(bool(_WORD.search(text)) for text in heads) > len(heads)
        and scores >= max(2, MOSTLY_NUMBERS * len(body))
    )


def _is_table_in_figure(grid: Grid, looks: _Looks) -> bool:
    """Authors do put tables in figures. A heat map is as regular, but has no header above its numbers."""
    top_row = [block.text for block, (row, _) in zip(grid.blocks, grid.rows, strict=True) if row == 0]
    return looks.density >= DENSE and looks.numeric >= SOME_NUMBERS and any(map(_WORD.search, top_row))
