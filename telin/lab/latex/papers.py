"""A LaTeX paper as the read phase would have read its PDF."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from telin.lab.latex.tables import source_tables
from telin.lab.latex.text import argument_of, braced, plain_text
from telin.read.entities.tagger import Tagger
from telin.read.layout.sentences import cited_labels, split_sentences
from telin.read.tuples import TupleExtractor
from telin.records import Box, Paper, PaperTable, Sentence, Table

_MACRO = re.compile(r"\\(?:(?:re)?newcommand\*?\s*\{?\\([a-zA-Z]+)\}?|def\s*\\([a-zA-Z]+))\s*(?=\{)")
_FLOAT = re.compile(r"\\begin\{((?:wrap|sideways)?table\*?)\}.*?\\end\{\1\}", re.DOTALL)
_NOT_PROSE = re.compile(
    r"\\begin\{((?:wrap)?figure|tabular|equation|align|eqnarray|algorithm|thebibliography)(\*?)\}.*?\\end\{\1\2\}",
    re.DOTALL,
)
_HEADING = re.compile(r"\\(?:sub)*section\*?\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_REFERENCE = re.compile(r"\\(\w*)ref\{([^}]*)\}")
_STRIPPED_SPREAD = re.compile(r"^(\d+\.\d+) (\d*\.\d+)$")
_LONGEST_MACRO = 60


def latex_paper(latex: str) -> Paper:
    """It has no tuples and no mentions yet. Each table counts as a page, so that labels can point at it."""
    latex = _with_macros_expanded(latex)
    title = argument_of("(?:icml)?title", latex)[:200]
    body = latex.rpartition(r"\begin{document}")[2]
    floats = [found[0] for found in _FLOAT.finditer(body)]
    numbers = {label: number for number, one in enumerate(floats, 1) for label in re.findall(r"\\label\{(.*?)\}", one)}
    tables = [table for number, source in enumerate(floats, 1) for table in _tables(source, number)]
    sentences = [Sentence(title, 1), *_prose(_NOT_PROSE.sub(" ", _FLOAT.sub(" ", body)), numbers)]
    cited = [cited_labels(sentence.text) for sentence in sentences]
    items = tuple(
        PaperTable(
            number,
            replace(table, page=number),
            (),
            tuple(index for index, labels in enumerate(cited) if table.label in labels),
        )
        for number, table in enumerate(tables, 1)
    )
    captions = dict.fromkeys(table.caption for table in tables)
    sentences += [Sentence(text, 1) for caption in captions for text in split_sentences(caption)]
    return Paper(title, max(len(items), 1), tuple(sentences), items)


def as_read(paper: Paper, extractor: TupleExtractor, tagger: Tagger) -> Paper:
    """With the tuples and mentions that a run's models give."""
    tables = tuple(
        replace(extractor.extract(item.number, item.table, None), citing_sentences=item.citing_sentences)
        for item in paper.tables
    )
    return replace(paper, tables=tables, mentions=tagger.tag_paper(paper.sentences, tables))


def _with_macros_expanded(latex: str) -> str:
    """Authors name their models and datasets through macros."""
    bodies = {found[1] or found[2]: braced(latex, found.end())[0] for found in _MACRO.finditer(latex)}
    short = {
        name: body for name, body in bodies.items() if len(body) <= _LONGEST_MACRO and not re.search(r"#|&|\\\\", body)
    }
    for _ in range(2):
        latex = re.sub(r"\\([a-zA-Z]+)", lambda found: short.get(found[1], found[0]), latex)
    return latex


def _tables(source: str, number: int) -> Iterator[Table]:
    for found in source_tables(source):
        cells = (replace(cell, text=_STRIPPED_SPREAD.sub(r"\1±\2", cell.text)) for cell in found.cells if cell.text)
        caption = f"Table {number}: {found.caption}"
        yield Table(1, Box(0, 0, 1, 1), tuple(cells), caption, label=str(number), ruled_rows=found.ruled_rows)


def _prose(body: str, numbers: Mapping[str, int]) -> Iterator[Sentence]:
    def printed(found: re.Match[str]) -> str:
        return f"{'Table ' * bool(found[1])}{numbers[found[2]]}" if found[2] in numbers else "0"

    opening, *rest = _HEADING.split(_REFERENCE.sub(printed, body))
    abstract = re.split(r"\\begin\{abstract\}|\\abstract\b|\\maketitle(?!.*abstract)", opening, flags=re.DOTALL)[-1]
    for section, source in zip(["Abstract", *map(plain_text, rest[::2])], [abstract, *rest[1::2]], strict=True):
        for paragraph in re.split(r"\n\s*\n", source):
            yield from (Sentence(text, 1, section) for text in split_sentences(plain_text(paragraph)))
