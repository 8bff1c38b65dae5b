"""The link phase: over the whole collection, with no PDF open."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self, TypeVar

from telin.boards.ranking import Leaderboard, leaderboards, own_best
from telin.io.files.aliases import read_aliases
from telin.io.files.catalogue import read_catalogue, shipped_catalogue
from telin.io.files.taxonomy import read_taxonomy
from telin.link.aliases import Aliases
from telin.link.catalogue import Catalogue
from telin.link.facts import Facts
from telin.link.proposals import Proposal
from telin.link.scorer import Scorer, load_scorer
from telin.link.taxonomy import Taxonomy
from telin.options import DEFAULT_ENCODER, NO_CATALOGUE, Options
from telin.read.entities.embedding import Embedder, SentenceEmbedder
from telin.read.runtime.garbage import no_garbage_collection
from telin.read.runtime.shipped import shipped_model
from telin.read.runtime.timing import timed
from telin.records import Paper, Rejection, Result
from telin.run.papers import Papers
from telin.run.proposing import Kept, Proposing
from telin.run.steps import Steps
from telin.store.found import Found

_RECALLED, _RECALLED_OF_MANY = 1500, 16
"""Of papers' proposals, placements and results: all that some hundred papers need, or else only the latest."""
_MANY_PAPERS = 500

Value = TypeVar("Value")


@dataclass(frozen=True)
class LinkOptions:
    """What the user tells the link phase. The workspace keeps the last run's."""

    taxonomy: Taxonomy | None = None
    aliases: Aliases = field(default_factory=Aliases)
    min_confidence: float = 0.0
    """Of the CSV files, which the review writes again. The workspace keeps every result."""
    sbert: str = DEFAULT_ENCODER
    linker: str = ""
    """A folder; empty for the shipped linker."""
    spert: str = ""
    """The folder of the run's SpERT, which the review fine-tunes; empty for the shipped one."""
    read_with: str = ""
    """The fingerprint of the run's models, by which a paper that was read with others is known."""
    catalogue: Catalogue | None = field(default_factory=Catalogue)
    """What the user adds to the shipped one; None for no benchmarks at all."""

    @property
    def whole_catalogue(self) -> Catalogue:
        shipped = shipped_catalogue()
        return Catalogue((), shipped.metrics) if self.catalogue is None else shipped.overridden_by(self.catalogue)


class Linked:
    """A paper's results and its proposal are loaded as they are asked for."""

    def __init__(self, steps: Steps, names: list[str], kept: Kept) -> None:
        self._steps, self.memo = steps, kept.steps
        self.marks = steps.take(names)
        """By paper. One whose marks are the same after another link has the same results."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Linked) and self.marks == other.marks

    def found(self, paper: str) -> Found:
        return self._steps.found(paper)

    @cached_property
    def results(self) -> list[Result]:
        with self.memo.opened(), no_garbage_collection():
            return [result for paper in self.marks for result in self.found(paper).results]

    @cached_property
    def rejections(self) -> list[Rejection]:
        with self.memo.opened(), no_garbage_collection():
            return [rejection for paper in self.marks for rejection in self.found(paper).rejections]

    @cached_property
    def proposals(self) -> Mapping[str, Proposal]:
        with self.memo.opened(), no_garbage_collection():
            return {paper: self._steps.proposal(paper) for paper in self.marks}

    @cached_property
    def best(self) -> list[Result]:
        return own_best(self.results)

    @cached_property
    def leaderboards(self) -> list[Leaderboard]:
        return leaderboards(self.results)


def link_options(options: Options) -> LinkOptions:
    """Folders are stored whole, since a review may be started from elsewhere."""
    given = options.catalogue
    return LinkOptions(
        read_taxonomy(options.taxonomy, options.limits) if options.taxonomy else None,
        read_aliases(options.aliases, options.limits) if options.aliases else Aliases(),
        options.min_confidence,
        str(Path(options.sbert).resolve()) if Path(options.sbert).is_dir() else options.sbert,
        str(options.linker.resolve()) if options.linker else "",
        catalogue=Catalogue()
        if not given
        else None
        if str(given).lower() == NO_CATALOGUE
        else read_catalogue(given, options.limits),
    )


def load_link_models(options: LinkOptions) -> tuple[Embedder, Scorer]:
    return SentenceEmbedder(options.sbert), load_scorer(Path(options.linker or shipped_model("linker")))


class Linking:
    """A collection, ready to be linked under one set of answers after another. No work is done twice."""

    def __init__(
        self,
        papers: Mapping[str, Paper],
        options: LinkOptions,
        embedder: Embedder,
        scorer: Scorer,
        kept: Kept | None = None,
    ) -> None:
        self._papers, self._aliases, self._kept = Papers.of(papers), options.aliases, kept or Kept()
        self._proposing = Proposing(options, embedder, scorer, self._kept)
        self._slot = _slots(_RECALLED)

    def over(self, papers: Mapping[str, Paper]) -> Self:
        """The same, for other papers."""
        other = copy(self)
        other._papers = Papers.of(papers)
        if len(papers) > _MANY_PAPERS:
            # Each step goes through all the papers, so what is recalled would be dropped before its next use.
            other._slot = _slots(_RECALLED_OF_MANY)
        return other

    def link(self, facts: Facts, *, propagate: bool = True, left_out: str | None = None) -> Linked:
        with timed("link"), no_garbage_collection(), self.working():
            proposing = self.proposing(self._aliases.overridden_by(facts.aliases))
            steps = Steps(self._papers, facts, proposing, self._kept.steps, self._recall, propagate=propagate)
            return Linked(steps, sorted(self._papers.keys() - {left_out}), self._kept)

    def proposing(self, aliases: Aliases) -> Proposing:
        self._proposing = self._proposing.under(aliases)
        return self._proposing

    @contextmanager
    def working(self) -> Iterator[None]:
        with self._kept.steps.working(), self._kept.vectors.working():
            yield

    def _recall(self, key: str, make: Callable[[], Value]) -> Value:
        if not (slot := self._slot(key)):
            slot.append(make())
        value: Value = slot[0]
        return value


def _slots(count: int) -> Callable[[str], list[Any]]:
    return lru_cache(count)(lambda _: [])


def link(
    papers: Mapping[str, Paper], options: LinkOptions, embedder: Embedder, scorer: Scorer, facts: Facts | None = None
) -> Linked:
    return Linking(papers, options, embedder, scorer).link(facts or Facts())
