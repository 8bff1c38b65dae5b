import re
from dataclasses import replace
from pathlib import Path

import pytest

from telin.errors import TelinError
from telin.io.files.catalogue import clashes, read_catalogue, shipped_catalogue
from telin.link.catalogue import Benchmark, Catalogue, Metric, Use
from telin.link.glossary import Glossary
from telin.link.names import Field
from telin.options import Options
from telin.run.link import link_options

BENCHMARKS = """benchmark,aliases,task,metrics,split,subsets
HarborNews,Harbor|HN-2,Tagging,F1|Recall,validation,Person=PER|Place
harbor news,Port,Parsing,,,
"""
METRICS = "metric,aliases,higher_is_better,range,complement\nSlip@#,Slips@#,false,0..2.5,Grip\n"
TAGGING = Use("Tagging", ("F1", "Recall"), "dev", (("Person", "PER"), ("Place",)))
HARBOR = Benchmark("HarborNews", ("Harbor", "HN-2", "Port"), (TAGGING, Use("Parsing")))
SLIP = Metric("Slip@#", ("Slips@#",), False, "0..2.5", "Grip")


@pytest.fixture
def saved(tmp_path):
    def save(text, name="mine.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def of_a_run(given):
    return link_options(Options(out=Path("out"), catalogue=given)).whole_catalogue


def unknown_metrics(catalogue):
    glossary = Glossary(catalogue)
    used = {metric for one in catalogue.benchmarks for use in one.uses for metric in use.metrics}
    return sorted(metric for metric in used if not glossary.metric(glossary.named(Field.METRIC, metric)))


@pytest.mark.parametrize(
    "text",
    [
        BENCHMARKS,
        "\N{ZERO WIDTH NO-BREAK SPACE}My benchmarks\n\n" + BENCHMARKS.replace(",", ";").replace("|", " | "),
        BENCHMARKS.replace("aliases,task,metrics,split,subsets", "Alias,Task,Metric,Split,Subset"),
    ],
)
def test_the_rows_of_one_name_are_one_benchmark(saved, text):
    assert read_catalogue(saved(text)) == Catalogue((HARBOR,))


def test_a_folder_gives_benchmarks_and_metrics(saved, tmp_path):
    for name, text in {"a.csv": BENCHMARKS, "B.CSV": METRICS, "~$open.xlsx": "lock", "._a.csv": "\0"}.items():
        saved(text, name)
    assert read_catalogue(tmp_path) == Catalogue((HARBOR,), (SLIP,))


def test_a_name_may_hold_a_comma(saved):
    (one,) = read_catalogue(saved('benchmark,aliases\nRPS,"Rock, Paper|"\n')).benchmarks
    assert one.aliases == ("Rock, Paper",)


def test_a_users_file_adds_to_the_shipped_catalogue_and_overrides_it(saved):
    whole = of_a_run(saved("benchmark,aliases,task\nHarborNews,HellaSwag,Tagging\nmmlu,,Quizzes\n"))
    assert len(whole.benchmarks) == len(shipped_catalogue().benchmarks) + 1
    glossary = Glossary(whole)
    assert glossary.uses(glossary.named(Field.BENCHMARK, "MMLU")) == (Use("Quizzes"),)
    assert [glossary.named(Field.BENCHMARK, name).text for name in ("hellaswag", "gsm8k")] == ["HarborNews", "GSM8K"]


def test_a_users_metric_replaces_the_shipped_one(saved):
    metrics = of_a_run(saved("metric,higher_is_better\naccuracy,no\n")).metrics
    assert [one for one in metrics if one.name.lower() == "accuracy"] == [Metric("accuracy", higher_is_better=False)]


def test_none_leaves_only_the_metrics():
    assert of_a_run(Path("none")) == Catalogue((), shipped_catalogue().metrics)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,task\nOak,Tagging\n", "no line names the columns benchmark, or else metric, higher_is_better"),
        ("benchmark,task\n", "the catalogue lists no benchmark and no metric"),
        ("benchmark,task\n,Tagging\n", "line 2: the benchmark is empty"),
        ("benchmark,split\nOak,hard\n", "line 2: the split is 'hard', not dev, test or empty"),
        ('benchmark,metrics\nOak,"F1, Recall"\n', "line 2: the metrics are 'F1, Recall'; put | between them"),
        ("benchmark,metric,higher_is_better\nOak,Slip,false\n", "line 2: higher_is_better and range belong in a file"),
        ("benchmark,aliases\nOak,Tree\nElm,tree\n", "'tree' would name both Oak and Elm"),
        ("metric,higher_is_better\n,true\n", "line 2: the metric is empty"),
        ("metric,higher_is_better\nSlip,up\n", "line 2: higher_is_better is 'up', not true, false or empty"),
        ("metric,higher_is_better,range\nSlip,,0-1\n", "line 2: the range is '0-1', not share, LOW..HIGH or empty"),
        ("metric,higher_is_better,range\nSlip,,5..1\n", "line 2: the range is '5..1', but LOW must be less than HIGH"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(saved, text, message):
    with pytest.raises(TelinError, match=rf"mine\.csv.*{re.escape(message)}"):
        read_catalogue(saved(text))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TelinError, match=r"gone\.csv: cannot be read"):
        read_catalogue(tmp_path / "gone.csv")


def test_the_shipped_catalogue_is_large_and_has_no_clash():
    assert len(shipped_catalogue().benchmarks) >= 1500
    assert clashes(shipped_catalogue()) == []


def test_the_shipped_benchmarks_have_only_listed_metrics():
    assert unknown_metrics(shipped_catalogue()) == []


def test_the_checks_find_what_is_wrong():
    shipped = shipped_catalogue()
    oak = Benchmark("Oak", ("gsm-8k",), (Use("Tagging", ("pass@7", "Wobbliness")),))
    assert clashes(shipped.overridden_by(Catalogue((oak,), (replace(SLIP, aliases=("PASS @ #",)),)))) == [
        "'gsm-8k' would name both GSM8K and Oak",
        "'PASS @ #' would name both pass@# and Slip@#",
    ]
    assert unknown_metrics(Catalogue((oak,), shipped.metrics)) == ["Wobbliness"]
