import json

import pytest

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
    assert [line.split() for line in printed.splitlines()[1:]] == [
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


def test_files_that_share_no_paper_are_not_scored_as_zero_in_silence(score):
    assert "share no paper" in score(best=HEADER + "other,T,A,M,1\n")[1]


def test_a_score_that_is_no_number_is_named(score):
    status, printed = score(gold=HEADER + 'p,T,A,M,"77,3"\n')
    assert status == 2
    assert "gold.csv, line 2: the score '77,3'" in printed
