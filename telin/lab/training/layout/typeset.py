"""Labelled pages, typeset by pdflatex from the papers of the LaTeX corpus."""

import logging
import os
import random
import shutil
import subprocess
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from telin.errors import TelinError
from telin.lab.latex.tables import SourceTable
from telin.lab.training.layout.corpus import source_papers
from telin.lab.training.layout.documents import DocumentWriter
from telin.lab.training.layout.marks import MARKS_SUFFIX, marked_regions
from telin.lab.training.layout.pages import LabelledPage, read_labels, save_page, write_labels
from telin.lab.training.layout.pictures import draw_pictures
from telin.read.layout.detector import LONGEST_SIDE
from telin.read.pdf import open_pdf
from telin.records import Box, Region

_TIMEOUT_SECONDS = 30
_TABLES_TO_DRAW_FROM = 120
_BOTTOM_MARGIN = 30
_MOST_FAILURES_IN_A_ROW = 10

logger = logging.getLogger(__name__)


class TypesettingError(TelinError):
    """pdflatex gave no PDF for one document."""


def typeset_pages(corpus: Path, folder: Path, count: int, seed: int) -> list[LabelledPage]:
    """`count` pages, or as many as the corpus gives. Documents already in `folder` are not typeset again."""
    if not shutil.which("pdflatex"):
        raise TelinError("pdflatex is not on the PATH: typesetting the training pages needs TeX Live")
    draw_pictures(folder / "pictures", seed)
    pages: list[LabelledPage] = []
    tables: list[SourceTable] = []
    failures = 0
    for number, paper in enumerate(source_papers(corpus)):
        tables = [*tables, *paper.tables][-_TABLES_TO_DRAW_FROM:]
        labels = folder / f"{seed}-{number}.json"
        if not labels.exists():
            rng = random.Random(labels.stem)
            try:
                write_labels(labels, _document_pages(DocumentWriter(paper, tables, rng).latex(), labels, rng))
            except TypesettingError as error:
                failures += 1
                if failures == _MOST_FAILURES_IN_A_ROW:
                    raise
                logger.warning("Document %d is left out: %s", number, error)
                continue
        failures = 0
        pages += read_labels(labels)
        if len(pages) >= count:
            break
    return pages[:count]


def run_pdflatex(latex: str, folder: Path, inputs: Path) -> Path:
    """Compile in `folder`, with pictures from `inputs`, and return the PDF. TeX runs no other program."""
    source = folder / "document.tex"
    source.write_text(latex, encoding="utf-8")
    try:
        finished = subprocess.run(
            ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", source.name],
            cwd=folder,
            env=os.environ | {"TEXINPUTS": f"{inputs.resolve()}{os.pathsep}", "openout_any": "p"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise TypesettingError(f"pdflatex took more than {_TIMEOUT_SECONDS} s") from error
    if finished.returncode:
        complaint = finished.stdout.decode(errors="replace").partition("\n!")[2]
        raise TypesettingError(f"pdflatex failed: {' '.join(complaint.split())[:300]}")
    return source.with_suffix(".pdf")


def _document_pages(latex: str, labels: Path, rng: random.Random) -> list[LabelledPage]:
    pages = []
    with TemporaryDirectory() as scratch:
        pdf = run_pdflatex(latex, Path(scratch), labels.parent / "pictures")
        marks = pdf.with_suffix(MARKS_SUFFIX).read_text(encoding="utf-8")
        with open_pdf(pdf) as document:
            for page in document.pages():
                regions = marked_regions(marks, page.number, page.height)
                if _is_well_set(regions, Box(0, 0, page.width, page.height - _BOTTOM_MARGIN)):
                    image = page.image(round(LONGEST_SIDE * rng.uniform(0.93, 1.05)))
                    path = labels.with_name(f"{labels.stem}-{page.number}.png")
                    pages.append(save_page(path, image, page.height, regions))
    return pages


def _is_well_set(regions: list[Region], page: Box) -> bool:
    """Nothing runs off the page or prints over something else. Text may flow around a float."""
    on_page = all(region.box.shared_area(page) >= 0.99 * region.box.area for region in regions)
    return on_page and not any(
        one.box.shared_area(other.box) > 0.3 * min(one.box.area, other.box.area)
        for one, other in combinations(regions, 2)
        if (one.kind == "paragraph") == (other.kind == "paragraph")
    )
