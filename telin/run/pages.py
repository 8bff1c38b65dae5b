"""The first half of the read phase: a PDF's pages to regions, tables and tuples."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from telin.errors import UnreadablePaperError, cause
from telin.options import LIMITS, Limits
from telin.read.layout.body import PageLayout, plain_title
from telin.read.layout.detector import Detector, load_detector
from telin.read.layout.plain_regions import plain_regions
from telin.read.layout.table_signs import has_labelled_scores, may_hold_table
from telin.read.pdf import Document, Page, open_pdf
from telin.read.pdf.checksums import DAMAGED_CONTENT
from telin.read.pdf.legibility import UNMAPPED, is_mostly_unknown
from telin.read.pdf.tesseract import find_tesseract
from telin.read.runtime.timing import timed
from telin.read.tables.cell_limit import CellLimit
from telin.read.tables.continued import join_continued
from telin.read.tables.reader import TableReader, load_table_reader
from telin.read.tuples import TupleExtractor
from telin.read.tuples.extractors import load_tuple_extractor
from telin.records import DAMAGED_FONT, Paper, PaperTable, Region, Table
from telin.run.models import Models
from telin.run.problems import page_problems

_NEEDS_TESSERACT = "needs tesseract, an OCR program, and none is on PATH"


@dataclass(frozen=True)
class ReadPages:
    page_count: int
    pages: tuple[PageLayout, ...]
    """The pages that could be read: one at least."""
    tables: tuple[PaperTable, ...]
    problems: tuple[str, ...]
    metadata: Mapping[str, str]

    @property
    def ocr_pages(self) -> tuple[int, ...]:
        return tuple(page.number for page in self.pages if page.recognised)


@dataclass(frozen=True)
class PageReader:
    detector: Detector
    table_reader: TableReader
    tuple_extractor: TupleExtractor
    limits: Limits
    detects_on_every_page: bool = False

    def read(self, path: Path) -> ReadPages:
        pages: list[PageLayout] = []
        causes: dict[int, str] = {}
        table_problems: list[str] = []
        with open_pdf(path, self.limits) as document:
            for number in range(1, len(document) + 1):
                try:
                    with closing(document.page(number)) as page:
                        pages.append(self._layout(page, table_problems))
                except MemoryError:
                    raise
                except Exception as error:  # One page must not cost the others, whatever is wrong with it.
                    causes[number] = cause(error)
            problems = (*page_problems(causes), *table_problems)
            if not any(why.startswith(DAMAGED_CONTENT) for why in causes.values()) and document.is_corrupt():
                problems += (DAMAGED_FONT,)
            if not any(page.lines for page in pages):
                searched = ", and OCR found none" if any(page.recognised for page in pages) else ""
                raise UnreadablePaperError("; ".join(problems) or f"the PDF holds no text{searched}")
            tables = tuple(self._with_tuples(document, [table for page in pages for table in page.tables]))
            return ReadPages(len(document), tuple(pages), tables, problems, document.metadata())

    def read_tables(self, path: Path) -> Paper:
        read = self.read(path)
        return Paper("", read.page_count, tables=read.tables, problems=read.problems, ocr_pages=read.ocr_pages)

    def _layout(self, page: Page, table_problems: list[str]) -> PageLayout:
        page.check()
        if illegible := page.illegible_as():
            if not (tesseract := find_tesseract()):
                raise UnreadablePaperError(f"{illegible} {_NEEDS_TESSERACT}")
            page.recognise(tesseract)
        with timed("layout"):
            title = plain_title(page.lines(), page.height) if page.number == 1 else []
        if not (self._is_worth_detecting(page) or (page.number == 1 and not title)):
            with timed("layout"):
                regions = plain_regions(page.lines(), title)
            return PageLayout(page.number, page.height, page.lines(), regions, (), page.recognised)
        with timed("layout"):
            regions = self.detector.detect(page)
        with timed("tables"):
            tables = self._tables(page, regions, table_problems)
        return PageLayout(page.number, page.height, page.lines(), regions, tables, page.recognised)

    @timed("tables")
    def _is_worth_detecting(self, page: Page) -> bool:
        """OCR's lines are not in an order that keeps the columns apart."""
        if self.detects_on_every_page or page.recognised:
            return True
        return has_labelled_scores(page.lines()) or may_hold_table(page, ())

    def _tables(self, page: Page, regions: Sequence[Region], problems: list[str]) -> tuple[Table, ...]:
        limit = CellLimit(self.limits.table_cells)
        tables = self.table_reader.read(page, regions, limit)
        # A table pasted in from another program brings its own fonts.
        texts = ("".join(cell.text for cell in table.cells) for table in tables if table.label)
        if not page.recognised and any(map(is_mostly_unknown, texts)):
            if tesseract := find_tesseract():
                page.recognise(tesseract)
                return self._tables(page, regions, problems)
            problems.append(f"a table on page {page.number} was not read: {UNMAPPED} {_NEEDS_TESSERACT}")
        problems += limit.refusals
        return tables

    def _with_tuples(self, document: Document, tables: Sequence[Table]) -> Iterator[PaperTable]:
        for page_number, on_page in groupby(enumerate(join_continued(tables), 1), lambda item: item[1].page):
            with closing(document.page(page_number)) as page:
                for number, table in on_page:
                    yield self.tuple_extractor.extract(number, table, page)


def load_page_reader(models: Models, limits: Limits = LIMITS) -> PageReader:
    weights = Path(models.layout_weights) if models.layout_weights else None
    detector, table_reader = load_detector(weights, models.layout_classes), load_table_reader(models.splitter)
    extractor = load_tuple_extractor(models.tuple_model, models.runtime)
    return PageReader(detector, table_reader, extractor, limits, models.reference or weights is not None)
