import pytest

from telin.io.files.catalogue import shipped_catalogue
from telin.link.glossary import Glossary
from telin.link.propose.text import PaperText
from tests.builders import linked, paper, rows_of, table

TEXT = "FooNet: A Model for {task speech recognition}\nWe test {model FooNet} on {dataset Oak}."


def results(grid, caption, *fields):
    return rows_of(linked(paper(TEXT, table(grid, caption))).results, *fields)


def test_a_grouped_row_takes_its_groups_name():
    grid = "Model | WER\n---\n*Hybrid | <\nBase | 8.1\nLarge | 7.2\n*End-to-end | <\nLarge | 6.3"
    assert results(grid, "Results on Oak.", "model") == [("Hybrid Base",), ("Hybrid Large",), ("End-to-end Large",)]


def test_a_group_that_only_sorts_named_models_adds_nothing():
    grid = "Model | WER\n---\nPrevious work | <\nBarNet [1] | 8.1\nSingle models | <\nFooNet | 7.2"
    assert results(grid, "Results on Oak.", "model") == [("BarNet",), ("FooNet",)]


@pytest.mark.parametrize("label", ["Improvement", "Rel. gain (%)", "Δ", "Std"])
def test_a_row_of_changes_is_no_model(label):
    grid = f"Model | WER\nBarNet [1] | 8.1\nFooNet | 7.2\n{label} | 0.9"
    assert results(grid, "Results on Oak.", "score") == [("8.1",), ("7.2",)]


@pytest.mark.parametrize(
    ("label", "own"),
    [("Human", False), ("Human performance", False), ("FooNet (oracle)", False), ("Random FooNet", True)],
)
def test_people_and_oracles_are_nobodys_result(label, own):
    grid = f"Model | WER\nBarNet [1] | 8.1\nFooNet | 7.2\n{label} | *5.9"
    assert results(grid, "Results on Oak.", "own")[-1] == (str(own),)


def test_a_model_trained_with_a_dynamic_oracle_is_a_result():
    grid = "Model | WER\nBarNet [1] | 8.1\nFooNet | 7.2\nFooNet (dynamic oracle) | *5.9"
    assert results(grid, "Results on Oak.", "own")[-1] == ("True",)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Foo-BarNet for Multi-Task Tagging", {"foobarnet"}),
        ("Tagging\nWe propose an LSTM. Our FooNet is one.", {"foonet"}),
        ("Tagging with IMUs\nWe propose to fuse IMUs and images.", set()),
    ],
)
def test_a_paper_introduces_whole_names_and_no_common_terms(text, names):
    assert set(PaperText(paper(text), Glossary(shipped_catalogue())).introduced) == names


def test_metrics_of_newer_fields_are_no_datasets():
    grid = "Model | GAUC | PR-AUC | NMSE\nBarNet [1] | 0.61 | 0.52 | 0.09\nFooNet | 0.66 | 0.57 | 0.07"
    assert results(grid, "Results on Oak.", "dataset", "metric", "higher_is_better")[:3] == [
        ("Oak", "GAUC", "True"),
        ("Oak", "PR-AUC", "True"),
        ("Oak", "NMSE", "False"),
    ]


def test_tables_of_statistics_and_settings_give_nothing():
    for caption in ("Statistics of the Oak dataset.", "Hyper-parameters for Oak."):
        assert results("Split | Mean\nFooNet | 12.5", caption, "score") == []
    assert results("Corpus | Sentences | Speakers\nOak | 12,000 | 251\nElm | 8,400 | 40", "The data.", "score") == []
    assert results("Split | Mean\nFooNet | 12.5", "Results on Oak.", "score") == [("12.5",)]
    assert results("Corpus | WER\nOak | 12.5\nElm | 8.4", "The data.", "score") == [("12.5",), ("8.4",)]


def test_an_ablation_does_not_displace_the_main_result():
    main = table(
        "Model | WER\n---\nBarNet [1] | 8.1\nBazNet [2] | 7.9\n---\nFooNet (ours) | *7.2",
        "Table 1: Comparison with the state of the art on the Oak dataset.",
    )
    ablation = table(
        "Layers | WER\nFooNet-2 | 7.6\nFooNet-4 | 7.2\nFooNet-8 | 7.1", "Table 2: Ablation of depth on Oak."
    )
    found = linked(paper(TEXT, main, ablation))
    assert rows_of(found.best, "score", "table") == [("7.2", "1")]
    assert ("7.1", "True") in rows_of(found.results, "score", "own")


def test_one_name_over_several_numbers_of_a_board_gives_no_entry():
    found = linked(
        paper(TEXT, table("Dataset | BarNet [1] | Ours-a Ours-b | <\nOak | 70.5 | 80.5 | 81.5", "F1 results."))
    )
    assert (len(found.results), found.best) == (3, [])


def costs(*grids):
    found = linked(paper(TEXT, *(table(grid, "Results on Oak.") for grid in grids))).results
    return {one.model: (one.params, one.flops) for one in found if one.table == len(grids)}


def test_costs_are_read_under_their_heads_and_from_one_cell():
    rows = "BarNet [1] | 224 | 28M | 4.5G | 8.1\nFooNet | 224 | 89M | 15.4G | 7.2"
    stated = f"Model | Image size | #Param. | FLOPs | WER\n{rows}"
    expected = [(28 * 10**6, 45 * 10**8), (89 * 10**6, 154 * 10**8)]
    assert list(costs(stated).values()) == expected
    unitless = "Model | FLOPs / Params | WER\nBarNet [1] | 4.5 / 28 | 9.1\nFooNet | 15.4 / 89 | 8.2"
    assert list(costs(stated, unitless).values()) == expected
    assert list(costs(unitless).values()) == [(None, None)] * 2


def test_a_size_under_no_head_is_part_of_the_name():
    found = costs("BarNet | 30B | 26.1\nBazNet | 120B | 44.8\nFooNet | 65B | 63.4")
    assert (found["BarNet 30B"], found["FooNet 65B"]) == ((30 * 10**9, None), (65 * 10**9, None))


def test_a_baseline_that_each_group_repeats_is_ranked():
    baseline = "BarNet [1] | 8.1 | 4.0"
    grid = f"Model | WER | CER\n{baseline}\nFooNet | 7.2 | 3.1\n---\n{baseline}\nFooNet-XL | 6.2 | 2.9"
    assert set(results(grid, "Results on Oak.", "ranked")) == {("True",)}


def test_a_captions_vote_is_not_that_of_the_rows_without_one():
    grid = "Model | CoT | PoT\nBarNet [1] | 48.1 | 50.3\nFooNet | 57.2 | 59.0\nFooNet + Voting | 61.5 | 66.4"
    found = results(grid, "Accuracy on GSM8K, with majority voting.", "dataset", "setting")
    assert found[:2] == [("GSM8K", "CoT"), ("GSM8K", "PoT")]


def test_a_count_of_training_data_is_no_size():
    rows = "BarNet [1] | 1.8B | 8.1\nFooNet | 14M | 7.2\nFooNet | 129M | 6.3\nBazNet (4M imgs) | - | 9.0"
    found = costs(f"Model | Pre-train #Images | WER\n{rows}")
    assert (found["FooNet 14M images"], set(found.values())) == ((None, None), {(None, None)})


@pytest.mark.parametrize(
    ("label", "model"),
    [
        ("BazNet [2]", "BazNet"),
        ("FooNet-B", "FooNet-B"),
        ("BarNet-Chat", "BarNet-Chat"),
        ("Large [2]", "BarNet-Py Large"),
        ("CoT [2]", "BarNet-Py"),
        ("+ CRF [2]", "BarNet-Py + CRF"),
        ("w/o gates", "BarNet-Py w/o gates"),
    ],
)
def test_an_indented_row_keeps_a_whole_name(label, model):
    grid = table(f"Model | WER\n---\nBarNet-Py [1] | 8.1\n_{label} | 7.2\nQuxNet [3] | 9.0", "Results on Oak.")
    assert linked(paper(f"{TEXT}\nWe propose FooNet.", grid)).results[1].model == model


def test_a_method_under_two_backbones_keeps_them():
    grid = "Model | WER\n---\nBarNet [1] | 8.1\n_Mixup [3] | 7.2\nBazNet [2] | 9.0\n_Mixup [3] | 8.4"
    assert results(grid, "Results on Oak.", "model")[1::2] == [("BarNet Mixup",), ("BazNet Mixup",)]
