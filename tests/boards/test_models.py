from itertools import count

import pytest

from telin.boards.matrix import cells, shared_setting, usual_board, with_namesakes
from telin.boards.models import Models
from telin.boards.pareto import pareto_points
from telin.io.files.catalogue import shipped_catalogue
from telin.link.aliases import Alias, Aliases
from tests.io.export.built import result

B, M = 10**9, 10**6
BOARD = ("Tagging", "News", "F1")
_rows = count()


def line(paper, model, score="50.0", **fields):
    return result(paper, model, score, row=next(_rows), **fields)


def are_one(one, other, *aliases):
    results = line("alder", one), line("birch", other, "60.0")
    models = Models(results, Aliases(aliases))
    return models.of(results[0]) == models.of(results[1])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("LLaMA-7B", spelling) for spelling in ("LLaMA 7B", "Llama (7B)", "llama_7B", "LLaMA 7 B", "LLaMA-7.0b")),
        ("Llama-2-7B-Chat", "LLaMA2-Chat 7B"),
        ("OPT-350M", "OPT 0.35B"),
        ("Lynx 350M", "Lynx-0.35B"),
        ("Swin-T", "Swin-T 224²"),
        ("Swin-B 384²", "Swin-B 384×384"),
    ],
)
def test_spellings_are_one_model(one, other):
    assert are_one(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("LLaMA-7B", other) for other in ("LLaMA 2 7B", "LLaMA 13B", "LLaMA 70B", "LLaMA", "LLaMA-7B + LoRA")),
        ("Gemma 2 7B", "Gemma 27B"),
        ("OPT 6.7B", "OPT 7B"),
        ("Mixtral 8x7B", "Mixtral 7B"),
        ("CodeT5", "CodeT5+"),
        ("Swin-B", "Swin-B 384²"),
        ("Swin-B", "Swin-B*"),
        *((name, name) for name in ("Ours", "Baseline", "Transformer 1.3B", "7B")),
    ],
)
def test_other_versions_sizes_and_papers_own_labels_stay_apart(one, other):
    assert not are_one(one, other)


def test_a_size_column_or_a_quoted_number_places_a_name_without_a_size():
    results = [
        line("alder", "LLaMA 7B", "35.1", own=True),
        line("alder", "LLaMA 65B", "63.4", own=True),
        line("birch", "LLaMA", "34.0", params=6_700 * M),
        line("birch", "LLaMA", "46.0", params=13 * B),
        line("cedar", "LLaMA", "63.4"),
        line("date", "LLaMA", "20.0"),
    ]
    models = Models(results)
    assert [(models.of(one).key, models.of(one).name, models.of(one).paper) for one in results[2:]] == [
        ("llama-7b", "LLaMA 7B", "alder"),
        ("llama-13b", "LLaMA 13B", ""),
        ("llama-65b", "LLaMA 65B", "alder"),
        ("llama@date", "LLaMA", ""),
    ]
    assert list(Models(reversed(results))) == list(models)


def test_a_rounded_size_parts_nothing_but_two_lines_of_a_table_are_two_models():
    assert [
        one.key for one in Models([line("alder", "Swin-T", params=28 * M), line("birch", "Swin-T", params=29 * M)])
    ] == ["swint"]
    assert len(list(Models([line("alder", "Net + CRF"), line("alder", "Net - CRF", "40.0")]))) == 2


def test_aliases_join_and_part_models():
    assert are_one("LLaMA 33B", "LLaMA-30B", Alias("LLaMA 33B", "LLaMA 30B", True))
    assert not are_one("Vic-7B-Chat", "Vic-Chat 7B", Alias("Vic-7B-Chat", "Vic-Chat 7B", False))
    assert not are_one("MoD-7B", "MOD 7B", Alias("MoD-7B", "MOD 7B", False))


def test_a_cell_prefers_the_own_paper_and_knows_who_disagrees():
    results = [
        own := line("alder", "AlderNet", "85.14", own=True, setting="5-shot", confidence=0.5),
        line("birch", "Alder-Net", "85.1", setting="5-shot"),
        other := line("cedar", "ALDERNET", "88.0", setting="5-shot"),
        zero := line("date", "AlderNet", "60.0", setting="0-shot"),
    ]
    (cell,) = cells(BOARD, results, Models(results)).values()
    assert (cell.result, cell.disagreeing, cell.others) == (own, (other,), (zero,))


def test_a_cell_takes_the_setting_of_its_column():
    results = [
        line("alder", "Ash", "70", setting="0-shot"),
        *(line("alder", one, setting="5-shot") for one in ("Ash", "Elm")),
    ]
    assert shared_setting(cells(BOARD, results, Models(results)).values()) == "5-shot"


def test_the_usual_board_is_the_catalogues_and_takes_in_its_metrics_other_names():
    scores = {"pass@100": "90", "pass@1": "30", "Accuracy": "31", "EM": "0.3"}
    results = [
        line("alder", "Ash", score, board=("Code Generation", "HumanEval", name)) for name, score in scores.items()
    ]
    board = usual_board([results[0], *results], shipped_catalogue())
    assert [one.metric for one in with_namesakes(board, results)] == ["pass@1", "Accuracy"]


@pytest.mark.parametrize(("higher", "front"), [(True, ["Ash", "Elm", "Oak", "Yew"]), (False, ["Ash", "Fir"])])
def test_the_front_holds_what_nothing_cheaper_equals(higher, front):
    costs = {"Ash": (1, "70"), "Elm": (2, "80"), "Oak": (2, "80"), "Fir": (2, "60"), "Box": (3, "80"), "Yew": (4, "81")}
    results = [line("alder", name, score, flops=cost, higher_is_better=higher) for name, (cost, score) in costs.items()]
    results.append(line("alder", "Unknown", "99", higher_is_better=higher))
    points = pareto_points(results, Models(results), "flops")
    assert (len(points), [one.result.model for one in points if one.on_front]) == (6, front)


def test_the_points_of_a_sweep_are_no_rows():
    results = [line("alder", name) for name in ("β = 0.5 7B", "13B", "Ours 7B", "T5")]
    assert [model.name for model in cells(BOARD, results, Models(results))] == ["Ours 7B", "T5"]


def test_a_backbone_is_one_model_and_each_task_keeps_its_cost():
    results = [
        line("alder", "Swin-T", params=28 * M, flops=4500 * M),
        line("alder", "Swin-T", params=86 * M, table=2, board=("Object Detection", "COCO", "AP")),
        line("birch", "Swin-T"),
        line("cedar", "Swin-T", "51.0"),
    ]
    models = Models(results)
    assert [(one.name, one.params) for one in models] == [("Swin-T", 28 * M)]
    assert [(models.cost(one, "params"), models.cost(one, "flops")) for one in results[1:]] == [
        (86 * M, None),
        (28 * M, 4500 * M),
        (28 * M, None),
    ]


@pytest.mark.parametrize(
    ("model", "quoted", "own"), [("Gem", "2018-12", ""), ("Gem", "2019-05", "birch"), ("Bark", "2018-12", "birch")]
)
def test_a_model_that_an_earlier_paper_prints_is_not_a_later_ones(model, quoted, own):
    results = [line("birch", model, own=True), line("alder", model, "40.0")]
    assert [one.paper for one in Models(results, dates={"alder": quoted, "birch": "2019-05-06"})] == [own]
