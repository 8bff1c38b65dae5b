"""An open PDF and its pages."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np
import pdfplumber
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from telin.errors import UnreadablePaperError
from telin.pdf import bitmap_fonts, pdfium_ink
from telin.pdf.fonts import printable
from telin.pdf.frame import Frame
from telin.pdf.ink import Glyph, Ink, visible_glyphs, with_true_sizes, without_overprints
from telin.pdf.lines import read_lines
from telin.pdf.plumber import read_with_plumber
from telin.pdf.rules import Paint, paint_to_rules, shades_of
from telin.records import Box, TextLine

MARKER_REACH_BYTES = 2048
METADATA_KEYS = ("Title", "CreationDate", "arXivID", "DOI")
MOST_SEGMENTS_FOR_PLUMBER = 6000
MOST_OBJECTS_IN_A_GLANCE = 3000

logger = logging.getLogger(__name__)


class Page:
    def __init__(self, number: int, page: pdfium.PdfPage, plumber_page: Callable[[int], pdfplumber.page.Page]) -> None:
        self.number = number
        left, bottom, right, top = page.get_bbox()
        self._frame = Frame(left, bottom, right, top, page.get_rotation())
        self.width, self.height = self._frame.visible.width, self._frame.visible.height
        self._page = page
        self._lines: tuple[TextLine, ...] | None = None
        self._ink: Ink | None = None
        self._plumber_page = plumber_page

    def image(self, longest_side: int) -> NDArray[np.uint8]:
        """The page as rows of RGB pixels."""
        # PDFium rounds a side up, so stay just under the whole number.
        scale = (longest_side - 0.01) / max(self.width, self.height)
        with closing(self._page.render(scale=scale, rev_byteorder=True, draw_annots=False)) as bitmap:
            return np.array(bitmap.to_numpy()[:, :, :3], dtype=np.uint8)

    def crop(self, box: Box, pixels_per_point: float) -> NDArray[np.uint8]:
        """A part of the page as rows of grey pixels."""
        margins = (box.left, self.height - box.bottom, self.width - box.right, box.top)
        with closing(self._page.render(pixels_per_point, crop=margins, grayscale=True, draw_annots=False)) as bitmap:
            return np.array(bitmap.to_numpy(), dtype=np.uint8).reshape(bitmap.height, bitmap.width)

    def lines(self) -> tuple[TextLine, ...]:
        """The lines of text, in the order in which the page draws them."""
        if self._lines is None:
            with closing(self._page.get_textpage()) as text_page:
                self._lines = read_lines(text_page, self._frame)
        return self._lines

    def rules_at_a_glance(self) -> tuple[Box, ...]:
        """The rules among the first things drawn: quick enough to ask of every page."""
        return paint_to_rules(pdfium_ink.read_paint(self._page, self._frame, MOST_OBJECTS_IN_A_GLANCE))

    def ink(self) -> Ink:
        """The glyphs and rules. Ten times as slow as `lines`, so ask only where there is a table."""
        if self._ink is None:
            drawn, paints = self._drawn()
            shades = [shade.box for shade in shades_of(paints)]
            glyphs = without_overprints(visible_glyphs(with_true_sizes(drawn), self._frame.visible, shades))
            if bitmap_fonts.has_bitmap_text(glyphs):
                image = self.image(round(bitmap_fonts.PIXELS_PER_POINT * max(self.width, self.height)))
                glyphs = bitmap_fonts.with_measured_weights(bitmap_fonts.with_maths_punctuation(glyphs), image)
            self._ink = Ink(tuple(glyphs), paint_to_rules(paints))
        return self._ink

    def _drawn(self) -> tuple[list[Glyph], list[Paint]]:
        if not pdfium_ink.draws_more_than(self._page, MOST_SEGMENTS_FOR_PLUMBER):
            try:
                glyphs, paints = read_with_plumber(self._plumber_page(self.number), self._frame)
            except Exception as error:  # On a malformed file the parser raises errors of every type.
                logger.info("pdfplumber cannot parse page %d (%r), so PDFium reads its glyphs", self.number, error)
            else:
                if glyphs:
                    return glyphs, paints
        with closing(self._page.get_textpage()) as text_page:
            return pdfium_ink.read_glyphs(text_page, self._frame), pdfium_ink.read_paint(self._page, self._frame)

    def close(self) -> None:
        self._page.close()


class Document:
    def __init__(self, path: Path, pdf: pdfium.PdfDocument) -> None:
        self._path = path
        self._pdf = pdf
        self._plumber: pdfplumber.pdf.PDF | None = None
        self._files = ExitStack()

    def __len__(self) -> int:
        return len(self._pdf)

    def metadata(self) -> dict[str, str]:
        """The entries of the Info dictionary that say which paper this is."""
        return {key: self._stated(key) for key in METADATA_KEYS}

    def page(self, number: int) -> Page:
        if not 1 <= number <= len(self):
            raise IndexError(f"{self._path.name} has no page {number}")
        try:
            return Page(number, self._pdf[number - 1], self._plumber_page)
        except pdfium.PdfiumError as error:
            raise UnreadablePaperError(f"page {number} is damaged") from error

    def pages(self) -> Iterator[Page]:
        """Each page in turn, freed when the next is asked for."""
        for number in range(1, len(self) + 1):
            with closing(self.page(number)) as page:
                yield page

    def close(self) -> None:
        self._files.close()
        self._pdf.close()

    def _stated(self, key: str) -> str:
        try:
            return printable(" ".join(self._pdf.get_metadata_value(key).split()))
        except UnicodeDecodeError:
            return ""

    def _plumber_page(self, number: int) -> pdfplumber.page.Page:
        if self._plumber is None:
            self._plumber = pdfplumber.open(self._files.enter_context(self._path.open("rb")))
        return self._plumber.pages[number - 1]


@contextmanager
def open_pdf(path: Path | str) -> Iterator[Document]:
    path = Path(path)
    try:
        head, tail = _ends(path)
    except OSError as error:
        raise UnreadablePaperError(f"the file cannot be opened: {error.strerror}") from error
    try:
        pdf = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        raise UnreadablePaperError(_cause(head, tail, error.err_code)) from error
    with closing(Document(path, pdf)) as document:
        yield document


def _ends(path: Path) -> tuple[bytes, bytes]:
    with path.open("rb") as file:
        head = file.read(MARKER_REACH_BYTES)
        file.seek(max(0, path.stat().st_size - MARKER_REACH_BYTES))
        return head, file.read()


def _cause(head: bytes, tail: bytes, pdfium_code: int | None) -> str:
    if not head:
        return "the file is empty"
    if b"%PDF-" not in head:
        return "the file is a web page, not a PDF" if b"<html" in head.lower() else "the file is not a PDF"
    if pdfium_code == raw.FPDF_ERR_PASSWORD:
        return "the PDF is protected by a password"
    if pdfium_code == raw.FPDF_ERR_SECURITY:
        return "the PDF is encrypted in a way that cannot be opened"
    if b"%%EOF" not in tail:
        return "the PDF is truncated: its end is missing"
    return "the PDF is damaged or has no pages"
