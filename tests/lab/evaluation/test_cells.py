import csv

import pytest

from telin.lab.evaluation.ablations import Part
from tests.io.export.built import result, workspace

HEAD = "paper,page,table,row,col,kind,task,dataset,subset,split,setting,metric,model,own,higher_is_better,score"
UPSIDE_DOWN = {"board": ("Parsing", "News", "Error"), "col": 2}
OWN = {"own": True, "best": False}
RESULTS = (
    result("alder", "Chain", "80.0"),
    result("alder", "AlderNet", "85.1", row=2, own=True, setting="5-shot"),
    result("alder", "Palm", "60.0", row=3),
    result("alder", "Chain", "9.5", **UPSIDE_DOWN, **OWN),
    result("alder", "AlderNet", "7.0", row=2, own=True, **UPSIDE_DOWN),
    result("alder", "cutmix", "100", own=True, board=("Tagging", "Setup", "F1"), table=2),
    result("birch", "Bark", "88.2", own=True, setting="zero-shot"),
    result("birch", "Bark", "70.3", col=2, own=True),
    result("birch", "Bark", "6.5", col=3, board=("Tagging", "News (test)", "Error"), higher_is_better=False, **OWN),
    result("birch", "Bark", "55.5", col=4, board=("Tagging", "Web", "F1"), ranked=False, setting="5-shot", **OWN),
    # These count neither way: one is marked as unlabelled, and one lies past the last labelled page.
    result("birch", "Bark", "44.4", col=5, board=("Tagging", "Chat", "F1"), own=True),
    result("birch", "Bark", "33.3", col=6, board=("Tagging", "Chat", "F1"), own=True, page=2),
)
LABELS = """\
alder,1,T1,1,1,main,tagging,News,,,,F1,Chain,false,true,80.0
alder,1,T1,2,1,main,tagging,News,,,5-shot,F1,AlderNet,true,true,85.1
alder,1,T1,3,1,main,tagging,News,,,,F1,Fir,false,true,60.0
alder,1,T1,1,2,main,tagging,News,,,,Error,Chain,false,false,9.5
alder,1,T1,2,2,main,tagging,News,,,5-shot,Error,AlderNet,true,false,7.0
alder,1,T1,2,3,main,tagging,Mail,,,,F1,AlderNet,true,true,66.6
birch,1,T1,1,1,main,tagging,News,,,0-shot,F1,Bark,true,true,88.2
birch,1,T1,1,2,main,tagging,Mail,,,,F1,Bark,true,true,70.3
birch,1,T1,1,3,main,tagging,News,,,1-shot,Error,Bark,true,false,6.5
birch,1,T1,1,4,main,tagging,Web,,,3-shot,F1,Bark,true,true,55.5
birch,1,T1,1,5,unlabelled,,,,,,,,false,true,44.4"""


def labelled(folder, labels):
    folder.mkdir(exist_ok=True)
    papers = sorted({line.partition(",")[0] for line in labels.splitlines()})
    (folder / "pages.csv").write_text("\n".join(["paper,last_page", *(f"{paper},1" for paper in papers)]))
    (folder / "gold.csv").write_text(f"{HEAD}\n{labels}")
    return folder


def figures(printed):
    return {name: float(figure) for name, figure in map(str.split, printed.splitlines())}


def test_each_measure_counts_its_own_faults(telin, tmp_path):
    out, labels = workspace(tmp_path / "out", RESULTS), labelled(tmp_path / "labels", LABELS)
    status, printed = telin("evaluate", "cells", out, labels, "--to", tmp_path / "errors.csv")
    assert status == 0, printed
    shares = {
        "entries": 6 / 9,  # 60.0 has another model, 70.3 another dataset, and 100 is no score.
        "leaders": 3 / 4,
        "results": (4 / 6 + 3 / 4) / 2,
        "ranked": (2 / 3 + 2 / 4) / 2,  # 55.5 is right, but on no board.
        "headlines": (2 / 3 + 1 / 4) / 2,  # 6.5 is ranked, but not in best.csv.
        "best": 3 / 5,
        "task": 5 / 7,
        "direction": 1 / 2,
        "shots": 2 / 5,
        "own": 6 / 7,
        "together": 1 / 2,  # The papers' F1s on News meet, and their errors do not.
        "apart": 1 / 3,  # 70.3 stands with both papers' numbers on News.
        "calibration": (7 * 0.1 + 3 * 0.9) / 10,
    }
    assert figures(printed) == {name: round(100 * share, 1) for name, share in shares.items()}
    with (tmp_path / "errors.csv").open() as file:
        assert sorted((row["score"], row["fault"]) for row in csv.DictReader(file)) == [
            ("100", "no result"),
            ("60.0", "missed"),
            ("60.0", "model"),
            ("66.6", "missed"),
            ("70.3", "dataset"),
            ("70.3", "missed"),
        ]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (LABELS.replace("80.0", "high"), "is no number"),
        (LABELS.replace("alder", "elm").replace("birch", "fir"), "it labels no page on which"),
        (None, "pages.csv: cannot be read"),
    ],
)
def test_labels_that_cannot_be_used_are_refused(telin, tmp_path, labels, message):
    folder = labelled(tmp_path / "labels", labels) if labels else tmp_path
    status, printed = telin("evaluate", "cells", workspace(tmp_path / "out", RESULTS), folder)
    assert (status, message in printed) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize("part", Part)
def test_a_run_is_linked_again_without_a_part_and_left_as_it_is(telin, out, tmp_path, part):
    labels = labelled(tmp_path / "labels", "lumen,1,T2,4,2,main,,HarborNews,,,,F1,LumenTag,true,true,90.4")
    before = {path: path.read_bytes() for path in out.iterdir()}
    status, printed = telin("evaluate", "cells", out, labels, "--without", part)
    assert (status, "results" in figures(printed)) == (0, True)
    assert {path: path.read_bytes() for path in out.iterdir()} == before
