from telin.link.knowledge.headers import Role, find_headers, label_header
from telin.link.knowledge.lexicon import Lexicon

from tests.builders import linked, paper, rows_of, table


def column_heads(text, heads):
    only = paper(text, table(f"Model | {' | '.join(heads)}\nOne" + " | 10.5" * len(heads)))
    (header,) = (header for header in find_headers(only.tables[0]) if header.role is Role.COLUMN_HEAD)
    labelled = label_header("p", header, Lexicon({"p": only}))
    return labelled.type, [labelled.type_of(cell) for cell in header.cells]


def test_a_string_takes_the_type_of_most_of_its_mentions_in_the_collection():
    papers = {"a": paper("{model Oak}"), "b": paper("{dataset Oak}"), "c": paper("the {dataset OAK corpus}")}
    assert Lexicon(papers).type_of("a", "Oak") == "dataset"


def test_an_acronym_is_its_long_form_also_in_a_paper_that_does_not_define_it():
    lexicon = Lexicon({"a": paper("The {dataset Big Tree Bank} (BTB) is old."), "b": paper("Title")})
    assert lexicon.key("b", "BTB") == lexicon.key("b", "Big Tree Bank")
    assert lexicon.type_of("b", "BTB") == "dataset"


def test_three_of_five_label_a_header_and_its_other_cells():
    found = column_heads("{dataset Oak} {dataset Elm} {dataset Ash}", ["Oak", "Elm", "Ash", "Fir", "Yew"])
    assert found == ("dataset", ["dataset"] * 5)


def test_two_of_five_do_not():
    found = column_heads("{dataset Oak} {dataset Elm}", ["Oak", "Elm", "Ash", "Fir", "Yew"])
    assert found == (None, ["dataset", "dataset", None, None, None])


def test_a_results_table_has_three_of_the_four_kinds():
    grid = table("Model | F1\nOakNet | 80.5")
    assert linked(paper("A title", grid)).results == []
    assert rows_of(linked(paper("On {task tagging}", grid)).results, "task", "dataset", "metric") == [
        ("tagging", "", "F1")
    ]


def test_statistics_are_no_results():
    grid = table("Model | Oak\nOakNet | 80.5", "Table 1: Hyper-parameters of each model.")
    assert linked(paper("On {task tagging} with {dataset Oak} and {metric F1}", grid)).results == []


def test_a_name_that_the_text_calls_a_dataset_is_one():
    assert Lexicon({"p": paper("We test on the Oak Leaves corpus.")}).type_of("p", "Oak Leaves") == "dataset"
