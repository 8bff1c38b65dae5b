"""The link phase: over the whole collection, with no PDF open."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from telin.boards.ranking import Leaderboard, leaderboards, own_best
from telin.io.files.aliases import read_aliases
from telin.io.files.taxonomy import read_taxonomy
from telin.link.forks import Forks
from telin.link.knowledge.aliases import Aliases
from telin.link.knowledge.answers import Facts
from telin.link.knowledge.base import build_knowledge
from telin.link.knowledge.taxonomy import Taxonomy
from telin.link.results.assembly import Assembled, Assembly
from telin.link.results.learned import Linker, load_linker
from telin.link.results.prose import read_prose
from telin.link.results.verdicts import Verdict
from telin.options import DEFAULT_ENCODER, Options
from telin.read.entities.embedding import Embedder, Remembering, SentenceEmbedder
from telin.read.runtime.garbage import no_garbage_collection
from telin.read.runtime.shipped import shipped_model
from telin.read.runtime.timing import timed
from telin.records import Paper, Result


@dataclass(frozen=True)
class LinkSetting:
    """What the user tells the link phase. The workspace keeps the last run's."""

    taxonomy: Taxonomy | None = None
    aliases: Aliases = field(default_factory=Aliases)
    min_confidence: float = 0.0
    sbert: str = DEFAULT_ENCODER
    linker: str = ""
    """A folder; empty for the shipped linker."""
    spert: str = ""
    """The folder of the run's SpERT, which the review fine-tunes; empty for the shipped one."""
    read_with: str = ""
    """The fingerprint of the run's models, by which a paper that was read with others is known."""


@dataclass(frozen=True)
class Linked:
    verdicts: Mapping[str, list[Verdict]]
    """By paper. A table that its caption rules out has none."""
    assembled: Assembled = field(compare=False)

    @cached_property
    def results(self) -> list[Result]:
        return [verdict.result for found in self.verdicts.values() for verdict in found if verdict.result]

    @cached_property
    def best(self) -> list[Result]:
        return own_best(self.results)

    @cached_property
    def leaderboards(self) -> list[Leaderboard]:
        return leaderboards(self.results)


def read_setting(options: Options) -> LinkSetting:
    """Folders are stored whole, since a review may be started from elsewhere."""
    return LinkSetting(
        read_taxonomy(options.taxonomy, options.limits) if options.taxonomy else None,
        read_aliases(options.aliases, options.limits) if options.aliases else Aliases(),
        options.min_confidence,
        str(Path(options.sbert).resolve()) if Path(options.sbert).is_dir() else options.sbert,
        str(options.linker.resolve()) if options.linker else "",
    )


def load_link_models(setting: LinkSetting) -> tuple[Embedder, Linker]:
    return SentenceEmbedder(setting.sbert), load_linker(Path(setting.linker or shipped_model("linker")))


class Linking:
    """A collection, ready to be linked under one set of answers after another."""

    def __init__(
        self, papers: Mapping[str, Paper], setting: LinkSetting, embedder: Embedder, linker: Linker, processes: int = 1
    ) -> None:
        self._forks = Forks(processes).for_items(len(papers))
        self._papers, self._setting, self._embedder, self._linker = papers, setting, Remembering(embedder), linker
        self._prepared: tuple[Aliases, Assembly] | None = None

    def link(self, facts: Facts) -> Linked:
        with timed("link"), no_garbage_collection():
            assembled = self._assembly(self._setting.aliases.overridden_by(facts.aliases)).assemble(facts)
        least = self._setting.min_confidence
        verdicts = {
            name: [_if_sure(verdict, least) for verdict in judged.verdicts] if least else judged.verdicts
            for name, judged in assembled.judged.items()
        }
        return Linked(verdicts, assembled)

    def _assembly(self, aliases: Aliases) -> Assembly:
        """Aliases rewrite the papers' text, so with other aliases all is done again."""
        if not self._prepared or self._prepared[0] != aliases:
            papers = {name: aliases.applied_to(self._papers[name]) for name in sorted(self._papers)}
            taxonomy = self._setting.taxonomy
            with self._forks.beside(
                lambda: {name: read_prose(paper) for name, paper in papers.items() if paper.tables}, papers.values()
            ) as wait:
                knowledge, prose = build_knowledge(papers, taxonomy, self._embedder), wait()
            assembly = Assembly(prose, knowledge, taxonomy, self._embedder, self._linker, aliases, self._forks)
            self._prepared = aliases, assembly
        return self._prepared[1]


def link(
    papers: Mapping[str, Paper], setting: LinkSetting, embedder: Embedder, linker: Linker, facts: Facts | None = None
) -> Linked:
    return Linking(papers, setting, embedder, linker).link(facts or Facts())


def _if_sure(verdict: Verdict, least: float) -> Verdict:
    if verdict.result and verdict.result.confidence < least:
        return replace(verdict, result=None, reason=f"its confidence, {verdict.result.confidence}, is under {least}")
    return verdict
