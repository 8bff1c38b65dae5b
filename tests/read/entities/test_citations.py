import pytest

from telin.read.entities.citations import bare_name


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("FooNet† [3, 4]", "FooNet"),
        ("FooNet (Li et al., 2019a)", "FooNet"),
        ("FooNet (Li and Wu 2019) + CRF", "FooNet + CRF"),
        ("FooNet (large)", "FooNet (large)"),
    ],
)
def test_citations_and_marks_are_no_part_of_a_name(printed, name):
    assert bare_name(printed) == name
