"""The task of each discovered board: its papers vote, and one that is sure of another keeps its own."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache

from telin.link.knowledge.lexicon import Lexicon, majority
from telin.link.results.agreement import Spot
from telin.link.results.open.found import TASK_SOURCES, Found, Naming
from telin.link.results.open.merging import Identity
from telin.link.thresholds import SETTINGS
from telin.read.entities.words import name_words, stem

_ON_THE_SAME_DATASET = 0.3
_ONE_WORD = 0.25
"""A bare "classification" heads no leaderboard, where anything narrower is to be had."""
_HEARD, _RIVAL = 0.1, 0.3
_UNHEARD_OF_TASK, _SURE_TASK = 0.02, 0.5
_LEAST_OWN_TASK = 0.3


class BoardTasks:
    def __init__(self, namings: Mapping[Spot, Naming], boards: Mapping[Spot, Identity], lexicon: Lexicon) -> None:
        self._stems = cache(lambda key: frozenset(map(stem, name_words(lexicon.spelling(key)))))
        heard = Counter(key for naming in namings.values() for key in naming.tasks)
        commonest = {self._stems(key): key for key in sorted(heard, key=lambda key: (heard[key], key))}
        self._spelled = {key: commonest[self._stems(key)] for key in heard}
        """One key for "language modeling" and "language modelling"."""
        self._odds: dict[int, dict[str, float]] = {}
        self._are_alike = cache(self._is_narrower_or_wider)
        cast: set[object] = set()
        votes: defaultdict[object, dict[tuple[int, str], float]] = defaultdict(dict)
        for spot, board in boards.items():
            for subject in (board, (board.dataset, board.measure)):
                if (ballot := (subject, spot.paper, id(namings[spot].tasks))) in cast:
                    continue
                cast.add(ballot)
                voters = votes[subject]
                for key, odds in self._liked(namings[spot].tasks).items():
                    voters[spot.paper, key] = max(voters.get((spot.paper, key), 0), odds)
        totals: defaultdict[object, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        for voted_on, voters in votes.items():
            for (_, key), odds in voters.items():
                totals[voted_on][key] += odds
        self._votes = {
            board: {
                key: odds + _ON_THE_SAME_DATASET * totals[board.dataset, board.measure][key]
                for key, odds in totals[board].items()
            }
            for board in set(boards.values())
        }
        self._agreed = {board: majority(votes) for board, votes in self._votes.items() if votes}

    def task(self, naming: Naming, board: Identity) -> Found:
        """With its sureness as its odds. One dataset can serve two tasks."""
        liked, agreed = self._liked(naming.tasks), self._agreed.get(board)
        own = majority(liked) if liked else ""
        in_caption = own and self._source(own, naming) == TASK_SOURCES["pairs_in_caption"] and len(self._stems(own)) > 1
        if in_caption and agreed and not self._are_alike(own, agreed) and self._support(agreed, naming.tasks) < _RIVAL:
            agreed = None
        if agreed and (
            not own
            or self._support(agreed, naming.tasks) >= _HEARD * self._support(own, naming.tasks)
            or self._support(own, naming.tasks) < _LEAST_OWN_TASK
        ):
            source = self._source(agreed, naming)
            voted = sum(odds for key, odds in self._votes[board].items() if self._are_alike(key, agreed))
            return Found(agreed, _sureness(max(voted, self._support(agreed, naming.tasks))), source)
        if not own or self._support(own, naming.tasks) < SETTINGS.least_name:
            return Found(odds=_sureness(0))
        return Found(own, _sureness(self._support(own, naming.tasks)), self._source(own, naming))

    def _liked(self, tasks: Mapping[str, Found]) -> dict[str, float]:
        """A vote for "classification" is in part one for the paper's kinds of it. Columns share their `tasks`."""
        if id(tasks) not in self._odds:
            bare = {stems: task.odds for key, task in tasks.items() if len(stems := self._stems(key)) == 1}
            liked = self._odds[id(tasks)] = dict[str, float]()
            for key, task in tasks.items():
                own = self._stems(key)
                wider = sum(odds for stems, odds in bare.items() if stems < own)
                odds = task.odds * _ONE_WORD if own in bare else task.odds + min(wider / 2, task.odds)
                liked[self._spelled[key]] = liked.get(self._spelled[key], 0) + odds
        return self._odds[id(tasks)]

    def _source(self, key: str, naming: Naming) -> str:
        said = (task.source for other, task in naming.tasks.items() if self._spelled[other] == key)
        return next(said, "the other papers on its board")

    def _support(self, key: str, tasks: Mapping[str, Found]) -> float:
        return sum(task.odds for other, task in tasks.items() if self._are_alike(key, other))

    def _is_narrower_or_wider(self, one: str, other: str) -> bool:
        """A narrower or wider name of the same task is no rival."""
        return self._stems(one) <= self._stems(other) or self._stems(other) <= self._stems(one)


def _sureness(support: float) -> float:
    return float(min(1.0, max(support, _UNHEARD_OF_TASK) / _SURE_TASK) ** 0.5)
