"""Pair F1, tuple F1 and table accuracy, as the TableLM paper defines them, and the accuracy of roles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from telin.lab.evaluation.measures import from_sets
from telin.lab.evaluation.tuples.labelled import LabelledGrid
from telin.read.tuples import TupleExtractor
from telin.read.tuples.header_paths import header_path_tuples
from telin.read.tuples.tablelm.extractor import TableLmExtractor
from telin.read.tuples.tablelm.roles import Encoded, tag_roles
from telin.read.tuples.tablelm.split import split_cells
from telin.records import NumericTuple


@dataclass(frozen=True, slots=True)
class TupleScores:
    tables: int
    pair_f1: float
    tuple_f1: float
    table_accuracy: float
    role_accuracy: float | None = None

    def __str__(self) -> str:
        roles = "" if self.role_accuracy is None else f"  roles {self.role_accuracy:5.1f}"
        f1 = f"pair F1 {self.pair_f1:5.1f}  tuple F1 {self.tuple_f1:5.1f}"
        return f"{f1}  table accuracy {self.table_accuracy:5.1f}{roles}"


def comparison_lines(extractor: TupleExtractor, grids: Sequence[LabelledGrid]) -> list[str]:
    """Of the header paths and of a TableLM, on all tables and on the complex ones."""
    systems = {"baseline": [(grid, header_path_tuples(grid.table)) for grid in grids]}
    roles = list[bool]()
    if isinstance(extractor, TableLmExtractor):
        systems["TableLM"] = []
        for grid in grids:
            tuples, encoded = extractor.from_picture(grid.table, grid.picture)
            systems["TableLM"].append((grid, tuples))
            roles += _roles_right(grid, extractor, encoded) if extractor.role_head and grid.roles else []
    scores = {("all", system): score_tuples(readings) for system, readings in systems.items()}
    if roles:
        scores["all", "TableLM"] = replace(scores["all", "TableLM"], role_accuracy=100 * sum(roles) / len(roles))
    for system, readings in systems.items():
        if hard := [reading for reading in readings if is_complex(reading[0])]:
            scores["complex", system] = score_tuples(hard)
    return [f"  {subset:8}{found.tables:4} tables  {system:9} {found}" for (subset, system), found in scores.items()]


def _roles_right(grid: LabelledGrid, extractor: TableLmExtractor, encoded: Encoded) -> list[bool]:
    """A number that the split takes for no text gets no role, and is not counted."""
    true = {grid.table.cells[index]: role for index, role in grid.roles.items()}
    tagged = zip(encoded.cells, tag_roles(extractor.role_head, encoded), strict=True)
    return [bool(np.argmax(one.distribution) == true[cell]) for cell, one in tagged if cell in true]


def reachable_share(grids: Sequence[LabelledGrid]) -> float:
    """The percentage of tuples whose value and descriptions the split puts in the right sets."""
    reached = []
    for grid in grids:
        sets = split_cells(grid.table.cells)
        reached += [value in sets.values and cells <= sets.texts for value, cells in grid.tuples.items()]
    return 100 * sum(reached) / max(len(reached), 1)


def is_complex(grid: LabelledGrid) -> bool:
    """Some value has a description in neither its row nor its column."""
    return any(
        {*value.rows}.isdisjoint(cell.rows) and {*value.cols}.isdisjoint(cell.cols)
        for value, descriptions in grid.tuples.items()
        for cell in descriptions
    )


def score_tuples(readings: Sequence[tuple[LabelledGrid, Sequence[NumericTuple]]]) -> TupleScores:
    """Over all tuples of all tables. A tuple is right if it has exactly the true cells."""
    readings = [(grid, _labelled(grid, tuples)) for grid, tuples in readings if grid.links]
    true = [{(number, *item) for item in grid.tuples.items()} for number, (grid, _) in enumerate(readings)]
    found = [
        {(number, item.cell, frozenset(item.descriptions)) for item in tuples if item.descriptions}
        for number, (_, tuples) in enumerate(readings)
    ]
    tuples = [{item for table in side for item in table} for side in (found, true)]
    pairs = [{(number, value, cell) for number, value, cells in side for cell in cells} for side in tuples]
    exact = sum(one == other for one, other in zip(found, true, strict=True))
    return TupleScores(len(readings), from_sets(*pairs).f1, from_sets(*tuples).f1, 100 * exact / max(len(readings), 1))


def _labelled(grid: LabelledGrid, tuples: Sequence[NumericTuple]) -> Sequence[NumericTuple]:
    """Without what a partly labelled table says nothing of."""
    if not grid.partial:
        return tuples
    cells = grid.table.cells
    unknown = {cells[value]: {cells[index] for index in grid.unknown.get(value, ())} for value in grid.links}
    return [
        NumericTuple(item.cell, tuple(cell for cell in item.descriptions if cell not in unknown[item.cell]))
        for item in tuples
        if item.cell in unknown
    ]
