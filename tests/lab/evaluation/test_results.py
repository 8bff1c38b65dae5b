import json
import lzma

import pytest

from telin.lab.evaluation.results import training_papers

HEADER = "paper,task,dataset,metric,score\n"
GOLD = HEADER + "1801.00001,T,A,M,90.0\n1801.00001,T,B,M,80\n1801.00001,T,C,M,70\n1801.00002,T,A,M,60\n"
# One hit, one wrong score, and a paper that the gold lacks.
BEST = HEADER + "1801.00001v2,T,A,M,90\n1801.00001v2,T,B,M,81\nother,T,A,M,1\n"


@pytest.fixture
def score(telin, tmp_path):
    def call(*options, best=BEST, gold=GOLD):
        (tmp_path / "best.csv").write_text(best)
        (tmp_path / "gold.csv").write_text(gold)
        return telin("score", tmp_path / "best.csv", tmp_path / "gold.csv", *options)

    return call


def test_micro_and_macro_figures_worked_out_on_paper(score):
    status, printed = score()
    assert status == 0
    assert [line.split() for line in printed.splitlines()[1:6]] == [
        ["TDMS", "50.0", "25.0", "33.3", "25.0", "16.7", "20.0"],
        ["TDM", "100.0", "50.0", "66.7", "50.0", "33.3", "40.0"],
        ["Task", "100.0", "50.0", "66.7", "50.0", "50.0", "50.0"],
        ["Dataset", "100.0", "50.0", "66.7", "50.0", "33.3", "40.0"],
        ["Metric", "100.0", "50.0", "66.7", "50.0", "50.0", "50.0"],
    ]


def test_a_taxonomy_limits_both_sides(score, tmp_path):
    (tmp_path / "boards.csv").write_text("task,dataset,metric\nT,A,M")
    _, printed = score("--json", "--taxonomy", tmp_path / "boards.csv")
    assert json.loads(printed)["TDMS"]["micro"] == {"precision": 100.0, "recall": 50.0, "f1": 66.7}


def test_the_guard_against_formulas_is_taken_off(score):
    _, printed = score("--json", best=HEADER + "p,'+T,A,M,-1\n", gold=HEADER + "p,+T,A,M,-1\n")
    assert json.loads(printed)["TDMS"]["micro"]["f1"] == 100


def test_files_that_share_no_paper_or_no_board_are_not_scored_as_zero_in_silence(score):
    status, printed = score(best=HEADER + "other,T,A,M,1\n")
    assert (status, "share no paper" in printed) == (2, True)
    assert "has no result that counts" in score("--quiet", best=HEADER)[1]
    assert "names no board as the gold does" in score("--quiet", best=HEADER + "1801.00001,U,A,M,90\n")[1]


@pytest.mark.parametrize("with_taxonomy", [False, True])
@pytest.mark.parametrize("row", ["Lumen,tagging,news,f1", "Lumen.pdf,Tagging,News,F1", "lumen.PDF,TAGGING,News,F1"])
def test_case_and_a_files_ending_do_not_count(score, tmp_path, row, with_taxonomy):
    (tmp_path / "boards.csv").write_text("task,dataset,metric\nTagging,NEWS,F1")
    options = ["--taxonomy", tmp_path / "boards.csv"] * with_taxonomy
    best = HEADER + "Lumen,Tagging,News,F1,90\ntern,Tagging,News,F1,80\n"
    found = json.loads(score("--json", *options, best=best, gold=f"{HEADER}{row},90\ntern,Tagging,News,F1,80")[1])
    assert [found[level]["micro"]["f1"] for level in ("TDMS", "Task", "Dataset", "Metric")] == [100] * 4
    assert (found["papers"]["gold"], any(found["unmatched"].values())) == (2, False)


def test_two_papers_whose_names_differ_in_case_stay_two(score):
    found = json.loads(score("--json", best=HEADER + "a,T,A,M,1\nA,T,A,M,2", gold=HEADER + "a,T,A,M,2\nA,T,A,M,1")[1])
    assert (found["TDMS"]["micro"]["f1"], found["TDM"]["micro"]["f1"]) == (0, 100)


def test_papers_and_boards_with_no_match_are_named(score, tmp_path):
    assert score(best=BEST + "1801.00001,T,See,M,70\nother,T,Far,M,1\n")[1].splitlines()[-4:] == [
        "Gold papers with no result (1): 1801.00002.",
        "Papers that the gold lacks (1): other.",
        "Gold boards with no result (1): T / C / M.",
        "Boards that the gold lacks (1): T / See / M.",
    ]
    (tmp_path / "boards.csv").write_text("task,dataset,metric\nT,A,M")
    printed = score("--json", "--taxonomy", tmp_path / "boards.csv")[1]
    assert json.loads(printed)["unmatched"]["outside_taxonomy"] == ["T / B / M", "T / C / M"]


def test_an_id_that_a_spreadsheet_cut_short_is_reported_and_still_counts(score):
    _, printed = score(
        best=HEADER + "1810.04800v2,T,A,M,77.3\n", gold="paper;task;dataset;metric;score\n1810.048;T;A;M;77,3%"
    )
    assert "line 2: 1810.048 is read as 1810.04800" in printed
    assert "TDMS        100.0" in printed


@pytest.mark.parametrize(
    ("row", "message"), [("p,T,A,M,high", "line 2: the score 'high'"), (",T,A,M,1", "line 2: the paper is empty")]
)
def test_a_bad_row_is_named(score, row, message):
    status, printed = score(gold=HEADER + row)
    assert (status, f"gold.csv, {message}" in printed) == (2, True)


def test_a_row_of_totals_is_reported(score):
    assert "line 6: this row names no task" in score(gold=GOLD + "Total,,,,300\n")[1]


def test_the_golds_papers_that_the_linker_was_trained_on_are_counted(score):
    gold = GOLD + f"{min(training_papers())}v3,T,A,M,1\n"
    assert json.loads(score("--json", gold=gold)[1])["papers"] == {"gold": 3, "without_results": 2, "in_training": 1}
    assert "Among the shipped linker's training papers: 1." in score(gold=gold)[1]


def pwc_leaderboards(path, papers):
    """From each paper's rows of task, dataset, metric and value."""
    keys, rest = ("task", "dataset", "metric", "value"), {"model": "m", "row": 1, "column": None}
    listed = [
        {
            "arxiv_id": paper,
            "tables": [{"index": 0, "records": [dict(zip(keys, row, strict=True)) | rest]} for row in rows],
        }
        for paper, rows in papers.items()
    ]
    path.write_bytes(lzma.compress(json.dumps(listed).encode()))
    return path


def test_pwcleaderboards_is_scored_by_axcells_rules(telin, tmp_path):
    papers = {
        "1801.00001v1": [("T", "A", "M", 76.89999999999999), ("T", "B", "M", "80.0%"), ("T", "Outside", "M", "1")],
        "cs/0108005v2": [("T", "A", "M", "N/A")],
        "1801.00002v1": [("T", "Outside", "M", "1")],
        "1801.00003v1": [],
    }
    gold = pwc_leaderboards(tmp_path / "pwc-leaderboards.json.xz", papers)
    best, taxonomy = tmp_path / "best.csv", tmp_path / "taxonomy.json"
    best.write_text(HEADER + "1801.00001v2,T,A,M,76.9\n1801.00001v2,T,B,M,80\ncs_0108005,T,A,M,1\n1801.00002,T,A,M,5\n")
    taxonomy.write_text(json.dumps([{"task": "T", "dataset": dataset, "metric": "M"} for dataset in "AB"]))
    status, printed = telin("score", best, gold, "--taxonomy", taxonomy)
    assert status == 0
    assert [line.split() for line in printed.splitlines()[1:3]] == [
        ["TDMS", "66.7", "66.7", "66.7", "50.0", "50.0", "50.0"],
        ["TDM", *["100.0"] * 6],
    ]
    assert ("Gold papers: 2." in printed, "no number: 1, the first in cs/0108005v2" in printed) == (True, True)
    assert "(--max-unpacked-mb)" in telin("score", best, gold, "--max-unpacked-mb", 0.0001)[1]
    assert "this is not PWCLeaderboards' list" in telin("score", best, taxonomy)[1]


def test_a_review_is_simulated_from_pwcleaderboards(telin, out, tmp_path):
    rows = [("Storytelling", "FableText", "Perplexity", 58.3), ("Storytelling", "FableText", "Accuracy", "N/A")]
    gold = pwc_leaderboards(tmp_path / "pwc-leaderboards.json.xz", {"tern": rows})
    assert telin("review", out, "--simulate", gold, "--budget", 9)[0] == 0
    assert "Storytelling / FableText / Perplexity" in telin("show", out, "storytelling")[1]
