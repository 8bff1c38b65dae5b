"""The papers of `latex-papers.jsonl.xz`, taken apart into what a page is built from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from telin.lab.latex.corpus import latex_sources
from telin.lab.latex.tables import SourceTable, source_tables
from telin.lab.latex.text import argument_of, plain_text

_ENVIRONMENT = re.compile(r"\\begin\{(?!document|abstract)([a-zA-Z]+\*?)\}.*?\\end\{\1\}", re.DOTALL)
_HEADING = re.compile(r"\\(?:sub)*section\*?\{([^{}]*)\}")
_FIGURE = re.compile(r"\\begin\{figure.*?\\end\{figure", re.DOTALL)


@dataclass(frozen=True, slots=True)
class SourcePaper:
    """Plain text throughout; no field is empty."""

    title: str
    headings: tuple[str, ...]
    paragraphs: tuple[str, ...]
    captions: tuple[str, ...]
    tables: tuple[SourceTable, ...]


def source_papers(path: Path) -> Iterator[SourcePaper]:
    """The papers that have enough of everything to fill pages."""
    for _, latex in latex_sources(path):
        paper = _taken_apart(latex)
        if paper.title and paper.headings and paper.captions and paper.tables and len(paper.paragraphs) >= 10:
            yield paper


def _taken_apart(latex: str) -> SourcePaper:
    body = latex.rpartition(r"\begin{document}")[2]
    prose = _HEADING.sub("\n\n", _ENVIRONMENT.sub("\n\n", body))
    tables = source_tables(body)
    captions = [argument_of("caption", figure) for figure in _FIGURE.findall(body)] + [t.caption for t in tables]
    return SourcePaper(
        title=argument_of("(?:icml)?title", latex)[:150],
        headings=tuple(filter(None, map(plain_text, _HEADING.findall(body)))),
        paragraphs=tuple(text[:1800] for text in map(plain_text, re.split(r"\n\s*\n", prose)) if len(text) > 80),
        captions=tuple(filter(None, captions)),
        tables=tuple(tables),
    )
