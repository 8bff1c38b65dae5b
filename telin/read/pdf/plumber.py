"""Glyphs and paint from pdfplumber's parser.

Its ready-made characters lack the text rise, the render mode and the codes of unmapped glyphs, so a device of our
own listens to the parser.
"""

import io
import logging
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pdfplumber.page
from pdfminer.pdfcolor import PDFColorSpace
from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdffont import PDFFont, PDFType3Font, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFGraphicState, PDFPageInterpreter, PDFResourceManager, PDFTextState
from pdfminer.pdftypes import LITERALS_FLATE_DECODE, PDFStream, int_value, resolve1
from pdfminer.utils import Matrix, PathSegment, apply_matrix_pt

from telin.read.pdf.arrays import boxes_of
from telin.read.pdf.checksums import fails_checksum
from telin.read.pdf.fonts import BITMAP_FONT, is_bold, mended_character, printable, unmapped_character
from telin.read.pdf.frame import Frame, snapped_angle
from telin.read.pdf.ink import BLACK, Glyph, Glyphs, along
from telin.read.pdf.rules import NO_COLOUR, Paint, is_plain_picture, paths_to_paint
from telin.records import Box

FILLED_AND_STROKED = 2
TINTED_SPACES = ("Separation", "DeviceN", "Indexed")
UNIT_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))

Point = tuple[float, float]

# The parser warns of every odd colour and font box, none of which a user can mend.
logging.getLogger("pdfminer").setLevel(logging.ERROR)


def read_with_plumber(page: pdfplumber.page.Page, frame: Frame) -> tuple[Glyphs, Paint]:
    listener = _Listener(page.pdf.rsrcmgr, frame)
    source = page.page_obj
    PDFPageInterpreter(page.pdf.rsrcmgr, listener).render_contents(source.resources, source.contents)
    return Glyphs.of(listener.glyphs), Paint.joined([_paint(listener.paths), Paint.black(listener.pictures)])


def has_damaged_content(page: pdfplumber.page.Page, blank: bool) -> bool:
    """Whether its compressed content fails its checksum, or, for a page that shows nothing, cannot be found."""
    for reference in page.page_obj.contents:
        try:
            stream = resolve1(reference)
            if not isinstance(stream, PDFStream):
                return blank
            if _is_corrupt(stream):
                return True
        except Exception:  # On a malformed file the parser raises errors of every type.
            return blank
    return False


def _is_corrupt(stream: PDFStream) -> bool:
    data, filters = stream.get_rawdata(), stream.get_filters()
    if not (data and filters and filters[0][0] in LITERALS_FLATE_DECODE):
        return False
    if stream.decipher:
        data = stream.decipher(stream.objid or 0, stream.genno or 0, data, stream.attrs)
    return fails_checksum(io.BytesIO(data))


class _Path(NamedTuple):
    points: list[Point]
    stroke: int
    fill: int


def _paint(paths: Sequence[_Path]) -> Paint:
    xs, ys = np.array([point for path in paths for point in path.points], dtype=np.float64).reshape(-1, 2).T
    rows = [(len(path.points), path.stroke, path.fill) for path in paths]
    lengths, strokes, fills = np.array(rows, dtype=np.intp).reshape(-1, 3).T
    return paths_to_paint(xs, ys, lengths.cumsum() - lengths, strokes, fills)


class _Listener(PDFTextDevice):
    def __init__(self, resources: PDFResourceManager, frame: Frame) -> None:
        super().__init__(resources)
        self.glyphs: list[Glyph] = []
        self.paths: list[_Path] = []
        self.pictures: list[Box] = []
        self._frame = frame
        self._outer_matrices: list[Matrix | None] = []
        self._bitmap_fonts: dict[PDFFont, str] = {}
        self._stroked = False
        self._colour = 0

    def begin_figure(self, *_: Any) -> None:
        self._outer_matrices.append(self.ctm)

    def end_figure(self, name: str) -> None:
        self.ctm = self._outer_matrices.pop()

    def render_string(self, textstate: PDFTextState, seq: Any, ncs: Any, graphicstate: PDFGraphicState) -> None:
        self._stroked = textstate.render == FILLED_AND_STROKED
        self._colour = _packed(graphicstate.ncolor, graphicstate.ncs)
        super().render_string(textstate, seq, ncs, graphicstate)

    def render_char(
        self, matrix: Matrix, font: PDFFont, fontsize: float, scaling: float, rise: float, cid: int, *_: Any
    ) -> float:
        advance = font.char_width(cid) * fontsize * scaling
        name = str(font.fontname)
        if isinstance(font, PDFType3Font):
            name = self._bitmap_fonts.setdefault(font, f"{BITMAP_FONT}{len(self._bitmap_fonts)}")
        try:
            text = printable(font.to_unichr(cid)) or unmapped_character(name, cid)
        except PDFUnicodeNotDefined:
            text = unmapped_character(name, cid)
        if getattr(font, "unicode_map", None) is None:
            text = mended_character(name, cid, text)
        a, b, c, d, e, f = matrix
        angle = snapped_angle(self._frame.angle(a * fontsize, b * fontsize))
        start, baseline = along(*self._frame.point(e + c * rise, f + d * rise), angle)
        end = start + abs(advance) * math.hypot(a, b)
        size = abs(fontsize * (a * d - b * c)) / (math.hypot(a, b) or 1)
        bold = self._stroked or is_bold(name)
        self.glyphs.append(Glyph(text, start, end, baseline, round(size, 2), angle, bold, name, self._colour))
        return advance

    def paint_path(
        self, graphicstate: PDFGraphicState, stroke: bool, fill: bool, evenodd: bool, path: Sequence[PathSegment]
    ) -> None:
        stroke_colour = _packed(graphicstate.scolor, graphicstate.scs) if stroke else NO_COLOUR
        fill_colour = _packed(graphicstate.ncolor, graphicstate.ncs) if fill else NO_COLOUR
        self.paths += (_Path(self._placed(run), stroke_colour, fill_colour) for run in _straight_runs(path) if run)

    def render_image(self, name: str, stream: PDFStream) -> None:
        pixels = int_value(stream.get_any(("W", "Width"), 0)) * int_value(stream.get_any(("H", "Height"), 0))
        pictures = boxes_of(*_paint([_Path(self._placed(UNIT_SQUARE), NO_COLOUR, BLACK)]).sides)
        self.pictures += (picture for picture in pictures if is_plain_picture(picture, pixels))

    def _placed(self, points: Sequence[Point]) -> list[Point]:
        return [self._frame.point(*apply_matrix_pt(self.ctm or (1, 0, 0, 1, 0, 0), point)) for point in points]


def _straight_runs(path: Sequence[Any]) -> Iterator[list[Point]]:
    run: list[Point] = []
    for operator, *values in path:
        if operator == "h":
            run += run[:1]
        elif operator == "l":
            run.append((values[0], values[1]))
        else:
            yield run
            run = [(values[-2], values[-1])]
    yield run


def _packed(colour: object, space: PDFColorSpace) -> int:
    """Grey, RGB, CMYK or the tint of an ink as 0xRRGGBB; a pattern counts as black."""
    parts = colour if isinstance(colour, tuple | list) else (colour,)
    levels = [min(1.0, max(0.0, part)) for part in parts if isinstance(part, int | float)]
    if space.name in TINTED_SPACES:
        levels = [1 - max(levels, default=1)]
    elif len(levels) == 4:
        levels = [(1 - level) * (1 - levels[3]) for level in levels[:3]]
    red, green, blue = (round(255 * level) for level in (levels * 3 + [0, 0, 0])[:3])
    return red << 16 | green << 8 | blue
