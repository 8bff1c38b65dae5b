"""Comparison tables in LaTeX, with booktabs."""

from collections.abc import Iterator, Sequence
from string import ascii_letters
from textwrap import wrap
from typing import TypeVar

from telin.io.export.comparisons import Comparison, Metric, Row, comparisons, results_of
from telin.io.export.destination import BLANK_SEAL
from telin.io.export.findings import Findings
from telin.io.export.latex_text import latex_text
from telin.io.export.wording import (
    CONVERTED_MARK,
    COST_HEADS,
    OCR_MARK,
    arrow,
    clipped,
    cost_text,
    costs_known,
    has_settings,
    model_label,
    notes,
    paper_label,
)
from telin.records import Result

ROWS_A_PAGE = 36
_METRICS_A_TABLE = 6
_FLOATS_HELD = 16
"""LaTeX stops when too many tables wait for a place."""
_LONGEST_NAME = 100
_HEAD_WIDTH = 12
MARKS = {OCR_MARK: r"$^\dagger$", CONVERTED_MARK: r"$^\ddagger$"}
SHRUNK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"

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
    return document([text for table in comparisons(findings) for text in _floats(table, findings)])


def document(floats: Sequence[str], ending: str = "") -> bytes:
    """`ending` is typeset only where the file is compiled by itself."""
    opening = _OPENING.replace(r"{\end{document}}", rf"{{{ending}\end{{document}}}}")
    body = "\n\n\\clearpage\n\n".join("\n\n".join(held) for held in parts(floats, _FLOATS_HELD))
    return f"{opening}\n\n{body}\n\n\\telinend\n% {BLANK_SEAL}\n".encode()


def parts(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """As few as will do, and of about one size."""
    count = -(-len(items) // most)
    return [items[len(items) * part // count : len(items) * (part + 1) // count] for part in range(count)]


def _floats(table: Comparison, findings: Findings) -> Iterator[str]:
    """A table that no page would hold goes on in the next."""
    caption, continued = ": ".join(map(name_text, filter(None, (table.dataset, table.task)))), ""
    for metrics in parts(table.metrics, _METRICS_A_TABLE):
        filled = [row for row in table.rows if any(metric.name in row.scores for metric in metrics)]
        for rows in parts(filled, ROWS_A_PAGE):
            yield "\n".join(_float(caption + continued, metrics, rows, findings))
            continued = " (continued)"


def _float(caption: str, metrics: Sequence[Metric], rows: Sequence[Row], findings: Findings) -> Iterator[str]:
    """Sources are letters, since a paper's own references are numbers."""
    papers = {row.lead.paper: row.lead for row in rows}
    letters = dict(zip(papers, ascii_letters, strict=False))
    results = results_of(rows)
    settings, costs = has_settings(results), costs_known((row.params, row.flops) for row in rows)
    yield r"\begin{table}[!htbp]"
    yield r"\centering\small"
    yield rf"\caption{{{caption}.}}\smallskip"
    yield SHRUNK
    yield rf"\begin{{tabular}}{{l{'l' * settings}{'r' * (len(costs) + len(metrics))}l}}"
    yield r"\toprule"
    yield table_line(
        ["Model", *["Setting"] * settings, *(COST_HEADS[cost] for cost in costs), *map(_head, metrics), "Source"]
    )
    yield r"\midrule"
    for row in rows:
        lead = row.lead
        source = f"{'' if lead.own else 'quoted in '}({letters[lead.paper]}), p.~{lead.page}"
        sizes = [cost_text(getattr(row, cost), cost) or "--" for cost in costs]
        system = [model_label(lead), *[lead.setting] * settings]
        yield table_line([*map(name_text, system), *sizes, *(_score(row, metric) for metric in metrics), source])
    yield r"\bottomrule"
    yield r"\end{tabular}}\par\smallskip\footnotesize"
    for paper, lead in papers.items():
        arxiv_id = findings.sources[paper].paper.arxiv_id
        yield f"({letters[paper]})~{latex_text(paper_label(lead) + f', arXiv:{arxiv_id}' * bool(arxiv_id))}."
    yield from (MARKS[mark] + note for mark, note in notes(results).items())
    yield r"\end{table}"


def _head(metric: Metric) -> str:
    text = f"{clipped(metric.name, _LONGEST_NAME)}\N{NO-BREAK SPACE}{arrow(metric.higher_is_better)}"
    lines = [latex_text(line) for line in wrap(text, _HEAD_WIDTH, break_long_words=False)]
    return lines[0] if len(lines) == 1 else r"\shortstack[r]{" + r"\\".join(lines) + "}"


def name_text(text: str) -> str:
    return latex_text(clipped(text, _LONGEST_NAME))


def table_line(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _score(row: Row, metric: Metric) -> str:
    if not (result := row.scores.get(metric.name)):
        return "--"
    return score_text(result, "textbf" * (result.score == metric.best))


def score_text(result: Result, style: str) -> str:
    """`style` is the name of a command, or empty."""
    text = f"{result.score:f}".replace("-", "$-$")
    text = rf"\{style}{{{text}}}" if style else text
    text += (rf" $\pm$ {result.spread:f}" if result.spread is not None else "") + MARKS[OCR_MARK] * result.ocr
    return text + f"{MARKS[CONVERTED_MARK]} ({name_text(result.printed)})" * bool(result.converted)
