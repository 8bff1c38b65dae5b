"""OCR drops points and signs, and mistakes digits. A wrong score is worse than none, so numbers are checked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from telin.read.pdf.fonts import UNKNOWN_CHARACTER
from telin.read.pdf.scans import INK_LEVEL, Grey, Mask
from telin.read.pdf.tesseract import ONE_BLOCK, SeenWord, see_words

MARGIN_PIXELS = 3
MOST_PIXELS_IN_A_SIDE = 30_000
TALLEST_POINT_SHARE = 0.34
SMALLEST_POINT_SHARE = 0.07
LEVEL_SHARE = 0.14
HIGHEST_DASH_SHARE = 0.6

_NUMBER = re.compile(r"[^A-Za-z]*\d[^A-Za-z]*[A-Za-z]{,2}\W*")
_BARE_NUMBER = re.compile(r"\d+[.,:]?\d+[A-Za-z]{,2}\W*")
_POINTS = re.compile(r"\d[.,]\d")
# The English model has no "±".
_PLUS_OR_MINUS = re.compile(r"(?<=[\d%])\+(?=\d?\.\d)")


class _Blots(NamedTuple):
    """What each patch of ink in a word is, from the left."""

    large: Mask
    points: Mask
    raised: Mask
    minus: bool
    """The first is a dash."""


def checked_numbers(program: str, image: Grey, dpi: float, words: Sequence[SeenWord]) -> list[SeenWord]:
    """Each number is read again on a line of its own. One whose two readings differ in a digit is marked unreadable."""
    checked = list(words)
    pictures = {index: _picture(image, word) for index, word in enumerate(words) if _NUMBER.fullmatch(word.text)}
    for (index, picture), again in zip(pictures.items(), _one_by_one(program, [*pictures.values()], dpi), strict=True):
        checked[index] = words[index]._replace(text=agreed_text(words[index].text, again, picture))
    for index in pictures:
        if index + 2 in pictures and checked[index + 1].text in ("+", "++", "+-") and "." in checked[index + 2].text:
            checked[index + 1] = checked[index + 1]._replace(text="±")
    return checked


def agreed_text(first: str, second: str, picture: Grey) -> str:
    if re.findall(r"\d", first) != re.findall(r"\d", second):
        return first + UNKNOWN_CHARACTER
    text = max(second, first, key=lambda text: (len(_POINTS.findall(text)), -len(text)))
    if not (picture < INK_LEVEL).any():
        return text
    blots = _blots(picture < INK_LEVEL)
    text = _with_points(_with_mark(text, blots) if _BARE_NUMBER.fullmatch(text) else text, blots)
    if text[0].isdigit() and blots.minus:
        text = "-" + text
    elif text[0].isdigit() and "-" in (first[0], second[0]):
        text += UNKNOWN_CHARACTER
    return _PLUS_OR_MINUS.sub("±", text)


def _picture(image: Grey, word: SeenWord) -> Grey:
    left, top, right, bottom = map(int, word.box)
    rows = slice(max(0, top - MARGIN_PIXELS), bottom + MARGIN_PIXELS)
    return image[rows, max(0, left - MARGIN_PIXELS) : right + MARGIN_PIXELS]


def _one_by_one(program: str, pictures: Sequence[Grey], dpi: float) -> list[str]:
    if not pictures:
        return []
    height, width = np.max([picture.shape for picture in pictures], axis=0).tolist()
    pitch = 2 * height
    count = max(1, min(len(pictures), MOST_PIXELS_IN_A_SIDE // pitch))
    sheet = np.full((count * pitch, width + pitch), 255, dtype=np.uint8)
    for index, picture in enumerate(pictures[:count]):
        top = index * pitch + height // 2
        sheet[top : top + len(picture), height : height + picture.shape[1]] = picture
    texts = [""] * count
    for word in see_words(program, sheet, dpi, ONE_BLOCK):
        texts[min(int(word.box.centre[1] // pitch), count - 1)] += word.text
    return texts + _one_by_one(program, pictures[count:], dpi)


def _blots(ink: Mask) -> _Blots:
    edges = np.flatnonzero(np.diff(np.pad(ink.any(axis=0), 1))).reshape(-1, 2)
    tops, bottoms = np.array([np.flatnonzero(ink[:, start:end].any(axis=1))[[0, -1]] for start, end in edges]).T
    heights = bottoms - tops + 1
    first = int(np.argmax(heights > heights.max() / 2))
    shares, rises = heights / heights[first], (bottoms[first] - bottoms) / heights[first]
    large = shares > TALLEST_POINT_SHARE
    # A point ends where the digits do, and a comma lower.
    points = ~large & (shares >= SMALLEST_POINT_SHARE) & (abs(rises) <= LEVEL_SHARE) & (np.cumsum(large) < large.sum())
    minus = not large[0] and LEVEL_SHARE < rises[0] < HIGHEST_DASH_SHARE and np.ptp(edges[0]) > 1.5 * heights[0]
    return _Blots(large, points, large & (rises > LEVEL_SHARE), bool(minus))


def _with_mark(text: str, blots: _Blots) -> str:
    """A raised sign after a number is no digit. Whether it was read as one, or not at all, only a count can tell."""
    if not (text[-1].isdigit() and blots.raised[-1]):
        return text
    extra = sum(map(str.isdigit, text)) - int((blots.large & ~blots.raised).sum())
    return text[: len(text) - extra] + "*" if extra in (0, 1) else text + UNKNOWN_CHARACTER


def _with_points(text: str, blots: _Blots) -> str:
    if blots.points.sum() <= text.count("."):
        return text
    characters = list(re.sub("[.,:]", "", text))
    if blots.large.sum() != len(characters):
        return text if blots.points.sum() <= len(text) - len(characters) else text + UNKNOWN_CHARACTER
    if len(text) - len(characters) > blots.points.sum():
        return text
    for before in np.cumsum(blots.large)[blots.points][::-1]:
        characters.insert(before, ".")
    return "".join(characters)
