"""Pair F1, tuple F1 and table accuracy, as the TableLM paper defines them."""

from collections.abc import Sequence
from dataclasses import dataclass

from telin.lab.evaluation.measures import from_sets
from telin.lab.evaluation.tuples.labelled import LabelledGrid
from telin.read.tuples import TupleExtractor
from telin.read.tuples.header_paths import header_path_tuples
from telin.read.tuples.tablelm.extractor import TableLmExtractor
from telin.read.tuples.tablelm.split import split_cells
from telin.records import NumericTuple


@dataclass(frozen=True, slots=True)
class TupleScores:
    tables: int
    pair_f1: float
    tuple_f1: float
    table_accuracy: float


def compare_with_baseline(
    extractor: TupleExtractor, grids: Sequence[LabelledGrid]
) -> dict[tuple[str, str], TupleScores]:
    """By subset, "all" or "complex", and by system."""
    systems = {"baseline": [(grid, header_path_tuples(grid.table)) for grid in grids]}
    if isinstance(extractor, TableLmExtractor):
        systems["TableLM"] = [(grid, extractor.from_picture(grid.table, grid.picture)[0]) for grid in grids]
    scores = {("all", system): score_tuples(readings) for system, readings in systems.items()}
    for system, readings in systems.items():
        if hard := [reading for reading in readings if is_complex(reading[0])]:
            scores["complex", system] = score_tuples(hard)
    return scores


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
    true = [{(number, *item) for item in grid.tuples.items()} for number, (grid, _) in enumerate(readings)]
    found = [
        {(number, item.cell, frozenset(item.descriptions)) for item in tuples if item.descriptions}
        for number, (_, tuples) in enumerate(readings)
    ]
    tuples = [{item for table in side for item in table} for side in (found, true)]
    pairs = [{(number, value, cell) for number, value, cells in side for cell in cells} for side in tuples]
    exact = sum(one == other for one, other in zip(found, true, strict=True))
    return TupleScores(len(readings), from_sets(*pairs).f1, from_sets(*tuples).f1, 100 * exact / max(len(readings), 1))
