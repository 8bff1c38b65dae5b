from decimal import Decimal

from telin.lab.evaluation.cell_labels import Labelled
from telin.lab.training.tablelm.carriers import labelled_pairs
from tests.builders import table


def pairs(grid, names):
    """`names` has each result's model, dataset and metric. Gives its texts that describe it, and those that may."""
    found, results = table(grid), {}
    for cell in (cell for cell in found.cells if cell.text in names):
        model, dataset, metric = ((name,) for name in names[cell.text].split("; "))
        results[cell] = Labelled(
            "", 1, "", 0, 0, "main", (), dataset, (), metric, model, "", "", False, True, Decimal()
        )
    true, unknown = labelled_pairs(found, results)
    return {
        value.text: tuple([f"{cell.text}@{cell.row}{cell.col}" for cell in side[value]] for side in (true, unknown))
        for value in results
    }


def test_a_head_cut_short_goes_to_the_columns_that_have_its_name():
    found = pairs(
        """
        Model | Venue | Oak  |      | Elm  |
              |       | EM   | F1   | EM   | F1
        Alder | ACL   | 61.2 | 70.4 | 51.3 | 60.5
        """,
        {"61.2": "Alder; Oak; EM", "70.4": "Alder; Oak; F1", "51.3": "Alder; Elm; EM", "60.5": "Alder; Elm; F1"},
    )
    assert found["70.4"] == (["Oak@02", "F1@13", "Alder@20"], ["Model@00", "Venue@01", "ACL@21"])
    assert found["51.3"][0] == ["Elm@04", "EM@14", "Alder@20"]


def test_a_title_ends_where_one_with_the_numbers_own_name_begins():
    found = pairs(
        """
        Model | F1
        Oak   | <
        Alder | 61.2
        Elm   | <
        Alder | 51.3
        """,
        {"61.2": "Alder; Oak; F1", "51.3": "Alder; Elm; F1"},
    )
    assert found == {"61.2": (["F1@01", "Oak@10", "Alder@20"], []), "51.3": (["F1@01", "Elm@30", "Alder@40"], [])}


def test_a_blank_label_repeats_and_the_other_half_of_a_table_describes_nothing():
    found = pairs(
        """
        Model | Size  | F1   | Model | F1
        Alder | small | 61.2 | Cedar | 41.4
              | large | 66.5 | Fir   | 43.6
        """,
        {
            "61.2": "Alder small; Oak; F1",
            "66.5": "Alder large; Oak; F1",
            "41.4": "Cedar; Oak; F1",
            "43.6": "Fir; Oak; F1",
        },
    )
    assert found["66.5"][0] == ["F1@02", "Alder@10", "large@21"]
    assert found["41.4"][0] == ["F1@04", "Cedar@13"]
    assert not {"Alder@10", "small@11"} & {*found["41.4"][1]}
