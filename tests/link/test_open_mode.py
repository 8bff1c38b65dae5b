import pytest

from tests.builders import linked, paper, rows_of, table

TEXT = "FooNet: A Model for {task name tagging}\nWe test {model FooNet} on {dataset Oak} and {dataset Elm}."


def results(grid, caption, *fields):
    return rows_of(linked(paper(TEXT, table(grid, caption))).results, *fields)


@pytest.mark.slow
def test_a_result_is_traceable_to_its_cell():
    (result,) = linked(paper(TEXT, table("Model | Acc.\nFooNet | 77.30 ± 0.2", "Results on Oak."))).results
    assert (*result.board, result.model, result.own) == ("Name Tagging", "Oak", "Accuracy", "FooNet", True)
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
        (["Ours", "BarNet"], ["FooNet"]),
        (["FooNet-large", "BarNet", "Human"], ["FooNet-large"]),
        (["BarNet [1]", "+ CRF", "Gated", "+ ensemble"], ["Gated", "Gated + ensemble"]),
        (["BarNet [1]", "BazNet (Li et al., 2019)"], []),
    ],
)
def test_whose_result_it_is(labels, own):
    grid = "Model | F1\n" + "\n".join(f"{label} | 80.5" for label in labels)
    assert [model for model, is_own in results(grid, "Results on Oak.", "model", "own") if is_own == "True"] == own


def test_letters_are_metrics_in_company():
    found = results("Model | P | R | F1\nFooNet | 80.5 | 81.5 | 81.0", "Results on Oak.", "dataset", "metric")
    assert found == [("Oak", "Precision"), ("Oak", "Recall"), ("Oak", "F1")]


def test_what_a_model_was_pre_trained_on_is_not_its_dataset():
    assert results("Model | F1\nFooNet | 80.5", "Models pre-trained on Elm, tested on Oak.", "dataset") == [("Oak",)]


def test_top_1_is_one_metric_however_the_heads_put_it():
    for grid in ("Model | Top-1\nFooNet | 80.5", "Model | Accuracy\n^ | top-1\nFooNet | 80.5"):
        assert results(grid, "Results on Oak.", "metric") == [("Top-1 accuracy",)]


def test_the_caption_says_what_top_1_is():
    assert results("Model | Top-1\nFooNet | 41.2", "Accuracy on Oak.", "metric") == [("Top-1 accuracy",)]


def test_a_head_may_announce_the_spread():
    assert results("Model | F1 (mean ± std)\nFooNet | 80.5 ± 0.1", "Results on Oak.", "metric") == [("F1",)]


def test_a_blank_keeps_its_place_in_a_cell_of_two():
    assert results("Model | EM/F1\nFooNet | -/88.5", "Results on Oak.", "metric", "score") == [("F1", "88.5")]


def test_a_correlation_may_be_negative_and_an_f1_may_not():
    assert results("Model | Pearson | F1\nFooNet | -0.12 | -1.5", "Results on Oak.", "score") == [("-0.12",)]


def test_a_head_names_the_dataset_before_a_groups_title_does():
    assert results("Model | Oak\n---\nElm | <\nFooNet | 80.5", "F1 scores.", "dataset") == [("Oak",)]


def test_a_name_that_ends_in_sd_is_no_deviation():
    grid = "Model | OAK-SD | Std\n^ | F1 | F1\nFooNet | 80.5 | 0.4"
    assert results(grid, "Results on Oak.", "score") == [("80.5",)]


@pytest.mark.parametrize(
    ("heads", "dataset", "metric"),
    [("Rank | < | <\n^ | 1 | 5 | 10", "Market-1501", "Rank-"), ("H@1 | HR@5 | Hits at 10", "Oak", "Hits@")],
)
def test_a_cut_off_belongs_to_the_metric(heads, dataset, metric):
    found = results(f"Model | {heads}\nFooNet | 60.5 | 70.5 | 80.5", f"Results on {dataset}.", "dataset", "metric")
    assert found == [(dataset, f"{metric}{count}") for count in (1, 5, 10)]


def test_a_number_in_another_unit_is_no_result():
    grid = "Model | MPJPE\nBarNet [1] | 90.5mm\nBazNet [2] | 80.5mm\nFooNet | 7.2cm"
    assert results(grid, "Results on Human3.6M.", "score") == [("90.5",), ("80.5",)]


def test_a_metric_is_not_repeated_in_the_dataset():
    found = results("Model | AUC | Log Loss\nFooNet | 0.805 | 0.441", "Results on Oak.", "dataset", "metric")
    assert found == [("Oak", "AUC"), ("Oak", "Log loss")]


def test_macro_and_micro_belong_to_the_metric():
    grid = "Model | F1 | <\n^ | Macro | Micro\nFooNet | 80.5 | 82.5"
    assert results(grid, "Results on Oak.", "dataset", "metric") == [("Oak", "Macro-F1"), ("Oak", "Micro-F1")]


def test_a_low_top_1_is_an_accuracy_where_top_5_is_higher():
    found = results("Model | Top-1 | Top-5\nFooNet | 30.7 | 52.8", "Results on Oak.", "metric")
    assert found == [("Top-1 accuracy",), ("Top-5 accuracy",)]


def test_results_on_training_data_are_not_ranked():
    found = results("Model | Train | Test\nFooNet | 91.5 | 80.5", "F1 on Oak.", "score", "ranked")
    assert found == [("91.5", "False"), ("80.5", "True")]


def test_oracles_and_nameless_rows_are_no_baselines():
    grid = "Model | F1\nOracle [1] | 99.5\nλ = 0.1 [1] | 60.5\nBarNet [2] | 70.5\nFooNet | 80.5"
    (board,) = linked(paper(TEXT, table(grid, "Results on Oak."))).leaderboards
    assert [entry.result.model for entry in board.entries] == ["FooNet", "BarNet"]


def boards_of(*papers):
    """Each paper is a task and a dataset."""
    made = {
        f"p{number}": paper(
            f"A Model for {{task {task}}}\nWe study {{task {task}}} on the {{dataset {dataset}}} dataset.",
            table(f"Model | F1\nOurs | 8{number}.5", f"Results on {dataset}."),
        )
        for number, (task, dataset) in enumerate(papers)
    }
    return rows_of(linked(made).results, "task", "dataset")


@pytest.mark.parametrize(("one", "other"), [("Tiny Birch", "Birch"), ("BirchQA", "BIRCH"), ("Birch-10", "Birch-100")])
def test_a_longer_name_may_be_another_dataset(one, other):
    assert len(set(boards_of(("name tagging", one), ("name tagging", other)))) == 2


def test_a_task_has_one_spelling():
    assert len({task for task, _ in boards_of(("Language Modeling", "Birch"), ("language modelling", "Birch"))}) == 1
    assert boards_of(("Name Tagging", "Birch")) == [("Name Tagging", "Birch")]


def test_a_bare_task_does_not_outvote_a_narrower_one():
    found = boards_of(("classification", "Birch"), ("classification", "Birch"), ("image classification", "Birch"))
    assert {task for task, _ in found} == {"Image Classification"}


def test_the_task_that_a_caption_opens_with_is_its_tables():
    text = "On {task object detection} and {task image captioning}\nWe do {task object detection} on {dataset Oak}."
    tables = (
        table("Model | F1\nOurs | 80.5", f"Results of {task} on Oak.")
        for task in ("object detection", "image captioning")
    )
    assert rows_of(linked(paper(text, *tables)).results, "task") == [("Object Detection",), ("Image Captioning",)]


def test_a_language_model_is_no_dataset():
    grid = "Model | Bar-7B | <\n^ | Oak | Elm\nFooNet | 80.5 | 70.5"
    assert results(grid, "Accuracy.", "dataset") == [("Oak",), ("Elm",)]


def test_a_models_name_has_no_row_number_and_plain_letters():
    assert results("Model | F1\n(1) FooNet 𝑏𝑖𝑔 | 80.5", "Results on Oak.", "model") == [("FooNet big",)]
