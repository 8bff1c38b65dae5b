"""Text that a page holds and does not show."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from telin.read.pdf.characters import Characters, Floats, by_address
from telin.read.pdf.frame import Frame
from telin.read.pdf.legibility import FEWEST_OUTLINED_LETTERS
from telin.read.pdf.pdfium_paint import Drawn, Form, Placed, bounds_of, fill_colours, handle_of, is_filled
from telin.records import Box, enclosing

MOST_SEGMENTS_IN_A_CLIP = 64
SMALLEST_COVER = 3.0
MOST_COVERS = 500
SLACK = 0.3
PIXELS_PER_POINT = 1.5
MOST_UNSEEN_CHANGE = 8
EVERYWHERE = Box(-np.inf, -np.inf, np.inf, np.inf)

Crop = Callable[[Box, float], NDArray[np.uint8]]
_POINTER = ctypes.c_void_p
_render_mode = by_address(raw.FPDFTextObj_GetTextRenderMode, ctypes.c_int, _POINTER)
_clip = by_address(raw.FPDFPageObj_GetClipPath, ctypes.c_size_t, _POINTER)
_clip_paths = by_address(raw.FPDFClipPath_CountPaths, ctypes.c_int, _POINTER)
_clip_segments = by_address(raw.FPDFClipPath_CountPathSegments, ctypes.c_int, _POINTER, ctypes.c_int)
_clip_segment = by_address(raw.FPDFClipPath_GetPathSegment, ctypes.c_size_t, _POINTER, ctypes.c_int, ctypes.c_int)
_point = by_address(raw.FPDFPathSegment_GetPoint, ctypes.c_int, _POINTER, _POINTER, _POINTER)


def hidden_characters(characters: Characters, drawn: Drawn, crop: Crop) -> set[int]:
    """Those that are clipped away, invisible or painted over. A scan's text layer is not among them."""
    if not drawn.texts:
        return set()
    frame = characters.frame
    texts = bounds_of(drawn.placed_texts, frame)
    windows = _windows(drawn, frame)
    # Text without a finite size is damage, which its reading reports.
    clipped = ~_holds(windows, texts) & np.isfinite(texts).all(axis=1)
    gone = (clipped & ~_meets(windows, texts)) | _invisible(drawn, texts, frame)
    covers = _covers(drawn, texts, ~gone, frame)
    suspects = {drawn.texts[row]: row for row in (*np.flatnonzero(clipped | gone).tolist(), *covers)}
    if not suspects:
        return set()
    printed = characters.printed()
    rows = np.array([suspects.get(owner, -1) for owner in characters.owners(printed)], dtype=int)
    indexes, rows = np.array(printed, dtype=int)[rows >= 0], rows[rows >= 0]
    boxes = characters.inked_boxes(indexes.tolist())
    hidden = gone[rows] | ~_meets(windows[rows], boxes)
    under = np.zeros(len(rows), dtype=bool)
    for row, over in covers.items():
        under[rows == row] = _holds(over[:, None], boxes[rows == row]).any(axis=0)
    if (under := under & ~hidden & _holds(np.array(frame.visible), boxes)).any():
        owners = [drawn.texts[row] for row in np.unique(rows[under]).tolist()]
        hidden[under] = _leave_no_trace(owners, boxes[under], frame.visible, crop)
    return set(indexes[hidden].tolist())


def _holds(outer: Floats, inner: Floats) -> NDArray[np.bool_]:
    fits = (outer[..., :2] - SLACK <= inner[..., :2]) & (inner[..., 2:] <= outer[..., 2:] + SLACK)
    return fits[..., 0] & fits[..., 1]


def _meets(one: Floats, other: Floats) -> NDArray[np.bool_]:
    shared = np.maximum(one[..., :2], other[..., :2]) <= np.minimum(one[..., 2:], other[..., 2:])
    return shared[..., 0] & shared[..., 1]


def _windows(drawn: Drawn, frame: Frame) -> Floats:
    """The box in which each text object can show. PDFium gives a form's own box as a clip of its objects."""
    # Objects share a clip's paths, which are known by the address of their first points.
    known: dict[tuple[object, ...], Box] = {}

    def window(address: int, form: Form) -> Box:
        clip = _clip(address)
        if (paths := _clip_paths(clip)) <= 0:
            return of_form(form)
        if (key := (form, *(_clip_segment(clip, path, 0) for path in range(paths)))) not in known:
            lefts, tops, rights, bottoms = zip(of_form(form), *_clip_boxes(clip, form.matrix, frame), strict=True)
            known[key] = Box(max(lefts), max(tops), min(rights), min(bottoms))
        return known[key]

    @cache
    def of_form(form: Form) -> Box:
        return window(form.address, form.outer) if form.outer else EVERYWHERE

    windows = np.tile(EVERYWHERE, (len(drawn.texts), 1))
    counts = zip(drawn.placed_texts, map(_clip_paths, map(_clip, drawn.texts)), strict=True)
    if rows := [row for row, ((_, form), count) in enumerate(counts) if count > 0 or form.outer]:
        windows[rows] = [window(*drawn.placed_texts[row]) for row in rows]
    return windows


def _clip_boxes(clip: int, matrix: pdfium.PdfMatrix, frame: Frame) -> Iterator[Box]:
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(_clip_paths(clip)):
        if 0 < (count := _clip_segments(clip, path)) <= MOST_SEGMENTS_IN_A_CLIP:
            xs, ys = [], []
            for segment in range(count):
                _point(_clip_segment(clip, path, segment), ctypes.addressof(x), ctypes.addressof(y))
                xs.append(x.value)
                ys.append(y.value)
            yield frame.box(*matrix.on_rect(min(xs), min(ys), max(xs), max(ys)))


def _invisible(drawn: Drawn, texts: Floats, frame: Frame) -> NDArray[np.bool_]:
    """Unless the text spells out a picture, or letters that are drawn as shapes."""
    modes = np.array([*map(_render_mode, drawn.texts)])
    clear = (modes == raw.FPDF_TEXTRENDERMODE_FILL) & (fill_colours(drawn.texts)[:, 3] == 0)
    invisible: NDArray[np.bool_] = (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | clear
    if invisible.any():
        if invisible.mean() > 0.5 and len(drawn.paths) >= FEWEST_OUTLINED_LETTERS:
            return np.zeros_like(invisible)
        pictures = bounds_of(drawn.pictures[:MOST_COVERS], frame)
        invisible[invisible] = ~_meets(pictures[:, None], texts[invisible]).any(axis=0)
    return invisible


def _covers(drawn: Drawn, texts: Floats, shown: NDArray[np.bool_], frame: Frame) -> dict[int, Floats]:
    """For the text objects that have them, the boxes of what is painted later over their whole height."""

    if not (drawn.paths or drawn.pictures):
        return {}

    def over(objects: Sequence[Placed], texts_before: Sequence[int]) -> tuple[list[int], Floats, NDArray[np.bool_]]:
        boxes, before = bounds_of(objects, frame), np.array(texts_before, dtype=int)
        thickness = (boxes[:, 2:] - boxes[:, :2]).min(axis=1)
        large = np.flatnonzero((thickness >= SMALLEST_COVER) & (before > 0))
        large = large[np.argsort(-thickness[large], kind="stable")[:MOST_COVERS]]
        boxes, later = boxes[large], before[large, None] > np.arange(len(texts))
        high = (boxes[:, None, 1] - SLACK <= texts[:, 1]) & (texts[:, 3] <= boxes[:, None, 3] + SLACK)
        across = (boxes[:, None, 0] < texts[:, 2]) & (texts[:, 0] < boxes[:, None, 2])
        return [objects[row][0] for row in large.tolist()], boxes, later & high & across & shown

    paths, path_boxes, by_paths = over(drawn.paths, drawn.texts_before_paths)
    for row in np.flatnonzero(by_paths.any(axis=1)).tolist():
        by_paths[row] &= is_filled(paths[row])
    _, picture_boxes, by_pictures = over(drawn.pictures, drawn.texts_before_pictures)
    # Some scanners put the text under the picture.
    by_pictures &= by_pictures.any(axis=0).mean() <= 0.5
    boxes, hits = np.concatenate([path_boxes, picture_boxes]), np.concatenate([by_paths, by_pictures])
    return {row: boxes[hits[:, row]] for row in np.flatnonzero(hits.any(axis=0)).tolist()}


def _leave_no_trace(owners: Sequence[int], boxes: Floats, page: Box, crop: Crop) -> list[bool]:
    """A cover may be clear, clipped or of any shape, so the page is rendered with the text and without it."""
    left, top, right, bottom = enclosing(map(Box._make, boxes.tolist()))
    area = Box(max(left - 2, 0), max(top - 2, 0), min(right + 2, page.right), min(bottom + 2, page.bottom))
    with _left_out(owners):
        without = crop(area, PIXELS_PER_POINT).astype(int)
    changed = abs(crop(area, PIXELS_PER_POINT) - without) > MOST_UNSEEN_CHANGE
    pixels = ((boxes - area[:2] * 2) * PIXELS_PER_POINT + (-1, -1, 1, 1)).clip(0).astype(int).tolist()
    return [not changed[top:bottom, left:right].any() for left, top, right, bottom in pixels]


@contextmanager
def _left_out(objects: Sequence[int]) -> Iterator[None]:
    for address in objects:
        raw.FPDFPageObj_SetIsActive(handle_of(address), False)
    try:
        yield
    finally:
        for address in objects:
            raw.FPDFPageObj_SetIsActive(handle_of(address), True)
