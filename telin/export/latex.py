"""Comparison tables in LaTeX, with booktabs."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from telin.export.comparisons import Comparison, Metric, Row, comparisons
from telin.export.destination import BLANK_SEAL
from telin.export.findings import Findings
from telin.export.latex_text import latex_text
from telin.export.wording import OCR_NOTE, arrow, clipped, model_label, paper_label

_ROWS_A_PAGE = 45
_METRICS_A_TABLE = 6
_FLOATS_HELD = 16
"""LaTeX stops when too many tables wait for a place."""
_LONGEST_NAME = 100

_OPENING = r"""% Compile this file as it is, or \input it in a paper that loads booktabs.
% With graphicx loaded too, a table that is wider than the text shrinks to fit.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \providecommand{\resizebox}[3]{#3}\def\telinend{}
\else
  \documentclass{article}
  \usepackage[margin=2cm]{geometry}
  \usepackage{booktabs,graphicx}
  \def\telinend{\end{document}}
  \begin{document}
\fi"""

Item = TypeVar("Item")


def latex(findings: Findings) -> bytes:
    floats = [text for table in comparisons(findings) for text in _floats(table)]
    body = "\n\n\\clearpage\n\n".join("\n\n".join(held) for held in _parts(floats, _FLOATS_HELD))
    return f"{_OPENING}\n\n{body}\n\n\\telinend\n% {BLANK_SEAL}\n".encode("ascii")


def _parts(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """As few as will do, and of about one size."""
    count = -(-len(items) // most)
    return [items[len(items) * part // count : len(items) * (part + 1) // count] for part in range(count)]


def _floats(table: Comparison) -> Iterator[str]:
    """A table that no page would hold goes on in the next."""
    caption = _name(table.dataset) if not table.task else f"{_name(table.task)}: {_name(table.dataset)}"
    continued = ""
    for metrics in _parts(table.metrics, _METRICS_A_TABLE):
        filled = [row for row in table.rows if any(metric.name in row.scores for metric in metrics)]
        for rows in _parts(filled, _ROWS_A_PAGE):
            yield "\n".join(_float(caption + continued, metrics, rows))
            continued = " (continued)"


def _float(caption: str, metrics: Sequence[Metric], rows: Sequence[Row]) -> Iterator[str]:
    by_ocr = any(result.ocr for row in rows for result in row.scores.values())
    yield r"\begin{table}[!htbp]"
    yield r"\centering\small"
    yield rf"\caption{{{caption}." + rf" $^\dagger${OCR_NOTE}" * by_ocr + r"}\smallskip"
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield rf"\begin{{tabular}}{{l{'r' * len(metrics)}l}}"
    yield r"\toprule"
    yield _line(
        ["Model", *(f"{_name(one.name)} {latex_text(arrow(one.higher_is_better))}" for one in metrics), "Source"]
    )
    yield r"\midrule"
    for row in rows:
        lead = row.lead
        source = f"{'' if lead.own else 'quoted in '}{latex_text(paper_label(lead))}, p.~{lead.page}"
        yield _line([_name(model_label(lead)), *(_score(row, metric) for metric in metrics), source])
    yield r"\bottomrule"
    yield r"\end{tabular}}"
    yield r"\end{table}"


def _name(text: str) -> str:
    return latex_text(clipped(text, _LONGEST_NAME))


def _line(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _score(row: Row, metric: Metric) -> str:
    if not (result := row.scores.get(metric.name)):
        return "--"
    text = f"{result.score:f}".replace("-", "$-$")
    text = rf"\textbf{{{text}}}" if result.score == metric.best else text
    return text + (rf" $\pm$ {result.spread:f}" if result.spread is not None else "") + r"$^\dagger$" * result.ocr
