from itertools import permutations

from tests.builders import linked, paper, rows_of, table

TEACHER = paper(
    "On {task tagging} with {dataset Oak}, {dataset Elm} and {dataset Ash}",
    table("Model | Oak | Elm | Ash | Fir | Yew\nOneNet | 10.1 | 10.2 | 10.3 | 10.4 | 10.5", "F1 scores."),
)
# SpERT found nothing in these two.
PUPIL = paper("A title", table("Model | Fir | Yew | Larch\nTwoNet | 20.1 | 20.2 | 20.3", "F1 scores."))
PUPIL_OF_THE_PUPIL = paper("A title", table("Model | F1\nThreeNet | 30.1", "Results on Larch."))


def results_of(name, papers):
    found = [result for result in linked(papers).results if result.paper == name]
    return rows_of(found, "task", "dataset", "metric", "score")


def test_a_name_learned_in_one_paper_completes_a_table_in_another():
    assert {task for task, *_ in results_of("pupil", {"pupil": PUPIL})} <= {""}
    assert ("tagging", "Fir", "F1", "20.1") in results_of("pupil", {"pupil": PUPIL, "teacher": TEACHER})


def test_learning_goes_on_to_a_fixed_point():
    def larch(papers):
        return linked(papers).assembled.knowledge.lexicon.type_of("last", "Larch")

    assert larch({"last": PUPIL_OF_THE_PUPIL, "teacher": TEACHER}) is None
    papers = {"last": PUPIL_OF_THE_PUPIL, "pupil": PUPIL, "teacher": TEACHER}
    assert larch(papers) == "dataset"
    assert [row[1:] for row in results_of("last", papers)] == [("Larch", "F1", "30.1")]


def test_the_order_of_the_papers_does_not_matter():
    papers = {"a": PUPIL_OF_THE_PUPIL, "b": PUPIL, "c": TEACHER}
    assert all(linked(dict(order)) == linked(papers) for order in permutations(papers.items()))


def test_a_relation_ties_a_dataset_to_one_of_the_papers_tasks():
    text = "A title\nWe study {task chunking} and {task parsing}.\nWe use {dataset Oak}."
    grid = table("Model | F1\nOneNet | 80.5", "Results on Oak.")
    for task in ("chunking", "parsing"):
        assert linked(paper(text, grid, relations=[("Oak", "Used-for", task)])).results[0].task == task


def test_a_cell_that_is_spelled_a_little_otherwise_joins_the_mention():
    only = paper(
        "On {task tagging} in the {dataset Harbor Treebank}", table("Model | Harbour Treebank\nA | 80.5", "F1.")
    )
    assert linked(only).results[0].dataset == "Harbor Treebank"
