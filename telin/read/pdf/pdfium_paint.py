"""What a page draws, from PDFium: its objects, with their places and colours."""

import ctypes
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, repeat
from operator import itemgetter
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from telin.read.pdf.characters import Floats, address_of, by_address, pointer, row_pointers
from telin.read.pdf.frame import Frame
from telin.records import Box

DEEPEST_FORM = 8

_POINTER = ctypes.c_void_p
_page_object = by_address(raw.FPDFPage_GetObject, ctypes.c_size_t, _POINTER, ctypes.c_int)
_form_object = by_address(raw.FPDFFormObj_GetObject, ctypes.c_size_t, _POINTER, ctypes.c_ulong)
_kind = by_address(raw.FPDFPageObj_GetType, ctypes.c_int, _POINTER)
_segment_count = by_address(raw.FPDFPath_CountSegments, ctypes.c_int, _POINTER)
_bounds = by_address(raw.FPDFPageObj_GetBounds, None)
_fill_colour = by_address(raw.FPDFPageObj_GetFillColor, None)


@dataclass(frozen=True, slots=True, eq=False)
class Form:
    """A group of objects, or the page."""

    matrix: pdfium.PdfMatrix
    """From its objects' space to the page's."""
    address: int = 0
    outer: "Form | None" = None


Placed = tuple[int, Form]
"""An object's address, and what it is in."""


@dataclass(frozen=True, slots=True)
class Drawn:
    """A page's objects, each kind in the order of drawing. They live as long as the page is open."""

    texts: list[int] = field(default_factory=list)
    texts_in_forms: set[int] = field(default_factory=set)
    """Most are the labels of figures."""
    paths: list[Placed] = field(default_factory=list)
    pictures: list[Placed] = field(default_factory=list)
    placed_texts: list[Placed] = field(default_factory=list)
    texts_before_paths: list[int] = field(default_factory=list)
    """For each path, how many texts are drawn before it."""
    texts_before_pictures: list[int] = field(default_factory=list)
    outermost: list[Placed] = field(default_factory=list)
    """The page's own paths, pictures and forms."""

    @property
    def empty(self) -> bool:
        return not (self.texts or self.paths or self.pictures)

    def segments(self) -> int:
        return sum(_segment_count(address) for address, _ in self.paths) + len(self.pictures)


def drawn_objects(page: pdfium.PdfPage) -> Drawn:
    drawn = Drawn()
    addresses = map(_page_object, repeat(address_of(page.raw)), range(raw.FPDFPage_CountObjects(page.raw)))
    _gather(drawn, addresses, Form(pdfium.PdfMatrix()), DEEPEST_FORM)
    return drawn


def picture_boxes(pictures: Sequence[Placed], frame: Frame) -> list[Box]:
    return list(map(Box._make, bounds_of(pictures, frame).tolist()))


def bounds_of(objects: Sequence[Placed], frame: Frame) -> Floats:
    """Rows of left, top, right and bottom; NaN for an object without a finite size."""
    if not objects:
        return np.zeros((0, 4))
    sides = np.zeros((4, len(objects)), dtype=np.float32)
    deque(map(_bounds, map(pointer, map(itemgetter(0), objects)), *map(row_pointers, sides)), 0)
    a, b, c, d, e, f = outer_matrices(objects)
    sides[np.isinf(sides)] = np.nan
    xs, ys = sides[[0, 0, 2, 2]], sides[[1, 3, 1, 3]]
    return frame.boxes((a * xs + c * ys + e).T, (b * xs + d * ys + f).T)


def outer_matrices(objects: Sequence[Placed]) -> Floats:
    """A column for each object, with the matrix of its form."""
    runs = [(form.matrix.get(), len(list(run))) for form, run in groupby(map(itemgetter(1), objects))]
    return np.array([matrix for matrix, _ in runs], dtype=np.float64).repeat([count for _, count in runs], axis=0).T


def fill_colours(addresses: Sequence[int]) -> NDArray[np.uint32]:
    """Rows of red, green, blue and opacity."""
    levels = np.full((4, len(addresses)), 255, dtype=np.uint32)
    deque(map(_fill_colour, map(pointer, addresses), *map(row_pointers, levels)), 0)
    return levels.T


def is_filled(path: int) -> bool:
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(handle_of(path), filled, stroked)
    return bool(filled.value)


def text_colour(handle: Any) -> int:
    """As it shows on white paper."""
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint()
    outlined = raw.FPDFTextObj_GetTextRenderMode(handle) == raw.FPDF_TEXTRENDERMODE_STROKE
    (raw.FPDFPageObj_GetStrokeColor if outlined else raw.FPDFPageObj_GetFillColor)(handle, red, green, blue, alpha)
    # Clear text that is still read is the text layer of a picture.
    if (share := (alpha.value or 255) / 255) == 1:
        return red.value << 16 | green.value << 8 | blue.value
    return int.from_bytes(bytes(255 - round((255 - level.value) * share) for level in (red, green, blue)))


def _gather(drawn: Drawn, addresses: Iterator[int], outer: Form, depth: int) -> None:
    for address in addresses:
        kind = _kind(address)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            drawn.texts.append(address)
            if depth < DEEPEST_FORM:
                drawn.texts_in_forms.add(address)
            drawn.placed_texts.append((address, outer))
            continue
        if depth == DEEPEST_FORM:
            drawn.outermost.append((address, outer))
        if kind == raw.FPDF_PAGEOBJ_PATH:
            drawn.paths.append((address, outer))
            drawn.texts_before_paths.append(len(drawn.texts))
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawn.pictures.append((address, outer))
            drawn.texts_before_pictures.append(len(drawn.texts))
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth:
            form = handle_of(address)
            inner = map(_form_object, repeat(address), range(raw.FPDFFormObj_CountObjects(form)))
            _gather(drawn, inner, Form(_matrix(form).multiply(outer.matrix), address, outer), depth - 1)


def handle_of(address: int) -> Any:
    return ctypes.cast(address, raw.FPDF_PAGEOBJECT)


def _matrix(handle: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)
