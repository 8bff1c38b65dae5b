"""Glyphs and paint from PDFium, for pages that pdfplumber cannot parse or would take seconds over."""

import ctypes
import math
from collections.abc import Iterator
from itertools import groupby, islice

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from telin.pdf.fonts import BITMAP_FONT, is_bold, printable, unmapped_character
from telin.pdf.frame import Frame, snapped_angle
from telin.pdf.ink import BLACK, Glyph, along
from telin.pdf.rules import Paint, Point, is_plain_picture, path_to_paint

MOST_SEGMENTS_IN_A_RULING = 2000
DEEPEST_FORM = 8
LEAST_ADVANCE_SHARE = 0.65


def read_glyphs(text_page: pdfium.PdfTextPage, frame: Frame) -> list[Glyph]:
    handle = text_page.raw
    indexes = (index for index in range(text_page.count_chars()) if not raw.FPDFText_IsGenerated(handle, index))
    # The letters of a ligature come one by one, all in one place.
    places = groupby((_glyph(handle, index, frame) for index in indexes), lambda glyph: (glyph.start, glyph.baseline))
    runs = (list(letters) for _, letters in places)
    return [max(run, key=lambda glyph: glyph.end)._replace(text="".join(glyph.text for glyph in run)) for run in runs]


def read_paint(page: pdfium.PdfPage, frame: Frame, most_objects: int | None = None) -> list[Paint]:
    paints: list[Paint] = []
    for handle, outer in islice(_drawn_objects(page), most_objects):
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_PATH:
            matrix = _matrix(handle).multiply(outer)
            colours = _path_colours(handle)
            for run in _straight_runs(handle):
                paints += path_to_paint([frame.point(*matrix.on_point(*point)) for point in run], *colours)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            picture = Paint(frame.box(*_matrix(handle).multiply(outer).on_rect(0, 0, 1, 1)), BLACK)
            width, height = ctypes.c_uint(), ctypes.c_uint()
            raw.FPDFImageObj_GetImagePixelSize(handle, width, height)
            if is_plain_picture(picture, width.value * height.value):
                paints.append(picture)
    return paints


def draws_more_than(page: pdfium.PdfPage, segments: int) -> bool:
    for handle, _ in _drawn_objects(page):
        segments -= max(1, raw.FPDFPath_CountSegments(handle))
        if segments < 0:
            return True
    return False


def _drawn_objects(page: pdfium.PdfPage) -> Iterator[tuple[object, pdfium.PdfMatrix]]:
    identity = pdfium.PdfMatrix()
    for index in range(raw.FPDFPage_CountObjects(page.raw)):
        yield from _within(raw.FPDFPage_GetObject(page.raw, index), identity, DEEPEST_FORM)


def _within(handle: object, outer: pdfium.PdfMatrix, depth: int) -> Iterator[tuple[object, pdfium.PdfMatrix]]:
    kind = raw.FPDFPageObj_GetType(handle)
    if kind == raw.FPDF_PAGEOBJ_FORM and depth:
        matrix = _matrix(handle).multiply(outer)
        for index in range(raw.FPDFFormObj_CountObjects(handle)):
            yield from _within(raw.FPDFFormObj_GetObject(handle, index), matrix, depth - 1)
    elif kind != raw.FPDF_PAGEOBJ_TEXT:
        yield handle, outer


def _matrix(handle: object) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _straight_runs(path: object) -> Iterator[list[Point]]:
    count = raw.FPDFPath_CountSegments(path)
    x, y = ctypes.c_float(), ctypes.c_float()
    run: list[Point] = []
    for index in range(count if count <= MOST_SEGMENTS_IN_A_RULING else 0):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            if len(run) > 1:
                yield run
            run = []
        run.append((x.value, y.value))
    yield run


def _path_colours(path: object) -> tuple[int | None, int | None]:
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    stroke, fill = _channels(), _channels()
    raw.FPDFPageObj_GetStrokeColor(path, *stroke)
    raw.FPDFPageObj_GetFillColor(path, *fill)
    return _packed(stroke) if stroked.value else None, _packed(fill) if filled.value else None


def _channels() -> list[ctypes.c_uint]:
    return [ctypes.c_uint() for _ in "RGBA"]


def _packed(channels: list[ctypes.c_uint]) -> int:
    return channels[0].value << 16 | channels[1].value << 8 | channels[2].value


def _glyph(handle: object, index: int, frame: Frame) -> Glyph:
    matrix, cell, colour = raw.FS_MATRIX(), raw.FS_RECTF(), _channels()
    x, y, name = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetLooseCharBox(handle, index, cell)
    raw.FPDFText_GetCharOrigin(handle, index, x, y)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    raw.FPDFText_GetFillColor(handle, index, *colour)
    text_object = raw.FPDFText_GetTextObject(handle, index)
    font_handle = raw.FPDFTextObj_GetFont(text_object)
    font_address = ctypes.cast(font_handle, ctypes.c_void_p).value
    font = name.value.decode("latin-1") or f"{BITMAP_FONT}{font_address}"
    code = min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF)
    text = "-" if raw.FPDFText_IsHyphen(handle, index) else printable(chr(code)) or unmapped_character(font, code)
    signed_size = raw.FPDFText_GetFontSize(handle, index)
    angle = snapped_angle(frame.angle(matrix.a * signed_size, matrix.b * signed_size))
    start, baseline = along(*frame.point(x.value, y.value), angle)
    end = max(along(*frame.point(x, y), angle)[0] for x in (cell.left, cell.right) for y in (cell.top, cell.bottom))
    advance = ctypes.c_float()
    raw.FPDFFont_GetGlyphWidth(font_handle, code, abs(signed_size) * math.hypot(matrix.a, matrix.b), advance)
    # PDFium's box takes in ink that overhangs, as an f's does, and would narrow the space after it.
    if LEAST_ADVANCE_SHARE * (end - start) < advance.value < end - start:
        end = start + advance.value
    size = abs(signed_size * (matrix.a * matrix.d - matrix.b * matrix.c)) / (math.hypot(matrix.a, matrix.b) or 1)
    bold = is_bold(font) or raw.FPDFTextObj_GetTextRenderMode(text_object) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
    return Glyph(text, start, end, baseline, round(size, 2), angle, bold, font, _packed(colour))
