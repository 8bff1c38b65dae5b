"""Comparison tables in GitHub's Markdown."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from telin.io.export.comparisons import Comparison, Metric, Row, comparisons, results_of
from telin.io.export.destination import BLANK_SEAL
from telin.io.export.findings import Findings
from telin.io.export.wording import arrow, has_settings, marks, model_label, notes, paper_label, plain, score_text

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
    results = results_of(table.rows)
    settings = has_settings(results)
    yield _line(["Model", *["Setting"] * settings, *heads, "Source"])
    yield _line(["---", *["---"] * settings, *["---:"] * len(heads), "---"])
    for row in table.rows:
        scores = [_score(row, metric) for metric in table.metrics]
        system = [model_label(row.lead), *[row.lead.setting] * settings]
        yield _line([*map(escaped, system), *scores, _source(row, findings)])
    for mark, note in notes(results).items():
        yield from ("", f"{mark} {note}")


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _score(row: Row, metric: Metric) -> str:
    if not (result := row.scores.get(metric.name)):
        return "–"
    text = f"**{score_text(result)}**" if result.score == metric.best else score_text(result)
    return f"{text} {escaped(marks(result))}".rstrip()


def _source(row: Row, findings: Findings) -> str:
    lead = row.lead
    name, url = escaped(paper_label(lead)), findings.sources[lead.paper].url
    return f"{'' if lead.own else 'quoted in '}{f'[{name}]({url})' if url else name}, p. {lead.page}"
