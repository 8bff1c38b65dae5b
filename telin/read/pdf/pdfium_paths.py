"""A page's paths and plain pictures as paint, from PDFium and in bulk: a plot has thousands of segments."""

import ctypes
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from telin.read.pdf.arrays import Floats, Ints
from telin.read.pdf.characters import by_address, pointer, row_pointers
from telin.read.pdf.frame import Frame
from telin.read.pdf.pdfium_paint import Drawn, Placed, handle_of, outer_matrices, picture_boxes
from telin.read.pdf.rules import NO_COLOUR, Paint, is_plain_picture, paths_to_paint

MOST_SEGMENTS_IN_A_RULING = 2000
MOST_SEGMENTS_IN_A_DASH = 6
LARGEST_MARKER = 8.0
PATHS_AT_ONCE = 250
"""Bounds the memory that their segments take."""

_segment_count = by_address(raw.FPDFPath_CountSegments, ctypes.c_int)
_segment = by_address(raw.FPDFPath_GetPathSegment, ctypes.c_size_t)
_segment_kind = by_address(raw.FPDFPathSegment_GetType, ctypes.c_int)
_point = by_address(raw.FPDFPathSegment_GetPoint, None)
_bounds = by_address(raw.FPDFPageObj_GetBounds, None)
_matrix = by_address(raw.FPDFPageObj_GetMatrix, None)
_draw_mode = by_address(raw.FPDFPath_GetDrawMode, None)
_stroke_colour = by_address(raw.FPDFPageObj_GetStrokeColor, None)
_fill_colour = by_address(raw.FPDFPageObj_GetFillColor, None)


def read_paint(drawn: Drawn, frame: Frame, most_objects: int | None = None) -> Paint:
    paths, pictures = drawn.paths[:most_objects], drawn.pictures[:most_objects]
    parts = [_path_paint(paths[first : first + PATHS_AT_ONCE], frame) for first in range(0, len(paths), PATHS_AT_ONCE)]
    placed = zip(pictures, picture_boxes(pictures, frame), strict=True)
    plain = [box for (address, _), box in placed if is_plain_picture(box, _pixels(address))]
    return Paint.joined([*parts, Paint.black(plain)])


def _pixels(picture: int) -> int:
    width, height = ctypes.c_uint(), ctypes.c_uint()
    raw.FPDFImageObj_GetImagePixelSize(handle_of(picture), width, height)
    return width.value * height.value


@np.errstate(invalid="ignore", over="ignore")
def _path_paint(placed: Sequence[Placed], frame: Frame) -> Paint:
    paths, outer = _pointers([address for address, _ in placed]), outer_matrices(placed)
    counts = _segment_counts(paths, outer)
    path = np.arange(len(paths)).repeat(counts)
    numbers = np.arange(len(path)) - (counts.cumsum() - counts)[path]
    segments = _pointers(list(map(_segment, paths[path], numbers.tolist())))
    lines = (np.fromiter(map(_segment_kind, segments), int, len(path)) == raw.FPDF_SEGMENT_LINETO) & (numbers > 0)
    # A run of straight lines starts at the point before its first line.
    straight = np.flatnonzero(lines | np.append(lines[1:], False))
    if not len(straight):
        return Paint.black(())
    used, path = np.unique(path[straight], return_inverse=True)
    xs, ys = _outputs(_point, segments[straight], 2, np.float32)
    a, b, c, d, e, f = _page_matrices(paths[used], outer[:, used])[:, path]
    firsts = np.flatnonzero(~lines[straight])
    strokes, fills = _colours(paths[used])[:, path[firsts]]
    return paths_to_paint(*frame.point(a * xs + c * ys + e, b * xs + d * ys + f), firsts, strokes, fills)


def _segment_counts(paths: NDArray[Any], outer: Floats) -> Ints:
    """None for a marker. A plot has thousands of these small shapes, and none is part of a rule."""
    counts = np.fromiter(map(_segment_count, paths), np.intp, len(paths))
    counts[(counts < 0) | (counts > MOST_SEGMENTS_IN_A_RULING)] = 0
    if len(shapes := np.flatnonzero(counts > MOST_SEGMENTS_IN_A_DASH)):
        left, bottom, right, top = _outputs(_bounds, paths[shapes], 4, np.float32).astype(np.float64)
        width, height, (a, b, c, d) = right - left, top - bottom, np.abs(outer[:4, shapes])
        counts[shapes[np.maximum(a * width + c * height, b * width + d * height) <= LARGEST_MARKER]] = 0
    return counts


def _page_matrices(paths: NDArray[Any], outer: Floats) -> Floats:
    own = np.zeros((len(paths), 6), dtype=np.float32)
    deque(map(_matrix, paths, row_pointers(own)), 0)
    # Each is three rows of an x and a y: two directions and a shift.
    matrices = own.T[0::2, None] * outer[0:2] + own.T[1::2, None] * outer[2:4]
    matrices[2] += outer[4:6]
    return np.asarray(matrices.reshape(6, -1))


def _colours(paths: NDArray[Any]) -> Ints:
    """Those of the strokes, and those of the fills."""
    filled, stroked = _outputs(_draw_mode, paths, 2, np.intc) != 0
    colours = np.full((2, len(paths)), NO_COLOUR)
    for row, function, painted in zip(colours, (_stroke_colour, _fill_colour), (stroked, filled), strict=True):
        if painted.any():
            red, green, blue, _ = _outputs(function, paths[painted], 4, np.uintc)
            row[painted] = red << 16 | green << 8 | blue
    return colours


def _pointers(addresses: Sequence[int]) -> NDArray[Any]:
    return np.fromiter(map(pointer, addresses), object, len(addresses))


def _outputs(function: Callable[..., int], objects: NDArray[Any], count: int, kind: type) -> NDArray[Any]:
    """What the function writes through its last `count` arguments, with a column for each object."""
    outputs: NDArray[Any] = np.zeros((count, len(objects)), dtype=kind)
    deque(map(function, objects, *map(row_pointers, outputs)), 0)
    return outputs
