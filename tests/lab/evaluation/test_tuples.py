from dataclasses import replace

import pytest

from telin.lab.evaluation.tuples.scores import TupleScores, is_complex, score_tuples
from telin.lab.evaluation.tuples.sets import read_hitab, read_numericnlg, read_troy
from telin.records import NumericTuple
from tests.read.tuples.labelled_sets import texts, write_sets


@pytest.fixture
def data(tmp_path):
    return write_sets(tmp_path / "tuples")


def test_hitab_drops_a_repeated_grid_and_masks_a_juxtaposed_pair(data):
    (grid,) = read_hitab(data, "test")
    assert texts(grid) == {"1,204": {"2019", "count", "trees", "birch"}, "3.7": {"2019", "change", "trees", "birch"}}
    cells = grid.table.cells
    assert [(cells[value].text, cells[text].text) for value, (text,) in grid.unknown.items()] == [("3.7", "count")]
    assert not any(cell.indent or cell.bold for cell in cells)


def test_numericnlg_has_no_stub_head_or_dash_among_its_descriptions(data):
    (grid,) = read_numericnlg(data, "test")
    assert (texts(grid)["77.3"], texts(grid)["67.6"]) == ({"News", "P", "Alder", "large"}, {"News", "R", "Birch"})
    assert (len(grid.links), is_complex(grid)) == (5, False)


def test_troy_keeps_its_own_indents_and_follows_parents(data):
    (grid,) = read_troy(data)
    assert texts(grid) == {"2 871": {"Exports", "Timber"}, "413": {"Exports", "Timber", "Oak"}}
    stub = [(cell.row, cell.bold, cell.indent > 0) for cell in grid.table.cells if cell.col == 0]
    assert (stub, is_complex(grid)) == ([(1, True, False), (2, False, True)], True)


def test_one_missing_description_costs_a_pair_its_tuple_and_its_table(data):
    (grid,) = read_troy(data)
    right = [NumericTuple(value, tuple(cells)) for value, cells in grid.tuples.items()]
    wrong = [right[0], NumericTuple(right[1].cell, right[1].descriptions[1:])]
    assert score_tuples([(grid, right), (grid, wrong)]) == TupleScores(2, pytest.approx(1800 / 19), 75, 50)


def test_what_a_partly_labelled_table_leaves_open_counts_neither_way(data):
    (grid,) = read_troy(data)
    (first, (head, label)), _ = sorted(grid.links.items())
    found = [NumericTuple(value, tuple(cells)) for value, cells in grid.tuples.items()]
    partly = replace(grid, links={first: (head,)}, unknown={first: (label,)}, partial=True)
    assert score_tuples([(partly, found)]) == TupleScores(1, 100, 100, 100)
    assert score_tuples([(replace(partly, unknown={}), found)]).tuple_f1 == 0
    assert score_tuples([(replace(partly, partial=False), found)]).tuple_f1 == 0


def test_the_command_scores_each_set_and_names_a_bad_file(telin, data):
    call = ("evaluate", "tablelm", data.parent, "--tables", 0, "--tuple-model", "header-paths")
    status, printed = telin(*call)
    assert status == 0
    assert "complex    1 tables  baseline  pair F1 100.0  tuple F1 100.0" in printed.partition("Troy200")[2]
    (data / "troy200/tables.jsonl").write_text('{"cells": {}}')
    status, printed = telin(*call)
    assert status == 2
    assert "troy200/tables.jsonl: not in this set's format" in printed
