"""A paper's placed columns to its results, with the reason for each number that gives none."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from telin.link.knowledge.aliases import Aliases
from telin.link.knowledge.answers import PaperFacts
from telin.link.results.candidates import Candidate
from telin.link.results.corrections import key_of
from telin.link.results.entries import ChosenEntry, choose_entries, find_contenders
from telin.link.results.learned import Linker, Question
from telin.link.results.learned.features import Vector
from telin.link.results.placement import Placed, Placement, Score, scaled
from telin.link.thresholds import SETTINGS
from telin.records import Cell, Result

_CONFIDENCE_DECIMALS = 3


@dataclass(frozen=True, slots=True)
class Verdict:
    """What became of one number."""

    table: int
    candidate: Candidate | None = field(compare=False)
    cell: Cell
    result: Result | None
    reason: str
    """Why it gives no result, or stands on no board, or is not the paper's entry. Empty where there is no such why."""
    sources: tuple[str, str, str] | None = None


@dataclass(frozen=True)
class Judged:
    verdicts: list[Verdict]
    """By table, row and column."""
    doubts: Mapping[int, float]
    """For each table, about how many of the paper's entries it holds that are now missing or wrong."""


@dataclass(frozen=True)
class Owners:
    odds: Vector
    """For each line, the probability that it is the paper's own."""
    marked: Mapping[int, bool]


def judge(
    placed: Placed, owners: Owners, facts: PaperFacts, question: Question, linker: Linker, aliases: Aliases
) -> Judged:
    scores = paper_scores(placed, facts)
    confirmed = {line for line, own in owners.marked.items() if own}
    contenders = find_contenders(placed, scores, owners.odds, confirmed)
    least = SETTINGS.least_open_entry if question is Question.OPEN_ENTRY else 0
    entries = choose_entries(contenders, linker.answer(question, contenders.features), least)
    verdicts = [
        Verdict(table.labelled.item.number, None, cell, None, why)
        for table in (*placed.study.tables, *placed.study.empty_tables)
        for cell, why in table.rejections.items()
    ]
    verdicts += _verdicts(placed, scores, owners.odds, entries, facts, aliases)
    verdicts.sort(key=lambda verdict: (verdict.table, verdict.cell.row, verdict.cell.col))
    return Judged(verdicts, _doubts(placed, owners.odds, entries))


def paper_scores(placed: Placed, facts: PaperFacts) -> dict[Candidate, Score | str]:
    """Each number on its board's scale, or why it is no score."""
    scores: dict[Candidate, Score | str] = {}
    for number, (column, placement) in enumerate(zip(placed.study.columns, placed.placements, strict=True)):
        table = placed.study.table_number(number)
        for candidate in column.candidates:
            key = key_of(candidate, table)
            if table in facts.no_results or key in facts.rejected:
                scores[candidate] = "the review rejected " + ("it" if key in facts.rejected else "its table")
            elif isinstance(placement, str):
                scores[candidate] = placement
            else:
                scores[candidate] = (
                    (facts.scores[key], None) if key in facts.scores else scaled(candidate, column, placement)
                )
    return scores


def _verdicts(
    placed: Placed,
    scores: Mapping[Candidate, Score | str],
    own: Vector,
    entries: Mapping[tuple[str, str, str], ChosenEntry],
    facts: PaperFacts,
    aliases: Aliases,
) -> Iterator[Verdict]:
    study = placed.study
    for number, (column, placement) in enumerate(zip(study.columns, placed.placements, strict=True)):
        item = study.tables[study.table_of_column[number]].labelled.item
        for candidate in column.candidates:
            if isinstance(score := scores[candidate], str) or isinstance(placement, str):
                yield Verdict(item.number, candidate, candidate.cell, None, str(score))
                continue
            line = study.line_numbers[candidate]
            odds = float(own[line])
            is_own = odds >= SETTINGS.least_own
            entry = entries.get(placement.board) if is_own and not placement.unranked else None
            best = entry is not None and entry.enters and entry.contender.candidate is candidate
            confidence = entry.confidence if entry and best else placement.confidence * (odds if is_own else 1 - odds)
            task, dataset, metric = map(aliases.restored, placement.board)
            result = Result(
                paper=study.name,
                title=study.prose.paper.title,
                task=task,
                dataset=dataset,
                metric=metric,
                score=score[0],
                model=facts.models.get(key_of(candidate, item.number)) or aliases.restored(study.models[line]),
                own=is_own,
                confidence=round(float(confidence), _CONFIDENCE_DECIMALS),
                split=placement.split,
                spread=score[1],
                printed=candidate.cell.text,
                page=item.table.page,
                table=item.number,
                row=candidate.cell.row,
                col=candidate.cell.col,
                higher_is_better=bool(placement.higher_is_better),
                ranked=not placement.unranked,
                best=best,
                ocr=item.table.page in study.prose.paper.ocr_pages,
            )
            reason = placement.unranked or (entry.why_not(candidate) if entry else "")
            yield Verdict(item.number, candidate, candidate.cell, result, reason, placement.sources)


def _doubts(placed: Placed, own: Vector, entries: Mapping[tuple[str, str, str], ChosenEntry]) -> dict[int, float]:
    study, doubts = placed.study, defaultdict[int, float](float)
    for number, (column, placement) in enumerate(zip(study.columns, placed.placements, strict=True)):
        entry = entries.get(placement.board) if isinstance(placement, Placement) and not placement.unranked else None
        if entry and not entry.confirmed:
            # The odds of this column's numbers, less those of the one that is entered already.
            entered = entry.odds if entry.enters and entry.contender.column == number else 0
            doubts[study.table_number(number)] += min(1.0, entry.column_odds.get(number, 0)) * (1 - entered)
        elif not entry:
            owned = max(float(own[study.line_numbers[candidate]]) for candidate in column.candidates)
            doubts[study.table_number(number)] += float(placed.score_odds[number]) * owned / 4
    return dict(doubts)
