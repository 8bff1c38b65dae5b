"""What the page shows, as plain data."""

from collections import defaultdict
from typing import Any

from telin.io.export.wording import conversion
from telin.read.tables.numbers import parse_numbers
from telin.records import Box, Rejection, Result, Table, enclosing
from telin.review.session import Session

View = dict[str, Any]

MOST_BOARDS_SHOWN = 60
_MARGIN_POINTS = 8


def shown_box(table: Table) -> Box:
    """The table with its caption."""
    box = enclosing([table.box, *filter(None, [table.caption_box])])
    margin = _MARGIN_POINTS
    return Box(max(box.left - margin, 0), max(box.top - margin, 0), box.right + margin, box.bottom + margin)


def state_view(session: Session, stay: tuple[str, int] | None = None) -> View:
    """The table to stay on, or else the next in the queue."""
    waiting = session.waiting()
    paper, table = stay or ((waiting[0].paper, waiting[0].table) if waiting else ("", 0))
    why = next((one.why for one in waiting if (one.paper, one.table) == (paper, table)), "It is not in the queue.")
    return {
        "waiting": len(waiting),
        "done": sum(len(facts.done) for facts in session.facts.papers.values()),
        "unfit": len(session.facts.unfit),
        "table": _table_view(session, paper, table) | {"why": why} if paper else None,
    }


def _table_view(session: Session, paper: str, number: int) -> View:
    subject = session.subject(paper, number)
    table, box = subject.item.table, shown_box(subject.item.table)
    headers = {
        (label.row, label.col): {"type": one.type or "", "role": one.place, "confirmed": one.confirmed}
        for one in (subject.read.headers if subject.read else ())
        for label in one.labels
        if one.type or not parse_numbers(label.text)
    }
    numbers = defaultdict(list)
    judged: list[Result | Rejection] = [*session.linked.results, *session.linked.rejections]
    for one in judged:
        if (one.paper, one.table) == (paper, number):
            numbers[one.row, one.col].append(_number_view(one))
    cells = [
        {
            "row": cell.row,
            "col": cell.col,
            "rowSpan": cell.row_span,
            "colSpan": cell.col_span,
            "text": cell.text,
            "bold": cell.bold,
            "header": headers.get((cell.row, cell.col)),
            "numbers": sorted(numbers[cell.row, cell.col], key=lambda view: view["part"] or 0),
            "box": cell.box and _as_shares(cell.box, box),
        }
        for cell in table.cells
    ]
    title = session.collection.papers[paper].title
    return {
        "paper": paper,
        "title": title,
        "number": number,
        "page": table.page,
        "caption": table.caption,
        "cells": cells,
    }


def _as_shares(inner: Box, outer: Box) -> list[float]:
    """Left, top, width and height."""
    left, top = (inner.left - outer.left) / outer.width, (inner.top - outer.top) / outer.height
    return [left, top, inner.width / outer.width, inner.height / outer.height]


def _number_view(one: Result | Rejection) -> View:
    if isinstance(one, Rejection):
        return {"part": one.part, "reason": one.reason, "result": None}
    return {"part": one.part, "reason": one.remark, "result": _result_view(one)}


def _result_view(result: Result) -> View:
    fields = (
        "paper",
        "task",
        "dataset",
        "metric",
        "model",
        "setting",
        "own",
        "best",
        "ranked",
        "confidence",
        "table",
        "row",
        "col",
    )
    return {name: getattr(result, name) for name in fields} | {
        "score": f"{result.score:f}",
        "conversion": conversion(result),
    }


def boards_view(session: Session, query: str) -> View:
    """The boards that have every word of the query in their names, models, settings or papers; the largest first."""
    words, found = query.casefold().split(), []
    for board in sorted(session.linked.leaderboards, key=lambda board: -len(board.entries)):
        results = [entry.result for entry in board.entries]
        text = " ".join((*results[0].board, *(f"{one.model} {one.setting} {one.paper}" for one in results))).casefold()
        if all(word in text for word in words):
            found.append(board)
    shown = [
        [_result_view(one.result) | {"rank": one.rank} for one in board.entries] for board in found[:MOST_BOARDS_SHOWN]
    ]
    return {"matching": len(found), "boards": shown}


def names_view(session: Session) -> View:
    """The boards whose names complete what a reviewer types."""
    taxonomy = session.setting.taxonomy
    boards = [board.names for board in taxonomy.boards] if taxonomy else {one.board for one in session.linked.results}
    return {"boards": sorted(boards)}
