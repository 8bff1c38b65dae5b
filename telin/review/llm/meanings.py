"""What each number of a table is taken to be, in the terms that a model reads and corrects."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from telin.link.glossary import Glossary
from telin.link.names import Field
from telin.link.proposals import ProposedNumber, ProposedTable, dataset_name
from telin.link.spelling import split_of
from telin.records import Result
from telin.review.llm.places import Place

_WITH_DETAILS = re.compile(r"(.+?) \((.+)\)")


@dataclass(frozen=True)
class Meaning:
    dataset: str
    subset: str
    split: str
    metric: str
    task: str
    setting: str
    model: str
    own: bool = False
    is_result: bool = False
    ranked: bool = False
    misread: bool = False
    """Its cell, head or label is fused or unreadable."""

    @property
    def whole_dataset(self) -> str:
        return dataset_name(self.dataset, self.subset, self.split)


_UNKNOWN = Meaning("", "", "", "", "", "", "")


def meanings(table: ProposedTable, results: Iterable[Result], glossary: Glossary | None) -> dict[Place, Meaning]:
    """`results` are the table's. With no glossary, as under a taxonomy, a dataset's name is not taken apart."""
    numbers = {(one.row, one.col, one.part): one for one in table.numbers}
    found = {one.place[2:]: _of_result(one, numbers[one.place[2:]], glossary) for one in results}
    of_column = {numbers[place].column: one for place, one in found.items()}
    own = {numbers[place].line for place, one in found.items() if one.own}

    def skipped(number: ProposedNumber) -> Meaning:
        """If it is kept, it has the names of its column."""
        return replace(
            of_column.get(number.column, _UNKNOWN),
            setting=number.setting,
            model=table.lines[number.line].model,
            own=number.line in own,
            is_result=False,
            ranked=False,
            misread=bool(number.doubts),
        )

    return {place: found.get(place) or skipped(numbers[place]) for place in sorted(numbers)}


def _of_result(result: Result, number: ProposedNumber, glossary: Glossary | None) -> Meaning:
    return Meaning(
        *(dataset_parts(result.dataset, glossary) if glossary else (result.dataset, "", "")),
        result.metric,
        result.task,
        result.setting,
        result.model,
        result.own,
        is_result=True,
        ranked=result.ranked,
        misread=bool(number.doubts),
    )


def dataset_parts(name: str, glossary: Glossary) -> tuple[str, str, str]:
    """The benchmark, subset and split of a name as boards show it."""
    parts, whole = _WITH_DETAILS.fullmatch(name), glossary.named(Field.BENCHMARK, name)
    if not parts or (whole.listed and whole.text == name):
        return name, "", ""
    split = split_of(name)
    return parts[1], parts[2].rpartition(", ")[0] if split else parts[2], split
