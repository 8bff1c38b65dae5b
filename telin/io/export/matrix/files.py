"""A matrix in one format, with the files that go beside it."""

import logging
import os
from pathlib import Path

from telin.io.export.bibliography import bibliography, made_keys, users_keys
from telin.io.export.csv_export import csv_content
from telin.io.export.findings import Findings
from telin.io.export.formats import Format
from telin.io.export.matrix.flat import flat_sheet
from telin.io.export.matrix.latex import latex
from telin.io.export.matrix.markdown import markdown
from telin.io.export.matrix.sources import quoting_papers, source_sheet
from telin.io.export.matrix.table import Matrix
from telin.io.export.matrix.xlsx import xlsx
from telin.io.export.wording import clipped
from telin.io.files.bibtex import read_references

logger = logging.getLogger(__name__)

_NAMED_IN_A_WARNING = 5


def matrix_files(matrix: Matrix, findings: Findings, kind: Format, to: Path, bib: Path | None) -> dict[Path, bytes]:
    """The table comes first."""
    read = {name: source.paper for name, source in findings.sources.items()}
    cited = {paper: read[paper] for row in matrix.rows for paper in (row.model.paper, *quoting_papers(row)) if paper}
    references = read_references(bib) if bib else []
    keys = users_keys(cited, references)
    lacking = {name: paper for name, paper in cited.items() if name not in keys} if bib else read
    own_bib = to.with_name(f"{to.stem}{'-missing' * bool(bib)}.bib")
    if bib and lacking:
        titles = [clipped(paper.title or name, 60) for name, paper in lacking.items()]
        more = f", and {len(titles) - _NAMED_IN_A_WARNING} more" * (len(titles) > _NAMED_IN_A_WARNING)
        logger.warning("%s has no entry for: %s%s", bib, "; ".join(titles[:_NAMED_IN_A_WARNING]), more)
    if kind is Format.MARKDOWN:
        return {to: markdown(matrix, findings, keys)}
    if kind is Format.XLSX:
        return {to: xlsx(matrix, findings, keys)}
    if kind is Format.CSV:
        return {
            to: csv_content(flat_sheet(matrix, keys, heads_say_all=True)),
            to.with_name(f"{to.stem}-sources.csv"): csv_content(source_sheet(matrix, findings, keys)),
        }
    made = made_keys(lacking, taken={one.key for one in references})
    # A paper may load an earlier export's file, which must not go stale.
    beside = {own_bib: bibliography(lacking, made)} if lacking or own_bib.exists() else {}
    bibs = [Path(os.path.relpath(path, to.parent)).with_suffix("").as_posix() for path in (bib, *beside) if path]
    return {to: latex(matrix, findings, keys | made, to.stem, bibs)} | beside
