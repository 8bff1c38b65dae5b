import pytest

from tests.builders import linked, paper, rows_of, table

TEXT = "FooNet: A Model for {task tagging}\nWe test {model FooNet} on {dataset Oak} and {dataset Elm}."


def results(grid, caption, *fields):
    return rows_of(linked(paper(TEXT, table(grid, caption))).results, *fields)


def test_a_result_is_traceable_to_its_cell():
    (result,) = linked(paper(TEXT, table("Model | Acc.\nFooNet | 77.30 ± 0.2", "Results on Oak."))).results
    assert (*result.board, result.model, result.own) == ("tagging", "Oak", "Accuracy", "FooNet", True)
    assert (str(result.score), str(result.spread), result.printed) == ("77.30", "0.2", "77.30 ± 0.2")
    assert (result.page, result.table, result.row, result.col) == (1, 1, 1, 1)


def test_sizes_and_changes_are_no_scores():
    grid = "Model | Params | F1 | Gain | Time\nFooNet | 11 | 80.5 | 1.5 | 20.1"
    assert results(grid, "Results on Oak.", "score") == [("80.5",)]


def test_a_split_other_than_test_is_part_of_the_dataset():
    found = results("Model | Dev | Test\nFooNet | 81.5 | 80.5", "F1 on Oak.", "dataset", "split")
    assert found == [("Oak (dev)", "dev"), ("Oak", "test")]


def test_columns_that_differ_never_share_a_board():
    found = results("Model | Easy | Hard\nFooNet | 81.5 | 70.5", "F1 on Oak.", "dataset")
    assert found == [("Oak (Easy)",), ("Oak (Hard)",)]


def test_models_in_columns():
    grid = "| BarNet [1] | FooNet\nOak | 70.1 | 71.1\nElm | 60.1 | 61.1"
    assert results(grid, "F1 scores.", "dataset", "model", "own")[2:] == [
        ("Elm", "BarNet", "False"),
        ("Elm", "FooNet", "True"),
    ]


def test_two_scores_in_a_cell():
    found = results("Model | EM/F1\nFooNet | 81.2/88.5", "Results on Oak.", "metric", "score")
    assert found == [("EM", "81.2"), ("F1", "88.5")]


@pytest.mark.parametrize(
    ("labels", "own"),
    [
        (["Ours", "BarNet"], ["Ours"]),
        (["FooNet-large", "BarNet", "Human"], ["FooNet-large"]),
        (["BarNet [1]", "+ CRF", "Gated", "+ ensemble"], ["Gated", "Gated + ensemble"]),
        (["BarNet [1]", "BazNet (Li et al., 2019)"], []),
        (["two layers", "four layers"], ["two layers", "four layers"]),
    ],
)
def test_whose_result_it_is(labels, own):
    grid = "Model | F1\n" + "\n".join(f"{label} | 80.5" for label in labels)
    assert [model for model, is_own in results(grid, "Results on Oak.", "model", "own") if is_own == "True"] == own


def test_letters_are_metrics_in_company():
    found = results("Model | P | R | F1\nFooNet | 80.5 | 81.5 | 81.0", "Results on Oak.", "dataset", "metric")
    assert found == [("Oak", "Precision"), ("Oak", "Recall"), ("Oak", "F1")]


def test_a_task_is_spelled_out_and_is_no_whole_field():
    text = "A title\n{task NLP} and {task NLP} need {task name tagging} (NT)."
    text += "\nWe do {task NT} and {task NT} on {dataset Oak}."
    assert linked(paper(text, table("Model | F1\nOurs | 80.5", "Results on Oak."))).best[0].task == "name tagging"


def test_what_a_model_was_pre_trained_on_is_not_its_dataset():
    assert results("Model | F1\nFooNet | 80.5", "Models pre-trained on Elm, tested on Oak.", "dataset") == [("Oak",)]


def test_top_1_is_one_metric_however_the_heads_put_it():
    for grid in ("Model | Top-1\nFooNet | 80.5", "Model | Accuracy\n^ | top-1\nFooNet | 80.5"):
        assert results(grid, "Results on Oak.", "metric") == [("Top-1 Accuracy",)]


def test_the_caption_says_what_top_1_is():
    assert results("Model | Top-1\nFooNet | 41.2", "Accuracy on Oak.", "metric") == [("Top-1 Accuracy",)]


def test_a_head_may_announce_the_spread():
    assert results("Model | F1 (mean ± std)\nFooNet | 80.5 ± 0.1", "Results on Oak.", "metric") == [("F1",)]


def test_a_blank_keeps_its_place_in_a_cell_of_two():
    assert results("Model | EM/F1\nFooNet | -/88.5", "Results on Oak.", "metric", "score") == [("F1", "88.5")]


def test_a_correlation_may_be_negative_and_an_f1_may_not():
    assert results("Model | Pearson | F1\nFooNet | -0.12 | -1.5", "Results on Oak.", "score") == [("-0.12",)]


def test_a_head_names_the_dataset_before_a_groups_title_does():
    assert results("Model | Oak\n---\nElm | <\nFooNet | 80.5", "F1 scores.", "dataset") == [("Oak",)]
