"""The collection's steps, each done again only for the papers and the boards whose inputs have changed.

They take turns: a step of one paper leaves a part in each group that it is in, a step of one group decides from those
parts, and the paper's next step rests on the decisions. All papers' small records are in memory, and only a few
papers' proposals and results.
"""

from collections.abc import Callable, Iterator, Mapping, Set
from typing import NamedTuple, Protocol, TypeVar

import msgspec

from telin.boards.entries import as_results
from telin.boards.scale import Family, Ruling, families, ruling_on
from telin.link.answers import Answering, Placed
from telin.link.facts import Facts
from telin.link.knowledge import Headers, Outline, headers_of, outline_of, propagated, spread_types
from telin.link.proposals import Names, Proposal, Spot
from telin.link.propose import Hints
from telin.link.resolve import Key, Placement, Resolver, Verdict, Vote, on_open_board, open_boards
from telin.link.ties import Quotes, Quoting, Ties, quotes_of
from telin.link.unread import with_answered_numbers
from telin.records import Rejection
from telin.run.papers import Papers
from telin.run.proposing import Proposing
from telin.store.found import Found
from telin.store.memo import Memo, digest_of, encoded, marks_of

Value = TypeVar("Value")
decoded = msgspec.msgpack.decode


class Recall(Protocol):
    def __call__(self, key: str, make: Callable[[], Value]) -> Value:
        """What was made under that key a short while ago, or else what is made now."""


class Marks(NamedTuple):
    """The hashes of what was found in a paper."""

    whole: str
    boards: dict[Names, str]

    @classmethod
    def of(cls, found: Found) -> "Marks":
        return cls(digest_of(encoded(found)), marks_of(on_boards(found)))


def on_boards(found: Found) -> dict[Names, bytes]:
    boards: dict[Names, list[object]] = {}
    for result in found.results:
        if result.ranked:
            boards.setdefault(result.board, []).append(result)
    return {board: encoded(results) for board, results in boards.items()}


class _Proposed(NamedTuple):
    key: str
    hints: Hints


class _Sketch(NamedTuple):
    """The boards of a paper's columns, before the review's answers."""

    all: list[Names]
    ranked: list[Names]
    taught: list[Names]
    """It is ranked there too, if another paper has opened them."""


class Steps:
    def __init__(
        self, papers: Papers, facts: Facts, proposing: Proposing, memo: Memo, recall: Recall, *, propagate: bool
    ) -> None:
        self._papers, self._facts, self._proposing, self._memo, self._recall = papers, facts, proposing, memo, recall
        options, glossary = proposing.options, proposing.proposer.glossary
        self._resolver = Resolver(glossary, options.aliases, options.taxonomy)
        self._answering = Answering(facts, glossary, options.aliases, options.taxonomy)
        self._propagate, self._outlines = propagate, dict[str, Outline]()

    def take(self, names: list[str]) -> dict[str, Marks]:
        """All steps, over those papers."""
        self._own, self._informed = self._proposed(names)
        self._resolve()
        self._answer()
        self._outlines.clear()
        return self._enter()

    def proposal(self, name: str) -> Proposal:
        """As it is adopted."""
        return self._answered(name)[0]

    def found(self, name: str) -> Found:
        key = self._found_keys[name]
        return self._recall(key, lambda: self._memo.get(key, Found, lambda: self._results(name)))

    def _proposed(self, names: list[str]) -> tuple[dict[str, _Proposed], dict[str, _Proposed]]:
        """By each paper's own word and the answers, and with what the other papers teach it."""
        alone = informed = own = self._propose(dict.fromkeys(names, Hints()))
        if self._propagate:
            headers = {}
            if self._facts.types:
                keys = {name: f"{one.key} headers" for name, one in alone.items()}
                headers = self._memo.all(keys, Headers, lambda name: headers_of(self._proposal(name, alone[name])))
            outlines, types = self._outlines_of(alone), spread_types(headers, self._facts)
            hints = propagated(outlines, self._facts, types, lambda given: self._outlines_of(self._propose(given)))
            own, informed = (
                alone | self._propose({name: one for name, one in given.items() if one != alone[name].hints})
                for given in hints
            )
        # A taxonomy's boards have their names whatever is taught.
        return informed if self._proposing.options.taxonomy else own, informed

    def _propose(self, hints: Mapping[str, Hints]) -> dict[str, _Proposed]:
        keys = self._proposing.keys(self._papers, hints, self._outlines)
        proposed = {name: _Proposed(key, hints[name]) for name, key in keys.items()}
        new = {name: f"{key} outline" for name, key in keys.items() if key not in self._outlines}
        outlines = self._memo.each(new, Outline, lambda name: outline_of(self._proposal(name, proposed[name])))
        self._outlines.update((keys[name], outline) for name, outline in outlines)
        return proposed

    def _outlines_of(self, proposed: Mapping[str, _Proposed]) -> dict[str, Outline]:
        return {name: self._outlines[one.key] for name, one in proposed.items()}

    def _proposal(self, name: str, one: _Proposed) -> Proposal:
        return self._recall(one.key, lambda: self._proposing.proposal(one.key, self._papers, name, one.hints))

    def _resolve(self) -> None:
        """The papers vote on the names of their boards."""
        memo, resolver = self._memo, self._resolver
        own_keys, own = self._ballots(self._own)
        taught_keys, taught = self._ballots(
            {name: one for name, one in self._informed.items() if one != self._own[name]}
        )
        voted = memo.of_groups(
            "verdict",
            own,
            lambda name: self._parts(name, self._own[name], own_keys[name]),
            lambda _, parts: resolver.verdict({name: decoded(part, type=list[Vote]) for name, part in parts.items()}),
        )
        spelled = {key: resolver.through_aliases(decoded(verdict, type=Verdict)) for key, verdict in voted.items()}
        self._verdicts, self._open = {key: encoded(one) for key, one in spelled.items()}, open_boards(spelled.values())
        self._voted_on = {name: list(marks | taught.get(name, {})) for name, marks in own.items()}
        self._placed_keys = {}
        for name, keys in self._voted_on.items():
            verdicts = [self._verdicts.get(key) for key in keys]
            # A column that no paper votes on spells its own board, through the aliases.
            spelling = self._proposing.aliases_key if None in verdicts else ""
            lone = self._lone_aliases(name)
            self._placed_keys[name] = memo.key(
                "placed", own_keys[name], taught_keys.get(name), verdicts, spelling, lone
            )

    def _ballots(self, proposed: Mapping[str, _Proposed]) -> tuple[dict[str, str], dict[str, dict[Key, str]]]:
        aliased = self._resolver.aliased
        keys = {
            name: self._memo.key(
                "ballots", one.key, [key for key in self._outlines[one.key].benchmarks if key in aliased]
            )
            for name, one in proposed.items()
        }
        marks = self._memo.all(
            keys, dict[Key, str], lambda name: marks_of(self._parts(name, proposed[name], keys[name]))
        )
        return keys, marks

    def _parts(self, name: str, one: _Proposed, key: str) -> dict[Key, bytes]:
        def make() -> dict[Key, bytes]:
            return {key: encoded(votes) for key, votes in self._resolver.ballots(self._proposal(name, one)).items()}

        return self._memo.get(f"{key} parts", dict[Key, bytes], make)

    def _lone_aliases(self, name: str) -> list[str]:
        """What the aliases make of the names of columns with no benchmark, which no vote spells."""
        aliases = self._proposing.options.aliases
        outlines = (self._outlines[proposed[name].key] for proposed in (self._own, self._informed) if aliases.rows)
        spelled = ((text, aliases.model_name(text)) for outline in outlines for text in outline.lone)
        return [f"{text}: {new}" for text, new in spelled if new != text]

    def _placed(self, name: str) -> tuple[Proposal, dict[Spot, Placement]]:
        def make() -> tuple[Proposal, dict[Spot, Placement]]:
            own = self._proposal(name, self._own[name])
            informed = own if self._informed[name] == self._own[name] else self._proposal(name, self._informed[name])
            return self._resolver.placed(name, own, informed, self._verdicts_of(name))

        return self._recall(self._placed_keys[name], make)

    def _verdicts_of(self, name: str) -> dict[Key, Verdict]:
        return {
            key: decoded(self._verdicts[key], type=Verdict) for key in self._voted_on[name] if key in self._verdicts
        }

    def _sketch(self, name: str) -> _Sketch:
        placements = self._placed(name)[1].values()
        return _Sketch(
            sorted({one.board for one in placements}),
            sorted({one.board for one in placements if not (one.unranked or one.taught)}),
            sorted({one.board for one in placements if one.taught}),
        )

    def _answer(self) -> None:
        """The review's answers are spread to the papers that they bear on."""
        sketches = self._memo.all(self._placed_keys, _Sketch, self._sketch)
        named = [name for name in sketches if self._facts.of(name).names]
        ties = self._ties(named) if named and self._propagate else {}
        reached = {*named, *(other.paper for others in ties.values() for other in others)}
        self._spread(reached, sketches, ties)
        self._answered_keys = {
            name: self._memo.key(
                ("answered", self._placed_keys[name]),
                [board in self._open for board in sketch.taught],
                self._answering.bearing(name, sketch.all),
            )
            for name, sketch in sketches.items()
        }

    def _spread(self, reached: Set[str], sketches: Mapping[str, _Sketch], ties: Ties) -> None:
        answered = {name: self._answered(name) for name in sorted(reached)}
        others = (sketch for name, sketch in sketches.items() if reached and name not in reached)
        self._answering.spread(
            {name: proposal for name, (proposal, _) in answered.items()},
            {spot: one for _, placements in answered.values() for spot, one in placements.items()},
            (board for sketch in others for board in (*sketch.ranked, *self._open.intersection(sketch.taught))),
            ties,
        )

    def _ties(self, papers: list[str]) -> Ties:
        taught = {
            name: f"{key} quotes" for name, key in self._placed_keys.items() if self._informed[name] != self._own[name]
        }
        quotes = {name: outline.quotes for name, outline in self._outlines_of(self._own).items()}
        return Quoting(quotes | self._memo.all(taught, Quotes, lambda name: quotes_of(self._placed(name)[0]))).ties(
            papers
        )

    def _answered(self, name: str) -> tuple[Proposal, dict[Spot, Placement]]:
        """With the numbers that only an answer names, and off the boards that no paper has opened."""
        proposal, placements = self._placed(name)
        if name in self._facts.papers:
            whole = with_answered_numbers({name: proposal}, self._papers, self._facts)[name]
            if whole is not proposal:
                proposal, placements = (
                    whole,
                    self._resolver.placed(name, whole, whole, self._verdicts_of(name))[1] | placements,
                )
        return proposal, {spot: on_open_board(one, self._open) for spot, one in placements.items()}

    def _numbers(self, name: str) -> list[Placed]:
        return self._recall(
            self._answered_keys[name],
            lambda: list(self._answering.placed(name, *self._answered(name))),
        )

    def _enter(self) -> dict[str, Marks]:
        """Each board gets a direction and a scale, and each paper its results."""
        memo, keys = self._memo, self._answered_keys

        def columns(name: str) -> dict[Family, bytes]:
            def make() -> dict[Family, bytes]:
                return {family: encoded(of_it) for family, of_it in families(self._numbers(name)).items()}

            return memo.get(f"{keys[name]} parts", dict[Family, bytes], make)

        marks = memo.all(keys, dict[Family, str], lambda name: marks_of(columns(name)))
        rulings = memo.of_groups(
            "ruling",
            marks,
            columns,
            lambda _, parts: ruling_on({name: decoded(part, type=list[Placement]) for name, part in parts.items()}),
        )
        self._rulings = {name: {family: rulings[family] for family in of_paper} for name, of_paper in marks.items()}
        self._found_keys = {name: memo.key("found", keys[name], [*own.values()]) for name, own in self._rulings.items()}
        marked = {name: f"{key} marks" for name, key in self._found_keys.items()}
        return memo.all(marked, Marks, lambda name: Marks.of(self.found(name)))

    def _results(self, name: str) -> Found:
        rulings = {family: decoded(ruling, type=Ruling) for family, ruling in self._rulings[name].items()}
        results, rejections = as_results(self._numbers(name), self._papers.readings[name].card, rulings)
        return Found(results, [*rejections, *self._unread(name)])

    def _unread(self, name: str) -> Iterator[Rejection]:
        for table in self.proposal(name).tables:
            yield from (Rejection(name, table.number, row, col, None, why) for row, col, why in table.unread)
