"""How much of each table is likely to be wrong, by the linker's own probabilities."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from telin.link.facts import MEASURE, Facts, NumberKey, PaperFacts
from telin.link.proposals import Proposal, ProposedColumn, ProposedNumber, ProposedTable
from telin.records import Result

_DOUBT_OF_A_COLUMN = 0.25
"""Of one that no taxonomy vouches for."""

_At = tuple[str, int]
"""A paper, and the number of its table."""


def doubts(proposals: Mapping[str, Proposal], results: Iterable[Result], facts: Facts) -> dict[_At, float]:
    """In entries. Wrong entries and papers' lost results count alike, each as a share of all in the collection."""
    tables = {(paper, table.number): table for paper, proposal in proposals.items() for table in proposal.tables}
    if any(column.on_board for table in tables.values() for column in table.columns):
        return {at: _under_a_taxonomy(table, facts.of(at[0])) for at, table in tables.items()}
    ranked, compared = {result.place for result in results if result.ranked}, defaultdict[str, float](float)
    for (paper, _), table in tables.items():
        compared[paper] += table.comparison * sum(not one.rejected for one in table.numbers)
    wrong, lost = {}, {}
    for at, table in tables.items():
        numbers = [one for one in _unanswered(table, facts.of(at[0])) if not one.rejected]
        named = [_rightly_named(column) for column in table.columns]
        wrong[at] = sum(
            1 - one.confidence * named[one.column] for one in numbers if (*at, one.row, one.col, one.part) in ranked
        )
        # As a share of its paper's, so that a paper's only table matters as much as ten large ones of another.
        lost[at] = table.comparison * sum(1 - one.confidence for one in numbers) / max(compared[at[0]], 1)
    worth = max(sum(wrong.values()), 1) / (sum(lost.values()) or 1)
    return {at: wrong[at] + worth * lost[at] for at in tables}


def _rightly_named(column: ProposedColumn) -> float:
    subset = column.subset.probability if column.subset.key else 1
    return column.benchmark.probability * subset * column.metric.probability


def _under_a_taxonomy(table: ProposedTable, facts: PaperFacts) -> float:
    """Each column with a line of the paper's own may hold an entry."""
    of_columns = defaultdict[int, float](float)
    for number in _unanswered(table, facts):
        column = table.columns[number.column]
        if column.on_board:
            doubt = column.on_board.probability * (1 - number.entry if number.entry else 0)
        else:
            doubt = (not number.rejected) * (1 - column.confidence) * _DOUBT_OF_A_COLUMN
        own = table.lines[number.line].own
        if facts.own:
            own = facts.own.get(NumberKey(table.number, number.row, number.col, number.part), own)
        of_columns[number.column] = max(of_columns[number.column], doubt * own)
    return table.comparison * sum(of_columns.values())


def _unanswered(table: ProposedTable, facts: PaperFacts) -> Iterator[ProposedNumber]:
    """Those that no answer has named or rejected."""
    for number in table.numbers:
        key = (table.number, number.row, number.col, number.part)
        if not (key in facts.rejected or (key in facts.names and facts.names[NumberKey(*key)].keys() >= MEASURE)):
            yield number
