"""The first half of the read phase: a PDF's pages to regions, tables and tuples."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from telin.errors import UnreadablePaperError, cause
from telin.layout.body import PageLayout
from telin.layout.detector import Detector, load_detector
from telin.limits import LIMITS, Limits
from telin.pdf import Document, open_pdf
from telin.records import Paper, PaperTable, Table
from telin.runner.models import Models
from telin.tables.continued import join_continued
from telin.tables.reader import TableReader, load_table_reader
from telin.tuples import TupleExtractor
from telin.tuples.extractors import load_tuple_extractor


@dataclass(frozen=True)
class ReadPages:
    page_count: int
    pages: tuple[PageLayout, ...]
    """The pages that could be read: one at least."""
    tables: tuple[PaperTable, ...]
    problems: tuple[str, ...]
    metadata: Mapping[str, str]


@dataclass(frozen=True)
class PageReader:
    detector: Detector
    table_reader: TableReader
    tuple_extractor: TupleExtractor
    limits: Limits

    def read(self, path: Path) -> ReadPages:
        pages, problems = [], []
        with open_pdf(path) as document:
            for number in range(1, len(document) + 1):
                try:
                    pages.append(self._layout(document, number))
                except Exception as error:  # One page must not cost the others, whatever is wrong with it.
                    problems.append(f"page {number} was not read: {cause(error)}")
            if not any(page.lines for page in pages):
                raise UnreadablePaperError(problems[0] if problems else "the PDF holds no text: a scan needs OCR first")
            tables = join_continued([table for page in pages for table in page.tables])
            numbered = tuple(self._with_tuples(document, number, table) for number, table in enumerate(tables, 1))
            return ReadPages(len(document), tuple(pages), numbered, tuple(problems), document.metadata())

    def read_tables(self, path: Path) -> Paper:
        read = self.read(path)
        return Paper("", read.page_count, tables=read.tables, problems=read.problems)

    def _layout(self, document: Document, number: int) -> PageLayout:
        with closing(document.page(number)) as page:
            regions = self.detector.detect(page)
            return PageLayout(number, page.height, page.lines(), regions, self.table_reader.read(page, regions))

    def _with_tuples(self, document: Document, number: int, table: Table) -> PaperTable:
        with closing(document.page(table.page)) as page:
            return PaperTable(number, table, self.tuple_extractor.extract(table, page))


def load_page_reader(models: Models, limits: Limits = LIMITS) -> PageReader:
    weights = Path(models.layout_weights) if models.layout_weights else None
    detector, table_reader = load_detector(weights, models.layout_classes), load_table_reader(models.splitter)
    return PageReader(detector, table_reader, load_tuple_extractor(models.tuple_model, models.runtime), limits)
