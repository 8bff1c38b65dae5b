"""Tuples of results tables to results."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby

from telin.entities.words import name_words
from telin.knowledge.base import KnowledgeBase
from telin.knowledge.tables import LabelledTable
from telin.knowledge.taxonomy import Taxonomy
from telin.records import Paper, Result
from telin.results.candidates import Candidate, Place, find_candidates
from telin.results.closed import TableLinker
from telin.results.closed.paper import PaperEvidence
from telin.results.closed.patterns import TaxonomyIndex
from telin.results.discovery import discover
from telin.results.ownership import Model, paper_models, table_models
from telin.results.placement import Placement, on_scale, printed_in_percent

_CONFIDENCE_DECIMALS = 3
_UNBOUNDED = frozenset(("correlation", "pearson", "spearman", "wer", "cer", "mota"))


@dataclass(frozen=True)
class _Placed:
    table: LabelledTable
    candidate: Candidate
    model: Model
    placement: Placement

    @property
    def in_percent(self) -> bool | None:
        return printed_in_percent(self.candidate, self.placement)

    @property
    def is_plausible(self) -> bool:
        """A share has no unit and lies between nothing and the whole. Only one of a known scale has a complement."""
        value, plain = self.candidate.value, self.candidate.number.unit in ("", "%")
        if self.in_percent is None:
            return not self.placement.complement and (plain or self.placement.ranked)
        return plain and (0 <= value <= 100 or not _UNBOUNDED.isdisjoint(name_words(self.placement.metric)))


def assemble(papers: Mapping[str, Paper], knowledge: KnowledgeBase, taxonomy: Taxonomy | None) -> list[Result]:
    """Every result, by paper, table, row and column."""
    placed = [one for one in _place_all(papers, knowledge, taxonomy) if one.is_plausible]
    return [_result(one, papers[one.table.paper].title) for one in (placed if taxonomy else _on_common_scales(placed))]


def _place_all(papers: Mapping[str, Paper], knowledge: KnowledgeBase, taxonomy: Taxonomy | None) -> Iterator[_Placed]:
    index, lexicon = TaxonomyIndex(taxonomy) if taxonomy else None, knowledge.lexicon
    for name, tables in groupby(knowledge.tables, key=lambda table: table.paper):
        known = paper_models(name, papers[name], lexicon)
        evidence = PaperEvidence(papers[name], lexicon.acronyms_for(name), index) if index else None
        for table in tables:
            if not (candidates := find_candidates(table)):
                continue
            models = table_models(table.item.table, candidates, known)
            linker = TableLinker(table, evidence, lexicon) if evidence else None
            typical = {candidate.place: candidate.typical for candidate in candidates}
            placements = {place: _placement(table, place, typical[place], knowledge, linker) for place in typical}
            for candidate in candidates:
                if placement := placements[candidate.place]:
                    yield _Placed(table, candidate, models[candidate.model], placement)


def _placement(
    table: LabelledTable, place: Place, typical: Decimal, knowledge: KnowledgeBase, linker: TableLinker | None
) -> Placement | None:
    """A taxonomy's board brings its task, dataset and metric: the three that make a results table."""
    if linker and (linked := linker.place(place, typical)):
        return linked
    found = discover(table, place, typical, knowledge) if table.holds_results else None
    return replace(found, ranked=False) if found and linker else found


def _on_common_scales(placed: list[_Placed]) -> list[_Placed]:
    """With no taxonomy to say, a board takes the scale of most of its numbers, and the direction of most arrows."""
    scales: defaultdict[tuple[str, ...], Counter[bool | None]] = defaultdict(Counter)
    arrows: defaultdict[tuple[str, ...], Counter[bool | None]] = defaultdict(Counter)
    for one in placed:
        scales[one.placement.board][one.in_percent] += 1
        arrows[one.placement.board][one.candidate.place.arrow] += 1

    def agreed(placement: Placement) -> Placement:
        scale, up = scales[placement.board], arrows[placement.board][True] - arrows[placement.board][False]
        higher = up > 0 if up else placement.higher_is_better
        return replace(placement, percent=scale[True] >= scale[False], higher_is_better=higher)

    return [replace(one, placement=agreed(one.placement)) if one.placement.ranked else one for one in placed]


def _result(one: _Placed, title: str) -> Result:
    candidate, placement, item = one.candidate, one.placement, one.table.item
    spread = candidate.number.spread
    return Result(
        paper=one.table.paper,
        title=title,
        task=placement.task,
        dataset=placement.dataset,
        metric=placement.metric,
        score=on_scale(candidate.value, one.in_percent, placement),
        model=one.model.name,
        own=one.model.own,
        confidence=round(placement.confidence * one.model.certainty, _CONFIDENCE_DECIMALS),
        split=placement.split,
        spread=on_scale(Decimal(spread), one.in_percent, placement, is_spread=True) if spread else None,
        printed=candidate.cell.text,
        page=item.table.page,
        table=item.number,
        row=candidate.cell.row,
        col=candidate.cell.col,
        higher_is_better=placement.higher_is_better,
        ranked=placement.ranked,
    )
