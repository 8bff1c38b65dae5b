"""Distant supervision: a paper's columns and numbers, labelled by the rows that the leaderboards hold of it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from telin.link.known import as_percent, is_telling
from telin.link.propose.boards import BoardCandidate
from telin.link.propose.claims import Claim
from telin.link.propose.columns import Value
from telin.link.propose.naming import Naming
from telin.link.taxonomy import Taxonomy

Names = tuple[str, str, str]

_FEWEST_PAPERS = 5
_RIVAL_MATCH, _SURE_QUOTES = 0.4, 2
_UNMATCHED_WEIGHT = 0.3
"""Many a column that matches nothing is on a board all the same."""


def common_boards(dump: Taxonomy) -> Taxonomy:
    """Those that a user would list, with no scores."""
    papers = Counter(board for board, _ in {(row.board, row.arxiv_id or row.title) for row in dump.known})
    return replace(
        dump, boards=tuple(board for at, board in enumerate(dump.boards) if papers[at] >= _FEWEST_PAPERS), known=()
    )


def listed_papers(dump: Taxonomy) -> set[str]:
    """Those with a row on such a board."""
    common = set(common_boards(dump).boards)
    return {row.arxiv_id for row in dump.known if row.arxiv_id and dump.boards[row.board] in common}


class Leaderboards:
    def __init__(self, dump: Taxonomy) -> None:
        self.own: defaultdict[str, set[tuple[Names, float]]] = defaultdict(set)
        self.scores: defaultdict[Names, set[float]] = defaultdict(set)
        for row in dump.known:
            self.own[row.arxiv_id].add((dump.boards[row.board].names, float(row.score)))
            self.scores[dump.boards[row.board].names].add(as_percent(float(row.score)))

    def boards(self, paper: str, candidates: Sequence[BoardCandidate]) -> list[tuple[BoardCandidate, int, float]]:
        """A number may stand in a paper by chance, so of the columns that print a row, only the likelier count."""
        own = defaultdict(set)
        for names, score in self.own[paper]:
            own[names].add(as_percent(score))
        printing = defaultdict(list)
        for one in candidates:
            for score in own.get(one.board.board.names, set()).intersection(
                _score(value, one) for value in one.naming.column.values
            ):
                printing[one.board.index, score].append(one)
        entered = {
            one
            for same in printing.values()
            for one in same
            if one.features["rough"] >= max(other.features["rough"] for other in same) - _RIVAL_MATCH
        }
        placed: set[Naming] = {one.naming for one in entered}
        in_table = {(one.naming.around, one.board.index) for one in entered}
        quoting = {one for one in candidates if one.naming not in placed and self._quotes(one)}
        labelled = []
        for one in candidates:
            if one in entered or one.naming in placed:
                labelled.append((one, int(one in entered), 1.0))
            elif one in quoting and one.features["rough_lead"] > -_RIVAL_MATCH:
                labelled.append((one, 1, 0.5))
            elif one.board.board.names not in own or (one.naming.around, one.board.index) in in_table:
                # An ablation's column may well be on the paper's board, unless another of its table is.
                labelled.append((one, 0, _UNMATCHED_WEIGHT))
        return labelled

    def _quotes(self, one: BoardCandidate) -> bool:
        values = [value for value in one.naming.column.values if is_telling(value.number.value)]
        known = self.scores[one.board.board.names]
        shared = len({_score(value, one) for value in values} & known)
        return shared >= max(_SURE_QUOTES + len(known) / 30, len(values) / 3)

    def is_entered(self, paper: str, claim: Claim) -> int:
        names, score = claim.on.board.board.names, _score(claim.value, claim.on)
        return int(any(board == names and as_percent(entered) == score for board, entered in self.own[paper]))


def _score(value: Value, on: BoardCandidate) -> float:
    return round(100 - as_percent(value.size), 6) if on.complement else as_percent(value.size)
