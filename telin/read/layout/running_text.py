"""The running text of a page with a table. It has most of the page's glyphs, and the table needs none of them."""

import re
from collections.abc import Sequence

import numpy as np

from telin.read.layout.captions import TABLE_ANCHOR, may_start_caption
from telin.read.layout.ruled_areas import ladders
from telin.read.layout.sheet import PROSE_CHARACTERS, Sheet, is_mostly_letters
from telin.read.layout.table_regions import TableRegion
from telin.read.pdf.arrays import Floats, Mask, sides
from telin.read.pdf.rules import flip
from telin.records import Box, Region, RegionKind, TextLine, enclosing

CLEAR_POINTS = 30.0
"""Above and below whatever may be a table or a caption."""
SAFE_POINTS = 15.0
"""Above and below a table or a caption that was found."""
SHORTEST_RULE = 25.0

_TWO_NUMBERS = re.compile(r"\d[%)]? [-+(]?\.?\d")


def running_text(lines: Sequence[TextLine], regions: Sequence[Region], rules: Sequence[Box]) -> list[TextLine]:
    """The lines of prose in the layout model's paragraphs that are well clear of tables, captions and rules."""
    paragraphs = [region.box for region in regions if region.kind == RegionKind.PARAGRAPH]
    tables = [region.box for region in regions if region.kind == RegionKind.TABLE]
    labels = [line for line in lines if may_start_caption(line.text)]
    opening = [line for line in labels if not _is_within(line, paragraphs)]
    # A table that the model missed may be one of prose.
    if not paragraphs or sum(TABLE_ANCHOR.match(line.text) is not None for line in opening) > len(tables):
        return []
    captions = [
        *(region.box for region in regions if region.kind == RegionKind.CAPTION),
        *(box for box in paragraphs if any(box.holds_centre_of(line.box) for line in opening)),
        *(line.box for line in labels),
    ]
    level = ladders(rules, SHORTEST_RULE)
    plumb = ladders([flip(rule) for rule in rules], SHORTEST_RULE)
    ruled = [*map(enclosing, level), *map(flip, map(enclosing, plumb))]
    boxes = sides([line.box for line in lines])
    clear = _near(boxes, paragraphs, 0) & ~_near(boxes, [*tables, *captions, *ruled], CLEAR_POINTS)
    return [line for line, is_clear in zip(lines, clear.tolist(), strict=True) if is_clear and _is_prose(line)]


def reaches_unread_text(sheet: Sheet, tables: Sequence[TableRegion]) -> bool:
    """Whether a table or its caption might have gone on into the lines that were left unread."""
    captions = (caption.box for table in tables for caption in (table.caption, table.part_caption) if caption)
    return bool(_near(sides(sheet.unread), [*(table.box for table in tables), *captions], SAFE_POINTS).any())


def _is_within(line: TextLine, paragraphs: Sequence[Box]) -> bool:
    """Below a paragraph's first line."""
    return any(box.holds_centre_of(line.box) and line.box.top > box.top + line.size for box in paragraphs)


def _is_prose(line: TextLine) -> bool:
    text = line.text
    return line.upright and len(text) >= PROSE_CHARACTERS and is_mostly_letters(text) and not _TWO_NUMBERS.search(text)


def _near(boxes: Floats, others: Sequence[Box], points: float) -> Mask:
    """Whether each box overlaps one of the others, or would if it were so much taller on both sides."""
    (left, top, right, bottom), (lefts, tops, rights, bottoms) = boxes[..., None], sides(others)
    return np.asarray(
        ((left < rights) & (lefts < right) & (top - points < bottoms) & (tops < bottom + points)).any(axis=1)
    )
