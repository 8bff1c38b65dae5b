"""One kind of error each, as the papers of 2022 and later print their tables."""

import pytest

from telin.io.files.catalogue import shipped_catalogue
from telin.link.glossary import Glossary
from telin.link.settings import find_settings, spelled_setting
from tests.builders import linked, paper, rows_of, table

TEXT = """FooLM: An Open Language Model
We introduce {model FooLM}, a family of language models.
We evaluate {model FooLM} on standard benchmarks."""
CAPTION = "Table 1: Comparison of FooLM with other models."


def results(grid, *fields, caption=CAPTION):
    return rows_of(linked(paper(TEXT, table(grid, caption))).results, *fields)


def rows(*models, scores):
    return "".join(
        f"\n{model}" + "".join(f" | {40.1 + 3 * at + 7 * col:.1f}" for col in range(scores))
        for at, model in enumerate(models)
    )


PLAIN = ("BarLM [1]", "BazLM [2]", "FooLM")


def test_a_plain_table_ranks_each_benchmark_by_its_usual_metric():
    found = results(
        "Model | MMLU | HellaSwag | GSM8K | HumanEval" + rows(*PLAIN, scores=4), "dataset", "metric", "ranked"
    )
    usual = {"MMLU": "Accuracy", "HellaSwag": "Accuracy", "GSM8K": "Accuracy", "HumanEval": "pass@1"}
    assert found == [(*names, "True") for names in usual.items()] * 3


def test_an_average_over_benchmarks_is_no_result():
    assert set(results("Model | PIQA | BoolQ | Avg." + rows(*PLAIN, scores=3), "dataset")) == {("PIQA",), ("BoolQ",)}


def test_what_sorts_the_benchmarks_is_no_subset():
    grid = "Model | Knowledge | < | Math | <\n^ | MMLU | TriviaQA | GSM8K | MATH" + rows(*PLAIN, scores=4)
    assert results(grid, "dataset")[:4] == [("MMLU",), ("TriviaQA",), ("GSM8K",), ("MATH",)]


@pytest.mark.parametrize(
    ("heads", "datasets"),
    [
        ("RefCOCO | <\n^ | test-A | test-B", ["RefCOCO (testA)", "RefCOCO (testB)"]),
        ("xnli_zh | xcopa_zh", ["XNLI (zh)", "XCOPA (zh)"]),
        ("MMLU-STEM | MMLU-Pro", ["MMLU (STEM)", "MMLU-Pro"]),
        ("Flickr30K | <\n^ | Image → Text | Text → Image", ["Flickr30k (image-to-text)", "Flickr30k (text-to-image)"]),
    ],
)
def test_a_subset_stands_under_its_benchmark(heads, datasets):
    assert results(f"Model | {heads}" + rows(*PLAIN, scores=2), "dataset")[:2] == [(name,) for name in datasets]


def test_a_metric_in_the_head_comes_before_the_usual_one():
    grid = "Model | ReCoRD (F1/EM)\nBarLM [1] | 62.7/62.1\nFooLM | 63.8/63.2"
    assert results(grid, "dataset", "metric")[:2] == [("ReCoRD", "F1"), ("ReCoRD", "EM")]


def test_a_metric_may_be_printed_over_two_heads():
    grid = "Model | box | mask\n^ | AP | AP" + rows(*PLAIN, scores=2)
    found = results(grid, "task", "dataset", "metric", caption="Table 1: COCO detection and instance segmentation.")
    assert found[:2] == [("Object Detection", "COCO", "box AP"), ("Instance Segmentation", "COCO", "mask AP")]


def test_a_size_tells_namesakes_apart_before_a_cost_does():
    grid = """Model | image size | FLOPs | ImageNet top-1 acc.
        ImageNet-22K pre-trained models | < | < | <
        ◦ X101-32 [1] | 224² | 8.1G | 81.2
        • FooLM-B | 224² | 15.4G | 85.8
        • FooLM-B | 384² | 45.1G | 86.8"""
    assert results(grid, "dataset", "model") == [
        ("ImageNet", name) for name in ("X101-32 224²", "FooLM-B 224²", "FooLM-B 384²")
    ]


def test_a_bound_is_no_score():
    assert results("Model | PG-19 PPL\nBarLM [1] | >10²\nFooLM | 7.2", "score") == [("7.2",)]


def test_a_bare_size_takes_the_name_that_the_caption_gives():
    found = results("Model | PIQA | BoolQ" + rows("7B", "13B", scores=2), "model", "params")
    assert found[::2] == [("FooLM 7B", "7000000000"), ("FooLM 13B", "13000000000")]


def test_a_variant_of_a_variant_keeps_its_own_name():
    found = results("Case | PIQA" + rows("w/o skip", "w/ skip", scores=1), "model")
    assert found == [("w/o skip",), ("w/ skip",)]


def test_a_task_that_the_paper_never_names_is_not_invented():
    text = "FooNet for {task image classification}\nWe evaluate on the {dataset OakSet} dataset."
    found = linked(paper(text, table("Model | Accuracy" + rows(*PLAIN, scores=1), "Table 1: Results on OakSet.")))
    assert {result.task for result in found.results} == {"Image Classification"}


@pytest.mark.parametrize(
    ("text", "setting"),
    [
        ("GSM8K (8-shot, CoT)", "8-shot CoT"),
        ("Zero-shot results", "0-shot"),
        ("maj1@32", "maj@32"),
        ("Linear probing", "linear probe"),
        ("Zero- and few-shot results", ""),
    ],
)
def test_a_setting_has_one_spelling(text, setting):
    assert spelled_setting(found.name for found in find_settings(text)) == setting


def test_a_name_that_starts_with_a_decimal_is_whole():
    found = results("Model | MMLU" + rows("0.75 BarNet", "1.0 BarNet", "2. FooLM", scores=1), "model")
    assert found == [("0.75 BarNet",), ("1.0 BarNet",), ("FooLM",)]


def test_top_k_accuracy_is_spelled_as_it_is_printed():
    grid = "Model | top-1 | top-3" + rows(*PLAIN, scores=2)
    assert set(results(grid, "metric", caption="Table 1: Accuracy on ImageNet.")) == {
        ("Top-1 accuracy",),
        ("Top-3 accuracy",),
    }


def test_a_campaigns_track_is_a_benchmark_of_its_own():
    caption = "Table 1: Results on the TREC 2021 Grove Search Track."
    assert set(results("Model | nDCG@10" + rows(*PLAIN, scores=1), "dataset", caption=caption)) == {
        ("TREC 2021 Grove Search Track",)
    }


def test_a_direction_is_no_benchmarks_abbreviation():
    found = results("Model | T→T | S→T" + rows(*PLAIN, scores=2), "dataset", caption="Table 1: Accuracy on GroveQA.")
    assert set(found) == {("GroveQA (T→T)",), ("GroveQA (S→T)",)}


def test_a_variant_of_the_data_keeps_the_datas_name():
    grid = """Model | Dataset | MMLU
    BarLM | Alpaca | 41.2
    ^ | + FooLM | 44.9
    ^ | No Robots | 42.0
    ^ | + FooLM | 45.3"""
    assert results(grid, "model")[1::2] == [("BarLM Alpaca + FooLM",), ("BarLM No Robots + FooLM",)]


def test_the_clean_column_of_a_robustness_table_is_the_whole_benchmark():
    grid = "Model | Clean | PGD" + rows(*PLAIN, scores=2)
    found = results(grid, "dataset", caption="Table 1: Accuracy on CIFAR-10.")
    assert found[0] == ("CIFAR-10",) != found[1]


def test_a_tick_names_its_column_and_a_cross_nothing():
    grid = "Model | CD | GSM8K\nBarLM | ✗ | 41.2\nFooLM | ✗ | 44.9\nBarLM | ✓ | 42.0\nFooLM | ✓ | 45.3"
    assert results(grid, "model") == [("BarLM",), ("FooLM",), ("BarLM + CD",), ("FooLM + CD",)]


def test_a_larger_sibling_that_the_models_have_seen_is_not_the_benchmark():
    caption = "Table 1: ImageNet-1K fine-tuning results using ImageNet-21K labels."
    assert set(results("Model | Acc." + rows(*PLAIN, scores=1), "dataset", caption=caption)) == {("ImageNet",)}


def test_two_symbols_in_the_text_are_no_benchmarks_abbreviation():
    glossary = Glossary(shipped_catalogue())
    found = [[one.name.text for one in glossary.find(text, prose=True)] for text in ("for k ∈ K", "on K&K")]
    assert found == [[], ["Knights and Knaves"]]


def test_under_a_head_task_stand_no_models():
    grid = "Pred. Task | Precision | Recall" + rows("Behavior", "Packer", "Exploit", scores=2)
    found = results(grid, "dataset", caption="Table 1: Scores of FooLM on GroveSet.")
    assert found[::2] == [("GroveSet (Behavior)",), ("GroveSet (Packer)",), ("GroveSet (Exploit)",)]


def test_a_caption_may_give_the_other_tasks_their_setting():
    caption = "Table 1: Accuracy. MMLU is evaluated 5-shot. The other tasks are evaluated in the zero-shot setting."
    found = results("Model | PIQA | MMLU" + rows(*PLAIN, scores=2), "dataset", "setting", caption=caption)
    assert set(found) == {("PIQA", "0-shot"), ("MMLU", "5-shot")}


def test_a_metric_that_the_caption_gives_one_benchmark_is_not_its_neighbours():
    caption = "Table 1: Alignment. For AlpacaEval we report the win rate. Higher is better."
    grid = "Model | AlpacaEval | MT-Bench\nBarLM [1] | 55.7 | 5.94\nFooLM | 58.2 | 6.12"
    assert results(grid, "dataset", "metric", caption=caption)[:2] == [
        ("AlpacaEval", "Win rate"),
        ("MT-Bench", "Score"),
    ]


def test_the_shots_of_a_way_of_prompting_go_with_it():
    text = f"{TEXT}\nFor generation tasks, we use 8-shot chain-of-thought prompting."
    grid = table("Model | GSM8K" + rows(*PLAIN, scores=1), "Table 1: Accuracy with chain-of-thought prompting.")
    assert set(rows_of(linked(paper(text, grid)).results, "setting")) == {("8-shot CoT",)}


def test_what_models_are_compared_with_and_without_is_not_the_setting_of_all():
    caption = "Table 1: Instruction finetuning, MMLU (5-shot). Models with and without instruction finetuning."
    assert set(results("Model | MMLU" + rows(*PLAIN, scores=1), "setting", caption=caption)) == {("5-shot",)}
