"""The paragraphs, headings and captions of a page that holds no table, from its lines alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

from telin.read.layout.body import HEADING_WORDS, NUMBERED_HEADING, REFERENCES, RUNNING_TEXT
from telin.read.layout.captions import FIGURE_ANCHOR
from telin.records import Region, RegionKind, TextLine, enclosing

_WIDEST_GAP_EMS, _WIDEST_SPACE_EMS, _INDENT_EMS = 0.5, 3.0, 0.7
_SAME_SIZE_POINTS = 0.6
_FULL_LINE_SHARE = 0.9
_FEWEST_PROSE_WORDS = 4
_HEADING_LINES = 3
_SMALLEST_HEADING = 0.75
_FEWEST_REFERENCES, _REFERENCE_SHARE = 3, 0.12
_HEADING = re.compile(r"(?=.*[^\W\d]{3})[^\Wa-z][^=@]*(?<!,)")
_OF_A_REFERENCE = re.compile(r"https?:|^(?!(?i:appendi|supplement)).*[a-z]{3}\. [A-Z]")
"""An address, whose type may be larger, or the stop between authors and title."""
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u036f\U00010000-\U0010ffff]{5}")
"""Letters that are neither Latin nor those of formulas."""
_OPENING = re.compile(r"(?i:a ?bstract|fig(?:ure|\.) ?1)|(?>.*? [a-z]+(?= )){15}")
"""What follows the authors: a heading, a caption, or running text."""
_END_OF_A_REFERENCE = re.compile(r"[,.] (?:19|20)\d\d[a-z]?\.(?!\d)|\((?:19|20)\d\d\)(?:$| \d)")


def plain_regions(lines: Sequence[TextLine], title: Sequence[TextLine] = ()) -> tuple[Region, ...]:
    """`lines` are in the order in which the page draws them, which keeps its columns and its figures apart."""
    if not lines or _is_only_references(lines):
        return ()
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    usual = max(sizes, key=sizes.__getitem__)
    blocks = list(_blocks([line for line in lines if line.upright and line not in title]))
    if title:
        # As with the layout model, the authors get no region.
        start = min((block[0].box.top for block in blocks if _OPENING.match(_text(block))), default=0)
        blocks = [block for block in blocks if block[0].box.top >= start]
    kinds = [(RegionKind.HEADING, title), *((_kind(block, usual), block) for block in blocks)]
    return tuple(Region(kind, enclosing([line.box for line in block]), 1.0) for kind, block in kinds if kind and block)


def _text(block: Sequence[TextLine]) -> str:
    return " ".join([line.text for line in block])


def _is_only_references(lines: Sequence[TextLine]) -> bool:
    """A page in the middle of the list of references: many entries, and nothing that could be a heading."""
    size = median(line.size for line in lines)
    if any(line.bold or line.size > 1.15 * size or REFERENCES.fullmatch(line.text) for line in lines):
        return False
    entries = sum(_END_OF_A_REFERENCE.search(line.text) is not None for line in lines)
    return entries >= max(_FEWEST_REFERENCES, _REFERENCE_SHARE * len(lines))


def _blocks(lines: Sequence[TextLine]) -> Iterator[list[TextLine]]:
    block: list[TextLine] = []
    for line in lines:
        if block and not _goes_on(block[0], block[-1], line):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _goes_on(first: TextLine, last: TextLine, line: TextLine) -> bool:
    (left, top, right, bottom), em = line.box, line.size
    if (gap := top - last.box.bottom) < -em / 2:
        return bottom > last.box.top and -em < left - last.box.right < _WIDEST_SPACE_EMS * em
    if gap > _WIDEST_GAP_EMS * em or left > last.box.right or right < first.box.left - _WIDEST_SPACE_EMS * em:
        return False
    under_a_heading = first.bold and last.bold and not line.bold and last.box.width < _FULL_LINE_SHARE * line.box.width
    indented = left - last.box.left > _INDENT_EMS * em and last.text.endswith(".")
    return abs(em - first.size) <= _SAME_SIZE_POINTS and not under_a_heading and not indented


def _kind(block: Sequence[TextLine], usual_size: float) -> RegionKind | None:
    text = _text(block)
    words = text.count(" ") + 1
    if FIGURE_ANCHOR.match(block[0].text):
        return RegionKind.CAPTION
    if len(block) <= _HEADING_LINES and words <= HEADING_WORDS and _is_heading(block, text, usual_size):
        return RegionKind.HEADING
    is_prose = (words >= _FEWEST_PROSE_WORDS and RUNNING_TEXT.search(text)) or _OTHER_SCRIPT.search(text)
    return RegionKind.PARAGRAPH if is_prose else None


def _is_heading(block: Sequence[TextLine], text: str, usual_size: float) -> bool:
    """Capitals or a number alone make no heading of what ends in a full stop: references have both."""
    if block[0].size < _SMALLEST_HEADING * usual_size or not _HEADING.fullmatch(text) or _OF_A_REFERENCE.search(text):
        return False
    if all(line.bold or line.size > 1.05 * usual_size for line in block):
        return True
    return not text.endswith(".") and (text.isupper() or bool(NUMBERED_HEADING.match(text)))
