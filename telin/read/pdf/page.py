"""One page of an open PDF."""

import logging
import math
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from telin.errors import UnreadablePaperError
from telin.options import Limits
from telin.read.pdf import bitmap_fonts, ocr
from telin.read.pdf.characters import Characters
from telin.read.pdf.checksums import DAMAGED_CONTENT
from telin.read.pdf.drawn_marks import drawn_marks
from telin.read.pdf.frame import Frame
from telin.read.pdf.hidden import hidden_characters
from telin.read.pdf.ink import Glyphs, Ink
from telin.read.pdf.legibility import illegible_as
from telin.read.pdf.lines import read_lines
from telin.read.pdf.misprints import (
    visible_glyphs,
    with_signs_in_order,
    with_true_sizes,
    without_overprints,
    without_places,
)
from telin.read.pdf.pdfium_glyphs import read_glyphs
from telin.read.pdf.pdfium_paint import Drawn, drawn_objects
from telin.read.pdf.pdfium_paths import read_paint
from telin.read.pdf.rules import Paint, paint_to_rules
from telin.read.pdf.scans import turned
from telin.read.pdf.symbols import with_symbols_read
from telin.read.pdf.unread import are_crossed, places_of
from telin.read.pdf.watermarks import without_watermarks
from telin.read.runtime.timing import timed
from telin.records import Box, TextLine

if TYPE_CHECKING:
    import pdfplumber.page

MOST_SEGMENTS_FOR_PLUMBER = 6000
MOST_OBJECTS_IN_A_GLANCE = 3000
SQUARE_POINTS_AN_INCH = 72 * 72

logger = logging.getLogger(__name__)

PlumberPage = Callable[[], "pdfplumber.page.Page | None"]


class Page:
    def __init__(
        self,
        number: int,
        page: pdfium.PdfPage,
        plumber_page: PlumberPage,
        limits: Limits,
        in_sound_file: Callable[[], bool],
    ) -> None:
        self.number = number
        left, bottom, right, top = page.get_bbox()
        self._frame = Frame(left, bottom, right, top, page.get_rotation())
        self.width, self.height = self._frame.visible.width, self._frame.visible.height
        self._page = page
        self._plumber_page = plumber_page
        self._limits = limits
        self._in_sound_file = in_sound_file
        """Whether every stream of the file is known to pass its checksum."""
        self._lines: tuple[TextLine, ...] | None = None
        self._ocr_ink: Ink | None = None
        self._skew = 0.0
        self.recognised = False
        """Whether its lines and ink come from OCR."""

    @timed("text")
    def check(self) -> None:
        """Refuses a page that is damaged or past a limit. PDFium would show what it can of one, and say nothing."""
        area, most = self.width * self.height / SQUARE_POINTS_AN_INCH, self._limits
        if not area > 0:
            raise UnreadablePaperError("the page has no area")
        if area > most.page_area:
            raise UnreadablePaperError(
                f"the area is {area:,.0f} square inches, over the limit of {most.page_area:,g} (--max-page-area)"
            )
        if (self._objects.empty or not self._in_sound_file()) and (source := self._plumber_page()):
            from telin.read.pdf.plumber import has_damaged_content

            if has_damaged_content(source, blank=self._objects.empty):
                raise UnreadablePaperError(DAMAGED_CONTENT)
        if (glyphs := self._text_page.count_chars()) > most.page_glyphs:
            raise UnreadablePaperError(
                f"there are {glyphs:,} glyphs and spaces, over the limit of {most.page_glyphs:,} (--max-page-glyphs)"
            )

    @timed("text")
    def illegible_as(self) -> str:
        """What the page is if it needs OCR, such as "a scan"; else empty."""
        return illegible_as(self._characters, self._objects)

    @timed("ocr")
    def recognise(self, tesseract: str) -> None:
        """From now on the lines and ink are those of OCR. They and the image are of the page straightened."""
        visible = self._frame.visible
        self._lines, self._ocr_ink, self._skew = ocr.recognise(
            tesseract, self.crop(visible, ocr.ocr_scale(visible)), visible
        )
        self.recognised = True

    def as_printed(self, box: Box) -> Box:
        """A small box of the straightened page, moved to where a viewer shows it."""
        if not self._skew:
            return box
        x, y, angle = box.centre[0] - self.width / 2, box.centre[1] - self.height / 2, math.radians(self._skew)
        return Box(box.left - y * angle, box.top + x * angle, box.right - y * angle, box.bottom + x * angle)

    @timed("render")
    def image(self, longest_side: int) -> NDArray[np.uint8]:
        """The page as rows of RGB pixels."""
        # PDFium rounds a side up, so stay just under the whole number.
        scale = (longest_side - 0.01) / max(self.width, self.height)
        with closing(self._page.render(scale=scale, rev_byteorder=True, draw_annots=False)) as bitmap:
            return turned(np.array(bitmap.to_numpy()[:, :, :3], dtype=np.uint8), self._skew)

    @timed("render")
    def crop(self, box: Box, pixels_per_point: float) -> NDArray[np.uint8]:
        """A part of the page as rows of grey pixels."""
        margins = (box.left, self.height - box.bottom, self.width - box.right, box.top)
        with closing(self._page.render(pixels_per_point, crop=margins, grayscale=True, draw_annots=False)) as bitmap:
            return np.array(bitmap.to_numpy(), dtype=np.uint8).reshape(bitmap.height, bitmap.width)

    def lines(self) -> tuple[TextLine, ...]:
        """The lines of text, in the order in which the page draws them."""
        if self._lines is None:
            with timed("text"):
                self._lines = read_lines(self._characters)
        return self._lines

    def rules_at_a_glance(self) -> tuple[Box, ...]:
        """The rules among the first things drawn: quick enough to ask of every page."""
        if self._ocr_ink or max(len(self._objects.paths), len(self._objects.pictures)) <= MOST_OBJECTS_IN_A_GLANCE:
            return self.rules()
        return self._first_rules

    def rules(self) -> tuple[Box, ...]:
        return self._ocr_ink.rules if self._ocr_ink else self._rules

    def ink(self, needless: Sequence[TextLine] = ()) -> Ink:
        """The glyphs and rules. Slower than `lines`, so ask only where there is a table.

        The glyphs of `needless` lines are left unread, where the others do not depend on them.
        """
        if self._ocr_ink:
            return self._ocr_ink
        unread = places_of(needless, self._characters.text)
        glyphs, reliable = read_glyphs(self._characters, self._objects, unread.values())
        if unread and (not reliable or are_crossed(list(unread), glyphs)):
            return self.ink()
        if not reliable and (parsed := self._parsed()):
            glyphs, paint = parsed
            return Ink(self._as_seen(glyphs, paint), paint_to_rules(paint))
        return Ink(self._as_seen(glyphs, self._paint), self._rules, tuple(unread))

    def close(self) -> None:
        self._page.close()

    @cached_property
    def _text_page(self) -> pdfium.PdfTextPage:
        return self._page.get_textpage()

    @cached_property
    def _characters(self) -> Characters:
        characters = Characters(self._text_page, self._frame)
        characters.hide(hidden_characters(characters, self._objects, self.crop))
        return characters

    @cached_property
    def _objects(self) -> Drawn:
        return drawn_objects(self._page)

    @cached_property
    def _paint(self) -> Paint:
        return read_paint(self._objects, self._frame)

    @cached_property
    def _rules(self) -> tuple[Box, ...]:
        return paint_to_rules(self._paint)

    @cached_property
    def _first_rules(self) -> tuple[Box, ...]:
        return paint_to_rules(read_paint(self._objects, self._frame, MOST_OBJECTS_IN_A_GLANCE))

    def _as_seen(self, drawn: Glyphs, paint: Paint) -> Glyphs:
        glyphs = without_watermarks(visible_glyphs(with_true_sizes(drawn), self._frame.visible, paint.shades))
        glyphs = with_symbols_read(without_overprints(glyphs), self._characters, self._page)
        if bitmap_fonts.has_bitmap_text(glyphs):
            image = self.crop(self._frame.visible, bitmap_fonts.PIXELS_PER_POINT)
            glyphs = bitmap_fonts.with_measured_weights(bitmap_fonts.with_maths_punctuation(glyphs), image)
        marks = drawn_marks(self._objects, glyphs, self._frame, self.crop)
        glyphs = with_signs_in_order(glyphs)
        return Glyphs.of([*glyphs, *marks]) if marks else glyphs

    def _parsed(self) -> tuple[Glyphs, Paint] | None:
        """By pdfplumber, if it can."""
        if self._objects.segments() <= MOST_SEGMENTS_FOR_PLUMBER and (source := self._plumber_page()):
            from telin.read.pdf.plumber import read_with_plumber

            try:
                parsed, paint = read_with_plumber(source, self._frame)
            except Exception as error:  # On a malformed file the parser raises errors of every type.
                logger.info("pdfplumber cannot parse page %d (%r), so PDFium reads its glyphs", self.number, error)
            else:
                if parsed:
                    return without_places(parsed, self._characters.origins(list(self._characters.hidden))), paint
        return None
