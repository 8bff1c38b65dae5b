"""The open setting: the papers' own names for their columns, brought together into the collection's boards."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from telin.link.knowledge.aliases import Aliases
from telin.link.knowledge.lexicon import Lexicon
from telin.link.results.agreement import Spot, Ties
from telin.link.results.learned.features import from_rows
from telin.link.results.open.datasets import one_key_a_dataset
from telin.link.results.open.found import Found, Naming
from telin.link.results.open.full_names import best_spelling
from telin.link.results.open.merging import Identity, identity_of, merged
from telin.link.results.open.naming import NamedPaper
from telin.link.results.open.tasks import BoardTasks
from telin.link.results.placement import Placed, Placement
from telin.read.entities.words import is_number, name_words
from telin.records import EntityType

_UNEXPLAINED_HEAD = 0.9
_OBSCURE_HEAD = 0.35
_LONGEST_CODE, _LONGEST_DETAIL = 3, 2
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
    tables = {spot: (spot.paper, int(papers[spot.paper].study.table_of_column[spot.column])) for spot in namings}
    spellings = _spellings(papers, lexicon, namings)
    renamed = one_key_a_dataset(namings, tables, spellings, aliases)
    namings |= {
        spot: replace(one, dataset=replace(one.dataset, key=renamed[one.dataset.key]))
        for spot, one in namings.items()
        if one.dataset.key in renamed
    }
    identities = {spot: identity_of(one) for spot, one in namings.items() if one.dataset.key and one.metric.key}
    leaders = merged(identities, tables, ties, aliases)
    boards = {spot: leaders[identity] for spot, identity in identities.items()}
    tasks, papers_on = BoardTasks(namings, boards, lexicon), defaultdict(set)
    for spot, board in boards.items():
        papers_on[board].add(spot.paper)

    def placement(spot: Spot) -> Placement:
        naming = namings[spot]
        board = boards.get(spot) or identity_of(naming)
        task = tasks.task(naming, board)
        details = ", ".join([*board.details, *filter(None, [board.split])])
        confidence = (naming.dataset.odds or _UNKNOWN_NAME) * (naming.metric.odds or _UNKNOWN_NAME)
        confidence *= (
            _UNEXPLAINED_HEAD ** len(naming.details)
            * min(1, papers[spot.paper].scores[spot.column] / _SURE_SCORES) ** 0.25
        )
        confidence *= task.odds
        if len(papers_on.get(board, ())) < 2 and any(_is_obscure(detail, naming, lexicon) for detail in naming.details):
            confidence *= _OBSCURE_HEAD
        return Placement(
            _task_spelling(lexicon.spelling(task.key)) if task.key else "",
            spellings[board.dataset] + f" ({details})" * bool(details) if board.dataset else "",
            board.metric,
            naming.split,
            confidence,
            (task.source, naming.dataset.source, naming.metric.source),
            unranked=_why_unranked(board),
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


def _why_unranked(board: Identity) -> str:
    if not (board.dataset and board.metric):
        return f"its {'metric' if board.dataset else 'dataset'} is unknown"
    return "it was measured on the training data" if board.split == "train" else ""


def _is_obscure(detail: str, naming: Naming, lexicon: Lexicon) -> bool:
    """A bare number, a phrase, a model, or letters that may be the true metric: nobody could tell the board by it."""
    words = name_words(detail)
    is_code = sum(map(len, words)) <= _LONGEST_CODE and not naming.metric_in_heads
    is_phrase = sum(word.isalpha() for word in words) > _LONGEST_DETAIL
    return is_code or is_phrase or all(map(is_number, words)) or lexicon.type_of("", detail) is EntityType.MODEL


def _task_spelling(text: str) -> str:
    """In lower case, but for acronyms."""
    if text.isupper() and " " in text:
        return text.lower()
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), text)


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
