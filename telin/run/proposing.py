"""A paper's proposal rests on that paper, its hints and the options alone, so it is made once."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from telin.link.aliases import Aliases, folded_text
from telin.link.proposals import Proposal
from telin.link.propose import Hints, Proposer
from telin.link.scorer import Scorer
from telin.read.entities.embedding import Embedder
from telin.records import Box, Cell, NumericTuple, Paper, PaperTable, Sentence, Table
from telin.run.papers import Papers, Reading
from telin.run.worker import Answer
from telin.store.memo import Memo, digest_of, encoded

if TYPE_CHECKING:
    from telin.run.link import LinkOptions


_CELLS = Cell(0, 0, "Model"), Cell(0, 1, "Accuracy"), Cell(1, 0, "Ours"), Cell(1, 1, "75.1")
_TABLE = Table(1, Box(0, 0, 1, 1), _CELLS, "Table 1: Results on ImageNet.")
_SMALLEST = Paper(
    "A paper", 1, (Sentence("A paper", 1),), (PaperTable(1, _TABLE, (NumericTuple(_CELLS[3], _CELLS[1:3]),)),)
)


class Request(NamedTuple):
    name: str
    reading: Reading
    hints: Hints


Helpers = Callable[["LinkOptions", Sequence[Request]], Iterator[tuple[str, Answer]]]
"""Other processes, which make the proposals where that is sooner done. Else they give none."""


@dataclass(frozen=True)
class Kept:
    """Where the link keeps its work; by default, in memory."""

    steps: Memo = field(default_factory=Memo)
    vectors: Memo = field(default_factory=Memo)
    helpers: Helpers | None = None


@dataclass(frozen=True)
class KeptEmbedder:
    """No string is embedded twice. Its vector must not depend on what is embedded with it."""

    embedder: Embedder
    vectors: Memo
    saves_at_once: bool = False

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        found = self.vectors.load(texts)
        if new := sorted(set(texts) - found.keys()):
            made = dict(zip(new, map(np.ndarray.tobytes, self.embedder.embed(new).astype("<f4")), strict=True))
            self.vectors.add(made)
            found |= made
            if self.saves_at_once:
                self.vectors.save()
        return np.array([np.frombuffer(found[text], "<f4") for text in texts], dtype=np.float32)


class Proposing:
    """Under one set of options."""

    def __init__(self, options: "LinkOptions", embedder: Embedder, scorer: Scorer, kept: Kept) -> None:
        self.options, self._kept = options, kept
        self._models = KeptEmbedder(embedder, kept.vectors), scorer
        self._keys: dict[tuple[str, str, str], str] = {}

    @cached_property
    def proposer(self) -> Proposer:
        options = self.options
        return Proposer(options.whole_catalogue, options.taxonomy, options.aliases, *self._models)

    @cached_property
    def key(self) -> str:
        """Of the options. Aliases count only where they change them, so that one more costs only its own papers."""
        options, aliases = self.options, self.options.aliases
        boards = options.taxonomy.boards if options.taxonomy else ()
        stand_ins = aliases.stand_ins(options.whole_catalogue)
        listed = [aliases.rewritten(name) for board in boards for name in board.names]
        parted = [aliases.restored(name) for name in (*listed, *(entry.name for entry in stand_ins.entries))]
        return self._kept.steps.key(options.catalogue, options.taxonomy, stand_ins, listed, parted)

    def keys(self, papers: Papers, hints: Mapping[str, Hints], done: Container[str]) -> dict[str, str]:
        """Of these proposals, which the helpers have made if there are many."""
        steps = self._kept.steps
        keys = {name: steps.key(self.key, name, self._paper_key(papers, name), own) for name, own in hints.items()}
        # A proposal is loaded only where what was made of it is lost too.
        new = steps.missing({name: f"{key} outline" for name, key in keys.items() if key not in done})
        if self._kept.helpers and (new := steps.missing({name: keys[name] for name in new})):
            requests = [Request(name, papers.readings[name], hints[name]) for name in new]
            for name, answer in self._kept.helpers(self.options, requests):
                self._keep(keys[name], answer)
        return keys

    def proposal(self, key: str, papers: Papers, name: str, hints: Hints) -> Proposal:
        return self._kept.steps.get(key, Proposal, lambda: self.proposer.propose(name, papers.passing(name), hints))

    def take(self, request: Request, answer: Answer) -> None:
        """From the worker that read the paper."""
        paper = self._paper_key(Papers({request.name: request.reading}), request.name)
        self._keep(self._kept.steps.key(self.key, request.name, paper, request.hints), answer)

    def warm_up(self) -> None:
        """A first proposal loads and compiles much. That can be done while a worker reads the paper."""
        self.proposer.propose("", _SMALLEST, Hints())
        self._models[0].embedder.embed(["load"])

    def _keep(self, key: str, answer: Answer) -> None:
        self._kept.steps.put(key, msgspec.Raw(answer.proposal))
        self._kept.vectors.add(answer.vectors)

    def _paper_key(self, papers: Papers, name: str) -> str:
        """Of the paper as the aliases rewrite it."""
        reading, steps = papers.readings[name], self._kept.steps
        if (read := (reading.digest, reading.card.arxiv_id, reading.card.date)) not in self._keys:
            self._keys[read] = steps.key(read, self._rewriting(papers, name) if self.options.aliases.rows else "")
        return self._keys[read]

    def _rewriting(self, papers: Papers, name: str) -> str:
        """Its hash; empty if the aliases leave the paper as it is."""
        steps, digest, aliases = self._kept.steps, papers.readings[name].digest, self.options.aliases

        def rewriting() -> str:
            rewritten = aliases.applied_to(paper := papers.passing(name))
            text = msgspec.json.encode(rewritten).decode()
            return "" if rewritten == paper else digest_of(encoded((text, aliases.restored(text))))

        def bearing() -> list[tuple[str, str, str]]:
            return aliases.bearing_on(steps.get(text_key, str, lambda: folded_text(papers.passing(name))))

        text_key = steps.key("text", digest)
        rows = steps.get(steps.key("aliases", digest, self.aliases_key), list[tuple[str, str, str]], bearing)
        return steps.get(steps.key("rewriting", digest, rows), str, rewriting) if rows else ""

    @cached_property
    def aliases_key(self) -> str:
        return digest_of(encoded(self.options.aliases))

    def under(self, aliases: Aliases) -> "Proposing":
        if aliases == self.options.aliases:
            return self
        other = Proposing(replace(self.options, aliases=aliases), self._models[0].embedder, self._models[1], self._kept)
        if "proposer" in vars(self) and other.key == self.key:
            # Its glossary and its vectors are the same, and slow to make.
            other.proposer = copy(self.proposer)
            other.proposer.aliases = aliases
        return other
