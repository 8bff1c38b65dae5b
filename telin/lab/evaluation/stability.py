"""What adding one paper to all the others does to the names of their boards."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from telin.link.facts import Facts
from telin.link.proposals import Names
from telin.records import Result
from telin.run.link import Linking


class LostBoard(NamedTuple):
    paper: str
    board: Names
    joined: bool
    """All its entries are now on boards where the paper has one too."""


def lost_boards(linking: Linking, papers: Sequence[str]) -> Iterator[LostBoard]:
    whole = linking.link(Facts()).results
    for paper in papers:
        yield from lost_by(paper, linking.link(Facts(), left_out=paper).results, whole)


def lost_by(paper: str, before: Sequence[Result], after: Sequence[Result]) -> list[LostBoard]:
    now = {one.place: one.board for one in after if one.ranked}
    boards, its_own = set(now.values()), {one.board for one in after if one.ranked and one.paper == paper}
    went_to = defaultdict(set)
    for one in before:
        if one.ranked and one.board not in boards:
            went_to[one.board].add(now.get(one.place))
    return [LostBoard(paper, board, went_to[board] <= its_own) for board in sorted(went_to)]
