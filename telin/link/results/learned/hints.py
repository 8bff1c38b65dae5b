"""Which words a leaderboard's names tend to have, given the words in a table's heads and caption or a paper's title.

It bridges spellings ("20NG" for "20 Newsgroups", "J" for "Jaccard") word by word, so it holds no board, and serves a
taxonomy that spells its boards otherwise. In the open setting it only helps to choose among a paper's own names.
"""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field

from telin.read.entities.words import forms, name_words

LEAST_HINT = 0.1
_LONGEST_TERM = 3

Counts = Mapping[str, tuple[int, Mapping[str, int]]]
"""For a term, the papers that have it, and of those the papers whose board has each word."""


@dataclass(frozen=True)
class Hints:
    counts: Counts = field(default_factory=dict)
    left_out: Mapping[str, Set[str]] = field(default_factory=dict)
    """What one paper added to the counts: in training, a paper must not hint at its own boards."""

    def odds(self, terms: Iterable[str]) -> dict[str, float]:
        """For each word, the most that any of the terms says for it."""
        found: dict[str, float] = {}
        for term in terms:
            if term in self.counts:
                papers, words = self.counts[term]
                own = self.left_out.get(term, frozenset())
                if papers - bool(own) < fewest_papers(term):
                    continue
                for word, count in words.items():
                    odds = (count - (word in own)) / (papers - bool(own) + 1)
                    if odds >= found.get(word, LEAST_HINT):
                        found[word] = odds
        return found


def fewest_papers(term: str) -> int:
    """One paper is enough for a head, which is often a dataset's rare spelling."""
    return 1 if term.startswith("h") else 2


def terms(source: str, texts: Iterable[str]) -> set[str]:
    return {
        f"{source}:{form}" for text in texts for form, place in forms(name_words(text)) if len(place) <= _LONGEST_TERM
    }
