"""What a run found, and the part of it that an export is asked for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from telin.boards.models import Models
from telin.boards.ranking import Leaderboard, leaderboards, own_best, sure_enough
from telin.io.export.outputs import PaperReport, Sheet, sheets
from telin.io.export.selection import Selection
from telin.link.aliases import Aliases
from telin.link.catalogue import Catalogue
from telin.read.arxiv_ids import abstract_url
from telin.records import Paper, Result


@dataclass(frozen=True)
class Source:
    paper: Paper
    sha256: str
    files: tuple[Path, ...]
    """Where those bytes lay when they were read."""

    @property
    def url(self) -> str:
        return abstract_url(self.paper.arxiv_id)


@dataclass(frozen=True)
class Findings:
    results: Sequence[Result]
    sources: Mapping[str, Source]
    """By the paper's name."""
    reports: Sequence[PaperReport]
    aliases: Aliases = field(default_factory=Aliases)
    """The user's and the review's."""
    catalogue: Catalogue = field(default_factory=Catalogue)
    whole: "Findings | None" = None
    """What these were filtered from."""
    min_confidence: float = 0.0
    unsure: Sequence[Result] = ()
    """What only that confidence hides."""

    @cached_property
    def selection(self) -> Selection:
        dates = {name: source.paper.date for name, source in self.sources.items()}
        return self.whole.selection if self.whole else Selection(self.results, self.aliases, self.catalogue, dates)

    @property
    def models(self) -> Models:
        return self.selection.models

    @cached_property
    def boards(self) -> list[Leaderboard]:
        return leaderboards(self.results)

    @property
    def candidates(self) -> list[Result]:
        """The results among which a matrix chooses its cells, before it hides the unsure ones."""
        return [one for one in (*self.results, *self.unsure) if one.ranked]

    @property
    def sheets(self) -> dict[str, Sheet]:
        return sheets(self.results, own_best(self.results), self.boards, self.reports)

    def filtered(self, names: Mapping[str, Sequence[str]], *, own: bool, min_confidence: float) -> "Findings":
        """`names` holds what is asked of the task, dataset, metric, model and setting. What is left is ranked anew."""
        owned = [result for result in self.results if result.own or not own]
        named = self.selection.filtered(names, owned)
        kept = sure_enough(named, min_confidence)
        self.selection.check(names, owned, kept)
        counts = Counter(result.paper for result in kept)
        reports = [replace(one, results=counts[one.paper]) for one in self.reports]
        shown = set(kept)
        unsure = [one for one in named if one not in shown]
        return replace(
            self, results=kept, reports=reports, whole=self.whole or self, min_confidence=min_confidence, unsure=unsure
        )
