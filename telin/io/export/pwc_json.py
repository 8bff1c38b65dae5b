"""Papers with Code's evaluation tables. sota-extractor's loader rejects any field that its schema lacks."""

import json
from collections.abc import Iterator
from itertools import groupby

from telin.io.export.comparisons import Comparison, Row, comparisons
from telin.io.export.destination import BLANK_SEAL
from telin.io.export.findings import Findings
from telin.io.export.wording import conversion, model_label, plain

Json = dict[str, object]

_SOURCE_FIELDS = ("setting", "own", "paper", "title", "page", "table", "row", "col", "printed", "converted", "ocr")


def pwc_json(findings: Findings) -> bytes:
    tasks: list[Json] = [
        {
            "task": task,
            "description": "",
            "categories": [],
            "datasets": [_dataset(table, findings) for table in tables],
            "subtasks": [],
        }
        for task, tables in groupby(comparisons(findings), key=lambda table: table.task)
    ]
    tasks[-1]["description"] = BLANK_SEAL
    return _encoded(tasks)


def pwc_sources(findings: Findings) -> bytes:
    """The cell of each score. `sota_row` is its row's place in the dataset's `rows`, from 0."""
    sources = [
        {"task": table.task, "dataset": table.dataset, "sota_row": place, "model_name": model_label(row.lead)}
        | {"metric": metric, "score": f"{result.score:f}", "url": findings.sources[result.paper].url}
        | {name: getattr(result, name) for name in _SOURCE_FIELDS}
        for table in comparisons(findings)
        for place, row in enumerate(table.rows)
        for metric, result in row.scores.items()
    ]
    return _encoded({"sources": sources, "comment": BLANK_SEAL})


def _encoded(content: object) -> bytes:
    return (json.dumps(content, ensure_ascii=False, indent=2) + "\n").encode()


def _dataset(table: Comparison, findings: Findings) -> Json:
    sota = {"metrics": [metric.name for metric in table.metrics], "rows": [_row(row, findings) for row in table.rows]}
    return {
        "dataset": table.dataset,
        "description": "",
        "dataset_links": [],
        "dataset_citations": [],
        "sota": sota,
        "subdatasets": [],
    }


def _row(row: Row, findings: Findings) -> Json:
    """The paper fields name a model's own paper, so a baseline that is only quoted has none."""
    lead, source = row.lead, findings.sources[row.lead.paper]
    date = source.paper.date
    return {
        "model_name": model_label(lead),
        "metrics": {metric: f"{result.score:f}" for metric, result in row.scores.items()},
        "paper_title": (lead.title or lead.paper) if lead.own else "",
        "paper_url": source.url if lead.own else "",
        "paper_date": date if lead.own and date.count("-") == 2 else None,
        "code_links": [],
        "model_links": [{"title": title, "url": source.url} for title in _remarks(row)],
    }


def _remarks(row: Row) -> Iterator[str]:
    """The schema has no field for these, and a link's title is its one place for free text."""
    lead = row.lead
    if lead.setting:
        yield f"Setting: {plain(lead.setting)}"
    yield from (f"{plain(metric)}: {conversion(one)}" for metric, one in row.scores.items() if one.converted)
    yield (
        f"Printed in {plain(lead.title or lead.paper)}, p. {lead.page}, table {lead.table}" + ", read by OCR" * lead.ocr
    )
