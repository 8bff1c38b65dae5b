"""What a run found, and the part of it that an export is asked for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from telin.boards.models import Models
from telin.boards.ranking import Leaderboard, leaderboards, own_best, sure_enough
from telin.errors import TelinError
from telin.io.export.outputs import PaperReport, Sheet, sheets
from telin.io.export.wording import plain
from telin.link.aliases import Aliases
from telin.link.catalogue import Catalogue
from telin.link.names import words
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

    @cached_property
    def models(self) -> Models:
        return self.whole.models if self.whole else Models(self.results, self.aliases)

    @cached_property
    def boards(self) -> list[Leaderboard]:
        return leaderboards(self.results)

    @property
    def sheets(self) -> dict[str, Sheet]:
        return sheets(self.results, own_best(self.results), self.boards, self.reports)

    def filtered(self, names: Mapping[str, Sequence[str]], *, own: bool, min_confidence: float) -> "Findings":
        """`names` holds what is asked of the task, dataset and metric. What is left is ranked anew."""
        results = self.results
        for kind, asked in names.items():
            if asked:
                known = {getattr(result, kind) for result in results if result.ranked}
                wanted = {name for query in asked for name in _matching(kind, query, known)}
                results = [result for result in results if getattr(result, kind) in wanted]
        kept = sure_enough([result for result in results if result.own or not own], min_confidence)
        counts = Counter(result.paper for result in kept)
        reports = [replace(one, results=counts[one.paper]) for one in self.reports]
        return replace(self, results=kept, reports=reports, whole=self.whole or self)


def has_words(name: str, query: str) -> bool:
    """Whole words and whole numbers: CIFAR-10 is not in CIFAR-100."""
    asked, found = words(query), words(name)
    runs = ("".join(found[start:stop]) for stop in range(len(found) + 1) for start in range(stop))
    return "".join(asked) in runs


def _matching(kind: str, query: str, known: set[str]) -> list[str]:
    same = [name for name in known if name.casefold() == query.strip().casefold()]
    if found := same or [name for name in known if has_words(name, query)]:
        return found
    close = get_close_matches(query, sorted(known))
    hint = f"did you mean {' or '.join(map(plain, close))}?" if close else "`telin show` lists the boards"
    raise TelinError(f"--{kind} {query}: no board that is asked for has such a {kind}; {hint}")
