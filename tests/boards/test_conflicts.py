import pytest

from telin.boards.conflicts import conflicts
from telin.io.export.outputs import sheets
from tests.io.export.built import ERROR, result


def pairs(*results):
    return [
        (one.reference.paper, str(one.reference.score), one.other.paper, str(one.other.score))
        for one in conflicts(results)
    ]


def test_both_places_are_listed():
    results = [
        result("birch", "Alder-Net", "84.0", page=7, table=3, row=4),
        result("alder", "AlderNet", "85.1", own=True),
    ]
    head, row = sheets(results, [], [], [])["conflicts"].lines
    assert ",".join(head).startswith("task,dataset,metric,model,score,paper,own,page,table,row,col,ocr,other_model,")
    assert ",".join(row) == (
        "Tagging,News,F1,AlderNet,85.1,alder,true,1,1,1,1,false,Alder-Net,84.0,birch,false,7,3,4,1,false,,,85.1,,84.0"
    )


def test_the_reference_is_the_own_paper_or_else_the_majority():
    quotes = [result("alder", "Chain", "79.0"), result("birch", "Chain", "80.0"), result("cedar", "Chain", "80.0")]
    assert pairs(*quotes) == pairs(*reversed(quotes)) == [("birch", "80.0", "alder", "79.0")]
    assert pairs(*quotes[1:], result("date", "Chain", "81.0", own=True)) == [
        ("date", "81.0", "birch", "80.0"),
        ("date", "81.0", "cedar", "80.0"),
    ]


@pytest.mark.parametrize(
    "others",
    [
        [result("birch", "Chain", "80.3")],
        [result("birch", "Chain", "70.0"), result("birch", "Chain", "80.34", table=2)],
        [result("alder", "Chain", "70.0", table=2)],
        [result("birch", "Chain", "70.0", **ERROR)],
        [result("birch", "Chain++", "70.0")],
        [result("birch", "Chain", "70.0", ranked=False)],
        [result("birch", "Chain", "70.0", setting="5-shot")],
        [result("birch", "Ours", "70.0", own=True), result("cedar", "Ours", "71.0", own=True)],
        [result("birch", "Baseline", "70.0"), result("cedar", "baseline", "71.0")],
    ],
)
def test_what_is_no_conflict(others):
    assert pairs(result("alder", "Chain", "80.34"), *others) == []


def test_another_papers_other_score_is_one():
    found = pairs(result("alder", "Chain", "80.34"), result("birch", "Chain", "70.0"))
    assert [set(one) for one in found] == [{"alder", "80.34", "birch", "70.0"}]
