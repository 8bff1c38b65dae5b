"""The open setting: the papers' own names for their columns, brought together into the collection's boards."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from telin.knowledge.aliases import Aliases
from telin.knowledge.lexicon import Lexicon, majority
from telin.results.agreement import Spot, Ties
from telin.results.learned.features import from_rows
from telin.results.open.full_names import best_spelling
from telin.results.open.merging import Identity, identity_of, merged
from telin.results.open.naming import Found, NamedPaper, Naming
from telin.results.placement import Placed, Placement
from telin.settings import SETTINGS

_ON_THE_SAME_DATASET = 0.3
_UNHEARD_OF_TASK, _SURE_TASK = 0.02, 0.5
_UNEXPLAINED_HEAD = 0.9
_UNKNOWN_NAME = 0.3
_SURE_SCORES = 0.05


def discover_boards(papers: Sequence[NamedPaper], ties: Ties, lexicon: Lexicon, aliases: Aliases) -> list[Placed]:
    own = {
        Spot(paper, column): naming
        for paper, named in enumerate(papers)
        for column, naming in enumerate(named.namings)
        if isinstance(naming, Naming)
    }
    namings = {spot: _completed(spot, own, ties, papers, aliases) for spot in own}
    identities = {spot: identity_of(one) for spot, one in namings.items() if one.dataset.key and one.metric.key}
    tables = {spot: (spot.paper, int(papers[spot.paper].study.table_of_column[spot.column])) for spot in identities}
    leaders = merged(identities, tables, ties, aliases)
    boards = {spot: leaders[identity] for spot, identity in identities.items()}
    totals, spellings = _task_votes(namings, boards), _spellings(papers, lexicon, namings)
    tasks = {board: majority(votes) for board, votes in totals.items() if votes}

    def placement(spot: Spot) -> Placement:
        naming = namings[spot]
        board = boards.get(spot) or identity_of(naming)
        task = _task(naming, tasks.get(board), tied=max(ties.get(spot, {}).values(), default=0) > 1)
        details = ", ".join([*board.details, *filter(None, [board.split])])
        confidence = (naming.dataset.odds or _UNKNOWN_NAME) * (naming.metric.odds or _UNKNOWN_NAME)
        confidence *= (
            _UNEXPLAINED_HEAD ** len(naming.details)
            * min(1, papers[spot.paper].scores[spot.column] / _SURE_SCORES) ** 0.25
        )
        confidence *= _task_sureness(task.key, naming, totals.get(board, {}))
        return Placement(
            _task_spelling(lexicon.spelling(task.key)) if task.key else "",
            spellings[board.dataset] + f" ({details})" * bool(details) if board.dataset else "",
            board.metric,
            naming.split,
            confidence,
            (task.source, naming.dataset.source, naming.metric.source),
            unranked="" if spot in boards else f"its {'metric' if board.dataset else 'dataset'} is unknown",
        )

    return [
        Placed(
            named.study,
            [
                one if isinstance(one, str) else placement(Spot(paper, column))
                for column, one in enumerate(named.namings)
            ],
            from_rows([_features(namings.get(Spot(paper, column)), odds) for column, odds in enumerate(named.scores)]),
            named.scores,
        )
        for paper, named in enumerate(papers)
    ]


def _completed(
    spot: Spot, namings: Mapping[Spot, Naming], ties: Ties, papers: Sequence[NamedPaper], aliases: Aliases
) -> Naming:
    """A name that the paper leaves in doubt comes from a surer column that shares several of its numbers."""
    naming = namings[spot]
    for other, shared in ties.get(spot, {}).items():
        if shared > 1 and (theirs := namings.get(other)):
            source = f"numbers shared with {papers[other.paper].study.name}"
            if theirs.dataset.odds > 2 * naming.dataset.odds and not aliases.parts(
                naming.dataset.key, theirs.dataset.key
            ):
                dataset = Found(theirs.dataset.key, theirs.dataset.odds * 0.9, source)
                naming = replace(naming, dataset=dataset, details=theirs.details)
            if theirs.metric.odds > 2 * naming.metric.odds:
                naming = replace(naming, metric=Found(theirs.metric.key, theirs.metric.odds * 0.9, source))
    return naming


def _task_votes(namings: Mapping[Spot, Naming], boards: Mapping[Spot, Identity]) -> dict[Identity, dict[str, float]]:
    """Each task's odds, summed over a board's papers, and in part over the other papers with its dataset and metric."""
    votes: defaultdict[object, dict[tuple[int, str], float]] = defaultdict(dict)
    for spot, board in boards.items():
        for voters in (votes[board], votes[board.dataset, board.measure]):
            for key, task in namings[spot].tasks.items():
                voters[spot.paper, key] = max(voters.get((spot.paper, key), 0), task.odds)
    totals: defaultdict[object, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for subject, voters in votes.items():
        for (_, key), odds in voters.items():
            totals[subject][key] += odds
    return {
        board: {
            key: odds + _ON_THE_SAME_DATASET * totals[board.dataset, board.measure][key]
            for key, odds in totals[board].items()
        }
        for board in set(boards.values())
    }


def _task_sureness(key: str, naming: Naming, votes: Mapping[str, float]) -> float:
    """A narrower or wider name of the same task is no rival."""
    votes = votes or {task.key: task.odds for task in naming.tasks.values()}
    support = sum(odds for other, odds in votes.items() if key and (key in other or other in key))
    return float(min(1.0, max(support, _UNHEARD_OF_TASK) / _SURE_TASK) ** 0.5)


def _task_spelling(text: str) -> str:
    """A title in capitals is no spelling."""
    return text.lower() if text.isupper() and " " in text else text


def _task(naming: Naming, agreed: str | None, *, tied: bool) -> Found:
    """One dataset can serve two tasks: a paper that is sure of its own, and silent on the others', keeps it."""
    own = max(naming.tasks.values(), key=lambda task: task.odds, default=Found())
    if not agreed:
        return own if own.odds >= SETTINGS.least_name else Found()
    heard = naming.tasks.get(agreed, Found(agreed, 0, "the other papers on its board"))
    return own if own.odds >= _SURE_TASK and heard.odds < _UNHEARD_OF_TASK and not tied else heard


def _spellings(papers: Sequence[NamedPaper], lexicon: Lexicon, namings: Mapping[Spot, Naming]) -> dict[str, str]:
    seen = {key: Counter(lexicon.spellings(key)) for key in {naming.dataset.key for naming in namings.values()} if key}
    for paper in papers:
        for key in paper.spellings.keys() & seen.keys():
            seen[key].update(paper.spellings[key])
    return {key: best_spelling(counted) if counted else key for key, counted in seen.items()}


def _features(naming: Naming | None, scores: float) -> dict[str, float]:
    return {
        "scores": scores,
        "dataset_odds": naming.dataset.odds if naming else 0,
        "metric_odds": naming.metric.odds if naming else 0,
        "task_odds": max((task.odds for task in naming.tasks.values()), default=0) if naming else 0,
        "details": len(naming.details) if naming else 0,
    }
