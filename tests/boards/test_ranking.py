import pytest

from telin.boards.conflicts import conflicts
from telin.link.catalogue import Benchmark, Catalogue, Metric, Use
from tests.builders import linked, paper, rows_of, table, taxonomy_of

QUOTED = "ResNet-50 [1] | 70.2", "DenseNet [2] | 74.6"


def study(model, head, *rows, on="CIFAR-100"):
    text = f"""{model}: Better Networks for Image Classification
    We propose {{model {model}}}, a network for {{task image classification}}."""
    grid = "\n".join([f"Method | {head}", "---", *rows])
    return paper(text, table(grid, f"Table 1: Comparison with the state of the art{f' on {on}' * bool(on)}."))


def entries(papers, *fields, **options):
    (board,) = linked(papers, **options).leaderboards
    return [(entry.rank, *rows_of([entry.result], *fields)[0]) for entry in board.entries]


def test_a_paper_enters_with_each_of_its_models_and_a_quoted_baseline_stands_once():
    papers = {
        "a": study("AshNet", "Accuracy", *QUOTED, "AshNet-S (ours) | 79.3", "AshNet-L (ours) | *80.1"),
        "b": study("ElmNet", "Accuracy", *QUOTED, "AshNet-L [5] | 80.1", "ElmNet (ours) | *80.1"),
    }
    ranked = entries(papers, "model", "score", "paper")
    assert ranked[:3] == [(1, "AshNet-L", "80.1", "a"), (1, "ElmNet", "80.1", "b"), (3, "AshNet-S", "79.3", "a")]
    assert [row[:3] for row in ranked[3:]] == [(4, "DenseNet", "74.6"), (5, "ResNet-50", "70.2")]
    assert rows_of(linked(papers).best, "paper", "model") == [("a", "AshNet-L"), ("b", "ElmNet")]


def test_a_quoted_variant_is_credited_to_its_own_paper():
    papers = {
        "a": study("AshNet", "Accuracy", *QUOTED, "AshNet-small (ours) | 79.3", "AshNet-large (ours) | *80.1"),
        "b": study("ElmNet", "Accuracy", *QUOTED, "AshNet [5] | 79.3", "ElmNet (ours) | *81.4"),
        "c": study("FirNet", "Accuracy", *QUOTED, "AshNet small [3] | 79.3", "FirNet (ours) | *82.5"),
    }
    ranked = entries(papers, "score", "paper")
    assert ranked[:4] == [(1, "82.5", "c"), (2, "81.4", "b"), (3, "80.1", "a"), (4, "79.3", "a")]
    assert len(ranked) == 6


def test_a_plus_makes_another_model():
    only = study("AshNet", "Accuracy", *QUOTED, "DenseNet++ [3] | 75.8", "AshNet (ours) | *80.1")
    assert entries(only, "model") == [(1, "AshNet"), (2, "DenseNet++"), (3, "DenseNet"), (4, "ResNet-50")]


@pytest.mark.parametrize(
    ("head", "own", "order"),
    [
        ("Error", "20.5", ["20.5", "25.4", "29.8"]),
        ("Drift ↓", "20.5", ["20.5", "25.4", "29.8"]),
        ("Drift ↑", "20.5", ["29.8", "25.4", "20.5"]),
        ("Drift", "*20.5", ["20.5", "25.4", "29.8"]),
        ("Drift", "*31.5", ["31.5", "29.8", "25.4"]),
    ],
)
def test_the_direction_is_the_metrics_an_arrows_or_the_bold_numbers(head, own, order):
    only = study("AshNet", head, "ResNet-50 [1] | 29.8", "DenseNet [2] | 25.4", f"AshNet (ours) | {own}")
    use = Use("Image Classification", ("Error", "Drift"))
    catalogue = Catalogue((Benchmark("CIFAR-100", (), (use,)),), (Metric("Drift"),))
    assert [score for _, score in entries(only, "score", catalogue=catalogue)] == order


def test_one_model_in_two_settings_is_two_entries_and_no_conflict():
    def report(model, shots, llama, own):
        text = f"{model}: An Open Language Model\nWe introduce {{model {model}}}, a language model."
        rows = f"Model | MMLU | HellaSwag\n---\nLLaMA 7B | {llama}\n{model} 7B (ours) | {own}"
        return paper(text, table(rows, f"Table 1: {shots}-shot accuracy, compared with open models."))

    five = report("Alder", 5, "35.1 | 76.1", "*48.2 | *78.4")
    found = linked({"a": five, "b": report("Birch", 0, "32.4 | 76.1", "*44.7 | *77.5")})
    ranked = [entry.result for board in found.leaderboards for entry in board.entries]
    assert sorted(rows_of([one for one in ranked if one.model == "LLaMA 7B"], "dataset", "setting", "score")) == [
        ("HellaSwag", "0-shot", "76.1"),
        ("HellaSwag", "5-shot", "76.1"),
        ("MMLU", "0-shot", "32.4"),
        ("MMLU", "5-shot", "35.1"),
    ]
    assert conflicts(found.results) == []
    (conflict,) = conflicts(linked({"a": five, "b": report("Birch", 5, "32.4 | 76.1", "*44.7 | *77.5")}).results)
    assert rows_of([conflict.reference, conflict.other], "score") == [("35.1",), ("32.4",)]


@pytest.fixture(scope="module")
def in_percent():
    return {
        "a": study("AshNet", "Accuracy", *QUOTED, "AshNet (ours) | *80.1"),
        "b": study("ElmNet", "Accuracy", *QUOTED, "ElmNet (ours) | *81.4"),
    }


FRACTIONS = "VGG-16 [1] | 0.687", "MobileNet [2] | 0.713", "FirNet (ours) | *0.825"
ERRORS = "VGG-16 [1] | 31.3", "MobileNet [2] | 28.7", "FirNet (ours) | *17.5"


@pytest.mark.parametrize(
    ("head", "rows", "printed", "converted"),
    [("Accuracy", FRACTIONS, "0.825", "x100"), ("Error (%)", ERRORS, "17.5", "complement")],
)
def test_a_number_is_converted_by_its_papers_word_for_the_metric_and_marked(in_percent, head, rows, printed, converted):
    papers = in_percent | {"c": study("FirNet", head, *rows)}
    assert entries(papers, "metric", "score", "printed", "converted")[:2] == [
        (1, "Accuracy", "82.5", printed, converted),
        (2, "Accuracy", "81.4", "81.4", ""),
    ]


@pytest.mark.parametrize("boards", [[], ["Image Classification,CIFAR-100,Accuracy,1-100"]])
@pytest.mark.parametrize("rows", [FRACTIONS, ERRORS, ("ResNet-50 [1] | 0.702", "DenseNet [2] | 0.746", FRACTIONS[2])])
def test_no_number_is_converted_where_its_paper_names_no_metric(in_percent, rows, boards, tmp_path):
    papers = in_percent | {"c": study("FirNet", "CIFAR-100", *rows, on="")}
    found = linked(papers, taxonomy_of(tmp_path, *boards) if boards else None)
    unnamed = [one for one in found.results if one.paper == "c"]
    assert rows_of(unnamed, "score", "converted") == [(row.split()[-1].lstrip("*"), "") for row in rows]
    assert not any(one.ranked and one.score < 1 for one in unnamed)


@pytest.mark.parametrize("boards", [[], [f"Image Classification,CIFAR-{size},Accuracy," for size in (10, 100)]])
def test_shared_baselines_tie_a_table_that_names_no_dataset_to_its_board(boards, tmp_path):
    quoted = *QUOTED, "MobileNet [3] | 71.3"
    papers = {
        "a": study("AshNet", "Accuracy", *quoted, "AshNet (ours) | *80.1", on="CIFAR-100"),
        "b": study("FirNet", "Accuracy", *quoted, "FirNet (ours) | *81.4", on=""),
    }
    found = linked(papers, taxonomy_of(tmp_path, *boards) if boards else None)
    assert rows_of(found.best, "paper", "dataset") == [("a", "CIFAR-100"), ("b", "CIFAR-100")]


def test_dev_and_test_never_share_a_board_that_states_no_split(tmp_path):
    papers = {
        "a": study("AshNet", "Dev accuracy", "VGG-16 [1] | 68.7", "MobileNet [2] | 71.3", "AshNet (ours) | *85.5"),
        "b": study("ElmNet", "Test accuracy", *QUOTED, "ElmNet (ours) | *80.5"),
    }
    found = linked(papers, taxonomy_of(tmp_path, "Image Classification,CIFAR-100,Accuracy,"))
    assert rows_of(found.best, "score") == [("80.5",)]
    assert {one.remark for one in found.results if one.paper == "a"} == {"its board ranks test results"}
