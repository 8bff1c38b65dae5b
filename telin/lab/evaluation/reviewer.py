"""A reviewer played from a gold file. It says only what the gold rows that a table prints imply."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set

from telin.lab.evaluation.results import Claim
from telin.link.knowledge.answers import Kind
from telin.link.knowledge.lexicon import BOARD_TYPES
from telin.link.results.candidates import Candidate, is_telling
from telin.link.results.columns import Column, ScoreTable
from telin.link.results.placement import printed_forms
from telin.read.entities.words import name_key
from telin.records import EntityType, Result
from telin.review.actions import Action

_SHORTEST_NAME = 2


def implied_actions(read: ScoreTable, results: Mapping[Candidate, Result], gold: Set[Claim]) -> list[Action]:
    """Types, names and own models: never a score, and never a rejection."""
    paper, table = read.labelled.paper, read.labelled.item.number
    found = [(entry, *place) for entry in sorted(gold) if (place := _place(entry, read, results, gold))]
    boards: defaultdict[Column, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for entry, column, candidate in found:
        # Where the gold has one number on two boards, the board that it is on already is as right as the other.
        boards[column][entry[:3]] += 2 + (candidate in results and results[candidate].board == entry[:3])
    actions = []
    for column, counted in boards.items():
        first, names = column.candidates[0], dict(zip(BOARD_TYPES, counted.most_common(1)[0][0], strict=True))
        actions.append(Action(Kind.NAME, paper, table, first.cell.row, first.cell.col, first.part, names=names))
    for line in read.lines:
        if own := next((candidate for _, _, candidate in found if candidate in line.candidates), None):
            actions.append(Action(Kind.OWN, paper, table, own.cell.row, own.cell.col, own.part))
    return [*actions, *_types(read, [(entry, candidate) for entry, _, candidate in found])]


def _place(
    entry: Claim, read: ScoreTable, results: Mapping[Candidate, Result], gold: Set[Claim]
) -> tuple[Column, Candidate] | None:
    """The cell that prints a gold row. A number may stand there by chance, so a name of the row must be near it."""
    forms = printed_forms(entry.score, converted=False)
    if any(word in entry.metric.lower() for word in ("acc", "err", "correct")):
        forms |= printed_forms(entry.score, converted=True)
    printed = {one.score for one in gold}
    rivals = []
    for column in read.columns:
        for candidate in (one for one in column.candidates if one.value in forms):
            result = results.get(candidate)
            said = (*column.place.heads, *column.place.notes, *(result.board[1:] if result else ()))
            names = sum(any(_alike(text, name) for text in said) for name in (entry.dataset, entry.metric))
            line = next(line for line in read.lines if candidate in line.candidates)
            company = any(one.value in printed for one in line.candidates if one.value != candidate.value)
            own = bool(result and result.own)
            if names + company + own + is_telling(candidate.value) >= 3:
                rivals.append(((names, company, own, candidate.cell.bold), column, candidate))
    return max(rivals, key=lambda rival: rival[0])[1:] if rivals else None


def _types(read: ScoreTable, found: Sequence[tuple[Claim, Candidate]]) -> Iterator[Action]:
    described = {one.cell: one.descriptions for one in read.labelled.item.tuples}
    for header in (one.header for one in read.labelled.headers):
        kinds = set()
        for entry, candidate in found:
            for cell in set(header.cells).intersection(described[candidate.cell]):
                named = {kind for kind, name in zip(BOARD_TYPES, entry[:3], strict=True) if _alike(cell.text, name)}
                kinds |= {EntityType.MODEL} if (cell,) == candidate.model else named
        if len(kinds) == 1:
            cell = header.cells[0]
            yield Action(
                Kind.TYPE, read.labelled.paper, read.labelled.item.number, cell.row, cell.col, type=kinds.pop()
            )


def _alike(one: str, other: str) -> bool:
    short, long = sorted((name_key(one), name_key(other)), key=len)
    return one == other or (len(short) >= _SHORTEST_NAME and short in long)
