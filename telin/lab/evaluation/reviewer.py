"""A reviewer played from a gold file. It says only what the gold rows that a table prints imply."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set

from telin.io.files.gold import Claim
from telin.lab.evaluation.losses import printed_forms
from telin.link.facts import BOARD_TYPES, Kind
from telin.link.known import is_telling
from telin.link.names import name_key
from telin.link.proposals import ProposedNumber, ProposedTable
from telin.records import EntityType, Result
from telin.review.actions import Action, Subject

_SHORTEST_NAME = 2
_LEAST_SUPPORT = 3


def implied_actions(subject: Subject, results: Sequence[Result], gold: Set[Claim]) -> list[Action]:
    """Types, names and own models: never a score, and never a rejection."""
    if not (read := subject.read):
        return []
    place = subject.anchor.paper, read.number
    at = {(one.row, one.col, one.part): one for one in results}
    of = {number: result for number in read.numbers if (result := at.get((number.row, number.col, number.part)))}
    said = {(one.cell.row, one.cell.col): one.descriptions for one in subject.item.tuples}
    texts = {number: [cell.text for cell in said.get((number.row, number.col), ())] for number in read.numbers}
    found = [(claim, number) for claim in sorted(gold) if (number := _printing(claim, read, of, texts, gold))]
    boards: defaultdict[int, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for claim, number in found:
        # Where the gold has one number on two boards, the board that it is on already is as right as the other.
        boards[number.column][claim[:3]] += 2 + (number in of and of[number].board == claim[:3])
    actions = []
    for number in {number.column: number for _, number in found}.values():
        names = dict(zip(BOARD_TYPES, boards[number.column].most_common(1)[0][0], strict=True))
        actions.append(Action(Kind.NAME, *place, number.row, number.col, number.part, names=names))
    for number in {number.line: number for _, number in found}.values():
        actions.append(Action(Kind.OWN, *place, number.row, number.col, number.part))
    return [*actions, *_types(place, read, found, texts)]


def _printing(
    claim: Claim,
    read: ProposedTable,
    results: Mapping[ProposedNumber, Result],
    texts: Mapping[ProposedNumber, Sequence[str]],
    gold: Set[Claim],
) -> ProposedNumber | None:
    """The cell that prints a gold row. A number may stand there by chance, so a name of the row must be near it."""
    forms = printed_forms(claim.score, converted=False)
    if any(word in claim.metric.lower() for word in ("acc", "err", "correct")):
        forms |= printed_forms(claim.score, converted=True)
    printed, rivals = {one.score for one in gold}, []
    for number in (one for one in read.numbers if one.value in forms):
        result = results.get(number)
        said = (*texts[number], *(result.board[1:] if result else ()))
        names = sum(any(_alike(text, name) for text in said) for name in (claim.dataset, claim.metric))
        company = any(
            one.value in printed for one in read.numbers if one.line == number.line and one.value != number.value
        )
        own = bool(result and result.own)
        if names + company + own + is_telling(str(number.value)) >= _LEAST_SUPPORT:
            rivals.append(((names, company, own), number))
    return max(rivals, key=lambda rival: rival[0])[1] if rivals else None


def _types(
    place: tuple[str, int],
    read: ProposedTable,
    found: Sequence[tuple[Claim, ProposedNumber]],
    texts: Mapping[ProposedNumber, Sequence[str]],
) -> Iterator[Action]:
    for header in read.headers:
        kinds, keys = set(), {name_key(label.text) for label in header.labels}
        for claim, number in found:
            for text in (text for text in texts[number] if name_key(text) in keys):
                named = {kind for kind, name in zip(BOARD_TYPES, claim[:3], strict=True) if _alike(text, name)}
                kinds |= {EntityType.MODEL} if name_key(text) == name_key(read.lines[number.line].model) else named
        if len(kinds) == 1:
            yield Action(Kind.TYPE, *place, header.labels[0].row, header.labels[0].col, type=kinds.pop())


def _alike(one: str, other: str) -> bool:
    short, long = sorted((name_key(one), name_key(other)), key=len)
    return one == other or (len(short) >= _SHORTEST_NAME and short in long)
