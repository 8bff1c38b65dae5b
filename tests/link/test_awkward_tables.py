from dataclasses import replace

import pytest

from telin.read.tables.continued import join_continued
from telin.records import Box
from tests.builders import linked, paper, rows_of, table

TEXT = "LarchNet: Shared Filters for {task image classification}\nWe propose {model LarchNet}, a small network."
MODELS = ("AlderNet", "BirchFormer", "CedarViT", "LarchNet (ours)")


def results(heads, *columns, caption="Table 1: Accuracy (%) on CIFAR-10 and CIFAR-100."):
    rows = zip(MODELS, *map(str.split, columns), strict=True)
    return linked(paper(TEXT, table("\n".join([f"Model | {heads}", *map(" | ".join, rows)]), caption))).results


def test_negative_numbers_are_scores_of_their_own_columns():
    columns = "−0.42 −0.21 0.33 0.71", "−1.37 −0.64 −0.58 −0.24", "0.18 −0.95 −0.07 −0.03"
    heads = ["CIFAR-10", "CIFAR-100", "ImageNet"]
    found = results(" | ".join(heads), *columns, caption="Table 1: Log-likelihood on three datasets.")
    assert [one.dataset for one in found] == heads * 4
    assert rows_of(found, "metric", "score")[:3] == [("Log-likelihood", score) for score in ("-0.42", "-1.37", "0.18")]


@pytest.mark.parametrize(
    ("other", "score"), [("91,3 92,8 93,5 96,4", "74.612"), ("91,3±0,2 92,8±0,1 93,5±0,2 96,4±0,3", "74.612")]
)
def test_three_decimals_among_decimal_commas(other, score):
    first, second = results("CIFAR-100 | CIFAR-10", "74,612 76,212 78,712 83,512", other)[:2]
    assert (str(first.score), first.printed, first.ranked, str(second.score)) == (score, "74,612", True, "91.3")


def test_thousands_among_decimal_points():
    found = results(
        "Pong | Seaquest", "18.5 19.2 20.1 20.9", "4,612 6,212 8,712 9,512", caption="Table 1: Atari score."
    )
    assert rows_of(found, "score")[:2] == [("18.5",), ("4612",)]


@pytest.mark.parametrize("name", ["SVHN", "HarborPics", "Moss-12", "Lichens", "QX"])
def test_a_benchmark_that_only_its_head_names(name):
    columns = "91.3 92.8 93.5 96.4", "70.4 72.1 75.9 81.2", "71.3 72.9 75.4 80.2"
    assert [one.dataset for one in results(f"CIFAR-10 | CIFAR-100 | {name}", *columns)[:3]] == [
        "CIFAR-10",
        "CIFAR-100",
        name,
    ]


def parts(first_caption, second_caption):
    trees = ("Alder", "Birch", "Cedar", "Elm", "Fir", "Gorse", "Hazel", "Lime", "Maple")
    names = [f"{tree}Net-{size}" for tree in trees for size in "SBL"] + ["LarchNet (ours)"]
    rows = [f"{name} | {85 + index / 5:.1f} | {62 + index / 2:.1f}" for index, name in enumerate(names)]
    first = table("\n".join(["Model | CIFAR-10 | CIFAR-100", "---", *rows[:-4]]), first_caption)
    second = table("\n".join(rows[-4:]), second_caption)
    return join_continued(
        [
            replace(first, box=Box(100, 200, 400, 720)),
            replace(second, page=2, box=Box(100, 70, 400, 130), caption_box=Box(100, 140, 400, 150)),
        ]
    )


@pytest.mark.parametrize("captions", [("Table 1: Accuracy.", ""), ("", "Table 1: Accuracy.")])
def test_the_baselines_before_a_page_break_are_quoted(captions):
    tables = parts(*captions)
    found = linked(paper(TEXT, *tables)).results
    assert [one.caption for one in tables] == ["Table 1: Accuracy."] * 2
    assert {one.model for one in found if one.own} == {"LarchNet"}
    assert [one.ranked for one in found] == [True] * 56


def test_a_cut_off_in_a_head_comes_before_the_captions():
    grid = "Model | MBPP | <\n^ | @1 | @80\nAlderLM | 14.8 | 62.4\nLarchNet (ours) | 37.7 | 76.8"
    found = linked(paper(TEXT, table(grid, "Table 1: Code generation, pass@1."))).results
    assert rows_of(found, "dataset", "metric")[:2] == [("MBPP", "pass@1"), ("MBPP", "pass@80")]


def test_a_subset_under_a_head_for_datasets_is_no_part_of_a_models_name():
    scores = zip(MODELS, ("58.0", "70.6", "82.7", "87.0"), strict=True)
    rows = [f"{model} | {subset} | {score}" for model, score in scores for subset in ("STEM", "Humanities")]
    grid = table(
        "\n".join(["Method | Dataset | Accuracy(%)", *sorted(rows, key=lambda row: "STEM" in row)]), "On MMLU."
    )
    found = linked(paper(TEXT, grid)).results
    assert {one.dataset for one in found} == {"MMLU (STEM)", "MMLU (Humanities)"}
    assert {one.model for one in found} == {"AlderNet", "BirchFormer", "CedarViT", "LarchNet"}
