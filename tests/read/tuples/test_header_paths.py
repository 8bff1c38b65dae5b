from telin.read.tuples.header_paths import header_path_tuples
from tests.builders import table


def paths(grid):
    return {found.cell.text: [cell.text for cell in found.descriptions] for found in header_path_tuples(table(grid))}


def test_spanning_heads_describe_their_columns_and_the_stub_head_nothing():
    assert paths("""
        Model | Alpha | <    | Size
        ^     | EM    | F1   | ^
        One   | 70.1  | 80.2 | 3M
    """) == {"70.1": ["Alpha", "EM", "One"], "80.2": ["Alpha", "F1", "One"], "3M": ["Size", "One"]}


def test_numbers_can_be_heads():
    assert paths("""
        Model | Hits@ | <
              | 1     | 10
        ---
        One   | 31.5  | 55.0
    """) == {"31.5": ["Hits@", "1", "One"], "55.0": ["Hits@", "10", "One"]}


def test_a_group_title_describes_the_rows_below_it():
    found = paths("""
        Model     | F1
        ---
        Single    | <
        One       | 70.1
        Ensembles | <
        One       | 72.3
    """)
    assert found == {"70.1": ["F1", "Single", "One"], "72.3": ["F1", "Ensembles", "One"]}


def test_a_blank_label_repeats_the_one_above():
    found = paths("""
        Data  | Model | F1
        Alpha | One   | 70.1
              | Two   | 71.2
    """)
    assert found["71.2"] == ["F1", "Alpha", "Two"]


def test_an_indented_label_has_its_parent():
    assert paths("Model | F1\nOne | 70.1\n_large | 71.2")["71.2"] == ["F1", "One", "large"]


def test_a_head_without_a_span_covers_the_repeated_heads_beside_it():
    found = paths("""
            | Alpha |      | Beta |
            | P     | R    | P    | R
        One | 10.1  | 10.2 | 10.3 | 10.4
    """)
    assert (found["10.2"][0], found["10.4"][0]) == ("Alpha", "Beta")


def test_heads_in_the_middle_replace_those_at_the_top():
    found = paths("""
        Model | Alpha | Beta
        One   | 10.1  | 10.2
        Model | Gamma | Delta
        One   | 10.3  | 10.4
    """)
    assert found["10.4"] == ["Delta", "One"]


def test_a_table_of_words_has_no_tuples():
    assert paths("Word | Tag\ncat | noun") == {}
    assert paths("Word | Tag\ncat | 70.1") == {"70.1": ["Tag", "cat"]}
