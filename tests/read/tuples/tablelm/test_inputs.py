from dataclasses import replace

import numpy as np
import pytest
import torch

from telin.read.tuples.tablelm.checkpoints import new_tablelm
from telin.read.tuples.tablelm.config import TableLmConfig
from telin.read.tuples.tablelm.inputs import window_inputs
from telin.read.tuples.tablelm.layout import MOST_CELL_TOKENS, Layout
from telin.read.tuples.tablelm.model import as_tensors
from telin.read.tuples.tablelm.picture import table_picture
from telin.read.tuples.tablelm.split import split_cells
from telin.read.tuples.tablelm.windows import windows
from tests.builders import table


@pytest.fixture(scope="module")
def tiny(tiny_encoder):
    return new_tablelm(TableLmConfig(str(tiny_encoder), 1))


def test_scores_leave_the_sequence_and_numbers_that_may_be_heads_stay():
    grid = table("""
        Year | Hits@ | <    | Note
             | 1     | 10   |
        2019 | 31.4  | 55.2 | ✓
        2020 | -     | 57.3 | new
    """)
    sets = split_cells(grid.cells)
    assert {cell.text for cell in sets.values - sets.texts} == {"31.4", "55.2", "57.3"}
    assert {cell.text for cell in sets.values & sets.texts} == {"1", "10", "2019", "2020"}
    assert {cell.text for cell in grid.cells if cell not in sets.values | sets.texts} == {"✓", "-"}


def test_a_long_text_keeps_its_start_and_its_end_but_no_citation(tiny):
    layout = Layout(table("abcdefghijklmnop [12] | 71.3"), tiny[1])
    pieces = list(map(tiny[1].pieces.id_to_token, layout.tokens[0]))
    assert len(pieces) == MOST_CELL_TOKENS + 1
    assert "".join(pieces).replace("#", "") == "[SEP]abcdenop"


def test_windows_hold_each_value_once_with_its_heads_title_and_label(tiny):
    lines = ["Model | " + " | ".join(f"G{col} | <" for col in range(20))]
    lines += [" | " + " | ".join(f"c{col}" for col in range(40))]
    for group in range(3):
        lines += [f"T{group}" + " | <" * 40, *(f"m{row}" + " | 71.3" * 40 for row in range(30))]
    layout = Layout(table("\n".join(lines)), tiny[1])
    parts = list(windows(layout, 96))
    assert sorted(np.concatenate([part.values for part in parts])) == list(np.flatnonzero(layout.is_value))
    assert max(sum(len(layout.tokens[text]) + 1 for text in part.texts) for part in parts) < 2 * 96
    for part in parts:
        assert all(len(layout.paths[value]) == 4 and {*layout.paths[value]} <= {*part.texts} for value in part.values)


def encoded(tiny, grid):
    model, tokenizer = tiny
    layout = Layout(grid, tokenizer)
    inputs = as_tensors(window_inputs(layout, np.zeros_like(table_picture(grid, None)), next(windows(layout, 99))))
    with torch.no_grad():
        return model.encode(inputs.sequence, inputs.texts, look=True)[2]


def test_one_layer_shows_a_cell_only_its_row_and_column(tiny):
    before, after = (encoded(tiny, table(f"aa | {head}\ncc | 71.3")) for head in ("bb", "dd"))
    stub_head, _, label = (before - after).abs().amax(dim=1)
    assert stub_head > 1e-4
    assert label < 1e-6


def test_a_drawn_table_shows_bold_indents_and_rules():
    picture = table_picture(table("Model | F1\n---\nAlder | 71.3\n*Alder | 71.3\n_Alder | 71.3"), None)
    plain, bold, indented = picture[1:, 2:, 0].astype(int)
    assert bold.sum() > 1.3 * plain.sum()
    assert indented.any(axis=0).argmax() > plain.any(axis=0).argmax() + 3
    assert picture[:, 0].all(axis=(1, 2)).tolist() == [False, True, False, False]


def test_a_total_reaches_as_far_as_its_parts_add_up(tiny):
    grid = table("""
        kind   | count
        fruit  | 3,301
        apples | 1,100
        pears  | 2,201
        nuts   | 407
    """)
    lines = Layout(grid, tiny[1]).rows
    other = Layout(
        replace(grid, cells=(*grid.cells[:3], replace(grid.cells[3], text="9,301"), *grid.cells[4:])), tiny[1]
    )
    changed = lines.relations(np.arange(5), np.array([2])) > other.rows.relations(np.arange(5), np.array([2]))
    assert changed[2:4, 0].sum(axis=1).min() > changed[4, 0].sum()
