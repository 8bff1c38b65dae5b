import csv

from tests.io.export.built import result, workspace

MMLU = ("Multitask Language Understanding", "MMLU", "Accuracy")
GOLD = """paper,page,table,row,col,kind,task,dataset,subset,split,setting,metric,model,own,higher_is_better,score
alder,1,T1,1,1,main,,MMLU,,,5-shot,Accuracy,Ash 7B,true,true,35.1
alder,1,T1,1,2,main,,MMLU,,,0-shot,Accuracy,Ash 7B,true,true,30.0
alder,1,T1,2,1,main,,MMLU,,,5-shot,Accuracy,Elm 13B,false,true,46.9
alder,1,T1,3,1,main,,MMLU,,,5-shot,Accuracy,Oak,false,true,50.0
alder,1,T1,4,1,main,,MMLU,,,5-shot,Accuracy,Yew,false,true,60.0
alder,1,T1,4,3,main,,MMLU,STEM,,5-shot,Accuracy,Yew,false,true,55.0
"""


def test_wrong_cells_and_missed_numbers_are_counted_with_their_causes(telin, tmp_path):
    results = [
        result("alder", "Ash-7B", "35.1", board=MMLU, setting="5-shot"),
        result("alder", "Ash-7B", "30.0", board=MMLU, setting="0-shot", col=2),
        result("alder", "Elm", "46.9", board=MMLU, setting="5-shot", row=2),
        result("alder", "Oak", "50.0", board=MMLU, row=3),
        result("alder", "Yew", "60.0", board=MMLU, row=4, ranked=False),
    ]
    (tmp_path / "gold.csv").write_text(GOLD)
    (tmp_path / "pages.csv").write_text("paper,last_page\nalder,1\n")
    (tmp_path / "costs.csv").write_text("paper,table,row,col,params,flops\nalder,T1,1,1,7e9,\nalder,T1,3,1,,5\n")
    options = "--dataset", "MMLU", "--costs", tmp_path / "costs.csv", "--to", tmp_path / "errors.csv"
    _, printed = telin("evaluate", "matrix", workspace(tmp_path / "out", results), tmp_path, *options)
    counts = {line[:12].strip(): line[19:] for line in printed.splitlines()}
    assert [counts[measure] for measure in ("cells", "not false", "held", "one a model", "costs")] == [
        *("1 of 3", "2 of 3", "2 of 5", "2 of 4", "1 of 2")
    ]
    assert [row["fault"] for row in csv.DictReader((tmp_path / "errors.csv").open())] == [
        *("no setting", "model", "flops"),
        *("missed: another setting has the cell", "missed: another name", "missed: not ranked"),
    ]
