"""PDFium's characters in bulk: a loop in Python around its calls would cost more than the calls themselves."""

import ctypes
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from telin.errors import UnreadablePaperError
from telin.read.pdf.frame import Frame

Floats = NDArray[np.float64]
_POINTER, _INT = ctypes.c_void_p, ctypes.c_int
_SURROGATES = 0xD800 >> 11
_REPLACED = re.compile("\ufffe")
"""PDFium's text has this for a hyphen at a line's end, and for a glyph with no code."""


def address_of(handle: Any) -> int:
    return ctypes.cast(handle, _POINTER).value or 0


def by_address(function: Any, returns: Any, *takes: Any) -> Callable[..., int]:
    """One of PDFium's functions, taking and giving plain addresses.

    Without `takes` a call costs less than half, and every address must then be made a `pointer`.
    """
    return ctypes.PYFUNCTYPE(returns, *takes)(address_of(function))


pointer: Callable[[int], Any] = _POINTER.from_param
_get_code = by_address(raw.FPDFText_GetUnicode, ctypes.c_uint)
_get_text = by_address(raw.FPDFText_GetText, _INT)
_get_matrix = by_address(raw.FPDFText_GetMatrix, None)
_get_size = by_address(raw.FPDFText_GetFontSize, ctypes.c_double)
_get_font = by_address(raw.FPDFTextObj_GetFont, ctypes.c_size_t)
_get_owner = by_address(raw.FPDFText_GetTextObject, ctypes.c_size_t)
_get_box = by_address(raw.FPDFText_GetLooseCharBox, None)
_get_inked = by_address(raw.FPDFText_GetCharBox, None)
_get_origin = by_address(raw.FPDFText_GetCharOrigin, None)
_is_generated = by_address(raw.FPDFText_IsGenerated, _INT)
_is_unmapped = by_address(raw.FPDFText_HasUnicodeMapError, _INT)


class Styles(NamedTuple):
    """What the characters of a text object share, for several objects."""

    fonts: list[str]
    angles: Floats
    sizes: Floats
    """Across the baseline."""
    stretches: Floats
    """The sizes along the baseline."""


class Characters:
    """A page's characters, with the spaces and line breaks that PDFium adds."""

    def __init__(self, text_page: pdfium.PdfTextPage, frame: Frame) -> None:
        self._text_page, self.handle, self.frame = text_page, text_page.raw, frame
        self._pointer = pointer(address_of(self.handle))
        self.text = self._all_at_once() or "".join(map(self._letter, range(text_page.count_chars())))
        self.hidden: set[int] = set()

    def _all_at_once(self) -> str:
        """Empty where PDFium's text does not have one unit for each character, as it drops some control codes."""
        count = self._text_page.count_chars()
        units = np.zeros(2 * count + 1, dtype=np.uint16)
        written = _get_text(self._pointer, 0, count, pointer(units.ctypes.data)) - 1
        if written != count or (units >> 11 == _SURROGATES).any():
            return ""
        text = units[:count].tobytes().decode("utf-16-le")
        return _REPLACED.sub(lambda found: self._letter(found.start()), text)

    def _letter(self, index: int) -> str:
        return chr(code) if (code := _get_code(self._pointer, index)) <= sys.maxunicode else "\0"

    def hide(self, indexes: set[int]) -> None:
        """From now on these read as line breaks."""
        if indexes:
            self.hidden |= indexes
            self.text = "".join(["\n" if index in indexes else letter for index, letter in enumerate(self.text)])

    def printed(self) -> list[int]:
        return [index for index, letter in enumerate(self.text) if letter not in " \r\n"]

    def owners(self, indexes: Sequence[int]) -> list[int]:
        """The address of each character's text object."""
        return list(map(_get_owner, repeat(self._pointer), indexes))

    def generated(self, indexes: Sequence[int]) -> Iterator[int]:
        """Those that PDFium added."""
        return compress(indexes, map(_is_generated, repeat(self._pointer), indexes))

    def unmapped(self, indexes: Sequence[int]) -> list[int]:
        """1 where the font does not say which character a glyph is, so that `text` has its code in the font."""
        return list(map(_is_unmapped, repeat(self._pointer), indexes))

    def origins(self, indexes: Sequence[int]) -> Floats:
        """Rows of x and y."""
        xs, ys = np.zeros(len(indexes)), np.zeros(len(indexes))
        deque(map(_get_origin, repeat(self._pointer), indexes, row_pointers(xs), row_pointers(ys)), 0)
        return self.frame.points(xs, ys)

    def boxes(self, indexes: Sequence[int]) -> Floats:
        """Rows of two opposite corners, each an x and a y."""
        sides = np.zeros((len(indexes), 4), dtype=np.float32)
        deque(map(_get_box, repeat(self._pointer), indexes, row_pointers(sides)), 0)
        wide = sides.astype(np.float64)
        return self.frame.points(wide[:, ::2], wide[:, 1::2])

    def inked_sides(self, index: int) -> tuple[float, float, float, float]:
        """Left, bottom, right and top, in the PDF's own coordinates."""
        left, bottom, right, top = self._text_page.get_charbox(index)
        return left, bottom, right, top

    def inked_boxes(self, indexes: Sequence[int]) -> Floats:
        """Rows of left, top, right and bottom."""
        left, right, bottom, top = sides = np.zeros((4, len(indexes)))
        deque(map(_get_inked, repeat(self._pointer), indexes, *map(row_pointers, sides)), 0)
        return self.frame.boxes(np.stack([left, right], axis=1), np.stack([bottom, top], axis=1))

    def styles(self, owners: Sequence[int], indexes: Sequence[int]) -> Styles:
        """Of these text objects, given a character of each."""
        fonts = list(map(_get_font, map(pointer, owners)))
        names = {font: self._font_name(index) for font, index in dict(zip(fonts, indexes, strict=True)).items()}
        matrices = np.zeros((len(indexes), 6), dtype=np.float32)
        deque(map(_get_matrix, repeat(self._pointer), indexes, row_pointers(matrices)), 0)
        stated = np.fromiter(map(_get_size, repeat(self._pointer), indexes), float)
        a, b, c, d, _, _ = matrices.astype(np.float64).T
        with np.errstate(invalid="ignore"):
            angles = (np.degrees(np.arctan2(b * stated, a * stated)) - self.frame.rotation) % 360
            along = np.hypot(a, b)
            sizes, stretches = abs(stated * (a * d - b * c)) / np.where(along, along, 1), abs(stated) * along
        if np.isnan(angles).any():
            raise UnreadablePaperError("the content is damaged: some text has no finite size")
        return Styles(list(map(names.__getitem__, fonts)), angles, sizes, stretches)

    def _font_name(self, index: int) -> str:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self.handle, index, name, len(name), None)
        return name.value.decode("latin-1")


def along_each(points: Floats, angles: NDArray[Any]) -> tuple[Floats, Floats]:
    """Points measured along and across text of these angles, which are one for each row."""
    xs, ys = points[..., 0], points[..., 1]
    if not angles.any():
        return xs, ys
    radians = np.radians(angles).reshape(-1, *[1] * (points.ndim - 2))
    cos, sin = np.cos(radians).round(12), np.sin(radians).round(12)
    return xs * cos - ys * sin, xs * sin + ys * cos


def row_addresses(array: NDArray[Any]) -> range:
    """The address of each row."""
    first = array.ctypes.data
    return range(first, first + array.nbytes, array.strides[0] or 1)


def row_pointers(array: NDArray[Any]) -> Iterator[Any]:
    return map(pointer, row_addresses(array))
