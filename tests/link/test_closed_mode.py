import pytest

from tests.builders import linked, paper, rows_of, table, taxonomy_of


@pytest.fixture
def best(tmp_path):
    def link(
        boards, grid, caption="Results.", text="A model for {task image tagging}", fields=("dataset", "metric", "score")
    ):
        return rows_of(linked(paper(text, table(grid, caption)), taxonomy_of(tmp_path, *boards)).best, *fields)

    return link


def test_only_the_taxonomys_boards_in_its_spelling(best):
    found = best(
        ["Image Tagging,OakSet-10,Percentage correct,1-100"],
        "Model | oakset10 | ElmSet\nOurs | 80.5 | 90.5",
        "Accuracy.",
    )
    assert found == [("OakSet-10", "Percentage correct", "80.5")]


def test_other_results_stay_in_the_results(tmp_path):
    only = paper("On {task tagging} and {dataset Elm}", table("Model | Oak | Elm\nOurs | 80.5 | 90.5", "F1."))
    found = linked(only, taxonomy_of(tmp_path, "Tagging,Oak,F1,"))
    assert rows_of(found.results, "dataset") == [("Oak",), ("Elm",)]
    assert (len(found.best), len(found.leaderboards)) == (1, 1)


def test_another_number_is_another_name(best):
    boards = ["Image Tagging,OakSet-10,Top 1 Accuracy,"]
    assert best(boards, "Model | Top-1 | Top-5\nOurs | 80.5 | 95.5", "Accuracy on OakSet-10.") == [
        ("OakSet-10", "Top 1 Accuracy", "80.5")
    ]
    assert (
        best(boards, "Model | Top-1\nOurs | 80.5", "Accuracy on OakSet-100.", "On {task image tagging} and OakSet-10")
        == []
    )


def test_a_translation_has_a_direction(best):
    boards = ["Machine Translation,WMT2014 English-German,BLEU score,"]
    found = best(
        boards, "Model | De→En | En→De\nOurs | 33.3 | 28.8", "BLEU on WMT'14.", "On {task machine translation}"
    )
    assert [score for *_, score in found] == ["28.8"]


def test_dev_and_test_go_to_their_own_boards(tmp_path):
    only = paper(
        "On {task question answering}",
        table("Model | Dev | Test\nBarNet [1] | 83.1 | 78.2\nOurs | 85.5 | 80.5", "F1 on SQuAD 1.1."),
    )
    boards = [f"Question Answering,{name},F1," for name in ("SQuAD1.1", "SQuAD1.1 dev")]
    found = linked(only, taxonomy_of(tmp_path, *boards))
    assert rows_of(found.best, "dataset", "score") == [("SQuAD1.1", "80.5"), ("SQuAD1.1 dev", "85.5")]


@pytest.mark.parametrize(
    ("metric", "scale", "head", "printed", "score"),
    [
        ("Accuracy", "1-100", "Acc.", "0.805", "80.5"),
        ("AUC", "0-1", "AUC", "80.5", "0.805"),
        ("Accuracy", "1-100", "Error", "3.5", "96.5"),
        ("Error", "1-100", "Accuracy", "96.5", "3.5"),
        ("Percentage error", "0-1", "Error", "1.2", "1.2"),
        ("BPC", "1-100", "BPC", "0.99", "0.99"),
    ],
)
def test_a_number_comes_to_its_boards_scale(best, metric, scale, head, printed, score):
    found = best(
        [f"Image Tagging,Oak,{metric},{scale}"],
        f"Model | {head}\nOurs | {printed}",
        "Results on Oak.",
        fields=("score", "printed"),
    )
    assert found == [(score, printed)]


def test_an_acronym_or_an_abbreviation_finds_its_board(best):
    text = "On {task image tagging}\nWe report hits on the Big Tree Bank (BTB)."
    found = best(
        ["Image Tagging,Big Tree Bank,Hits@10,"], "Model | H@1 | H@10\nOurs | 30.5 | 50.5", "Results on BTB.", text
    )
    assert found == [("Big Tree Bank", "Hits@10", "50.5")]


@pytest.mark.parametrize("task", ["Image Tagging", "Unsupervised Image Tagging"])
def test_the_whole_paper_decides_the_task(best, task):
    boards = ["Image Tagging,Oak,F1,", "Unsupervised Image Tagging,Oak,F1,", "Speech Parsing,Oak,F1,"]
    assert best(boards, "Model | F1\nOurs | 80.5", "Results on Oak.", f"A Model for {task}", ("task",)) == [(task,)]


def test_a_letter_tells_two_datasets_apart(best):
    assert (
        best(["Image Tagging,Oak-A,F1,", "Image Tagging,Oak,F1,"], "Model | F1\nOurs | 80.5", "On Oak.")[0][0] == "Oak"
    )


def test_everyday_words_in_the_text_name_no_dataset(best):
    text = "On {task image tagging}\nIt takes time to compute the moments."
    assert best(["Image Tagging,Moments in Time,F1,"], "Model | F1\nOurs | 80.5", text=text) == []
    named = "On {task image tagging}\nWe test on Moments in Time."
    found = best(["Image Tagging,Moments in Time,F1,"], "Model | F1\nOurs | 80.5", text=named)
    assert found == [("Moments in Time", "F1", "80.5")]


def test_a_cut_off_in_the_caption_does_not_rename_a_column(best):
    boards = ["Image Tagging,Oak,AP50,", "Image Tagging,Oak,box AP,"]
    assert best(boards, "Model | AP\nOurs | 40.5", "Results on Oak after 50 days.") == [("Oak", "box AP", "40.5")]


def test_plus_signs_and_the_word_set_can_be_the_name(best):
    boards = ["Image Tagging,Oak,F1,", "Image Tagging,Oak+,F1,", "Image Tagging,Set7,F1,"]
    found = best(boards, "Model | Oak+ | Oak | Set7\nOurs | 60.5 | 70.5 | 80.5", "F1.")
    assert found == [("Oak", "F1", "70.5"), ("Oak+", "F1", "60.5"), ("Set7", "F1", "80.5")]


def test_a_small_error_is_converted_only_if_its_scale_is_stated(best):
    boards = ["Image Tagging,Oak,Accuracy,0-1"]
    assert best(boards, "Model | Error (%)\nOurs | 0.35", "Results on Oak.") == [("Oak", "Accuracy", "0.9965")]
    assert best(boards, "Model | Error\nOurs | 0.35", "Results on Oak.") == []


def test_a_group_under_another_dataset_is_not_the_captions(best):
    grid = "Model | F1\n---\nOak | <\nOurs | 70.5\nElm | <\nOurs | 90.5"
    found = best(
        ["Image Tagging,Oak,F1,"], grid, "Results on Oak and Elm.", "On {task image tagging} and {dataset Elm}"
    )
    assert found == [("Oak", "F1", "70.5")]


def test_a_subset_may_stand_in_the_boards_metric(best):
    boards = [f"Action Recognition,NTU RGB+D,Accuracy ({subset})," for subset in ("CS", "CV")]
    grid = "Model | X-Sub | X-View\nBarNet [1] | 78.5 | 88.5\nOurs | 80.5 | 90.5"
    found = best(boards, grid, "Accuracy on NTU RGB+D.", "On {task action recognition}", ("metric", "score"))
    assert found == [("Accuracy (CS)", "80.5"), ("Accuracy (CV)", "90.5")]


def test_timings_are_no_scores(best):
    assert best(["Image Tagging,Oak,F1,"], "Model | Test\nOurs | 12.5", "Run time comparison on Oak.") == []
    assert best(["Image Tagging,Oak,F1,"], "Model | Test\nOurs | 12.5", "Comparison on Oak.") == [("Oak", "F1", "12.5")]
