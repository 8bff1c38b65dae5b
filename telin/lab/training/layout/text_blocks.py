"""The paragraphs, headings and captions of a real page, told apart by rules of thumb that suit LaTeX papers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from telin.records import Box, RegionKind, TextLine, enclosing

_CAPTION = re.compile(r"(Table|TABLE|Figure|FIGURE|Fig\.|FIG\.) ?([A-Z]?\d+|[IVX]+)( ?[:.|]|$| [A-Z])")
_NUMBERED_HEADING = re.compile(r"(\d{1,2}|[A-H]|[IVX]+)((\.\d+)+\.?|\.|(?<=\d)) [A-Z][A-Za-z\- ]")
_NAMED_HEADING = re.compile(r"abstract|references|acknowledge?ments?", re.IGNORECASE)
_LIST_ITEM = re.compile(r"[•–] |\d\. [A-Z]")
_WORD = re.compile(r"[A-Za-z]{3,}")


@dataclass(frozen=True, slots=True)
class BodyType:
    """The measures of a paper's running text."""

    size: float
    column_width: float
    column_lefts: tuple[float, ...]
    top: float
    bottom: float


@dataclass(frozen=True, slots=True)
class TextBlock:
    lines: tuple[TextLine, ...]

    @property
    def box(self) -> Box:
        return enclosing(line.box for line in self.lines)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def is_caption(self) -> bool:
        return bool(_CAPTION.match(self.lines[0].text))

    @property
    def is_table_caption(self) -> bool:
        return self.is_caption and self.text.startswith("T")


def body_type(lines: Sequence[TextLine]) -> BodyType | None:
    """From all the lines of a paper. Nothing where it has no running text."""
    long_lines = [line for line in lines if line.upright and len(line.text) > 35]
    if not long_lines:
        return None
    width = Counter(round(line.box.width) for line in long_lines).most_common(1)[0][0]
    full = [line for line in long_lines if abs(line.box.width - width) < 3]
    lefts = Counter(round(line.box.left) for line in full)
    return BodyType(
        size=Counter(line.size for line in long_lines[: len(long_lines) // 2 + 1]).most_common(1)[0][0],
        column_width=width,
        column_lefts=tuple(sorted(left for left, count in lefts.items() if count > len(full) / 12)),
        top=min(line.box.top for line in full),
        bottom=max(line.box.bottom for line in full),
    )


def text_blocks(lines: Sequence[TextLine], rules: Sequence[Box], body: BodyType) -> list[TextBlock]:
    blocks: list[TextBlock] = []
    for line in _mended([line for line in lines if line.upright], body):
        if blocks and _continues(blocks[-1], line, body) and not _ruled_off(blocks[-1].lines[-1].box, line.box, rules):
            blocks[-1] = TextBlock((*blocks[-1].lines, line))
        else:
            blocks.append(TextBlock((line,)))
    return blocks


def kind_of(block: TextBlock, body: BodyType) -> RegionKind | None:
    first, box = block.lines[0], block.box
    if block.is_caption:
        return RegionKind.CAPTION
    if box.bottom < body.top - 4 or box.top > body.bottom + 12 or not _WORD.search(block.text):
        return None
    at_margin = any(-3 < first.box.left - left < 2.6 * body.size for left in body.column_lefts)
    centred = any(abs(box.centre[0] - left - body.column_width / 2) < 6 for left in body.column_lefts)
    short = len(block.lines) <= 2 and len(block.text) < 100 and first.size > 0.78 * body.size
    if short and (at_margin or centred):
        if _NAMED_HEADING.fullmatch(block.text) or (
            _NUMBERED_HEADING.match(block.text) and block.text[-1] not in ".,:"
        ):
            return RegionKind.HEADING
        if at_margin and all(line.bold for line in block.lines) and first.size > 0.97 * body.size:
            return RegionKind.HEADING
    wordy = sum(map(len, _WORD.findall(block.text))) > 0.4 * len(block.text)
    justified = len(block.lines) > 2 and box.width > 0.35 * body.column_width and abs(first.size - body.size) < 1.1
    if wordy and first.size > 0.68 * body.size and (justified or at_margin or _LIST_ITEM.match(block.text)):
        return RegionKind.PARAGRAPH
    return None


def _mended(lines: Sequence[TextLine], body: BodyType) -> list[TextLine]:
    """Join the pieces into which inline maths and wide spaces cut a line."""
    mended: list[TextLine] = []
    for line in lines:
        last = mended[-1] if mended else None
        if (
            last
            and last.box.shared_height(line.box) > 0.45 * min(last.box.height, line.box.height)
            and last.box.left < line.box.left < last.box.right + 2.2 * body.size
            and not _CAPTION.match(line.text)
            and not any(last.box.right < left - 5 < line.box.left for left in body.column_lefts)
        ):
            longer = max(last, line, key=lambda piece: len(piece.text))
            box = longer.box._replace(left=last.box.left, right=max(last.box.right, line.box.right))
            mended[-1] = replace(longer, text=f"{last.text} {line.text}", box=box, bold=last.bold and line.bold)
        else:
            mended.append(line)
    return mended


def _continues(block: TextBlock, line: TextLine, body: BodyType) -> bool:
    last, em = block.lines[-1], max(line.size, block.lines[-1].size)
    step = line.box.bottom - last.box.bottom
    if not 0.6 * em < step < 1.62 * em or not block.box.shared_width(line.box):
        return False
    if block.is_caption:
        return abs(line.size - last.size) < 0.25 * em and (
            len(block.lines) == 1 or last.box.width > line.box.width - em
        )
    if abs(line.size - last.size) > 0.08 * em or line.text.startswith("•"):
        return False
    if em > 1.25 * body.size or (last.bold and line.bold):
        return not _NUMBERED_HEADING.match(line.text)
    ended_short = last.box.right < max(block.box.right, line.box.right) - 1.2 * em
    shift = abs(line.box.left - last.box.left)
    if len(block.lines) == 1:
        return not ended_short and shift < 3 * em
    usual_step = block.lines[1].box.bottom - block.lines[0].box.bottom
    return not ended_short and shift < 0.6 * em and step < usual_step + 0.3 * em


def _ruled_off(upper: Box, lower: Box, rules: Sequence[Box]) -> bool:
    return any(upper.centre[1] < rule.top < lower.centre[1] and rule.shared_width(lower) > 60 for rule in rules)
