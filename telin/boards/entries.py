"""Placed numbers to results: which stand on their board, and which is each paper's best there."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from telin.boards.scale import Family, Ruling, scaled
from telin.link.answers import Placed
from telin.link.resolve import LEAST_NUMBER
from telin.records import DOUBTED_NUMBER, Paper, Rejection, Result

_LEAST_OWN = 0.7
LEAST_ENTRY = 0.06
_CONFIDENCE_DECIMALS = 3


def as_results(
    placed: Sequence[Placed], paper: Paper, rulings: Mapping[Family, Ruling]
) -> tuple[list[Result], list[Rejection]]:
    """Of one paper, whose text and cells are not needed."""
    results, rejections, rivals = list[Result](), [], defaultdict(list)
    for one in placed:
        number, line = one.number, one.line
        if number.rejected:
            rejections.append(Rejection(one.paper, one.table, number.row, number.col, number.part, number.rejected))
            continue
        ruling = rulings[one.placement.task, one.placement.dataset]
        placement = ruling.applied_to(one.placement)
        scale, page = ruling.scales[placement.metric], paper.tables[one.table - 1].table.page
        score = scaled(one if placement is one.placement else one._replace(placement=placement), scale)
        unranked = placement.unranked or line.unranked or (score if isinstance(score, str) else "")
        if not unranked and not placement.listed and number.confidence < LEAST_NUMBER:
            unranked = DOUBTED_NUMBER
        value, spread, converted = (number.value, number.spread, "") if isinstance(score, str) else score
        result = Result(
            one.paper,
            paper.title,
            *placement.board,
            score=value,
            model=line.model,
            own=line.own >= _LEAST_OWN,
            confidence=round(number.confidence, _CONFIDENCE_DECIMALS),
            split=placement.column.split,
            spread=spread,
            printed=number.printed,
            page=page,
            table=one.table,
            row=number.row,
            col=number.col,
            higher_is_better=scale.higher_is_better,
            ranked=not unranked,
            ocr=page in paper.ocr_pages,
            setting=number.setting,
            params=line.params,
            flops=line.flops,
            converted=converted,
            part=number.part,
            remark=unranked,
            sources=placement.sources,
        )
        if result.ranked and result.own:
            rivals[result.board].append((len(results), one))
        results.append(result)
    for own in rivals.values():
        index, one = max(own, key=lambda rival: _claim(rival[1], results[rival[0]]))
        if one.placement.listed and not one.placement.confirmed and one.number.entry < LEAST_ENTRY:
            results[index] = replace(results[index], remark="the paper is unlikely to claim a result on this board")
        else:
            results[index] = replace(results[index], best=True)
    return results, rejections


def _claim(one: Placed, result: Result) -> tuple[bool, bool, bool, float, Decimal, float]:
    """Under a taxonomy a reviewer's word comes first, then what papers enter on such boards. Else the score."""
    entry = 0 if one.placement.confirmed else one.number.entry
    return (
        one.by_person,
        one.placement.confirmed and bool(one.placement.listed),
        one.claimed,
        entry,
        result.score if result.higher_is_better else -result.score,
        result.confidence,
    )
