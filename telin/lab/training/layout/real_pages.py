"""Labelled pages of real papers. A page is left out where its captions and its tables or figures disagree."""

import logging
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from telin.errors import UnreadablePaperError
from telin.lab.training.layout.pages import LabelledPage, ink_box, ink_of, read_labels, save_page, write_labels
from telin.lab.training.layout.teacher import Teacher
from telin.lab.training.layout.text_blocks import BodyType, TextBlock, body_type, kind_of, text_blocks
from telin.read.layout.detector import LONGEST_SIDE
from telin.read.pdf import Page, open_pdf
from telin.records import Box, Region, RegionKind, TextLine, enclosing

_CAPTION_REACH = 40
_RULE_REACH = 14
_HEADER_REACH = 9
_RUNNING_HEAD_GAP = 8
_LEAST_FIGURE_HEIGHT = 25
_MOST_UNLABELLED_PROSE_LINES = 4
_ALGORITHM = re.compile(r"Algorithm \d")
_PROSE = re.compile(r"([A-Za-z\-]+[,.]? ){7}")

logger = logging.getLogger(__name__)


def real_pages(pdfs: Sequence[Path], folder: Path) -> list[LabelledPage]:
    """Papers already labelled in `folder` are not read again."""
    folder.mkdir(parents=True, exist_ok=True)
    teacher = cache(Teacher)
    pages: list[LabelledPage] = []
    for pdf in pdfs:
        labels = folder / f"{pdf.stem}.json"
        try:
            if not labels.exists():
                write_labels(labels, _paper_pages(pdf, folder, lambda page: teacher().tables(page)))
            pages += read_labels(labels)
        except UnreadablePaperError as error:
            logger.warning("%s is left out: %s", pdf, error)
    return pages


def page_regions(page: Page, body: BodyType, propose_tables: Callable[[Page], list[Box]]) -> list[Region] | None:
    """All the regions of the page, or nothing where they are in doubt."""
    lines = page.lines()
    if sum(not line.upright for line in lines) > len(lines) / 2:
        return None
    rules = [rule for rule in page.ink().rules if rule.width > 20 and not _is_under_running_head(rule, lines, body)]
    blocks = text_blocks(lines, rules, body)
    tables: list[Box] | None = []
    if any(block.is_table_caption for block in blocks):
        tables = _tables(blocks, rules, _completed(propose_tables(page), _ruled_areas(rules, blocks, body)))
    if tables is None:
        return None
    no_text = tables + _algorithms(lines, rules)
    regions = [Region(RegionKind.TABLE, box, 1.0) for box in tables]
    if page.number == 1 and (front := _title_and_authors(blocks, page.height)):
        regions.append(Region(RegionKind.HEADING, front[0], 1.0))
        no_text += front
    blocks = [block for block in blocks if not any(box.holds_centre_of(block.box) for box in no_text)]
    regions += [Region(kind, block.box, 1.0) for block in blocks if (kind := kind_of(block, body))]

    # Short labels inside a figure pass for paragraphs; only longer text bounds one.
    captions = [block for block in blocks if block.is_caption]
    bounds = no_text + [block.box for block in blocks if _bounds_a_figure(block, body)]
    ink = ink_of(page.image(round(max(page.width, page.height))))
    for caption in (caption for caption in captions if not caption.is_table_caption):
        figure = _figure_above(caption.box, bounds, body, ink)
        if not figure or figure.height < _LEAST_FIGURE_HEIGHT:
            return None
        regions = [region for region in regions if not figure.holds_centre_of(region.box)]
        regions.append(Region(RegionKind.FIGURE, figure, 1.0))

    explained = no_text + [region.box for region in regions]
    prose = (line for line in lines if _PROSE.search(line.text))
    unlabelled = sum(not any(box.holds_centre_of(line.box) for box in explained) for line in prose)
    return regions if regions and unlabelled <= _MOST_UNLABELLED_PROSE_LINES else None


def _paper_pages(pdf: Path, folder: Path, propose_tables: Callable[[Page], list[Box]]) -> list[LabelledPage]:
    with open_pdf(pdf) as document:
        body = body_type([line for page in document.pages() for line in page.lines()])
        if body is None:
            raise UnreadablePaperError("it has no running text")
        return [
            save_page(folder / f"{pdf.stem}-{page.number}.png", page.image(LONGEST_SIDE), page.height, regions)
            for page in document.pages()
            if (regions := page_regions(page, body, propose_tables))
        ]


def _is_under_running_head(rule: Box, lines: Sequence[TextLine], body: BodyType) -> bool:
    return rule.top < body.top - 4 and not any(0 < line.box.top - rule.top < _RUNNING_HEAD_GAP for line in lines)


def _ruled_areas(rules: list[Box], blocks: list[TextBlock], body: BodyType) -> list[Box]:
    """Stacks of equally long rules with no caption or running text between them."""
    running = [block for block in blocks if len(block.lines) > 1 and abs(block.lines[0].size - body.size) < 0.4]
    barriers = [block.box for block in blocks if block.is_caption]
    barriers += [block.box for block in running if block.box.width > 0.95 * body.column_width]
    areas: list[Box] = []
    for rule in sorted(rules, key=lambda rule: rule.top):
        for index, area in enumerate(areas):
            grown = enclosing([area, rule])
            if grown.width < min(area.width, rule.width) + 3 and not any(map(grown.shared_area, barriers)):
                areas[index] = grown
                break
        else:
            areas.append(rule)
    return sorted((area for area in areas if area.height > 10), key=lambda area: -area.area)


def _completed(proposed: list[Box], ruled: list[Box]) -> list[Box]:
    """The teacher cuts tables short, and misses some on a crowded page."""

    def grown(box: Box) -> Box:
        alike = (area for area in ruled if area.width > box.width / 2 and area.shared_area(box) > 0.3 * area.area)
        return enclosing([box, *alike])

    return [*map(grown, proposed), *ruled]


def _tables(blocks: list[TextBlock], rules: list[Box], proposed: list[Box]) -> list[Box] | None:
    """The proposals, fitted to their text and rules, if each table caption has one of its own."""
    lines = [line.box for block in blocks if not block.is_caption for line in block.lines]
    captions = [block.box for block in blocks if block.is_table_caption]
    tables: list[Box] = []
    for part in (part for box in proposed for part in _cut_at(captions, box)):
        table = _fitted(part, lines, rules)
        beside_caption = table and any(_adjoin(table, caption) for caption in captions)
        if table and beside_caption and not any(table.shared_area(other) for other in tables):
            tables.append(table)
    agreed = len(tables) == len(captions) and all(any(_adjoin(t, caption) for t in tables) for caption in captions)
    return tables if agreed and not any(t.holds_centre_of(c) for t in tables for c in captions) else None


def _cut_at(captions: list[Box], box: Box) -> list[Box]:
    """The teacher often runs stacked tables together."""
    parts = [box]
    for caption in sorted(filter(box.holds_centre_of, captions), key=lambda caption: caption.top):
        parts[-1:] = [parts[-1]._replace(bottom=caption.top), parts[-1]._replace(top=caption.bottom)]
    return parts


def _fitted(box: Box, lines: list[Box], rules: list[Box]) -> Box | None:
    inside = [line for line in lines if box.holds_centre_of(line)]
    if len(inside) < 2:
        return None
    text = enclosing(inside)
    near = (rule for rule in rules if text.top - _RULE_REACH < rule.top < text.bottom + _RULE_REACH)
    ruled = enclosing([text, *(rule for rule in near if rule.shared_width(text) > 0.6 * rule.width)])
    # The teacher tends to miss a header that stands above the first rule.
    with_header = ruled._replace(top=ruled.top - _HEADER_REACH)
    cells = (line for line in lines if (with_header if line.width < ruled.width / 3 else ruled).holds_centre_of(line))
    return enclosing([ruled, *cells])


def _adjoin(table: Box, caption: Box) -> bool:
    gap = max(caption.top - table.bottom, table.top - caption.bottom)
    return gap < _CAPTION_REACH and table.shared_width(caption) > 0.5 * min(table.width, caption.width)


def _algorithms(lines: Sequence[TextLine], rules: list[Box]) -> list[Box]:
    """From an algorithm's name to the second long rule below it."""
    boxes = []
    for name in (line.box for line in lines if _ALGORITHM.match(line.text)):
        below = [rule for rule in rules if rule.top > name.top and abs(rule.left - name.left) < 10 and rule.width > 100]
        below.sort(key=lambda rule: rule.top)
        if len(below) >= 2 and below[0].top < name.bottom + 3 * name.height:
            boxes.append(enclosing([name, *below[:2]]))
    return boxes


def _title_and_authors(blocks: list[TextBlock], page_height: float) -> list[Box]:
    abstract = next((block.box for block in blocks if block.text.lower().startswith("abstract")), None)
    if abstract is None:
        return []
    above = [block for block in blocks if block.box.bottom < min(abstract.top, page_height / 2)]
    return [block.box for block in sorted(above, key=lambda block: -round(block.lines[0].size))]


def _bounds_a_figure(block: TextBlock, body: BodyType) -> bool:
    kind = kind_of(block, body)
    return (
        block.is_caption
        or (kind is not None and abs(block.lines[0].size - body.size) < 0.4)
        or (kind is RegionKind.HEADING and block.lines[0].size > body.size)
    )


def _figure_above(caption: Box, bounds: list[Box], body: BodyType, ink: NDArray[np.bool_]) -> Box | None:
    """The ink between the caption and the text above it, across the columns that the caption stands in."""
    columns = [caption._replace(left=left, right=left + body.column_width) for left in body.column_lefts]
    span = enclosing([caption, *(column for column in columns if column.shared_width(caption) > 20)])
    above = [box.bottom + 2 for box in bounds if box.bottom < caption.top and box.shared_width(caption) > 10]
    room = Box(span.left - 6, max(above, default=body.top - 6), span.right + 6, caption.top - 3)
    for beside in (box for box in bounds if box.shared_height(enclosing([room, caption])) > 4):
        if room.left < beside.right <= caption.left:
            room = room._replace(left=max(beside.right + 3, caption.left - 6))
        elif caption.right <= beside.left < room.right:
            room = room._replace(right=min(beside.left - 3, caption.right + 6))
    return ink_box(ink, room)
