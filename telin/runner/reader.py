"""The read phase for one paper: all that needs the PDF or a large model."""

from dataclasses import dataclass, replace
from pathlib import Path

from telin.entities.tagger import Tagger
from telin.layout.body import text_blocks, title_lines
from telin.layout.sentences import paper_text
from telin.limits import LIMITS, Limits
from telin.records import Paper
from telin.runner.models import Models
from telin.runner.pages import PageReader, load_page_reader


@dataclass(frozen=True)
class PaperReader:
    pages: PageReader
    tagger: Tagger

    def read(self, path: Path) -> Paper:
        read = self.pages.read(path)
        text = paper_text(title_lines(read.pages[0]), text_blocks(read.pages), [item.table for item in read.tables])
        mentions, relations = self.tagger.tag(text.sentences)
        tables = tuple(
            replace(item, citing_sentences=citing) for item, citing in zip(read.tables, text.citations, strict=True)
        )
        return Paper(
            text.sentences[0].text, read.page_count, text.sentences, tables, mentions, relations, read.problems
        )


def load_reader(models: Models, limits: Limits = LIMITS) -> PaperReader:
    return PaperReader(load_page_reader(models, limits), Tagger(models.spert_folder))
