"""A reviewer's names and own models, laid over what the linker chose and spread to where they also hold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from telin.link.knowledge.answers import Facts, NumberKey, PaperFacts
from telin.link.knowledge.headers import OURS
from telin.link.knowledge.lexicon import BOARD_TYPES, can_be_name
from telin.link.results.agreement import Spot, Ties
from telin.link.results.candidates import Candidate
from telin.link.results.columns import Column
from telin.link.results.learned.features import Vector
from telin.link.results.ownership import lowered
from telin.link.results.placement import Placed, Placement, looks_like_errors
from telin.link.results.study import Study
from telin.read.entities.words import name_key, name_words
from telin.records import EntityType

REVIEWED = "the review"
_SURE = 0.999
_ODDS_AGAINST_ANOTHERS_MODEL = 10

GivenNames = Mapping[Spot, Mapping[EntityType, str]]


def key_of(candidate: Candidate, table: int) -> NumberKey:
    return NumberKey(table, candidate.cell.row, candidate.cell.col, candidate.part)


def given_names(studies: Sequence[Study], facts: Facts) -> GivenNames:
    given: dict[Spot, dict[EntityType, str]] = {}
    for paper, study in enumerate(studies):
        if names := facts.of(study.name).names:
            order = {key: position for position, key in enumerate(names)}
            for number, column in enumerate(study.columns):
                keys = [key for one in column.candidates if (key := key_of(one, study.table_number(number))) in names]
                for key in sorted(keys, key=order.__getitem__):
                    given.setdefault(Spot(paper, number), {}).update(names[key])
    return given


def marked_lines(study: Study, facts: PaperFacts) -> dict[int, bool]:
    """Whether each line that the reviewer marked is the paper's own."""
    if not facts.own:
        return {}
    lines = {
        key_of(candidate, study.table_number(number)): study.line_numbers[candidate]
        for number, column in enumerate(study.columns)
        for candidate in column.candidates
    }
    return {lines[key]: own for key, own in facts.own.items() if key in lines}


def with_marks(studies: Sequence[Study], odds: Sequence[Vector], marks: Sequence[Mapping[int, bool]]) -> list[Vector]:
    """A mark holds for the same name in the paper's other tables; and one paper's own model is quoted in the others."""
    said = [
        {name_key(study.models[line]): own for line, own in marked.items()}
        for study, marked in zip(studies, marks, strict=True)
    ]
    claimed = {
        name_key(model)
        for study, marked in zip(studies, marks, strict=True)
        for line, own in marked.items()
        if own and can_be_name(model := study.models[line]) and not OURS.search(model)
    }
    if not any(said):
        return list(odds)
    changed = []
    for study, own, in_paper, marked in zip(studies, odds, said, marks, strict=True):
        keys = list(map(name_key, study.models))
        own = np.where([key in claimed for key in keys], lowered(own, _ODDS_AGAINST_ANOTHERS_MODEL), own)
        for line, key in enumerate(keys):
            if line in marked or (key and key in in_paper):
                own[line] = marked[line] if line in marked else _SURE * in_paper[key]
        changed.append(own)
    return changed


def _is_converted(column: Column, printed: str, wanted: str) -> bool:
    """A column of errors on a board of accuracies, or the reverse. If its numbers say otherwise, it was misnamed."""
    kinds = [{"accuracy", "error"}.intersection(name_words(metric)) for metric in (printed, wanted)]
    return all(kinds) and kinds[0] != kinds[1] and looks_like_errors(column.typical) == ("error" in kinds[0])


def with_names(papers: Sequence[Placed], given: GivenNames, ties: Ties, *, ranks: bool) -> list[Placed]:
    """Names as the reviewer typed them. A corrected one is also corrected where other papers print the same column,
    and a corrected task on the whole board."""
    if not given:
        return list(papers)
    spread: dict[Spot, dict[EntityType, str]] = {}
    tasks: dict[tuple[str, str, str], str] = {}
    for spot, names in given.items():
        if isinstance(before := papers[spot.paper].placements[spot.column], Placement):
            stays = all(
                names.get(kind, old) == old for kind, old in zip(BOARD_TYPES[1:], before.board[1:], strict=True)
            )
            if EntityType.TASK in names and stays and not before.unranked:
                tasks[before.board] = names[EntityType.TASK]
            for other in (other for other, shared in ties.get(spot, {}).items() if shared > 1):
                if isinstance(theirs := papers[other.paper].placements[other.column], Placement):
                    same = (
                        kind
                        for kind, one, two in zip(BOARD_TYPES, before.board, theirs.board, strict=True)
                        if one == two
                    )
                    spread.setdefault(other, {}).update({kind: names[kind] for kind in same if kind in names})

    def named(spot: Spot, one: Placement | str) -> Placement | str:
        names = {EntityType.TASK: tasks[one.board]} if isinstance(one, Placement) and one.board in tasks else {}
        names |= spread.get(spot, {}) | dict(given.get(spot, {}))
        if not names:
            return one
        if isinstance(one, str):
            one = Placement("", "", "", papers[spot.paper].study.columns[spot.column].split, 0, ("", "", ""))
        task, dataset, metric = (names.get(kind, old) for kind, old in zip(BOARD_TYPES, one.board, strict=True))
        first, second, third = (
            REVIEWED if kind in names else old for kind, old in zip(BOARD_TYPES, one.sources, strict=True)
        )
        confirmed = {EntityType.DATASET, EntityType.METRIC} <= given.get(spot, {}).keys()
        unknown = "" if dataset and metric else f"its {'metric' if dataset else 'dataset'} is unknown"
        return replace(
            one,
            task=task,
            dataset=dataset,
            metric=metric,
            confidence=1.0 if confirmed else max(one.confidence, 0.5),
            sources=(first, second, third),
            unranked=unknown if ranks else one.unranked,
            confirmed=confirmed,
            complement=ranks and _is_converted(papers[spot.paper].study.columns[spot.column], one.metric, metric),
        )

    return [
        replace(placed, placements=[named(Spot(paper, column), one) for column, one in enumerate(placed.placements)])
        for paper, placed in enumerate(papers)
    ]
