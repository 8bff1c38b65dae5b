"""Tables typeset by TeX and read back as any PDF is, so that each word knows its cell."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from telin.errors import TelinError
from telin.lab.latex.tables import SourceTable
from telin.lab.training.layout.corpus import SourcePaper, source_papers
from telin.lab.training.layout.typeset import TypesettingError, run_pdflatex
from telin.lab.training.splitter.orders import redrawn
from telin.lab.training.splitter.tabulars import PREAMBLE, tabular_page
from telin.lab.training.splitter.variants import varied
from telin.read.pdf import Page, open_pdf
from telin.read.pdf.words import glyphs_to_words
from telin.read.tables.content import Content, gather_content
from telin.read.tables.numbers import parse_numbers
from telin.records import Cell

PAPERS_IN_A_BATCH = 25
MOST_TABLES_OF_A_PAPER = 5
REPORT_SHARE = 0.3
LEAST_FILL = 0.6
MOST_FAILURES_IN_A_ROW = 3

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LabelledTable:
    content: Content
    cells: tuple[Cell, ...]
    """A word's colour is the index of its cell."""


def typeset_batches(corpora: Sequence[Path], folder: Path, count: int, seed: int) -> list[list[LabelledTable]]:
    """At least `count` tables, if the corpora have them. No two batches share a paper; `folder` keeps them."""
    folder.mkdir(parents=True, exist_ok=True)
    batches: list[list[LabelledTable]] = []
    failures = 0
    for number, papers in enumerate(_paper_batches(corpora)):
        path = folder / f"{seed}-{number}.msgpack"
        if not path.exists():
            try:
                partial = path.with_suffix(".partial")
                partial.write_bytes(msgspec.msgpack.encode(_typeset(papers, random.Random(path.stem))))
                partial.replace(path)
            except TypesettingError as error:
                failures += 1
                if failures == MOST_FAILURES_IN_A_ROW:
                    raise
                logger.warning("Batch %d is left out: %s", number, error)
                continue
        failures = 0
        batches.append(msgspec.msgpack.decode(path.read_bytes(), type=list[LabelledTable]))
        if sum(map(len, batches)) >= count and len(batches) > 1:
            break
    if len(batches) < 2:
        raise TelinError(f"{corpora[0]}: more than {PAPERS_IN_A_BATCH} papers with tables are needed")
    return batches


def _paper_batches(corpora: Sequence[Path]) -> Iterator[list[SourcePaper]]:
    """From each corpus in turn."""
    papers = [source_papers(corpus) for corpus in corpora]
    while batches := [batch for source in papers if (batch := list(islice(source, PAPERS_IN_A_BATCH)))]:
        yield from batches


def _typeset(papers: Sequence[SourcePaper], rng: random.Random) -> list[LabelledTable]:
    tables, pages = [], []
    for paper in papers:
        # Spans are rare and hard, so tables that have them come first.
        sources = sorted(filter(_is_intact, paper.tables), key=lambda table: rng.random() - _has_spans(table) / 2)
        for source in sources[:MOST_TABLES_OF_A_PAPER]:
            report = rng.random() < REPORT_SHARE
            table = varied(source, paper.paragraphs, rng, report=report)
            if _fills_every_column(table):
                tables.append(table)
                pages.append(tabular_page(table, rng, report=report))
    if not pages:
        return []
    read = zip(tables, read_back(pages), strict=True)
    return [LabelledTable(redrawn(content, table, rng), table.cells) for table, (_, content) in read if content]


def read_back(pages: Sequence[str]) -> Iterator[tuple[Page, Content | None]]:
    """Typeset the results of `tabular_page`. Each page is open until the next is asked for."""
    latex = "\n".join([PREAMBLE, r"\begin{document}", *pages, r"\end{document}"])
    with TemporaryDirectory() as scratch, open_pdf(run_pdflatex(latex, Path(scratch), Path(scratch))) as document:
        for page in document.pages():
            ink = page.ink()
            words = glyphs_to_words(ink.glyphs)
            yield page, gather_content(words, ink.rules) if words else None


def _has_spans(table: SourceTable) -> bool:
    return any(cell.row_span * cell.col_span > 1 for cell in table.cells)


def _fills_every_column(table: SourceTable) -> bool:
    """A header with nothing under it would teach that any space in a header may part two columns."""
    body = [cell for cell in table.cells if cell.text and cell.row >= table.header_rows and cell.col_span == 1]
    return len({cell.col for cell in body}) == table.column_count


def _is_intact(table: SourceTable) -> bool:
    """The corpus has lost its maths; a table that lost its headers with it would teach wrong spans."""
    headed = {col for cell in table.cells if cell.text and cell.row == table.header_rows - 1 for col in cell.cols}
    headed |= {cell.col for cell in table.cells if cell.text and cell.row < table.header_rows and cell.col_span == 1}
    named = [cell for cell in table.cells if cell.text and not parse_numbers(cell.text)]
    return len(headed) >= LEAST_FILL * table.column_count and len(named) >= table.row_count / 2
