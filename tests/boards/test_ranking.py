import pytest

from tests.builders import linked, paper, rows_of, table, taxonomy_of


def study(metric, *rows):
    return paper(
        "On {task tagging} with {dataset Oak}", table("\n".join([f"Model | {metric}", *rows]), "Results on Oak.")
    )


def ranking(papers):
    (board,) = linked(papers).leaderboards
    return [(entry.rank, entry.result.model, str(entry.result.score), entry.result.paper) for entry in board.entries]


def test_a_paper_enters_with_its_own_best_and_a_quoted_baseline_stands_once():
    papers = {
        "a": study("F1", "Old [1] | 70.0", "ANet (ours) | 80.0", "ANet-small (ours) | 79.0"),
        "b": study("F1", "Old [4] | 70.0", "ANet [5] | 80.0", "BNet (ours) | 80.0"),
    }
    *own, baseline = ranking(papers)
    assert (own, baseline[:3]) == ([(1, "ANet", "80.0", "a"), (1, "BNet", "80.0", "b")], (3, "Old", "70.0"))
    assert [str(result.score) for result in linked(papers).best] == ["80.0", "80.0"]


def test_errors_and_perplexities_rank_lowest_first():
    for metric in ("Error", "PPL"):
        only = study(metric, "Old [1] | 30.0", "Ours | 20.0", "Ours-small | 25.0")
        assert [row[2] for row in ranking(only)] == ["20.0", "30.0"]


def test_fractions_and_percents_meet_on_one_scale():
    papers = {"a": study("Accuracy", "Ours | 0.912"), "b": study("Accuracy", "Ours | 90.5")}
    assert [row[2] for row in ranking(papers)] == ["91.2", "90.5"]


def test_an_arrow_gives_the_direction():
    assert [row[2] for row in ranking(study("Drift@5 ↓", "Old [1] | 3.5", "Ours | 2.5"))] == ["2.5", "3.5"]


def test_a_plus_makes_another_model():
    assert [row[1] for row in ranking(study("F1", "Old [1] | 70.0", "Old++ [2] | 75.0"))] == ["Old++", "Old"]


def test_the_bold_number_gives_the_direction_of_an_unknown_metric():
    for bold, order in (("2.5", ["2.5", "3.5"]), ("3.5", ["3.5", "2.5"])):
        rows = (row.replace(bold, f"*{bold}") for row in ("Old [1] | 3.5", "Ours | 2.5"))
        assert [row[2] for row in ranking(study("Drift@5", *rows))] == order


def test_errors_join_the_accuracies_of_their_dataset():
    papers = {
        "a": study("Accuracy", "Ours | 91.2"),
        "b": study("Accuracy", "Ours | 90.5"),
        "c": study("Error", "Ours | 7.5"),
    }
    assert [row[2:] for row in ranking(papers)] == [("92.5", "c"), ("91.2", "a"), ("90.5", "b")]


def test_a_quoted_variant_is_credited_to_its_own_paper():
    papers = {
        "a": study("F1", "ANet-large (ours) | 80.1", "ANet-small (ours) | 79.3"),
        "b": study("F1", "ANet [5] | 79.3", "Old [6] | 70.2", "BNet (ours) | 81.4"),
        "c": study("F1", "ANet small [2] | 79.3", "Old-CRF [6] | 70.2", "CNet (ours) | 82.5"),
    }
    assert [row[2:] for row in ranking(papers)] == [
        ("82.5", "c"),
        ("81.4", "b"),
        ("80.1", "a"),
        ("79.3", "a"),
        ("70.2", "b"),
    ]


@pytest.mark.parametrize("boards", [[], ["Tagging,Oak,F1,", "Tagging,Elm,F1,"]])
def test_shared_baselines_tie_a_table_that_names_no_dataset_to_its_board(boards, tmp_path):
    quoted = "Model | F1\nAshNet [1] | 70.2\nBirchNet [2] | 74.6\n"
    papers = {
        "a": paper("On {task tagging} with {dataset Oak}", table(quoted + "Ours | *80.1", "Results on Oak.")),
        "b": paper("On {task tagging}", table(quoted + "Ours | *81.4", "Comparison with previous work.")),
    }
    found = linked(papers, taxonomy_of(tmp_path, *boards) if boards else None)
    assert rows_of(found.best, "paper", "dataset") == [("a", "Oak"), ("b", "Oak")]


def test_dev_and_test_never_share_a_board_that_states_no_split(tmp_path):
    papers = {"a": study("Dev F1", "Ours | 85.5"), "b": study("Test F1", "Ours | 80.5")}
    found = linked(papers, taxonomy_of(tmp_path, "Tagging,Oak,F1,"))
    assert rows_of(found.best, "score") == [("80.5",)]
    assert found.verdicts["a"][0].reason == "its board ranks test results"
