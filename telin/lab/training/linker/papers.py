"""The papers that the linker learns from, as a run would read them. They are kept in a work folder."""

import zlib
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from telin.errors import TelinError
from telin.lab.latex.corpus import latex_sources
from telin.lab.latex.papers import as_read, latex_paper
from telin.options import LIMITS
from telin.read.arxiv_ids import unversioned
from telin.read.entities.tagger import Tagger
from telin.read.runtime.shipped import shipped_model
from telin.read.tuples import TupleExtractor
from telin.read.tuples.extractors import load_tuple_extractor
from telin.records import Cell, Paper
from telin.run.inputs import examined, find_pdfs
from telin.run.models import Models
from telin.run.pool import reading
from telin.run.worker import Job
from telin.store.packing import packed, unpacked

FOLDS = 3
TURNED = "-turned"
"""Ends the name of a paper's copy whose tables have their models along the top."""
_MOST_TURNED_ROWS = 14
_REPORTED_EVERY = 100

Report = Callable[[str], None]


class Shelf:
    """A file a paper, so that an interrupted call goes on where it was."""

    def __init__(self, work: Path) -> None:
        self.work, self._folder = work, work / "papers"

    def __contains__(self, name: str) -> bool:
        return self._path(name).is_file()

    def __getitem__(self, name: str) -> Paper:
        return unpacked(self._path(name).read_bytes(), Paper)

    def __setitem__(self, name: str, paper: Paper) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            (self.work / "partial").write_bytes(packed(paper))
            (self.work / "partial").replace(self._path(name))
        except OSError as error:
            raise TelinError(f"{self._folder}: cannot be written: {error.strerror}") from error

    def _path(self, name: str) -> Path:
        return self._folder / name.replace("/", "_")

    def add_pdfs(self, pdfs: Sequence[Path], wanted: Container[str]) -> list[str]:
        paths = {name: path for path in (find_pdfs(pdfs) if pdfs else ()) if (name := unversioned(path.stem)) in wanted}
        with reading(
            Job(Models()), [examined(path, LIMITS) for name, path in paths.items() if name not in self], None
        ) as pool:
            pool.wait_for_models()
            for one, answer in pool.answers():
                if not answer.paper:
                    raise TelinError(f"{one.path}: {answer.failure}")
                self[unversioned(one.path.stem)] = answer.paper
        return list(paths)

    def add_latex(self, corpora: Iterable[Path], wanted: Callable[[str], bool], report: Report) -> list[str]:
        names, models = [], None
        for name, latex in (source for corpus in corpora for source in latex_sources(corpus)):
            if wanted(name):
                names.append(name)
                if name not in self:
                    models = models or (load_tuple_extractor(), Tagger(shipped_model("spert")))
                    self[name] = as_read(latex_paper(latex), *models)
                    if len(names) % _REPORTED_EVERY == 0:
                        report(f"Read {len(names)} LaTeX papers")
        return list(dict.fromkeys(names))


def turned(paper: Paper, extractor: TupleExtractor) -> Paper:
    """Its small tables with rows and columns swapped. Few papers print them so, and the role tagger needs many."""
    tables = []
    for item in paper.tables:
        cells = item.table.cells
        has_bands = any(cell.col == 0 and cell.col_span > 2 for cell in cells)
        if item.tuples and not has_bands and max(cell.row for cell in cells) < _MOST_TURNED_ROWS:
            swapped = (
                Cell(cell.col, cell.row, cell.text, cell.col_span, cell.row_span, cell.bold)
                for cell in cells
                if cell.row or cell.col
            )
            table = replace(
                item.table,
                cells=tuple(sorted(swapped, key=lambda cell: (cell.row, cell.col))),
                ruled_rows=(min(one.cell.col for one in item.tuples),),
            )
            tables.append(replace(extractor.extract(item.number, table, None), citing_sentences=item.citing_sentences))
    return replace(paper, tables=tuple(tables))


def lot(name: str, purpose: str) -> float:
    """From 0 to 1, and always the same for a paper."""
    return zlib.crc32(f"{purpose} {name[::-1]}".encode()) / 2**32


def fold_of(name: str) -> int:
    return zlib.crc32(name.removesuffix(TURNED).encode()) % FOLDS
