"""The formats of `telin export`. Each loads its own library."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from telin.io.export.destination import Files

if TYPE_CHECKING:
    from telin.io.export.findings import Findings


class Format(StrEnum):
    CSV = "csv"
    PWC_JSON = "pwc-json"
    MARKDOWN = "markdown"
    LATEX = "latex"
    XLSX = "xlsx"
    MODEL_INDEX = "model-index"
    HTML = "html"
    PDF = "pdf"
    SVG = "svg"


class Layout(StrEnum):
    BOARDS = "boards"
    MATRIX = "matrix"


class Against(StrEnum):
    PARAMS = "params"
    FLOPS = "flops"


PLOTS = (Format.PDF, Format.SVG)
MATRIX_SUFFIXES = {Format.MARKDOWN: ".md", Format.LATEX: ".tex", Format.XLSX: ".xlsx", Format.CSV: ".csv"}


FILE_NAMES = {
    Format.PWC_JSON: "evaluation-tables.json",
    Format.MARKDOWN: "leaderboards.md",
    Format.LATEX: "leaderboards.tex",
    Format.XLSX: "leaderboards.xlsx",
}
"""Of the formats that are always one file, when they are sent to a folder."""


def rendered(findings: "Findings", kind: Format, to: Path, *, per_board: bool) -> bytes | Files:
    """One file's content, or a folder's files."""
    match kind:
        case Format.CSV:
            from telin.io.export.csv_export import board_files, run_files

            return board_files(findings) if per_board else run_files(findings)
        case Format.PWC_JSON:
            from telin.io.export.pwc_json import pwc_json

            return pwc_json(findings)
        case Format.MARKDOWN:
            from telin.io.export.markdown import markdown

            return markdown(findings)
        case Format.LATEX:
            from telin.io.export.latex import latex

            return latex(findings)
        case Format.XLSX:
            from telin.io.export.xlsx import xlsx

            return xlsx(findings)
        case Format.MODEL_INDEX:
            from telin.io.export.model_index import model_card, model_cards, model_index

            if to.suffix.lower() in (".yaml", ".yml") or str(to) == "-":
                return model_index(findings)
            return model_card(findings) if to.suffix.lower() == ".md" else model_cards(findings)
        case Format.HTML:
            from telin.io.export.site import site

            return site(findings)
        case _:
            raise ValueError(f"{kind} is a plot of one board")
