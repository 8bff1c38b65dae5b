import csv

from telin.link.facts import Kind
from telin.read.runtime.shipped import shipped_model
from telin.records import EntityType
from telin.review.actions import Action, table_answers
from telin.review.server import listening_socket
from telin.review.session import Session
from telin.run.collection import last_run
from telin.store import open_workspace
from tests.builders import SAMPLES


def test_a_missing_workspace_and_a_busy_port_are_explained(telin, out, tmp_path):
    status, printed = telin("review", tmp_path / "nothing")
    assert (status, "there is no workspace" in printed, (tmp_path / "nothing").exists()) == (2, True, False)
    with listening_socket(0) as taken:
        status, printed = telin("review", out, "--port", taken.getsockname()[1])
    assert (status, "choose another with --port" in printed) == (2, True)


def test_a_simulation_logs_and_plots_and_its_answers_outlive_a_run(telin, out, tmp_path):
    gold = tmp_path / "gold.csv"
    gold.write_text("paper,task,dataset,metric,score\ntern,Storytelling,FableText,Perplexity,58.3\n")
    status, printed = telin("review", out, "--simulate", gold, "--budget", 9, "--order", "random")
    assert (status, "TDMS micro F1 0.0 -> 66.7" in printed) == (0, True)
    with (out / "review-log.csv").open() as file:
        shown = [(row["paper"], row["answers"] != "0") for row in csv.DictReader(file)]
    assert ({paper for paper, _ in shown}, [paper for paper, answered in shown if answered]) == (
        {"lumen", "quill", "tern"},
        ["tern"],
    )
    assert (out / "review-curve.png").read_bytes().startswith(b"\x89PNG")
    reviewed = {name: (out / name).read_bytes() for name in ("results.csv", "best.csv", "papers.csv")}
    assert telin("run", SAMPLES / "pdfs", "--out", out)[0] == 0
    assert {name: (out / name).read_bytes() for name in reviewed} == reviewed
    assert b"Storytelling" in reviewed["best.csv"]


def test_fine_tuning_moves_spert_towards_an_answer_and_writes_only_to_the_workspace(telin, out):
    def as_task():
        mentions = (one for one in last_run(out)[0].papers["quill"].mentions if one.text == "HarborNews")
        return max(one.distribution[0] for one in mentions)

    assert "nothing to learn from" in telin("review", out, "--finetune")[1]
    before, shipped = as_task(), (shipped_model("spert") / "model.safetensors").read_bytes()
    subject = Session(out).subject("quill", 1)
    # The page would refuse so harmful an answer.
    wrong = Action(Kind.ENTITY, "quill", 1, type=EntityType.TASK, text="HarborNews")
    with open_workspace(out) as workspace:
        workspace.add_answers([table_answers(wrong, subject, None)])
    status, printed = telin("review", out, "--finetune", "--rounds", 1)
    assert (status, "Round 1: learned from 4 sentences and rehearsed 4" in printed) == (0, True)
    assert as_task() > before
    assert (shipped_model("spert") / "model.safetensors").read_bytes() == shipped
    assert (out / "review-spert" / "model.safetensors").read_bytes() != shipped
