"""The whole pipeline on the sample papers, with the shipped models."""

import csv
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from telin import extract
from telin.cli.run import _summary
from telin.run.collection import last_run
from tests.builders import SAMPLES
from tests.io.export.built import RESULTS, outcome_of, result

pytestmark = pytest.mark.slow
PDFS = SAMPLES / "pdfs"


def rows(path, *columns):
    with path.open(encoding="utf-8", newline="") as file:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]


def python(*arguments, **environment):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=os.environ | environment)


def test_the_samples_become_leaderboards(first_run):
    out, summary = first_run
    assert "Papers: 3 (3 read now, 0 failed). Tables: 4." in summary
    ranked = rows(out / "leaderboards.csv", "dataset", "metric", "rank", "model", "score", "paper")
    assert [row[2:] for row in ranked if row[:2] == ("HarborNews", "F1")] == [
        ("1", "QuillNER-large", "91.8", "quill"),
        ("2", "QuillNER-small", "90.9", "quill"),
        ("3", "LumenTag", "90.4", "lumen"),
        ("4", "PebbleNet", "88.7", "lumen"),
        ("5", "ChainCRF", "86.1", "lumen"),
    ]
    assert [row[4] for row in ranked if row[:2] == ("FableText", "Perplexity")] == ["58.3", "64.9", "71.4"]
    assert set(rows(out / "best.csv", "paper", "title")) >= {
        ("tern", "TernLM: Three-Speed Recurrence for Language Modeling")
    }
    assert ("lumen", "1") not in rows(out / "results.csv", "paper", "table")


def test_the_closed_setting_gives_the_gold_without_reading_again(telin, out):
    status, summary = telin("run", PDFS, "--out", out, "--taxonomy", SAMPLES / "taxonomy.csv")
    assert (status, "0 read now" in summary) == (0, True)
    assert json.loads(telin("score", out / "best.csv", SAMPLES / "gold.csv", "--json")[1])["TDMS"]["micro"]["f1"] == 100


def test_only_new_or_changed_files_are_read_and_a_bad_one_costs_nothing(telin, out, tmp_path):
    before = (out / "leaderboards.csv").read_bytes()
    more = tmp_path / "more"
    more.mkdir()
    (more / "page.pdf").write_text("<html>Not found</html>")
    shutil.copy(PDFS / "tern.pdf", more / "twin.pdf")
    status, summary = telin("run", PDFS, more, "--out", out)
    assert (status, "1 read now, 1 failed" in summary) == (1, True)
    reports = {paper: rest for paper, *rest in rows(out / "papers.csv", "paper", "status", "message")}
    assert reports["page"] == ["failed", "the file is a web page, not a PDF"]
    assert reports["twin"] == ["duplicate", "the same as tern"]
    assert (out / "leaderboards.csv").read_bytes() == before

    (more / "page.pdf").write_bytes((PDFS / "quill.pdf").read_bytes() + b"\n")
    status, summary = telin("run", more, "--out", out)
    assert (status, "Papers: 5 (1 read now, 0 failed)" in summary) == (0, True)


def test_a_file_named_by_mistake_is_reported_even_under_quiet_and_fails_no_later_run(telin, out):
    status, printed = telin("run", PDFS, SAMPLES / "taxonomy.csv", "--out", out, "--quiet")
    assert (status, printed.count("\n"), "taxonomy.csv: the file is not a PDF" in printed) == (1, 1, True)
    status, printed = telin("run", PDFS, "--out", out)
    assert (status, "Papers: 3 (0 read now, 0 failed)" in printed) == (0, True)


def test_the_summary_counts_the_results_of_ocr(tmp_path):
    said = [_summary(outcome_of(results), tmp_path) for results in (RESULTS, RESULTS[:2])]
    assert ["read by OCR: 1." in "".join(lines) for lines in said] == [True, False]


def test_the_summary_names_a_paper_with_results_and_no_entry(tmp_path):
    ablation = {"ranked": False, "remark": "its table is an ablation"}
    results = [
        result("alder", "AlderNet", "85.1", own=True),
        result("birch", "AlderNet", "85.1"),
        result("cedar", "w/o rings", "80.2", **ablation),
        result("cedar", "w/o bark", "80.9", **ablation),
        result("cedar", "CedarTag", "3.5", ranked=False, remark="its metric is unknown"),
    ]
    lines = _summary(outcome_of(results), tmp_path)
    assert lines[-4:-2] == [
        "  birch: for 1 of 1, it is credited to another paper",
        "  cedar: for 2 of 3, its table is an ablation",
    ]
    assert lines[-5].startswith("Results, but no entry")


def test_one_worker_from_python_gives_the_same_files(first_run, tmp_path):
    found = extract(sorted(PDFS.iterdir(), reverse=True), out=tmp_path, workers=1)
    for name in ("results.csv", "best.csv", "leaderboards.csv", "papers.csv"):
        assert (tmp_path / name).read_bytes() == (first_run[0] / name).read_bytes()
    assert found.best.query("dataset == 'FableText'").score.tolist() == [58.3]
    assert found.tuples.query("paper == 'lumen'").descriptions.iloc[-1] == ("ClinNotes", "F1", "LumenTag (ours)")
    assert ",".join(found.leaderboards.columns) == (
        "task,dataset,metric,rank,score,model,paper,title,confidence,page,table,row,col,ocr,"
        "setting,higher_is_better,params,flops,converted,own,printed"
    )
    assert ",".join(found.results.columns) == (
        "paper,title,task,dataset,metric,score,model,own,confidence,split,spread,printed,page,table,row,col,ocr,"
        "setting,higher_is_better,params,flops,converted"
    )


def test_a_users_own_spert_and_sbert_are_used(telin, out, original_spert, tiny_encoder):
    status, summary = telin(
        "run", PDFS, "--out", out, "--spert", original_spert, "--sbert", tiny_encoder, "--workers", 1
    )
    assert (status, "3 read now" in summary) == (0, True)
    # This SpERT calls every single word a dataset, and this encoder's vectors have 32 numbers.
    mentions = [mention for paper in last_run(out)[0].papers.values() for mention in paper.mentions]
    assert {(mention.type, " " in mention.text) for mention in mentions} == {("dataset", False)}
    with closing(sqlite3.connect(out / "telin.db")) as connection:
        assert connection.execute("SELECT 1 FROM cache WHERE length(value) = 32 * 4").fetchone()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["missing"], "missing: there is no such file or folder"),
        ([PDFS, "--taxonomy", "missing.csv"], "missing.csv: cannot be read"),
        ([PDFS, "--spert", "missing"], "missing: there is no model"),
        ([PDFS, "--sbert", PDFS], "sentence-transformers cannot load"),
        ([PDFS, "--layout-class", "Text=prose"], "'prose' is no kind of region"),
    ],
)
def test_a_wrong_call_changes_nothing(telin, tmp_path, options, message):
    status, printed = telin("run", *options, "--out", tmp_path / "out")
    assert (status, message in printed) == (2, True)
    assert not (tmp_path / "out").exists()


def test_a_users_files_are_not_overwritten(telin, tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    assert telin("run", PDFS, "--out", tmp_path)[0] == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_without_network_or_cache_the_error_says_what_to_do(tmp_path):
    empty = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = python("-m", "telin", "run", PDFS, "--out", tmp_path / "out", **empty)
    assert done.returncode == 2
    assert "run once with a network connection" in done.stderr
    assert "Traceback" not in done.stderr


def test_help_loads_no_model_library():
    imported = python("-X", "importtime", "-m", "telin", "--help").stderr
    assert "telin.cli.run" in imported
    assert not {"torch", "transformers", "onnxruntime", "pandas"} & {line.split()[-1] for line in imported.splitlines()}


def test_tables_are_written_with_their_tuples(telin, tmp_path):
    assert telin("tables", PDFS / "lumen.pdf", "--out", tmp_path / "t.jsonl", "--tuples")[0] == 0
    _, table = map(json.loads, (tmp_path / "t.jsonl").read_text().splitlines())
    assert (table["paper"], table["page"]) == ("lumen", 1)
    assert table["caption"] == "Table 2: Named entity recognition results on the test sets."
    last = table["tuples"][-1]
    assert (last["value"], [cell["text"] for cell in last["descriptions"]]) == (
        "81.2",
        ["ClinNotes", "F1", "LumenTag (ours)"],
    )
