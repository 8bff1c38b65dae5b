"""A reviewer's names, owners and corrections, laid over what the linker chose and spread to where they also hold."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from telin.link.aliases import Aliases
from telin.link.facts import BOARD_TYPES, Facts, NumberKey, PaperFacts
from telin.link.glossary import Glossary
from telin.link.knowledge import Spot, Ties
from telin.link.names import Field, is_nameless, name_key
from telin.link.proposals import Proposal, ProposedLine, ProposedNumber, ProposedTable
from telin.link.propose.candidates import REVIEWED
from telin.link.resolve import Placement, on_listed_board
from telin.link.taxonomy import Taxonomy
from telin.records import EntityType

_ODDS_AGAINST_ANOTHERS_MODEL = 10
_ERRORS_BELOW = 45

Names = Mapping[EntityType, str]


class Placed(NamedTuple):
    """A number with all that is known of it."""

    paper: str
    table: int
    number: ProposedNumber
    line: ProposedLine
    placement: Placement
    corrected: bool
    """A reviewer gave the score, on its board's scale."""
    claimed: bool
    """A reviewer said that the model is the paper's own."""


class Answering:
    def __init__(self, facts: Facts, glossary: Glossary, aliases: Aliases, taxonomy: Taxonomy | None) -> None:
        self._facts, self._glossary, self._aliases, self._taxonomy = facts, glossary, aliases, taxonomy

    def placed(
        self, proposals: Mapping[str, Proposal], placements: Mapping[Spot, Placement], ties: Ties
    ) -> Iterator[Placed]:
        spread, owners = self._spread_names(proposals, placements, ties), self._owners(proposals)
        claimed = {key for said in owners.values() for key, own in said.items() if own and not is_nameless(key)}
        for paper, proposal in proposals.items():
            facts = self._facts.of(paper)
            for table in proposal.tables:
                renamed: dict[object, Placement] = {}
                for number in table.numbers:
                    spot, key = Spot(paper, table.number, number.column), _key(table, number)
                    given = facts.names.get(key, {})
                    if (stamp := (spot, *given.items())) not in renamed:
                        renamed[stamp] = self._renamed(placements[spot], spread.get(spot, {}), given)
                    line = table.lines[number.line]
                    model = name_key(line.model) if owners else ""
                    if (own := facts.own.get(key, owners.get(paper, {}).get(model))) is not None:
                        line = replace(line, own=float(own))
                    elif model in claimed:
                        line = replace(line, own=line.own / (line.own + _ODDS_AGAINST_ANOTHERS_MODEL * (1 - line.own)))
                    if key in facts.models:
                        line = replace(line, model=facts.models[key], unranked="")
                    elif self._aliases.rows:
                        line = replace(line, model=self._aliases.restored(line.model))
                    number = _answered(number, key, facts, renamed[stamp]) if paper in self._facts.papers else number
                    yield Placed(
                        paper, table.number, number, line, renamed[stamp], key in facts.scores, bool(facts.own.get(key))
                    )

    def _owners(self, proposals: Mapping[str, Proposal]) -> dict[str, dict[str, bool]]:
        """A mark holds for the same name in the paper's other tables; and one paper's model is quoted in the others."""
        return {
            paper: {
                key: own
                for table in proposals[paper].tables
                for number in table.numbers
                if (own := facts.own.get(_key(table, number))) is not None
                and (key := name_key(table.lines[number.line].model))
            }
            for paper, facts in self._facts.papers.items()
            if facts.own
        }

    def _spread_names(
        self, proposals: Mapping[str, Proposal], placements: Mapping[Spot, Placement], ties: Ties
    ) -> dict[Spot, dict[EntityType, str]]:
        """A corrected name also holds where other papers print the same column, and a task on the whole board."""
        spread: dict[Spot, dict[EntityType, str]] = {}
        tasks = {}
        for paper, facts in self._facts.papers.items():
            given = {
                Spot(paper, table.number, number.column): names
                for table in proposals[paper].tables
                for number in table.numbers
                if (names := facts.names.get(_key(table, number)))
            }
            for spot, names in given.items():
                before = dict(zip(BOARD_TYPES, placements[spot].board, strict=True))
                if (
                    EntityType.TASK in names
                    and not placements[spot].unranked
                    and all(names.get(kind, before[kind]) == before[kind] for kind in BOARD_TYPES[1:])
                ):
                    tasks[placements[spot].board] = names[EntityType.TASK]
                for other in ties.get(spot, ()):
                    theirs = dict(zip(BOARD_TYPES, placements[other].board, strict=True))
                    spread.setdefault(other, {}).update(
                        {kind: name for kind, name in names.items() if theirs[kind] == before[kind] != name}
                    )
        for spot, placement in placements.items() if tasks and not self._taxonomy else ():
            if placement.board in tasks:
                spread.setdefault(spot, {})[EntityType.TASK] = tasks[placement.board]
        return spread

    def _renamed(self, before: Placement, spread: Names, given: Names) -> Placement:
        if not (names := {**spread, **given}):
            return before
        task, dataset, metric = (names.get(kind, old) for kind, old in zip(BOARD_TYPES, before.board, strict=True))
        sources = tuple(
            REVIEWED if kind in names else old for kind, old in zip(BOARD_TYPES, before.sources, strict=True)
        )
        confirmed = {EntityType.DATASET, EntityType.METRIC} <= given.keys()
        unknown = "" if dataset and metric else f"its {'metric' if dataset else 'dataset'} is unknown"
        kind = self._glossary.metric(self._glossary.named(Field.METRIC, metric))
        placement = replace(
            before, task=task, dataset=dataset, metric=metric, kind=kind, listed=None, confirmed=confirmed
        )
        placement = replace(
            placement, unranked=unknown or (before.unranked if not given and before.dataset and before.metric else "")
        )
        if self._taxonomy:
            wanted = [(BOARD_TYPES.index(kind), name.casefold()) for kind, name in names.items()]
            fitting = [
                board
                for board in self._taxonomy.boards
                if all(board.names[at].casefold() == name for at, name in wanted)
            ]
            kept = {
                board: sum(
                    name_key(one) == name_key(other) for one, other in zip(board.names, before.board, strict=True)
                )
                for board in fitting
            }
            likeliest = [board for board in fitting if kept[board] == max(kept.values())]
            if len(likeliest) != 1:
                return replace(placement, unranked="it fits no one of the taxonomy's boards") if given else before
            placement = replace(
                on_listed_board(placement, likeliest[0], self._glossary, False),
                unranked="" if given else placement.unranked,
            )
        return replace(placement, sources=sources, complement=self._is_complement(placement))

    def _is_complement(self, placement: Placement) -> bool:
        """Errors on a board of accuracies, or the reverse. If the numbers say otherwise, they were misnamed."""
        column = placement.column
        printed = self._glossary.metric(self._glossary.named(Field.METRIC, column.metric.text))
        if not (
            printed
            and placement.kind
            and printed.complement == placement.kind.name
            and column.metric.source != "the catalogue"
        ):
            return False
        return (column.typical * (1 if column.typical > 1 else 100) < _ERRORS_BELOW) != printed.higher_is_better


def _key(table: ProposedTable, number: ProposedNumber) -> NumberKey:
    return NumberKey(table.number, number.row, number.col, number.part)


def _answered(number: ProposedNumber, key: NumberKey, facts: PaperFacts, placement: Placement) -> ProposedNumber:
    if key.table in facts.no_results or key in facts.rejected:
        return replace(number, rejected="the review rejected " + ("it" if key in facts.rejected else "its table"))
    if key in facts.scores:
        number = replace(number, value=Decimal(facts.scores[key]), spread=None, rejected="")
    if key in facts.names and (
        placement.confirmed or placement.column.holds_scores or EntityType.METRIC in facts.names[key]
    ):
        number = replace(number, rejected="", confidence=1.0 if placement.confirmed else max(number.confidence, 0.5))
    return number
