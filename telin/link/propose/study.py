"""A paper's tables with all that was chosen for them, and the proposal that sums it up."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from statistics import median_high

from telin.link.catalogue import SHARE
from telin.link.names import Field, is_no_system, name_key
from telin.link.proposals import (
    Named,
    OnBoard,
    Proposal,
    ProposedColumn,
    ProposedHeader,
    ProposedLabel,
    ProposedLine,
    ProposedNumber,
    ProposedTable,
)
from telin.link.propose.columns import Grid, Line, Value, odd_units
from telin.link.propose.costs import Costs, costs_of, is_cost
from telin.link.propose.doubts import doubts_of, faulty_numbers
from telin.link.propose.frames import Label
from telin.link.propose.naming import IN_LABELS, REVIEWED, Naming, may_be_negative, may_hold_scores, uses_for
from telin.link.propose.surroundings import IN_CAPTION, Surroundings
from telin.link.propose.text import PaperText
from telin.link.settings import VOTING, spelled_setting
from telin.link.vocabulary import CHANGES, NO_NAME, TYPES, WEAKENED, WHOLE
from telin.records import EntityType, Role

_DESCRIBES = re.compile(
    r"(?!.*(?:result|perform|effect|impact|sensitiv|ablat|analy|stud|search|tuning|compar|different|accura))"
    r"(?:\S+ ){0,4}(?:statistics|hyper-? ?parameters)"
    r"|(?!.*(?:accura|perform|scores?\b))(?:\S+ ){0,3}(?:run(?:ning)? ?|inference |training )times?\b",
    re.IGNORECASE,
)
_A_VALUE = re.compile(r"\S{1,2} ?= ?[\d.]+")
_LEAST_SCORE = 0.12
"""The probability from which a number is listed as a result."""


@dataclass(eq=False)
class StudiedTable:
    around: Surroundings
    namings: Sequence[Naming]
    rejected: Mapping[Naming, str] = field(default_factory=dict)
    namesakes: set[Line] = field(default_factory=set)
    comparison: float = 0.0


@dataclass(eq=False)
class Study:
    text: PaperText
    tables: Sequence[StudiedTable]
    without_numbers: Sequence[Grid]
    on_boards: dict[Naming, OnBoard] = field(default_factory=dict)
    entries: dict[Value, float] = field(default_factory=dict)


def setting_of(value: Value, naming: Naming) -> str:
    """Where a table marks the numbers that took a vote, its caption speaks of those and not of the rest."""
    if not (chosen := [one.name for one in naming.chosen[Field.SETTING]]):
        return spelled_setting(value.settings) if value.settings else ""
    if any(name.base == VOTING for name in chosen) and any(map(_took_a_vote, naming.around.grid.lines)):
        chosen = [name for name in chosen if name.base != VOTING]
    return spelled_setting([*chosen, *value.settings])


def _took_a_vote(line: Line) -> bool:
    stated = (name.base for value in line.values for name in value.settings)
    return VOTING in stated or VOTING in line.text.lower()


def subset_of(naming: Naming) -> str:
    return " ".join(one.name.text for one in naming.chosen[Field.SUBSET])


def direction(naming: Naming) -> bool:
    metric = naming.glossary.metric(naming.name(Field.METRIC))
    cues = (naming.column.arrow, metric.higher_is_better if metric else None, naming.column.bolded, True)
    return next(cue for cue in cues if cue is not None)


@lru_cache(maxsize=64)
def _only_describes(caption: str) -> bool:
    return bool(_DESCRIBES.match(caption))


def rejection(naming: Naming, siblings: Sequence[Naming]) -> str:
    """Why a column holds no scores of a benchmark, where that needs no weighing."""
    column, chosen = naming.column, naming.chosen[Field.BENCHMARK]
    if is_cost(column) and not any(
        one.source == REVIEWED or (one.span and one.name.listed) for one in naming.chosen[Field.METRIC]
    ):
        return "it is a size or a cost"
    if (
        _only_describes(naming.around.caption)
        and not any(one.name.field is Field.METRIC for one in column.found)
        and not any(one.source == REVIEWED for one in (*chosen, *naming.chosen[Field.METRIC]))
    ):
        return "its table holds statistics, hyper-parameters or times"
    if column.says_whole:
        others = {
            one.name
            for other in siblings
            if other is not naming
            for one in other.chosen[Field.BENCHMARK]
            if one.span and not WHOLE.fullmatch(other.column.text[slice(*one.span)])
        }
        named = bool(chosen) and (
            chosen[0].name.listed or bool(name_key(WHOLE.sub("", NO_NAME.sub("", chosen[0].name.text))))
        )
        its_own = named and (
            chosen[0].span
            or (chosen[0].name not in others and chosen[0].name.listed and chosen[0].source == IN_CAPTION)
        )
        if len(others) > 1 and not its_own:
            return "it is an average over several benchmarks"
    return ""


def as_proposal(study: Study) -> Proposal:
    costs = costs_of([table.around.grid for table in study.tables])
    tables = [_table(table, study, costs) for table in study.tables]
    tables += [
        ProposedTable(
            grid.frame.item.number,
            0,
            _headers(grid),
            (),
            (),
            (),
            _unread(grid),
            len(grid.faults),
        )
        for grid in study.without_numbers
    ]
    namings = (naming for table in study.tables for naming in table.namings)
    unlisted = {
        one.name.key
        for naming in namings
        for field in (Field.BENCHMARK, Field.METRIC)
        for one in naming.ranked[field]
        if not one.name.listed
    }
    return Proposal(tuple(sorted(tables, key=lambda table: table.number)), frozenset(unlisted))


def _table(table: StudiedTable, study: Study, costs: Mapping[Line, Costs]) -> ProposedTable:
    grid = table.around.grid
    lines = {line: index for index, line in enumerate(grid.lines)}
    numbers = []
    for index, naming in enumerate(table.namings):
        odd, metric = odd_units(naming.column), naming.glossary.metric(naming.name(Field.METRIC))
        low, high = metric.bounds if metric else (-float("inf"), float("inf"))
        for value in naming.column.values:
            unit, rejected = value.number.unit.strip("%"), table.rejected.get(naming, "")
            if value in odd or (unit and metric and metric.range == SHARE):
                rejected = rejected or "its unit is not that of the scores beside it"
            elif metric and not (low <= value.size <= high or (high == 1 and 100 * low <= value.size <= 100)):
                rejected = rejected or f"it lies outside the range of {metric.name.replace('#', 'k')}"
            elif value.is_score < _LEAST_SCORE and not _is_stated_with_signs(naming):
                rejected = rejected or "it does not look like a score"
            numbers.append(
                ProposedNumber(
                    value.cell.row,
                    value.cell.col,
                    value.part,
                    lines[value.line],
                    index,
                    Decimal(value.number.value),
                    Decimal(value.number.spread) if value.number.spread else None,
                    value.cell.text,
                    setting_of(value, naming),
                    value.confidence,
                    rejected,
                    study.entries.get(value, 0.0),
                    doubts_of(value, grid, study.text.paper),
                )
            )
    return ProposedTable(
        grid.frame.item.number,
        table.comparison,
        _headers(grid),
        tuple(_column(naming, table, study) for naming in table.namings),
        tuple(ProposedLine(line.model, line.own, *costs[line], _unranked(line, table)) for line in grid.lines),
        tuple(sorted(numbers, key=lambda one: (one.row, one.col, one.part))),
        _unread(grid),
        len(grid.faults),
    )


def _is_stated_with_signs(naming: Naming) -> bool:
    """Negative numbers look like changes, but not under a benchmark's name and a stated metric that has them."""
    return (
        any(value.size < 0 for value in naming.column.values)
        and may_be_negative(naming.glossary, naming.name(Field.METRIC))
        and any(one.source in (IN_LABELS, IN_CAPTION) for one in naming.chosen[Field.METRIC])
        and any(one.span and one.name.listed for one in naming.chosen[Field.BENCHMARK])
        and not CHANGES.search(naming.column.text)
    )


def _unranked(line: Line, table: StudiedTable) -> str:
    if is_no_system(line.model) or any(is_no_system(label.text) for label in line.labels[-1:]):
        return "people, chance and oracles are not ranked"
    if not any(map(str.isalpha, line.model)) or _A_VALUE.fullmatch(line.model):
        return "its line names no model"
    if line in table.namesakes:
        return "nothing tells its model from another line's"
    if (
        WEAKENED.search(line.model)
        and line.own >= 0.5
        and (line.features["variant"] or line.features["extends_another"])
    ):
        return "its line is an ablation"
    return ""


def _column(naming: Naming, table: StudiedTable, study: Study) -> ProposedColumn:
    def named(field: Field, listed: bool) -> Named:
        return next(
            (
                Named(one.name.text, one.name.key, one.source, round(one.probability, 3), listed and one.name.listed)
                for one in naming.chosen[field]
            ),
            Named(),
        )

    column, subsets, fitting = naming.column, naming.chosen[Field.SUBSET], uses_for(naming)
    task, split = naming.name(Field.TASK), naming.name(Field.SPLIT)
    uses = [
        use for use in naming.glossary.uses(naming.name(Field.BENCHMARK)) if task and name_key(use.task) == task.key
    ]
    says_percent = "%" in column.text or any(value.number.unit == "%" for value in column.values)
    return ProposedColumn(
        named(Field.BENCHMARK, True),
        Named(
            subset_of(naming), "".join(one.name.key for one in subsets), listed=all(one.name.listed for one in subsets)
        ),
        named(Field.METRIC, bool(fitting)),
        named(Field.TASK, bool(fitting)),
        split.key if split else "",
        next((use.split for use in uses or naming.glossary.uses(naming.name(Field.BENCHMARK))), ""),
        median_high(value.confidence for value in column.values),
        naming not in table.rejected and may_hold_scores(naming),
        column.typical,
        column.arrow,
        column.bolded,
        True
        if column.largest > 1 or (says_percent and not direction(naming))
        else False
        if direction(naming)
        else None,
        study.on_boards.get(naming),
    )


def _headers(grid: Grid) -> tuple[ProposedHeader, ...]:
    return tuple(_header(labels) for labels in grid.frame.headers)


def _header(labels: Sequence[Label]) -> ProposedHeader:
    kinds = [label.confirmed or TYPES.get(label.role) for label in labels if label.role is not Role.COST]
    kind, count = next(iter(Counter(kinds).most_common(1)), (None, 0))
    proposed = tuple(
        ProposedLabel(one.cell.row, one.cell.col, one.text, one.role, one.roles[one.role]) for one in labels
    )
    is_typed = 2 * count > len(kinds) and kind is not EntityType.OTHER
    return ProposedHeader(labels[0].place, proposed, kind if is_typed else None, all(one.confirmed for one in labels))


def _unread(grid: Grid) -> tuple[tuple[int, int, str], ...]:
    return tuple((cell.row, cell.col, why) for cell, why in (grid.rejections | faulty_numbers(grid)).items())
