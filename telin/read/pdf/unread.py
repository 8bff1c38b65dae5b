"""Lines whose glyphs are left unread, because no table needs them."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from telin.read.pdf.arrays import sides
from telin.read.pdf.fonts import ASCENT, DESCENT, printable
from telin.read.pdf.ink import Glyphs
from telin.records import TextLine

GLYPH_REACH_EMS = 0.3
LINES_AT_ONCE = 128

# PDFium marks a hyphen at a line's end as \x02, and puts no break after it.
_LINE = re.compile(r"[^\r\n\x02]+\x02?")


def places_of(lines: Sequence[TextLine], page_text: str) -> dict[TextLine, slice]:
    """Where the page's characters have these lines. One that they have twice, or only in pieces, is left out."""
    if not lines:
        return {}
    found = [(printable(one[0].replace("\x02", "-")).strip(), slice(*one.span())) for one in _LINE.finditer(page_text)]
    counts, places = Counter(text for text, _ in found), dict(found)
    return {line: places[line.text] for line in lines if counts[line.text] == 1}


def are_crossed(lines: Sequence[TextLine], glyphs: Glyphs) -> bool:
    """Whether other text is printed over these lines. A watermark is known by the letters that it crosses."""
    (xs, ys), reach = glyphs.centres((ASCENT - DESCENT) / 2), GLYPH_REACH_EMS * glyphs.size
    parts = np.array_split(sides([line.box for line in lines])[..., None], len(lines) // LINES_AT_ONCE + 1, axis=1)
    return any(
        np.any((top < ys + reach) & (ys - reach < bottom) & (left < xs) & (xs < right))
        for left, top, right, bottom in parts
    )
