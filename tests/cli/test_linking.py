import csv

from tests.builders import SAMPLES

PDFS = SAMPLES / "pdfs"


def test_explain_gives_each_table_and_number_its_reason(telin, out):
    status, printed = telin("explain", out, "lumen.pdf")
    assert status == 0
    for line in ("Rejected: its caption announces statistics", "dataset from the heads", "LumenTag (own, confidence"):
        assert line in printed
    assert printed.count("in best.csv") == sum(
        ",true," in row for row in (out / "best.csv").open() if row.startswith("lumen")
    )
    assert "did you mean lumen?" in telin("explain", out, "lumn")[1]


def test_results_under_the_least_confidence_leave_every_file(telin, out):
    def confidences(name):
        with (out / name).open() as file:
            return [float(row["confidence"]) for row in csv.DictReader(file)]

    before = sorted(confidences("results.csv"))
    least = before[len(before) // 2]
    assert telin("run", PDFS, "--out", out, "--min-confidence", least)[0] == 0
    assert sorted(confidences("results.csv")) == [one for one in before if one >= least] != before
    assert min(confidences("leaderboards.csv")) >= least
    assert telin("run", PDFS, "--out", out, "--min-confidence", 80)[0] == 2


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
