"""The link phase: over the whole collection, with no PDF open."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from telin.boards.entries import as_results
from telin.boards.ranking import Leaderboard, leaderboards, own_best
from telin.io.files.aliases import read_aliases
from telin.io.files.catalogue import read_catalogue, shipped_catalogue
from telin.io.files.taxonomy import read_taxonomy
from telin.link.aliases import Aliases
from telin.link.answers import Answering
from telin.link.catalogue import Catalogue
from telin.link.facts import Facts
from telin.link.knowledge import find_ties, propagated
from telin.link.proposals import Proposal
from telin.link.propose import Hints, Proposer
from telin.link.resolve import Resolver
from telin.link.scorer import Scorer, load_scorer
from telin.link.taxonomy import Taxonomy
from telin.link.unread import with_answered_numbers
from telin.options import DEFAULT_ENCODER, NO_CATALOGUE, Options
from telin.read.entities.embedding import Embedder, Remembering, SentenceEmbedder
from telin.read.runtime.garbage import no_garbage_collection
from telin.read.runtime.shipped import shipped_model
from telin.read.runtime.timing import timed
from telin.records import Paper, Rejection, Result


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


@dataclass(frozen=True)
class Linked:
    results: list[Result]
    rejections: list[Rejection]
    proposals: Mapping[str, Proposal] = field(compare=False)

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


Keeper = Callable[[Mapping[str, Paper], Mapping[str, Hints], Aliases, Callable[[str], Proposal]], dict[str, Proposal]]
"""Gives the proposals for those hints: from where they are kept, or else by the function."""


class Linking:
    """A collection, ready to be linked under one set of answers after another. It keeps each paper's proposals."""

    def __init__(
        self,
        papers: Mapping[str, Paper],
        options: LinkOptions,
        embedder: Embedder,
        scorer: Scorer,
        keeper: Keeper | None = None,
    ) -> None:
        self._papers = {name: papers[name] for name in sorted(papers)}
        self._options, self._embedder, self._scorer, self._keeper = options, Remembering(embedder), scorer, keeper
        self._proposer: Proposer | None = None
        self._proposals: dict[tuple[str, Hints], Proposal] = {}

    def link(self, facts: Facts, *, propagate: bool = True, left_out: str | None = None) -> Linked:
        with timed("link"), no_garbage_collection():
            options = self._options
            proposer = self._proposer_for(aliases := options.aliases.overridden_by(facts.aliases))
            propose = partial(self._propose, proposer)
            alone = propose({name: Hints() for name in self._papers if name != left_out})
            own, informed = propagated(alone, facts, propose) if propagate else (alone, alone)
            # A taxonomy's boards have their names whatever is taught.
            resolver = Resolver(informed if options.taxonomy else own, proposer.glossary, aliases, options.taxonomy)
            proposals = with_answered_numbers(resolver.adopted(informed), self._papers, facts)
            placements = resolver.placed(proposals)
            ties = find_ties(proposals) if propagate and any(of.names for of in facts.papers.values()) else {}
            placed = Answering(facts, proposer.glossary, aliases, options.taxonomy).placed(proposals, placements, ties)
            results, rejections = as_results(list(placed), self._papers)
        rejections += [
            Rejection(paper, table.number, row, col, None, why)
            for paper, one in proposals.items()
            for table in one.tables
            for row, col, why in table.unread
        ]
        return Linked(results, rejections, proposals)

    def _propose(self, proposer: Proposer, hints: Mapping[str, Hints]) -> dict[str, Proposal]:
        def here(name: str) -> Proposal:
            return proposer.propose(name, self._papers[name], hints[name])

        if new := {name: own for name, own in hints.items() if (name, own) not in self._proposals}:
            made = (
                self._keeper(self._papers, new, proposer.aliases, here)
                if self._keeper
                else {name: here(name) for name in new}
            )
            self._proposals |= {(name, hints[name]): proposal for name, proposal in made.items()}
        return {name: self._proposals[name, own] for name, own in hints.items()}

    def _proposer_for(self, aliases: Aliases) -> Proposer:
        """Aliases rewrite the papers' text, so with other aliases all is done again."""
        if not self._proposer or self._proposer.aliases != aliases:
            self._proposer = Proposer(
                self._options.whole_catalogue, self._options.taxonomy, aliases, self._embedder, self._scorer
            )
            self._proposals = {}
        return self._proposer


def link(
    papers: Mapping[str, Paper], options: LinkOptions, embedder: Embedder, scorer: Scorer, facts: Facts | None = None
) -> Linked:
    return Linking(papers, options, embedder, scorer).link(facts or Facts())
