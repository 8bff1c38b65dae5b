"""One table as the page shows it: what each number is taken to say, who said so, and what is in doubt."""

from collections.abc import Iterator
from typing import Any

from telin.io.export.wording import conversion
from telin.link.facts import BOARD_TYPES, NumberKey, PaperFacts
from telin.link.names import is_nameless, is_no_system
from telin.link.proposals import Doubted, Named, ProposedNumber, ProposedTable, dataset_name
from telin.link.propose.naming import GUESSED, REVIEWED
from telin.link.resolve import LEAST_COMPARISON, LEAST_CONFIDENCE, LEAST_NUMBER
from telin.link.unread import completed, is_turned
from telin.read.tables.numbers import cell_parts
from telin.records import Result
from telin.review.session import Session

View = dict[str, Any]

_SURE_OF_A_NAME = 0.8
_UNSURE_OF_AN_OWNER = (0.3, 0.85)
_MISREAD = {Doubted.CELL: "score", Doubted.HEAD: "dataset", Doubted.LABEL: "model"}


def table_view(session: Session, paper: str, number: int) -> View:
    subject, facts = session.subject(paper, number), session.facts.of(paper)
    table, read = subject.item.table, completed(subject.read, subject.item)
    found = session.linked.found(paper)
    results = {one.place[2:]: one for one in found.results if one.table == number}
    reasons = {one[2:5]: one.reason for one in found.rejections if one.table == number}
    numbers = []
    for one in read.numbers:
        key, result = NumberKey(number, one.row, one.col, one.part), results.get((one.row, one.col, one.part))
        by = facts.given_by.get(key, {})
        said = _result(result) if result else _no_result(one, read, key, facts, reasons.get(key[1:], one.rejected))
        is_checked = facts.ended_by.get(number) == "" or "standing" in by
        doubts = {} if is_checked or not result else dict(_doubts(one, read, result))
        is_confirmable = result and not (session.setting.taxonomy or one.doubts) and _is_confirmable(result, read)
        is_free = not read.lines[one.line].unranked and "standing" not in by
        numbers.append(
            said
            | {
                "place": key[1:],
                "printed": one.printed if len(cell_parts(one.printed)) == 1 else f"{one.value:f}",
                "by": by,
                "doubts": {field: why for field, why in doubts.items() if field not in by},
                "confirmable": bool(is_confirmable),
                "held_back": bool(is_confirmable and is_free and said["standing"] == "unranked"),
            }
        )
    return {
        "paper": paper,
        "number": number,
        "page": table.page,
        "caption": table.caption,
        "turned": is_turned(read),
        "cells": [[one.row, one.col, one.row_span, one.col_span, one.text] for one in table.cells],
        "headers": [
            {"place": one.place, "type": one.type or "", "labels": [label[:3] for label in one.labels]}
            for one in read.headers
        ],
        "numbers": numbers,
    }


def _result(result: Result) -> View:
    fields = ("task", "dataset", "metric", "setting", "model", "own", "best", "confidence")
    return {field: getattr(result, field) for field in fields} | {
        "standing": "ranked" if result.ranked else "unranked",
        "reason": result.remark,
        "score": f"{result.score:f}",
        "conversion": conversion(result),
        "complement": "complement" in result.converted,
        "sources": dict(zip(BOARD_TYPES, result.sources, strict=False)),
    }


def _no_result(number: ProposedNumber, read: ProposedTable, key: NumberKey, facts: PaperFacts, why: str) -> View:
    """The linker's names for what it takes for no score are noise, and are left out."""
    column, line = read.columns[number.column], read.lines[number.line]
    names = (column.task.text, dataset_name(column.benchmark.text, column.subset.text), column.metric.text)
    proposed = {kind: name * (not number.rejected) for kind, name in zip(BOARD_TYPES, names, strict=True)}
    return {
        **{kind.value: name for kind, name in (proposed | facts.names.get(key, {})).items()},
        "setting": facts.settings.get(key, number.setting * (not number.rejected)),
        "model": facts.models.get(key, line.model),
        "own": facts.own.get(key, line.own >= _UNSURE_OF_AN_OWNER[1]),
        "standing": "rejected",
        "reason": why,
        "score": "",
        "taken_out": key in facts.rejected,
    }


def _doubts(number: ProposedNumber, read: ProposedTable, result: Result) -> Iterator[tuple[str, str]]:
    """By field, in words that fit every number with that doubt. The later is the graver."""
    column, line = read.columns[number.column], read.lines[number.line]
    names = (("dataset", "benchmark", column.benchmark, 1), ("metric", "metric", column.metric, 2))
    weakest = min(column.benchmark, column.metric, key=lambda named: named.probability)
    for field, word, named, at in names:
        if not result.board[at]:
            yield field, f"No {word} was found"
        elif result.sources[at : at + 1] != (REVIEWED,) and not (result.ranked and column.on_board):
            is_blamed = named is weakest and column.confidence < LEAST_CONFIDENCE
            if why := _name_doubt(named, word, is_blamed):
                yield field, why
    if read.comparison >= LEAST_COMPARISON:
        if _UNSURE_OF_AN_OWNER[0] < line.own < _UNSURE_OF_AN_OWNER[1]:
            yield "own", "It is unclear whether the model is the paper's own"
        if not is_no_system(result.model) and (is_nameless(result.model) or (line.unranked and line.own < 0.5)):
            yield "model", "The label does not tell which model it is"
        if number.confidence < LEAST_NUMBER <= column.confidence:
            yield "score", "The number may be no score of its column"
    elif not result.ranked:
        yield "standing", "It looks like an ablation or an analysis, so it is not ranked"
    for doubt in number.doubts:
        yield _MISREAD[doubt.about], "A cell may have been misread"


def _name_doubt(named: Named, word: str, is_blamed: bool) -> str:
    if named.probability >= _SURE_OF_A_NAME and not is_blamed:
        return ""
    return f"The paper does not seem to name the {word}" if named.source in GUESSED else f"The {word} is uncertain"


def _is_confirmable(result: Result, read: ProposedTable) -> bool:
    """Whether "yes" may store its benchmark and metric: that must neither rank an ablation nor undo a conversion."""
    compares = read.comparison >= LEAST_COMPARISON and result.split != "train"
    return (
        bool(result.dataset and result.metric and (result.ranked or compares)) and "complement" not in result.converted
    )
