"""One paper's tables as columns and lines, with the features that need no board."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from telin.link.knowledge.headers import Role
from telin.link.knowledge.lexicon import Lexicon
from telin.link.knowledge.tables import LabelledTable
from telin.link.results.candidates import Candidate, is_telling
from telin.link.results.columns import Column, Line, ScoreTable, score_table
from telin.link.results.learned import Linker, Question
from telin.link.results.learned.features import Features, Vector, from_rows, taken
from telin.link.results.model_names import introduced_names, line_names
from telin.link.results.orientation import orientation_features
from telin.link.results.ownership import line_features
from telin.link.results.prose import Prose
from telin.link.results.signs import column_signs, table_signs
from telin.read.entities.vocabulary import GENERIC
from telin.read.entities.words import name_words
from telin.records import EntityType

_AGAINST_THE_STUB_HEAD = 0.97


@dataclass(frozen=True, eq=False)
class Study:
    """Columns and lines are numbered through the paper, and so are the rows of their features."""

    name: str
    prose: Prose
    introduced: frozenset[str]
    """The keys of the names that the paper gives its own work."""
    tables: tuple[ScoreTable, ...]
    """Those that have a column."""
    empty_tables: tuple[ScoreTable, ...]
    models: tuple[str, ...]
    """The name of each line's model."""
    column_features: Features
    line_features: Features

    @cached_property
    def columns(self) -> list[Column]:
        return [column for table in self.tables for column in table.columns]

    @cached_property
    def lines(self) -> list[Line]:
        return [line for table in self.tables for line in table.lines]

    @cached_property
    def table_of_column(self) -> Vector:
        return np.repeat(np.arange(len(self.tables)), [len(table.columns) for table in self.tables])

    def table_number(self, column: int) -> int:
        """That of a column's table in the paper."""
        return self.tables[int(self.table_of_column[column])].labelled.item.number

    @cached_property
    def line_numbers(self) -> dict[Candidate, int]:
        return {candidate: number for number, line in enumerate(self.lines) for candidate in line.candidates}

    @cached_property
    def quotes(self) -> list[tuple[tuple[str, Decimal], int]]:
        """Each model and number by which another paper could quote a column, with that column."""
        names = list(map(self._known_as, self.models))
        found = (
            ((name, candidate.value), number)
            for number, column in enumerate(self.columns)
            for candidate in column.candidates
            if is_telling(candidate.value)
            for name in names[self.line_numbers[candidate]]
        )
        return list(dict.fromkeys(found))

    def _known_as(self, model: str) -> list[str]:
        """Others shorten a name at its end, and call "Ours" by the name that its paper gave it."""
        words = name_words(model)
        if words and words[0] in ("ours", "our", "proposed"):
            return sorted(self.introduced)
        return [word for word in words[:1] if word not in GENERIC]


def study_paper(name: str, prose: Prose, tables: Sequence[LabelledTable], lexicon: Lexicon, linker: Linker) -> Study:
    introduced = introduced_names(name, prose, lexicon)
    turned = linker.answer(
        Question.TRANSPOSED, from_rows([orientation_features(table, prose, introduced) for table in tables])
    )
    read = [
        score_table(table, transposed=_is_transposed(table, odds)) for table, odds in zip(tables, turned, strict=True)
    ]
    kept = tuple(table for table in read if table.columns)
    of_tables = from_rows([table_signs(table, prose) for table in kept])
    numbers = np.arange(len(kept))
    return Study(
        name,
        prose,
        introduced,
        kept,
        tuple(table for table in read if not table.columns),
        tuple(model for table in kept for model in line_names(table, lexicon).values()),
        from_rows([row for table in kept for row in column_signs(table, lexicon)])
        | taken(of_tables, np.repeat(numbers, [len(table.columns) for table in kept])),
        line_features(kept, prose, introduced)
        | taken(of_tables, np.repeat(numbers, [len(table.lines) for table in kept])),
    )


def _is_transposed(table: LabelledTable, odds: float) -> bool:
    """Where a reviewer has said which side has the models, that decides."""
    sides = {one.header.role for one in table.headers if one.header.confirmed is EntityType.MODEL} - {Role.GROUP_TITLE}
    if len(sides) == 1:
        return sides == {Role.COLUMN_HEAD}
    under_model = any(one.header.heads_models and one.type is EntityType.MODEL for one in table.headers)
    return bool(odds > (_AGAINST_THE_STUB_HEAD if under_model else 0.5))
