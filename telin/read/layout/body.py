"""From a paper's lines and regions to its title and its text, in reading order."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from statistics import median

import numpy as np
from numpy.typing import NDArray

from telin.records import Box, Region, RegionKind, Table, TextLine

_EVERYWHERE = Box(-np.inf, -np.inf, np.inf, np.inf)
_MARGIN = 0.09
_FOOTNOTE_SIZE = 0.86
_TITLE_SIZE = 0.75
_LARGEST_BYLINE = 12.5
_TITLE_MARKS = "*∗†‡⋆ "
_PROSE_WORDS = 6
HEADING_WORDS = 14
REFERENCES = re.compile(r"(?:[\dIVX]+\.?\s*)?(?:r\s?eferences?|bibliography|literature cited|works cited)\W*", re.I)
NUMBERED_HEADING = re.compile(r"(?:(?:\d{1,2}|[A-H]|[IVX]+)(?:\.\d{1,2})*\.?\s+[A-Z][A-Za-z]|(?i:appendi|supplement))")
_SECTION_OPENING = re.compile(r"(?:\d|I)\.?\s|abstract\W*$|introduction$", re.I)
RUNNING_TEXT = re.compile(r"[a-z]{2},? [a-z]{3}")
_PROSE = re.compile(rf"{RUNNING_TEXT.pattern}|[a-z]{{3}}\.$")
_LEADER = re.compile(r"\.(?: ?\.){5}")
"""The dots of a table of contents. An ellipsis has three."""
_THREE_LETTERS = re.compile(r"(?:[\W\d_]*+[^\W\d_]){3}")
_FIGURE_CAPTION = re.compile(r"fig(?:ure|\.)?\s*[A-Z]?\d", re.I)


@dataclass(frozen=True)
class PageLayout:
    number: int
    height: float
    lines: tuple[TextLine, ...]
    regions: tuple[Region, ...]
    tables: tuple[Table, ...]
    recognised: bool = False
    """Read by OCR."""


@dataclass(frozen=True)
class Block:
    """A heading, a paragraph or a figure's caption, as its lines."""

    kind: RegionKind
    page: int
    lines: tuple[str, ...]


def title_lines(first_page: PageLayout) -> list[str]:
    return [line.text.rstrip(_TITLE_MARKS) for line in _title(first_page)]


def plain_title(lines: Sequence[TextLine], page_height: float) -> list[TextLine]:
    """The first page's title, unless other type is so like it that only the layout model can tell."""
    page = PageLayout(1, page_height, tuple(lines), (), ())
    if not (title := _title(page)):
        return []
    seed = max(title, key=_rounded_size)
    least = max(_TITLE_SIZE * seed.size, _LARGEST_BYLINE * seed.bold)
    rivals = (line for line in _upper_lines(page) if line.size >= least and not _SECTION_OPENING.match(line.text))
    return title if set(rivals) <= set(title) else []


def _upper_lines(page: PageLayout) -> list[TextLine]:
    return [
        line
        for line in _reading_rows(page.lines)
        if line.upright and line.box.top < page.height / 2 and _THREE_LETTERS.match(line.text)
    ]


def _title(first_page: PageLayout) -> list[TextLine]:
    """The largest type in the upper half of the page, and the lines like it that follow."""
    lines = _upper_lines(first_page)
    if not lines:
        return []
    kinds = {line: region and region.kind for line, region in zip(lines, _regions_of(lines, first_page), strict=True)}
    headings = [line for line in lines if kinds[line] is RegionKind.HEADING and not _SECTION_OPENING.match(line.text)]
    seed = max(lines, key=_rounded_size)
    # A journal's name can be set larger than the title, but seldom in bold, and it is no heading.
    if not seed.bold or kinds[seed] is RegionKind.FIGURE:
        seed = max([line for line in headings if line.size >= _TITLE_SIZE * seed.size] or [seed], key=_rounded_size)
    title = [seed]
    for step in (-1, 1):
        neighbour = seed
        for line in lines[lines.index(seed) :: step][1:]:
            gap = max(line.box.top - neighbour.box.bottom, neighbour.box.top - line.box.bottom)
            small_capitals = line.text.isupper() and seed.text.isupper() and line.size >= _TITLE_SIZE * seed.size
            if gap > seed.size or not (abs(line.size - seed.size) < 0.6 or small_capitals):
                break
            title.append(line)
            neighbour = line
    return sorted(title, key=lines.index)


def below_title(first_page: PageLayout, title: Sequence[str]) -> list[TextLine]:
    """The page's lines after the title's last, row by row. A running head may repeat the title in smaller type."""
    lines = _reading_rows([line for line in first_page.lines if line.upright])
    ends = [at for at, line in enumerate(lines) if title and line.text.rstrip(_TITLE_MARKS) == title[-1]]
    return lines[max(ends, key=lambda at: lines[at].size) + 1 :] if ends else []


def text_blocks(pages: Sequence[PageLayout]) -> list[Block]:
    """The text without tables, their captions, figures, footnotes, running heads, contents and references."""
    sizes = Counter[float]()
    for line in (line for page in pages for line in page.lines):
        sizes[round(line.size, 1)] += len(line.text)
    if not sizes:
        return []
    body_size, running = sizes.most_common(1)[0][0], _running_heads(pages)
    blocks, in_references = [], False
    for page in pages:
        tables = [box for table in page.tables for box in (table.box, table.caption_box) if box]
        in_table = np.asarray(_centres_in(page.lines, tables).any(axis=1)).tolist()
        shown = (line for line, inside in zip(page.lines, in_table, strict=True) if line.upright and not inside)
        lines = reading_order([line for line in shown if id(line) not in running])
        regions = _regions_of(lines, page)
        placed = [(line, *_classify(line, region, body_size)) for line, region in zip(lines, regions, strict=True)]
        for (kind, _), group in groupby((item for item in placed if item[1]), key=lambda item: item[1:]):
            block = Block(kind or RegionKind.PARAGRAPH, page.number, tuple(line.text for line, *_ in group))
            if block.kind is RegionKind.HEADING:
                in_references = bool(REFERENCES.fullmatch(block.lines[-1]))
            if not in_references and (block.kind is not RegionKind.CAPTION or _FIGURE_CAPTION.match(block.lines[0])):
                blocks.append(block)
    return blocks


def reading_order(lines: Sequence[TextLine]) -> list[TextLine]:
    """Top to bottom; between two lines that cross the middle, the left column before the right."""
    prose = [line.box for line in lines if line.text.count(" ") + 1 >= _PROSE_WORDS]
    if not prose:
        return _reading_rows(lines)
    middle = (min(box.left for box in prose) + max(box.right for box in prose)) / 2
    if max(box.right for box in prose) - min(box.left for box in prose) < 1.2 * median(box.width for box in prose):
        return _reading_rows(lines)
    ordered: list[TextLine] = []
    right: list[TextLine] = []
    for line in _reading_rows(lines):
        if line.box.left >= middle - line.size:
            right.append(line)
            continue
        if line.box.right > middle + 2 * line.size:
            ordered += right
            right = []
        ordered.append(line)
    return ordered + right


def _reading_rows(lines: Sequence[TextLine]) -> list[TextLine]:
    rows: list[list[TextLine]] = []
    middles = [(line.box.top + line.box.bottom) / 2 for line in lines]
    row_middle = 0.0
    for at in sorted(range(len(lines)), key=middles.__getitem__):
        if rows and middles[at] - row_middle < 0.3 * lines[at].size:
            rows[-1].append(lines[at])
        else:
            rows.append([lines[at]])
            row_middle = middles[at]
    return [line for row in rows for line in (sorted(row, key=lambda line: line.box.left) if row[1:] else row)]


def _rounded_size(line: TextLine) -> int:
    return round(line.size)


def _shape(line: TextLine) -> str:
    return re.sub(r"\d+", "0", line.text)


def _in_margins(page: PageLayout) -> list[TextLine]:
    """Above or below all else: margins differ too much between templates to go by position alone."""
    first = min([line.box.bottom for line in page.lines], default=0)
    last = max([line.box.top for line in page.lines], default=0)
    outermost = (line for line in page.lines if line.box.top < first or line.box.bottom > last)
    return [line for line in outermost if not 2 * _MARGIN < line.box.centre[1] / page.height < 1 - 2 * _MARGIN]


def _running_heads(pages: Sequence[PageLayout]) -> set[int]:
    """The lines' ids, since to compare lines is slow."""
    margins = list(map(_in_margins, pages))
    seen = Counter(shape for lines in margins for shape in set(map(_shape, lines)))
    return {id(line) for lines in margins for line in lines if seen[_shape(line)] > 1}


def _centres_in(lines: Sequence[TextLine], boxes: Sequence[Box]) -> NDArray[np.bool_]:
    """A row for each line, and a column for each box."""
    inner, outer = (np.fromiter(chain(*some), float).reshape(-1, 4) for some in ([line.box for line in lines], boxes))
    centres = (inner[:, None, :2] + inner[:, None, 2:]) / 2
    inside: NDArray[np.bool_] = (outer[:, :2] <= centres) & (centres <= outer[:, 2:])
    return inside[..., 0] & inside[..., 1]


def _regions_of(lines: Sequence[TextLine], page: PageLayout) -> list[Region | None]:
    """For each line, the most confident of the regions that hold it."""
    ranked = sorted(page.regions, key=lambda region: -region.confidence)
    holders = _centres_in(lines, [*(region.box for region in ranked), _EVERYWHERE]).argmax(axis=1)
    return list(map([*ranked, None].__getitem__, holders.tolist()))


def _classify(line: TextLine, region: Region | None, body_size: float) -> tuple[RegionKind | None, Region | None]:
    """A line takes its region's kind, where its type agrees; None drops it."""
    kind = region.kind if region else None
    stands_out = line.bold or line.size > 1.05 * body_size or line.text.isupper()
    if REFERENCES.fullmatch(line.text) and (stands_out or kind is RegionKind.HEADING):
        return RegionKind.HEADING, None
    if kind is RegionKind.FIGURE or _LEADER.search(line.text):
        return None, None
    if kind is RegionKind.CAPTION:
        return kind, region
    if line.size < _FOOTNOTE_SIZE * body_size and not (kind is RegionKind.HEADING and stands_out):
        return None, None
    signs = (kind is RegionKind.HEADING) + stands_out
    if signs and signs + bool(NUMBERED_HEADING.match(line.text)) >= 2 and len(line.text.split()) <= HEADING_WORDS:
        return RegionKind.HEADING, region
    # A line that no region holds is kept only if it reads as prose.
    if kind in (RegionKind.PARAGRAPH, RegionKind.HEADING) or _PROSE.search(line.text):
        return RegionKind.PARAGRAPH, region
    return None, None
