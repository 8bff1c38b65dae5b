from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from telin.read.pdf.words import Word
from telin.read.tables.cells import grid_to_cells
from telin.read.tables.content import gather_content
from telin.read.tables.numbers import cell_parts, parse_numbers
from telin.read.tables.reader import load_splitter
from telin.read.tables.splitting import content_to_grid
from telin.records import Box

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
decimals = st.builds(
    lambda digits, places: f"{Decimal(digits).scaleb(-places):f}", st.integers(0, 10**6), st.integers(0, 4)
)
SPLITTERS = {name: load_splitter(name) for name in ("learned", "geometric")}


@seeded
@given(
    st.sampled_from(["", "-", "−", "–"]),
    decimals,
    st.sampled_from(["", "%", "M", " ms"]),
    st.sampled_from(["", "*", "†", "²", "^a"]),
    st.none() | decimals,
    st.sampled_from(["", " [12]", " (+1.2)", " (Name, 2018)"]),
)
def test_a_number_keeps_its_printed_digits(sign, digits, unit, mark, spread, aside):
    (number,) = parse_numbers(f"{sign}{digits}{unit}{mark}{f' ± {spread}' if spread else ''}{aside}")
    assert (number.value, number.spread, number.unit) == ("-" * len(sign) + digits, spread or "", unit.strip())


@seeded
@given(st.integers(1000, 10**12), st.sampled_from([",", " ", "\xa0", "\u2009"]))
def test_thousands_are_not_decimals(value, separator):
    assert [number.value for number in parse_numbers(f"{value:,}".replace(",", separator))] == [str(value)]


@seeded
@given(st.lists(decimals | st.just("-"), min_size=1, max_size=6), st.sampled_from(["/", " / "]))
def test_each_part_of_a_cell_keeps_its_place(parts, slash):
    found = cell_parts(slash.join(parts))
    assert [numbers[0].value if numbers else "-" for numbers in found] == parts


@settings(seeded, max_examples=600)
@given(st.text("0123456789" * 3 + ".,.,  -+±/()[]%eE×^_²⁻*†↑M٣１", max_size=12) | st.text(max_size=8))
def test_any_text_gives_plain_decimals_or_nothing(text):
    for number in parse_numbers(text):
        assert all(f"{Decimal(digits):f}" == digits for digits in (number.value, number.spread or "0"))


def word(text, left, baseline, size=9.0):
    return Word(text, Box(left, baseline - 0.75 * size, left + 0.5 * size * len(text), baseline + 0.22 * size), size)


places = st.tuples(st.integers(0, 60), st.integers(0, 30), st.sampled_from([6.0, 9.0, 12.0]), st.booleans())
rules = st.builds(
    lambda x, y, length, level: Box(x, y, x + length * level, y + length * (not level)),
    *(st.integers(0, 300), st.integers(0, 120), st.integers(20, 300), st.booleans()),
)


@pytest.mark.parametrize("splitter", SPLITTERS)
@settings(seeded, max_examples=80)
@given(st.lists(places, min_size=1, max_size=25), st.lists(rules, max_size=5))
def test_words_strewn_anyhow_each_land_in_one_cell_and_no_cells_overlap(splitter, places, rules):
    words = [
        word(f"{index + 10}.5" if numeric else f"W{index}q", 5 * x, 4 * y, size)
        for index, (x, y, size, numeric) in enumerate(places)
    ]
    grid = content_to_grid(gather_content(words, rules), SPLITTERS[splitter])
    assert sorted(one.text for block in grid.blocks for one in block.words) == sorted(one.text for one in words)
    cells = grid_to_cells(grid)
    taken = [(row, col) for cell in cells for row in cell.rows for col in cell.cols]
    assert len(taken) == len(set(taken)) >= len(cells)
    assert all(0 <= row < len(grid.row_edges) - 1 and 0 <= col < len(grid.column_edges) - 1 for row, col in taken)


@pytest.mark.parametrize("splitter", SPLITTERS)
@settings(seeded, max_examples=40)
@given(st.integers(2, 8), st.integers(2, 8), st.floats(30, 70), st.floats(11, 16), st.floats(0, 300), st.randoms())
def test_a_grid_of_scores_is_recovered_in_any_place_and_order(splitter, rows, columns, step, pitch, shift, random):
    texts = {(row, col): f"{10 + 8 * row + col}.5" for row in range(rows) for col in range(columns)}
    words = [word(text, shift + step * col, shift + pitch * row) for (row, col), text in texts.items()]
    random.shuffle(words)
    cells = grid_to_cells(content_to_grid(gather_content(words, ()), SPLITTERS[splitter]))
    assert {(cell.row, cell.col): cell.text for cell in cells} == texts
