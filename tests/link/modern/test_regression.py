"""The shipped linker on invented papers in today's styles. `record.py` says how their readings are made."""

from decimal import Decimal

import pytest

from telin.lab.evaluation.cell_labels import read_labels
from telin.lab.evaluation.cells import Comparison
from telin.read.tuples.header_paths import without_tablelm
from tests.builders import linked
from tests.link.modern.record import HERE, recorded

FLOORS = {
    "entries": 98,
    "leaders": 96,
    "results": 97,
    "ranked": 96,
    "headlines": 96,
    "best": 96,
    "task": 95,
    "direction": 100,
    "shots": 98,
    "own": 98,
    "together": 90,
    "apart": 98,
    "calibration": 86,
}
"""In percent. Calibration is a gap, so its floor is for 100 less the gap."""


@pytest.fixture(scope="module")
def run():
    return linked(recorded())


@pytest.fixture(scope="module")
def entries(run):
    return [entry.result for board in run.leaderboards for entry in board.entries]


def compared(run):
    return Comparison(run.results, read_labels(HERE))


def under_floors(comparison):
    measures = comparison.measures()
    measures["calibration"] = 100 - measures["calibration"]
    return {name: round(value, 1) for name, value in measures.items() if not value >= FLOORS[name]}


def printing(results, paper, table, score):
    (result,) = (one for one in results if (one.paper, one.table, one.score) == (paper, table, Decimal(score)))
    return result


def test_no_measure_is_under_its_floor(run):
    comparison = compared(run)
    assert under_floors(comparison) == {}, "\n".join(" | ".join(row) for row in comparison.errors())


def test_a_linker_without_tablelm_and_the_catalogue_falls_under_the_floors():
    worse = linked({name: without_tablelm(paper) for name, paper in recorded().items()}, catalogue=None)
    assert under_floors(compared(worse)).keys() >= {"results", "ranked", "headlines", "task"}


def test_every_labelled_number_is_in_the_cell_that_was_read():
    papers = recorded()
    by_paper = read_labels(HERE).by_paper
    assert by_paper.keys() == papers.keys()
    for label in (label for labels in by_paper.values() for label in labels):
        table = papers[label.paper].tables[int(label.table.removeprefix("T")) - 1].table
        texts = [cell.text for cell in table.cells if (cell.row, cell.col) == (label.row, label.col)]
        assert (table.page, texts) == (label.page, [str(label.score)])


def test_hyper_parameters_statistics_costs_and_averages_are_on_no_board(entries):
    assert not {("fern", 3), ("osprel", 3), ("sieve", 1)} & {(one.paper, one.table) for one in entries}
    columns = {("wren", 2, 6), ("sieve", 2, 5), ("wren", 3, 2), ("murmur", 1, 4), ("mend", 1, 2)}
    assert not columns & {(one.paper, one.table, one.col) for one in entries}
    assert not {("osprel", 2, 5), ("basalt", 1, 1)} & {(one.paper, one.table, one.row) for one in entries}
    others = {("wren", 2), ("sieve", 2), ("wren", 3), ("murmur", 1), ("mend", 1), ("osprel", 2), ("basalt", 1)}
    assert others <= {(one.paper, one.table) for one in entries}


def test_a_plain_table_is_ranked_with_the_metric_of_each_benchmark(entries):
    assert {
        (one.dataset, one.metric, str(one.score))
        for one in entries
        if (one.paper, one.table, one.own) == ("wren", 1, True)
    } == {
        ("MMLU", "Accuracy", "56.8"),
        ("HellaSwag", "Accuracy", "76.3"),
        ("GSM8K", "Accuracy", "41.5"),
        ("HumanEval", "pass@1", "34.1"),
    }


def test_a_report_with_benchmarks_in_rows_has_its_own_model_on_each_board(entries):
    assert {one.dataset: str(one.score) for one in entries if one.model == "Basalt-R 236B" and one.own} == {
        "MMLU": "87.9",
        "MMLU-Pro": "79.3",
        "DROP": "90.7",
        "GSM8K": "95.6",
        "MATH-500": "94.8",
        "HumanEval": "92.1",
        "MBPP": "84.6",
    }


def test_distilled_models_are_ranked_as_their_papers_own(entries):
    own = {one.model for one in entries if one.dataset == "AIME 2024" and one.own}
    assert own == {"Basalt-R-Distill-1.5B", "Basalt-R-Distill-7B", "Basalt-R-Distill-32B"}


def test_shots_are_a_setting_and_in_no_name(run):
    in_caption, in_label, in_column = ("osprel", 1, "61.2"), ("osprel", 2, "33.0"), ("basalt", 1, "87.9")
    assert [printing(run.results, *place).setting for place in (in_caption, in_label, in_column)] == ["5-shot"] * 3
    assert not [one for one in run.results if "shot" in f"{one.dataset} {one.metric} {one.model}".lower()]


def test_subsets_stand_under_their_benchmark_and_mmlu_pro_apart(entries):
    datasets = {str(one.score): one.dataset for one in entries if one.model == "Osprel 13B"}
    assert [datasets[score] for score in ("57.5", "50.9", "61.2", "33.0")] == [
        "MMLU (Humanities)",
        "MMLU (STEM)",
        "MMLU",
        "MMLU-Pro",
    ]


def test_mask_ap_stands_apart_from_box_ap(entries):
    assert printing(entries, "fern", 2, "47.6").board == ("Object Detection", "COCO", "box AP")
    assert printing(entries, "fern", 2, "42.7").board == ("Instance Segmentation", "COCO", "mask AP")


def test_a_model_is_its_family_with_its_size(entries):
    tamarin, fern = printing(entries, "osprel", 1, "45.7"), printing(entries, "fern", 1, "85.3")
    assert (tamarin.model, tamarin.params) == ("Tamarin 7B", 7_000_000_000)
    assert (fern.model, fern.params, fern.flops) == ("FernNet-B 384²", 86_000_000, 43_600_000_000)


def test_ours_takes_the_name_that_the_abstract_gives(entries):
    assert printing(entries, "glance", 1, "81.1").model.startswith("GlanceVL")


def test_ablation_rows_are_results_on_no_board(run):
    assert not printing(run.results, "glance", 2, "59.2").ranked
    assert any(one.ranked for one in run.results if one.paper == "glance")


def test_a_benchmark_that_the_catalogue_lacks_gets_a_board(entries):
    assert printing(entries, "mend", 1, "36.8").board[1:] == ("MendBench", "Success rate")


def test_a_quoted_number_stands_once_under_the_paper_that_it_is_from(entries):
    assert [one.paper for one in entries if one.dataset == "GSM8K" and one.score == Decimal("46.9")] == ["osprel"]
