from tests.builders import linked, paper, table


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
    assert ranking(papers) == [(1, "ANet", "80.0", "a"), (1, "BNet", "80.0", "b"), (3, "Old", "70.0", "a")]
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
