"""Tuples of results tables to results: first each paper alone, then the collection together."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from telin.link.forks import Forks
from telin.link.knowledge.aliases import Aliases
from telin.link.knowledge.answers import Facts
from telin.link.knowledge.base import KnowledgeBase
from telin.link.knowledge.confirmed import Propagation
from telin.link.knowledge.taxonomy import Taxonomy
from telin.link.results.agreement import Ties, find_ties
from telin.link.results.closed import BoardFinder, BoardOdds
from telin.link.results.closed.seeds import PaperSeeds
from telin.link.results.comparable import on_common_scales, on_one_split, with_directions
from telin.link.results.corrections import GivenNames, given_names, marked_lines, with_marks, with_names
from telin.link.results.learned import Linker, Question
from telin.link.results.learned.features import Vector
from telin.link.results.open import discover_boards
from telin.link.results.open.naming import NamedPaper, Namer
from telin.link.results.ownership import own_odds
from telin.link.results.placement import Placed, Placement
from telin.link.results.prose import Prose
from telin.link.results.study import Study, study_paper
from telin.link.results.verdicts import Judged, Owners, judge
from telin.read.entities.embedding import Embedder

_TUPLES_OF_A_TABLE, _COLUMNS_OF_A_PAPER = 25, 30
"""The time that each takes however small it is, for sharing out the work."""


@dataclass(frozen=True, eq=False)
class _Alone:
    """What the linker makes of a paper on its own evidence."""

    study: Study
    named: NamedPaper
    own: Vector
    odds: BoardOdds | None


@dataclass(frozen=True)
class Assembled:
    knowledge: KnowledgeBase
    studies: Mapping[str, Study]
    judged: Mapping[str, Judged]
    """For each paper that has a table of numbers that no caption rules out."""


class Assembly:
    """It keeps its work, so that a reviewer's answer costs only the papers that it reaches."""

    def __init__(
        self,
        prose: Mapping[str, Prose],
        knowledge: KnowledgeBase,
        taxonomy: Taxonomy | None,
        embedder: Embedder,
        linker: Linker,
        aliases: Aliases,
        forks: Forks,
    ) -> None:
        self._knowledge, self._embedder, self._linker, self._aliases = knowledge, embedder, linker, aliases
        self._propagation = Propagation(knowledge)
        self._prose, self._forks = prose, forks
        titles = [one.paper.title for one in prose.values()]
        self._finder = BoardFinder(taxonomy, knowledge.lexicon, embedder, titles, aliases) if taxonomy else None
        self._question = (
            Question.OPEN_ENTRY if not taxonomy else Question.SEEDED_ENTRY if taxonomy.known else Question.ENTRY
        )
        self._unreviewed = self._alone(self._prose, knowledge)
        self._reviewed: dict[str, tuple[Hashable, _Alone]] = {}
        self._tied: tuple[list[_Alone], Ties] = [], {}
        self._discovered: dict[_Alone, Placed] = {}
        self._judged: dict[str, tuple[object, Judged]] = {}

    def assemble(self, facts: Facts) -> Assembled:
        knowledge, stamps = self._propagation.confirmed(facts)
        stale = [name for name, stamp in stamps.items() if self._reviewed.get(name, (None,))[0] != stamp]
        self._reviewed |= {name: (stamps[name], alone) for name, alone in self._alone(stale, knowledge).items()}
        current = self._unreviewed | {name: self._reviewed[name][1] for name in stamps}
        papers = [current[name] for name in sorted(current)]
        studies = [paper.study for paper in papers]
        placed = self._place(papers, given_names(studies, facts), knowledge)
        marks = [marked_lines(study, facts.of(study.name)) for study in studies]
        own = with_marks(studies, [paper.own for paper in papers], marks)
        judged = {
            one.study.name: self._judge(one, Owners(odds, marked), facts)
            for one, odds, marked in zip(placed, own, marks, strict=True)
        }
        return Assembled(knowledge, {study.name: study for study in studies}, judged)

    def _alone(self, names: Iterable[str], knowledge: KnowledgeBase) -> dict[str, _Alone]:
        wanted, tables, linker = set(names), defaultdict(list), self._linker
        for table in knowledge.tables:
            if table.paper in wanted:
                tables[table.paper].append(table)
        if not tables:
            return {}
        sizes = [sum(_TUPLES_OF_A_TABLE + len(table.item.tuples) for table in of) for of in tables.values()]
        items = [table.item for of in tables.values() for table in of]
        cells = (cell for item in items for one in item.tuples for cell in (one.cell, *one.descriptions))
        studies = self._forks.map(
            lambda name: study_paper(name, self._prose[name], tables[name], knowledge.lexicon, linker),
            list(tables),
            sizes,
            chain(self._prose.values(), knowledge.tables, cells),
        )
        namer = Namer(studies, knowledge, self._embedder)

        def alone(study: Study) -> _Alone:
            own, odds = own_odds(study.lines, study.line_features, linker), None
            if finder := self._finder:
                seeds = PaperSeeds(finder.seeds, study) if finder.seeds else None
                odds = finder.odds(study, finder.options(study, linker.hints, seeds), linker)
                own = seeds.credited(own) if seeds else own
            return _Alone(study, namer.name(study, linker), own, odds)

        sizes = [_COLUMNS_OF_A_PAPER + len(study.columns) for study in studies]
        return dict(zip(tables, self._forks.map(alone, studies, sizes, studies), strict=True))

    def _place(self, papers: list[_Alone], given: GivenNames, knowledge: KnowledgeBase) -> list[Placed]:
        if papers != self._tied[0]:
            self._tied = papers, find_ties([paper.study for paper in papers])
        ties = self._tied[1]
        discovered = self._discover(papers, ties, knowledge)
        if not self._finder:
            return on_common_scales(with_directions(with_names(discovered, given, ties, ranks=True)))
        linked = self._finder.place([paper.odds for paper in papers if paper.odds], ties, given)
        placed = [
            replace(one, placements=list(map(_either, one.placements, other.placements)), score_odds=other.score_odds)
            for one, other in zip(linked, with_names(discovered, given, {}, ranks=False), strict=True)
        ]
        return with_directions(on_one_split(placed))

    def _discover(self, papers: Sequence[_Alone], ties: Ties, knowledge: KnowledgeBase) -> list[Placed]:
        """Under a taxonomy these names stand on no board, so a paper that is labelled anew is named alone."""

        def together(group: Sequence[_Alone], ties: Ties) -> dict[_Alone, Placed]:
            named = [paper.named for paper in group]
            return dict(zip(group, discover_boards(named, ties, knowledge.lexicon, self._aliases), strict=True))

        if not self._finder and list(self._discovered) != list(papers):
            self._discovered = together(papers, ties)
        elif not self._discovered:
            first = [self._unreviewed[name] for name in sorted(self._unreviewed)]
            self._discovered = together(first, ties if first == papers else find_ties([one.study for one in first]))
        for paper in papers:
            if paper not in self._discovered:
                self._discovered |= together([paper], {})
        return [self._discovered[paper] for paper in papers]

    def _judge(self, placed: Placed, owners: Owners, facts: Facts) -> Judged:
        name = placed.study.name
        inputs = placed.study, placed.placements, owners.odds.tolist(), owners.marked, facts.of(name)
        if name not in self._judged or self._judged[name][0] != inputs:
            self._judged[name] = (
                inputs,
                judge(placed, owners, facts.of(name), self._question, self._linker, self._aliases),
            )
        return self._judged[name][1]


def _either(linked: Placement | str, discovered: Placement | str) -> Placement | str:
    """A column that fits no board keeps the paper's own names, and is not ranked."""
    if isinstance(linked, Placement):
        return linked
    return replace(discovered, unranked=linked) if isinstance(discovered, Placement) else discovered
