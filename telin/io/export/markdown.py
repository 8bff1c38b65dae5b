"""Comparison tables in GitHub's Markdown."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from telin.io.export.comparisons import Comparison, Metric, Row, comparisons
from telin.io.export.destination import BLANK_SEAL
from telin.io.export.findings import Findings
from telin.io.export.wording import OCR_NOTE, arrow, model_label, paper_label, plain, score_text

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def markdown(findings: Findings) -> bytes:
    lines = ["# Leaderboards", "", "↑ higher is better, ↓ lower is better. The best score is in bold."]
    for task, tables in groupby(comparisons(findings), key=lambda table: table.task):
        lines += ["", f"## {escaped(task) or 'Task not known'}"]
        for table in tables:
            lines += ["", f"### {escaped(table.dataset)}", "", *_table(table, findings)]
    return "\n".join([*lines, "", f"<!-- {BLANK_SEAL} -->", ""]).encode()


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|~$#{}&<>]", lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), plain(text))


def _table(table: Comparison, findings: Findings) -> Iterator[str]:
    heads = [f"{escaped(metric.name)} {arrow(metric.higher_is_better)}" for metric in table.metrics]
    yield _line(["Model", *heads, "Source"])
    yield _line(["---", *["---:"] * len(heads), "---"])
    for row in table.rows:
        scores = [_score(row, metric) for metric in table.metrics]
        yield _line([escaped(model_label(row.lead)), *scores, _source(row, findings)])
    if any(result.ocr for row in table.rows for result in row.scores.values()):
        yield from ("", f"† {OCR_NOTE}")


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _score(row: Row, metric: Metric) -> str:
    if not (result := row.scores.get(metric.name)):
        return "–"
    return (f"**{score_text(result)}**" if result.score == metric.best else score_text(result)) + " †" * result.ocr


def _source(row: Row, findings: Findings) -> str:
    lead = row.lead
    name, url = escaped(paper_label(lead)), findings.sources[lead.paper].url
    return f"{'' if lead.own else 'quoted in '}{f'[{name}]({url})' if url else name}, p. {lead.page}"
