"""OCR drops decimal points and mistakes digits, and a wrong score is worse than none. So numbers are checked."""

import re
from collections.abc import Sequence

import numpy as np

from telin.pdf.fonts import UNKNOWN_CHARACTER
from telin.pdf.scans import INK_LEVEL, Grey
from telin.pdf.tesseract import ONE_BLOCK, SeenWord, see_words

MARGIN_PIXELS = 3
MOST_PIXELS_IN_A_SIDE = 30_000
TALLEST_POINT_SHARE = 0.34
SMALLEST_POINT_SHARE = 0.07
LEVEL_SHARE = 0.14

_NUMBER = re.compile(r"[^A-Za-z]*\d[^A-Za-z]*[A-Za-z]{,2}\W*")
_BARE_NUMBER = re.compile(r"\d+[.,:]?\d+[A-Za-z]{,2}\W*")
_POINTS = re.compile(r"\d[.,]\d")
# The English model has no "±".
_PLUS_OR_MINUS = re.compile(r"(?<=[\d%])\+(?=\d?\.\d)")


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
    return _as_printed(text, picture) if _BARE_NUMBER.fullmatch(text) else _PLUS_OR_MINUS.sub("±", text)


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


def _as_printed(text: str, picture: Grey) -> str:
    """A point is a small blot between two digits, which ends where they do; a raised blot is a mark, and no digit."""
    ink = picture < INK_LEVEL
    edges = np.flatnonzero(np.diff(np.pad(ink.any(axis=0), 1))).reshape(-1, 2)
    if not len(edges):
        return text
    tops, bottoms = np.array([np.flatnonzero(ink[:, start:end].any(axis=1))[[0, -1]] for start, end in edges]).T
    heights = bottoms - tops + 1
    first = int(np.argmax(heights > heights.max() / 2))
    height, rises = heights[first], (bottoms[first] - bottoms) / heights[first]
    large = heights > TALLEST_POINT_SHARE * height
    inner = (np.cumsum(large) > 0) & (np.cumsum(large) < large.sum())
    points = np.flatnonzero(inner & ~large & (heights >= SMALLEST_POINT_SHARE * height) & (abs(rises) <= LEVEL_SHARE))
    if text[-1].isdigit() and large[-1] and rises[-1] > LEVEL_SHARE:
        # Whether the mark was read as a digit, or not at all, only a count can tell.
        digits, level = sum(map(str.isdigit, text)), int((large & (rises <= LEVEL_SHARE)).sum())
        if digits not in (level, level + 1):
            return text + UNKNOWN_CHARACTER
        text = text[: len(text) - digits + level] + "*"
    if len(points) != 1 or "." in text:
        return text
    characters, before = re.sub("[,:]", "", text), int(large[: points[0]].sum())
    if large.sum() != len(characters):
        return text if "," in text else text + UNKNOWN_CHARACTER
    return f"{characters[:before]}.{characters[before:]}"
