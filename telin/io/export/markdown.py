"""Comparison tables in GitHub's Markdown."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from telin.io.export.comparisons import Comparison, Metric, Row, comparisons, results_of
from telin.io.export.destination import BLANK_SEAL
from telin.io.export.findings import Findings
from telin.io.export.wording import (
    COST_HEADS,
    arrow,
    cost_text,
    costs_known,
    has_settings,
    marks,
    model_label,
    notes,
    paper_label,
    plain,
    score_text,
)
from telin.records import Result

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
    costs = costs_known((row.params, row.flops) for row in table.rows)
    heads = [*(COST_HEADS[cost] for cost in costs), *heads]
    yield table_line(["Model", *["Setting"] * settings, *heads, "Source"])
    yield table_line(["---", *["---"] * settings, *["---:"] * len(heads), "---"])
    for row in table.rows:
        scores = [_score(row, metric) for metric in table.metrics]
        sizes = [cost_text(getattr(row, cost), cost) or "–" for cost in costs]
        system = [model_label(row.lead), *[row.lead.setting] * settings]
        yield table_line([*map(escaped, system), *sizes, *scores, _source(row, findings)])
    for mark, note in notes(results).items():
        yield from ("", f"{mark} {note}")


def table_line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _score(row: Row, metric: Metric) -> str:
    if not (result := row.scores.get(metric.name)):
        return "–"
    text = f"**{score_text(result)}**" if result.score == metric.best else score_text(result)
    return f"{text} {escaped(marks(result))}".rstrip()


def _source(row: Row, findings: Findings) -> str:
    return f"{'' if row.lead.own else 'quoted in '}{paper_link(row.lead, findings)}, p. {row.lead.page}"


def paper_link(result: Result, findings: Findings) -> str:
    name, url = escaped(paper_label(result)), findings.sources[result.paper].url
    return f"[{name}]({url})" if url else name
