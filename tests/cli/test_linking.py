import csv
import subprocess
import sys

import pytest
from pandas import read_csv

from telin import load
from tests.builders import SAMPLES

PDFS = SAMPLES / "pdfs"


def test_explain_gives_each_table_and_number_its_reason(telin, out):
    status, printed = telin("explain", out, "lumen.pdf")
    assert status == 0
    for line in ("Rejected: no number is a result", "dataset from the heads", "LumenTag (own, confidence"):
        assert line in printed
    assert "row 1, col 1: 14,200" in printed
    assert printed.count("in best.csv") == (out / "best.csv").read_text().count("\nlumen,") == 4
    assert "did you mean lumen?" in telin("explain", out, "lumn")[1]


def test_explain_answers_from_the_workspace_with_no_model_library(out):
    command = [sys.executable, "-X", "importtime", "-m", "telin", "explain", out, "tern"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "58.3  TernLM (own" in done.stdout
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "telin.run.saved" in imported
    assert not imported & {"torch", "transformers", "sentence_transformers", "onnxruntime", "ultralytics", "lightgbm"}


def test_a_linker_of_the_first_version_is_refused(telin, out, tmp_path):
    (old := tmp_path / "old").mkdir()
    for name in ("board.onnx", "dataset.onnx", "entry.onnx", "own.onnx", "hints.json.xz"):
        (old / name).touch()
    before = (out / "telin.db").read_bytes()
    status, printed = telin("run", PDFS, "--out", out, "--linker", old)
    assert (status, "this version's `telin train linker`" in printed) == (2, True)
    assert (out / "telin.db").read_bytes() == before


def test_the_least_confidence_hides_results_but_no_leader_and_the_workspace_keeps_all(telin, out):
    def cells(frame):
        return set(frame[["paper", "table", "row", "col", "score"]].itertuples(index=False))

    before = load(out)
    leaders = before.leaderboards.query("rank == 1")
    least = before.results.confidence.median()
    status, printed = telin("run", PDFS, "--out", out, "--min-confidence", least)
    assert (status, "no worse score leads" in printed) == (0, True)
    results, boards = (read_csv(out / f"{name}.csv") for name in ("results", "leaderboards"))
    assert set() < cells(results) - cells(before.results.query(f"confidence >= {least}")) <= cells(leaders)
    assert cells(boards.query("rank == 1")) <= cells(leaders)
    assert cells(load(out, min_confidence=least).results) == cells(results) < cells(before.results)
    assert load(out).results.equals(before.results)
    assert "no worse score leads" in telin("show", out, "--min-confidence", least)[1]
    assert telin("run", PDFS, "--out", out, "--min-confidence", 80)[0] == 2
    assert telin("show", out, "--min-confidence", "nan")[0] == 2


@pytest.mark.slow
def test_each_missed_row_gets_its_stage_and_each_false_row_its_cause(telin, out, tmp_path):
    taxonomy, gold = tmp_path / "taxonomy.csv", tmp_path / "gold.csv"
    ner = "Named Entity Recognition"
    taxonomy.write_text(
        (SAMPLES / "taxonomy.csv").read_text() + f"Parsing,HarborNews,F1,\n{ner},Elm,F1,\n{ner},HarborNews,EM,\n"
    )
    rows = {
        "table not found": f"lumen,{ner},HarborNews,F1,12.34",
        "task": "lumen,Parsing,HarborNews,F1,90.4",
        "dataset": f"quill,{ner},Elm,F1,91.8",
        "metric": f"quill,{ner},HarborNews,EM,91.8",
        "not own": f"lumen,{ner},HarborNews,F1,88.7",
        "scale": f"lumen,{ner},ClinNotes,F1,81.2",
    }
    gold.write_text("\n".join(["paper,task,dataset,metric,score", *rows.values()]))
    assert "had no taxonomy" in telin("evaluate", "results", out, gold)[1]
    telin("run", PDFS, "--out", out, "--taxonomy", taxonomy)
    assert telin("evaluate", "results", out, gold, "--to", tmp_path / "losses.csv")[0] == 0
    with (tmp_path / "losses.csv").open() as file:
        found = [(kind, stage, ",".join(row)) for kind, stage, *row, _ in csv.reader(file)]
    assert {stage: row for kind, stage, row in found if kind == "missed"} == rows
    assert sorted(stage for kind, stage, _ in found if kind == "false") == ["another value chosen", "dataset", "scale"]
