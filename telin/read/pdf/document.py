"""An open PDF."""

import io
import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from telin.errors import UnreadablePaperError
from telin.options import LIMITS, Limits
from telin.read.pdf.checksums import has_corrupt_stream
from telin.read.pdf.fonts import printable
from telin.read.pdf.page import Page
from telin.read.runtime.timing import timed

if TYPE_CHECKING:
    import pdfplumber

HEADER_REACH_BYTES = 1 << 20
END_REACH_BYTES = 2048
PAGES_BETWEEN_REOPENINGS = 32
METADATA_KEYS = ("Title", "CreationDate", "arXivID", "DOI")

logger = logging.getLogger(__name__)


class Document:
    def __init__(self, source: Path | bytes, limits: Limits) -> None:
        self._source = source
        self._limits = limits
        self._pdf = pdfium.PdfDocument(source)
        self._files = ExitStack()
        self._pages: WeakSet[pdfium.PdfPage] = WeakSet()
        self._loaded = 0

    def __len__(self) -> int:
        return len(self._pdf)

    def metadata(self) -> dict[str, str]:
        """The entries of the Info dictionary that say which paper this is."""
        return {key: self._stated(key) for key in METADATA_KEYS}

    def is_corrupt(self) -> bool:
        """Whether any compressed part but a picture fails its checksum. Of an encrypted file this is not known."""
        return self._passes_checksums is False

    @timed("text")
    def page(self, number: int) -> Page:
        if not 1 <= number <= len(self):
            raise IndexError(f"the PDF has no page {number}")
        if self._loaded >= PAGES_BETWEEN_REOPENINGS and not any(page.raw for page in self._pages):
            self._reopen()
        try:
            self._loaded += 1
            self._pages.add(page := self._pdf[number - 1])
            return Page(number, page, partial(self._plumber_page, number), self._limits, self._is_sound)
        except pdfium.PdfiumError as error:
            raise UnreadablePaperError("the page is damaged or missing") from error

    def pages(self) -> Iterator[Page]:
        """Each page in turn, freed when the next is asked for."""
        for number in range(1, len(self) + 1):
            with closing(self.page(number)) as page:
                yield page

    def close(self) -> None:
        self._files.close()
        self._pdf.close()

    def _file(self) -> Any:
        return io.BytesIO(self._source) if isinstance(self._source, bytes) else self._source.open("rb")

    def _reopen(self) -> None:
        """PDFium keeps the fonts and pictures of every page that it has loaded."""
        self._pdf.close()
        self._pdf, self._loaded = pdfium.PdfDocument(self._source), 0

    def _stated(self, key: str) -> str:
        try:
            return printable(" ".join(self._pdf.get_metadata_value(key).split()))
        except UnicodeDecodeError:
            return ""

    def _is_sound(self) -> bool:
        return self._passes_checksums is True

    @cached_property
    def _passes_checksums(self) -> bool | None:
        if raw.FPDF_GetSecurityHandlerRevision(self._pdf) >= 0:
            return None
        with self._file() as file:
            return not has_corrupt_stream(file)

    @cached_property
    def _plumber_pages(self) -> list["pdfplumber.page.Page"]:
        import pdfplumber  # It is slow to import and to parse with, and few files need it.

        file = self._files.enter_context(self._file())
        try:
            pages = pdfplumber.open(file).pages
        except Exception as error:  # On a malformed file the parser raises errors of every type.
            logger.info("pdfplumber cannot parse the file (%r), so PDFium reads it alone", error)
            return []
        # The two mend a broken tree of pages in different ways.
        return pages if len(pages) == len(self) else []

    def _plumber_page(self, number: int) -> "pdfplumber.page.Page | None":
        return self._plumber_pages[number - 1] if self._plumber_pages else None


@contextmanager
def open_pdf(path: Path | str, limits: Limits = LIMITS) -> Iterator[Document]:
    with closing(_opened(Path(path), limits)) as document:
        if len(document) > limits.pages:
            raise UnreadablePaperError(
                f"the PDF has {len(document):,} pages, over the limit of {limits.pages:,} (--max-pages)"
            )
        yield document


def _opened(path: Path, limits: Limits) -> Document:
    try:
        with path.open("rb") as file:
            if (megabytes := (size := os.fstat(file.fileno()).st_size) / 1_000_000) > limits.file_mb:
                raise UnreadablePaperError(
                    f"the file has {megabytes:,.1f} MB, over the limit of {limits.file_mb:,g} (--max-file-mb)"
                )
            head = file.read(HEADER_REACH_BYTES)
            file.seek(max(0, size - END_REACH_BYTES))
            tail = file.read()
            # A PDF's offsets count from its header, whatever a server or a mail program put before that.
            start = file.seek(max(0, head.find(b"%PDF-")))
            source = file.read() if start else path
    except OSError as error:
        raise UnreadablePaperError(f"the file cannot be opened: {error.strerror}") from error
    try:
        return Document(source, limits)
    except pdfium.PdfiumError as error:
        raise UnreadablePaperError(_cause(head, tail, error.err_code)) from error


def _cause(head: bytes, tail: bytes, pdfium_code: int | None) -> str:
    if not head:
        return "the file is empty"
    before, header, _ = head.partition(b"%PDF-")
    if header and pdfium_code == raw.FPDF_ERR_PASSWORD:
        return "the PDF is protected by a password"
    if header and pdfium_code == raw.FPDF_ERR_SECURITY:
        return "the PDF is encrypted in a way that cannot be opened"
    if any(tag in before.lower() for tag in (b"<html", b"<!doctype html")):
        return "the file is a web page, not a PDF"
    if not header:
        return "the file is not a PDF"
    if b"%%EOF" not in tail:
        return "the PDF is truncated: its end is missing"
    return "the PDF is damaged or has no pages"
