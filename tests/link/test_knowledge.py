from dataclasses import replace
from itertools import permutations

import pytest

from tests.builders import linked, paper, rows_of, table

BASELINES = "AshNet [1] | 71.3\nBirchNet [2] | 74.8\nCedarNet [3] | 77.2"
TEACHER = paper(
    """OneNet: A Model for {task Named Entity Recognition}
    We propose {model OneNet} for {task named entity recognition}.
    We evaluate on the {dataset Larchwood} dataset and report {metric F1}.""",
    table(
        f"Model | F1\n{BASELINES}\nOneNet (ours) | *79.6", "Table 1: Comparison with the state of the art on Larchwood."
    ),
)
# SpERT found nothing in these two, and neither names its metric.
PUPIL = paper(
    "TwoNet: A Faster Network",
    table("Model | Larchwood\nElmNet [1] | 61.5\nFirNet [2] | 64.9\nTwoNet (ours) | *66.1", "Table 1: Main results."),
)
QUOTER = paper(
    "ThreeNet: A Smaller Network",
    table(f"Model | Test\n{BASELINES}\nThreeNet (ours) | *80.4", "Table 1: Comparison with previous work."),
)


def boards_of(name, papers):
    return {result.board for result in linked(papers).results if result.paper == name}


def test_a_benchmark_that_one_paper_reveals_completes_a_table_in_another():
    board = ("Named Entity Recognition", "Larchwood", "F1")
    assert board not in boards_of("pupil", {"pupil": PUPIL})
    assert boards_of("pupil", {"pupil": PUPIL, "teacher": TEACHER}) == {board}


def test_baselines_with_equal_numbers_tie_a_column_to_a_board():
    assert {board[1:] for board in boards_of("quoter", {"quoter": QUOTER})} == {("", "")}
    assert {board[1:] for board in boards_of("quoter", {"quoter": QUOTER, "teacher": TEACHER})} == {("Larchwood", "F1")}


def test_a_metric_that_is_known_from_another_paper_alone_converts_no_number():
    fractions = table(
        "Model | Test\nAshNet [1] | 0.713\nBirchNet [2] | 0.748\nCedarNet [3] | 0.772\nThreeNet (ours) | *0.804",
        "Table 1: Comparison with previous work.",
    )
    second = replace(TEACHER, title="Another")
    found = linked({"a": TEACHER, "b": second, "quoter": paper("ThreeNet: A Smaller Network", fractions)}).results
    assert rows_of([one for one in found if one.model == "ThreeNet"], "metric", "score", "ranked") == [
        ("F1", "0.804", "False")
    ]


@pytest.mark.slow
def test_the_order_of_the_papers_does_not_matter():
    papers = {"a": QUOTER, "b": PUPIL, "c": TEACHER}
    assert {result.paper for result in linked(papers).results} == set(papers)
    assert all(linked(dict(order)) == linked(papers) for order in permutations(papers.items()))


def test_a_head_that_is_spelled_a_little_otherwise_joins_the_mention():
    only = paper(
        "OneNet: A Model for {task tagging}\nWe evaluate on the {dataset Harbor Treebank} dataset.",
        table("Model | CoNLL-2003 | Harbour Treebank\nAshNet [1] | 91.3 | 71.3\nOneNet | 92.6 | 79.6", "Table 1: F1."),
    )
    assert {result.dataset for result in linked(only).results} == {"CoNLL-2003", "Harbor Treebank"}
