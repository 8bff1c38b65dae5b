"""Whether a page's own text says what the page shows."""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import islice

from telin.read.pdf.characters import Characters
from telin.read.pdf.fonts import UNKNOWN_CHARACTER
from telin.read.pdf.pdfium_paint import Drawn, picture_boxes
from telin.records import Box

SCAN_SHARE = 0.8
MOST_LETTERS_ON_A_SCAN = 400
"""Libraries print a line or two over their scans."""
BARE_PICTURE_SHARE = 0.25
FEWEST_OUTLINED_LETTERS = 200
FEWEST_JUDGED_CHARACTERS = 30
FAMILIAR_SHARE = 0.04
UNKNOWN_SHARE = 0.6
UNMAPPED = "print in fonts that map to no text"
ENOUGH_FAMILIAR_WORDS = 10

_STAMP = re.compile(r"arXiv:.{,60}")
_FAMILIAR = re.compile(r"(?i:the|of|and|in|to|is|for|we|on|with)|\(?\d+(?:[.:]\d+|\d{3})\W*")


def illegible_as(characters: Characters, drawn: Drawn) -> str:
    """Empty for a page that has text to read, or nothing at all."""
    if _is_garbled(characters):
        return UNMAPPED
    letters = len(list(islice(filter(str.isalpha, _STAMP.sub("", characters.text)), MOST_LETTERS_ON_A_SCAN + 1)))
    if letters > MOST_LETTERS_ON_A_SCAN:
        return ""
    covered = _covered_share(picture_boxes(drawn.pictures, characters.frame), characters.frame.visible)
    if covered >= (SCAN_SHARE if letters else BARE_PICTURE_SHARE):
        return "a scan"
    outlined = not letters and len(drawn.paths) + len(drawn.pictures) >= FEWEST_OUTLINED_LETTERS
    return "text drawn as shapes" if outlined else ""


def is_mostly_unknown(text: str) -> bool:
    printed = "".join(text.split())
    return sum(map(_is_meaningless, printed)) > UNKNOWN_SHARE * len(printed)


def _is_meaningless(letter: str) -> bool:
    return letter == UNKNOWN_CHARACTER or unicodedata.category(letter) in ("Cc", "Co", "Cn")


def _covered_share(pictures: Sequence[Box], page: Box) -> float:
    """A scan may come in strips."""
    return sum(map(page.shared_area, pictures)) / page.area


def _is_garbled(characters: Characters) -> bool:
    """Old TeX fonts have no map either, but keep their letters where ASCII does: hence the look at the words."""
    text = characters.text
    words = text.split()
    if sum(map(len, words)) < FEWEST_JUDGED_CHARACTERS:
        return False
    enough = min(ENOUGH_FAMILIAR_WORDS, math.ceil(FAMILIAR_SHARE * len(words)))
    if len(list(islice(filter(_FAMILIAR.fullmatch, words), enough))) == enough:
        return False
    printed = characters.printed()
    unmapped = zip(printed, characters.unmapped(printed), strict=True)
    meaningless = sum(flag or _is_meaningless(text[index]) for index, flag in unmapped)
    return meaningless > UNKNOWN_SHARE * len(printed)
