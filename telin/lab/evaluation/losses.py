"""Where each missed gold row was lost, and why each false row is false."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from telin.lab.evaluation.results import Claim, Claims
from telin.link.names import name_key
from telin.read.arxiv_ids import unversioned
from telin.read.tables.numbers import parse_numbers
from telin.records import Paper, Result
from telin.run.link import Linked

_FIFTHS = 5


class Stage(StrEnum):
    """In the order in which a number passes them."""

    TABLE_NOT_FOUND = "table not found"
    CELL_MISREAD = "cell misread"
    TABLE_REJECTED = "table rejected"
    TASK = "task"
    DATASET = "dataset"
    METRIC = "metric"
    NOT_OWN = "not own"
    ANOTHER_VALUE = "another value chosen"
    SCALE = "scale"
    NOT_IN_GOLD = "board not in gold"
    """Only of a false row. The gold is incomplete, so many of these are true."""


@dataclass(frozen=True)
class Loss:
    paper: str
    missed: bool
    """A gold row that was not found; otherwise a row that the gold lacks."""
    entry: Claim
    stage: Stage
    detail: str


def entry_of(result: Result) -> Claim:
    return Claim(*result.board, result.score)


def printed_forms(score: Decimal, *, converted: bool) -> set[Decimal]:
    """How a table may print a score, or its complement."""
    if converted:
        score = (1 if score <= 1 else 100) - score
    return {score, score.scaleb(2) if score <= 1 else score.scaleb(-2)}


def find_losses(papers: Mapping[str, Paper], linked: Linked, gold: Claims) -> Iterator[Loss]:
    names = {unversioned(name): name for name in sorted(papers)}
    for paper, wanted in sorted(gold.items()):
        name = names.get(paper, "")
        results = [one for one in linked.results if one.paper == name]
        rejected = {(one.table, one.row, one.col): one.reason for one in linked.rejections if one.paper == name}
        best = {entry_of(one): one for one in results if one.best}
        for entry in sorted(wanted - best.keys()):
            yield Loss(paper, True, entry, *_missed(entry, papers.get(name), results, rejected))
        for entry in sorted(best.keys() - wanted):
            yield Loss(paper, False, entry, _cause(entry, wanted), _where(best[entry]))


def precision_by_confidence(best: Sequence[Result], gold: Claims) -> list[tuple[float, float]]:
    """For each fifth of the rows, from the least confident: its lowest confidence, and its precision in percent."""
    rows = sorted((one for one in best if unversioned(one.paper) in gold), key=lambda one: one.confidence)
    fifths = (rows[len(rows) * part // _FIFTHS : len(rows) * (part + 1) // _FIFTHS] for part in range(_FIFTHS))
    return [
        (fifth[0].confidence, 100 * sum(entry_of(one) in gold[unversioned(one.paper)] for one in fifth) / len(fifth))
        for fifth in fifths
        if fifth
    ]


def _forms(score: Decimal) -> set[Decimal]:
    return printed_forms(score, converted=False) | printed_forms(score, converted=True)


def _missed(
    entry: Claim, paper: Paper | None, results: Sequence[Result], rejected: Mapping[tuple[int, int, int], str]
) -> tuple[Stage, str]:
    """A number may stand in several cells; the one that came furthest counts."""
    if not paper:
        return Stage.TABLE_NOT_FOUND, "the paper was not read"
    forms = _forms(entry.score)
    fates = [_fate(entry, result) for result in results if result.score in forms]
    for item in paper.tables:
        for cell in item.table.cells:
            reason = rejected.get((item.number, cell.row, cell.col))
            if reason and any(Decimal(number.value) in forms for number in parse_numbers(cell.text)):
                fates.append((Stage.TABLE_REJECTED, f"table {item.number}: {reason}"))
            elif f"{entry.score:f}" in cell.text.replace(",", ""):
                fates.append((Stage.CELL_MISREAD, f"table {item.number}: '{cell.text}' is in no tuple"))
    return max(fates, key=lambda fate: list(Stage).index(fate[0]), default=(Stage.TABLE_NOT_FOUND, "no cell has it"))


def _fate(entry: Claim, result: Result) -> tuple[Stage, str]:
    detail = "; ".join(filter(None, (_where(result), " / ".join(result.board), result.remark)))
    if not result.ranked and result.board != entry[:3]:
        # It has the paper's own spellings, so it is the name least like the gold's that kept it off the board.
        unlike = (
            stage
            for stage, index in ((Stage.DATASET, 1), (Stage.METRIC, 2))
            if not _alike(result.board[index], entry[index])
        )
        return next(unlike, Stage.TASK), detail
    stage = _first_wrong_name(result.board, entry[:3]) if result.ranked else Stage.TABLE_REJECTED
    return stage or (
        Stage.NOT_OWN if not result.own else Stage.ANOTHER_VALUE if not result.best else Stage.SCALE
    ), detail


def _alike(one: object, other: object) -> bool:
    short, long = sorted((name_key(str(one)), name_key(str(other))), key=len)
    return bool(short) and short in long


def _first_wrong_name(got: Sequence[str], wanted: Sequence[str]) -> Stage | None:
    stages = (Stage.TASK, Stage.DATASET, Stage.METRIC)
    return next((stage for stage, one, other in zip(stages, got, wanted, strict=True) if one != other), None)


def _cause(entry: Claim, wanted: set[Claim]) -> Stage:
    same_number = sorted(other for other in wanted if other.score in _forms(entry.score))
    if any(other[:3] == entry[:3] for other in wanted):
        return Stage.SCALE if any(other[:3] == entry[:3] for other in same_number) else Stage.ANOTHER_VALUE
    return (same_number and _first_wrong_name(entry[:3], same_number[0][:3])) or Stage.NOT_IN_GOLD


def _where(result: Result) -> str:
    return f"table {result.table}, row {result.row}, column {result.col}: {result.model}"
