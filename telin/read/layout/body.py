"""From a paper's lines and regions to its title and its text, in reading order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from telin.records import Box, Region, RegionKind, Table, TextLine

_MARGIN = 0.09
_FOOTNOTE_SIZE = 0.86
_TITLE_SIZE = 0.75
_TITLE_MARKS = "*∗†‡⋆ "
_PROSE_WORDS = 6
_HEADING_WORDS = 14
_FEWEST_REFERENCES = 3
_REFERENCE_SHARE = 0.12
_REFERENCES = re.compile(r"(?:[\dIVX]+\.?\s*)?(?:r\s?eferences?|bibliography|literature cited|works cited)\W*", re.I)
_END_OF_A_REFERENCE = re.compile(r"[,.] (?:19|20)\d\d[a-z]?\.(?!\d)|\((?:19|20)\d\d\)(?:$| \d)")
_NUMBERED_HEADING = re.compile(r"(?:(?:\d{1,2}|[A-H]|[IVX]+)(?:\.\d{1,2})*\.?\s+[A-Z][A-Za-z]|(?i:appendi|supplement))")
_SECTION_OPENING = re.compile(r"(?:\d|I)\.?\s|abstract\W*$|introduction$", re.I)
_PROSE = re.compile(r"[a-z]{2},? [a-z]{3}|[a-z]{3}\.$")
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
    """The largest type in the upper half of the page, and the lines like it that follow."""
    lines = [
        line
        for line in _reading_rows(first_page.lines)
        if line.upright and line.box.top < first_page.height / 2 and len(re.findall(r"[^\W\d_]", line.text)) > 2
    ]
    if not lines:
        return []
    kinds = {line: _kind_and_region(line, first_page)[0] for line in lines}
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
    return [line.text.rstrip(_TITLE_MARKS) for line in sorted(title, key=lines.index)]


def below_title(first_page: PageLayout, title: Sequence[str]) -> list[TextLine]:
    """The page's lines after the title's last, row by row. A running head may repeat the title in smaller type."""
    lines = _reading_rows([line for line in first_page.lines if line.upright])
    ends = [at for at, line in enumerate(lines) if title and line.text.rstrip(_TITLE_MARKS) == title[-1]]
    return lines[max(ends, key=lambda at: lines[at].size) + 1 :] if ends else []


def text_blocks(pages: Sequence[PageLayout]) -> list[Block]:
    """The text without tables, their captions, figures, footnotes, running heads and references."""
    sizes = Counter[float]()
    for line in (line for page in pages for line in page.lines):
        sizes[round(line.size, 1)] += len(line.text)
    if not sizes:
        return []
    body_size, running = sizes.most_common(1)[0][0], _running_heads(pages)
    blocks, in_references = [], False
    for page in pages:
        lines = [
            line
            for line in page.lines
            if line.upright and not _in_table(line, page) and not (_in_margin(line, page) and _shape(line) in running)
        ]
        placed = [(line, *_classify(line, page, body_size)) for line in reading_order(lines)]
        for (kind, _), group in groupby((item for item in placed if item[1]), key=lambda item: item[1:]):
            block = Block(kind or RegionKind.PARAGRAPH, page.number, tuple(line.text for line, *_ in group))
            if block.kind is RegionKind.HEADING:
                in_references = bool(_REFERENCES.fullmatch(block.lines[-1]))
            if not in_references and (block.kind is not RegionKind.CAPTION or _FIGURE_CAPTION.match(block.lines[0])):
                blocks.append(block)
    return blocks


def is_only_references(lines: Sequence[TextLine]) -> bool:
    """A page in the middle of the list of references: many entries, and nothing that could be a heading."""
    entries = sum(_END_OF_A_REFERENCE.search(line.text) is not None for line in lines)
    if entries < max(_FEWEST_REFERENCES, _REFERENCE_SHARE * len(lines)):
        return False
    size = median(line.size for line in lines)
    return not any(line.bold or line.size > 1.15 * size or _REFERENCES.fullmatch(line.text) for line in lines)


def reading_order(lines: Sequence[TextLine]) -> list[TextLine]:
    """Top to bottom; between two lines that cross the middle, the left column before the right."""
    prose = [line.box for line in lines if len(line.text.split()) >= _PROSE_WORDS]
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
    for line in sorted(lines, key=lambda line: line.box.centre[1]):
        if rows and line.box.centre[1] - rows[-1][0].box.centre[1] < 0.3 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.box.left)]


def _rounded_size(line: TextLine) -> int:
    return round(line.size)


def _shape(line: TextLine) -> str:
    return re.sub(r"\d+", "0", line.text)


def _in_margin(line: TextLine, page: PageLayout) -> bool:
    """Above or below all else: margins differ too much between templates to go by position alone."""
    if not 2 * _MARGIN < line.box.centre[1] / page.height < 1 - 2 * _MARGIN:
        return all(other.box.bottom > line.box.top for other in page.lines) or all(
            other.box.top < line.box.bottom for other in page.lines
        )
    return False


def _running_heads(pages: Sequence[PageLayout]) -> set[str]:
    seen = Counter(shape for page in pages for shape in {_shape(line) for line in page.lines if _in_margin(line, page)})
    return {shape for shape, count in seen.items() if count > 1}


def _table_boxes(page: PageLayout) -> Iterator[Box]:
    for table in page.tables:
        yield table.box
        if table.caption_box:
            yield table.caption_box


def _in_table(line: TextLine, page: PageLayout) -> bool:
    return any(box.holds_centre_of(line.box) for box in _table_boxes(page))


def _kind_and_region(line: TextLine, page: PageLayout) -> tuple[RegionKind | None, Region | None]:
    holders = [region for region in page.regions if region.box.holds_centre_of(line.box)]
    region = max(holders, key=lambda region: region.confidence, default=None)
    return (region.kind if region else None), region


def _classify(line: TextLine, page: PageLayout, body_size: float) -> tuple[RegionKind | None, Region | None]:
    """A line takes its region's kind, where its type agrees; None drops it."""
    kind, region = _kind_and_region(line, page)
    words = len(line.text.split())
    stands_out = line.bold or line.size > 1.05 * body_size or line.text.isupper()
    if _REFERENCES.fullmatch(line.text) and (stands_out or kind is RegionKind.HEADING):
        return RegionKind.HEADING, None
    if kind is RegionKind.FIGURE:
        return None, None
    if kind is RegionKind.CAPTION:
        return kind, region
    if line.size < _FOOTNOTE_SIZE * body_size and not (kind is RegionKind.HEADING and stands_out):
        return None, None
    numbered = bool(_NUMBERED_HEADING.match(line.text))
    if words <= _HEADING_WORDS and (kind is RegionKind.HEADING) + stands_out + numbered >= 2:
        return RegionKind.HEADING, region
    # A line that no region holds is kept only if it reads as prose.
    if kind in (RegionKind.PARAGRAPH, RegionKind.HEADING) or _PROSE.search(line.text):
        return RegionKind.PARAGRAPH, region
    return None, None
