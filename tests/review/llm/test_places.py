import pytest
from hypothesis import given
from hypothesis import strategies as st

from telin.review.llm.places import selected, written

EVERY = [(row, col, part) for row in range(4) for col in range(4) for part in range(2)]


@pytest.mark.parametrize(
    ("text", "count"),
    [("all", 32), ("r1-2,0", 24), ("R1 c2–3", 4), ("r1-r2c0p1", 2), ("c1,c3", 16), ("r9", 0), ("row 1", 0), ("", 0)],
)
def test_a_place_names_rows_columns_and_parts(text, count):
    assert len(selected(text, EVERY)) == count


@given(st.sets(st.sampled_from(EVERY), min_size=1), st.sets(st.sampled_from(EVERY)))
def test_written_places_name_just_the_chosen(chosen, others):
    among = chosen | others
    assert {place for text in written(chosen, among) for place in selected(text, among)} == chosen
