"""The read phase for one paper: all that needs the PDF or a large model."""

from dataclasses import dataclass, replace
from pathlib import Path

from telin.options import LIMITS, Limits
from telin.read.entities.tagger import Tagger
from telin.read.layout.authors import authors_of
from telin.read.layout.body import below_title, text_blocks, title_lines
from telin.read.layout.identity import arxiv_id_and_date, creation_time, doi_of
from telin.read.layout.sentences import paper_text
from telin.read.runtime.timing import timed
from telin.records import Paper
from telin.run.models import Models
from telin.run.pages import PageReader, load_page_reader


@dataclass(frozen=True)
class PaperReader:
    pages: PageReader
    tagger: Tagger

    def read(self, path: Path) -> Paper:
        read = self.pages.read(path)
        first, grids = read.pages[0], [item.table for item in read.tables]
        with timed("sentences"):
            title = title_lines(first) if first.number == 1 else []
            text = paper_text(title, text_blocks(read.pages), grids, read.metadata["Title"])
            arxiv_id, date = arxiv_id_and_date(first.lines, read.metadata)
        tables = tuple(
            replace(item, citing_sentences=citing) for item, citing in zip(read.tables, text.citations, strict=True)
        )
        return Paper(
            text.sentences[0].text,
            read.page_count,
            text.sentences,
            tables,
            self.tagger.tag_paper(text.sentences, tables),
            read.problems,
            read.ocr_pages,
            arxiv_id,
            date,
            authors_of(below_title(first, title)),
            doi_of(first.lines, read.metadata),
            creation_time(read.metadata),
        )


def load_reader(models: Models, limits: Limits = LIMITS) -> PaperReader:
    return PaperReader(load_page_reader(models, limits), Tagger(models.spert_folder, models.runtime))
