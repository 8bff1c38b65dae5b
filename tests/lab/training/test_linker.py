import json
import lzma
import random
import re
import shutil

import numpy as np
import pytest

from telin.lab.latex.papers import as_read, latex_paper
from telin.lab.training.linker import forests, rounds
from telin.lab.training.linker.forests import as_onnx, examples_of, fit_forest
from telin.link.propose.frames import ROLES
from telin.link.scorer import Forest, Question, as_matrix, load_scorer
from telin.read.entities.tagger import Tagger
from telin.read.runtime.shipped import shipped_model
from telin.read.tuples import ROLES_FILE
from telin.read.tuples.extractors import load_tuple_extractor
from telin.run.link import LinkOptions, link
from tests.builders import SAMPLES, evaluation_tables, link_models, rows_of, taxonomy_of

pytestmark = pytest.mark.slow
DATASETS = ("OakBench", "ElmBench")
BASELINES = {"AshNet": 61.3, "BirchNet": 64.8, "CedarNet": 67.2}
PAPERS = [f"2101.{number:05}" for number in range(10)]
LABELS_HEAD = "paper,page,table,row,col,kind,task,dataset,subset,split,setting,metric,model,own,higher_is_better,score"


def invented(number):
    """A paper's LaTeX, with a comparison and an ablation, and its scores: table, row, col, dataset, model, score."""
    rng, own = random.Random(number), f"Foo{chr(65 + number)}Net"
    top = rng.uniform(80, 90)
    systems = [BASELINES | {f"{own}-small": top - 3, own: top}, {"w/o gates": top - 7, "w/o layers": top - 9}]
    scores, grids = [], []
    for table, lines in enumerate(systems, 1):
        grid = [["Model", *DATASETS, "Layers"]]
        for row, (model, score) in enumerate(lines.items(), 1):
            printed = [f"{score + 4 * step:.1f}" for step in range(len(DATASETS))]
            label = rf"{model} \cite{{{model}}}" if model in BASELINES else model.replace(own, r"\model")
            grid.append([label, *printed, str(rng.randint(2, 9))])
            scores += [(table, row, at + 1, dataset, model, printed[at]) for at, dataset in enumerate(DATASETS)]
        grids.append(r"\\".join(" & ".join(row) for row in grid))
    latex = rf"""\newcommand{{\model}}{{{own}}} \title{{\model: Image Tagging by Layers}}
    \begin{{document}}
    \begin{{abstract}} We propose \model\ for image tagging, unlike work on machine translation, which has BLEU.
    We test it on the OakBench dataset and the ElmBench dataset. \end{{abstract}}
    \section{{Results}} Table~\ref{{main}} gives the accuracy.
    \begin{{table}} \caption{{Accuracy of image tagging.}} \label{{main}}
    \begin{{tabular}}{{l}} {grids[0]} \end{{tabular}} \end{{table}}
    \begin{{table}} \caption{{Ablation study, in accuracy.}}
    \begin{{tabular}}{{l}} {grids[1]} \end{{tabular}} \end{{table}}"""
    return latex, scores


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """With the papers, their labels, Papers with Code's rows of them, and the work folder that the tests share."""
    folder, lines, labels, rows = tmp_path_factory.mktemp("corpus"), [], [LABELS_HEAD], []
    for number, name in enumerate(PAPERS):
        latex, scores = invented(number)
        lines.append(json.dumps({"paper": name, "latex": latex}) + "\n")
        for table, row, col, dataset, model, score in scores:
            place = f"{name},{table},T{table},{row},{col},{'main' if table == 1 else 'minor'}"
            labels.append(f"{place},image tagging,{dataset},,,,Accuracy,{model},{model not in BASELINES},true,{score}")
            if row == 5:
                rows.append(("Image Tagging", dataset, "Accuracy", model, score, f"https://arxiv.org/abs/{name}"))
                # Another paper's, on a board that these columns are not on.
                rows.append(("Image Tagging", dataset, "F1", "Fir", "50.5", f"https://arxiv.org/abs/2001.{number:05}"))
    (folder / "papers.jsonl.xz").write_bytes(lzma.compress("".join(lines).encode()))
    (folder / "gold.csv").write_text("\n".join(labels))
    (folder / "pages.csv").write_text("\n".join(["paper,last_page", *(f"{name},2" for name in PAPERS)]))
    (folder / "tables.json").write_text(json.dumps(evaluation_tables(rows)))
    return folder


def material(corpus):
    return "--latex", corpus / "papers.jsonl.xz", "--work", corpus / "work"


def test_a_latex_paper_has_its_macros_sections_and_citing_sentences():
    paper = latex_paper(invented(1)[0])
    item, _ = paper.tables
    assert paper.title == "FooBNet: Image Tagging by Layers"
    assert [(paper.sentences[index].text, paper.sentences[index].section) for index in item.citing_sentences] == [
        ("Table 1 gives the accuracy.", "Results")
    ]
    assert [cell.text for cell in item.table.cells if cell.col == 0][-2:] == ["FooBNet-small", "FooBNet"]


@pytest.mark.parametrize(("question", "classes"), [(Question.COMPARISON, 2), (Question.RIGHT, 3)])
def test_a_forest_written_as_onnx_gives_lightgbms_answers(question, classes, monkeypatch):
    monkeypatch.setitem(forests._ROUNDS_AND_LEAVES, question, (60, 4))
    rng = random.Random(0)
    rows = [{"x": rng.random(), "sign": rng.randint(-1, 1)} | ({"rare": 1} if at % 7 == 0 else {}) for at in range(400)]
    answers = [0 if "rare" in row else int(row["x"] * classes) for row in rows]
    examples = examples_of("p", [(row, answer, 1) for row, answer in zip(rows[:300], answers, strict=False)])
    booster = fit_forest(question, [examples], seed=0)
    found = np.array(Forest(as_onnx(booster)).probabilities(rows))
    assert found == pytest.approx(booster.predict(as_matrix(rows, booster.feature_name())), abs=1e-4)
    assert np.mean((found.round() if classes == 2 else found.argmax(axis=1)) == answers) > 0.9


def test_a_tablelm_without_a_role_head_is_warned_of_until_it_is_trained(telin, corpus, tmp_path):
    folder = shutil.copytree(shipped_model("tablelm"), tmp_path / "tablelm", ignore=shutil.ignore_patterns(ROLES_FILE))
    run = ("run", SAMPLES / "pdfs" / "tern.pdf", "--out", tmp_path / "out", "--tuple-model", folder)
    status, printed = telin(*run)
    assert (status, "has no role head" in printed, "telin train roles" in printed) == (0, True, True)

    status, printed = telin("train", "roles", corpus, *material(corpus), "--tuple-model", folder)
    assert status == 0, printed
    item = load_tuple_extractor(str(folder)).extract(1, latex_paper(invented(20)[0]).tables[0].table, None)
    roles = {(one.row, one.col): ROLES[np.argmax(one.distribution)] for one in item.roles}
    assert [roles[place] for place in ((0, 1), (0, 3), (1, 0), (5, 0))] == ["benchmark", "cost", "model", "model"]
    status, printed = telin(*run)
    assert (status, "role head" in printed, "1 read now" in printed) == (0, False, True)


def test_a_folder_that_is_no_tablelm_is_refused_before_any_paper_is_read(telin, corpus, tmp_path):
    given = ("--latex", corpus / "papers.jsonl.xz", "--work", tmp_path / "work", "--tuple-model", tmp_path)
    status, printed = telin("train", "roles", corpus, *given)
    assert (status, "not a TableLM checkpoint" in printed, (tmp_path / "work").exists()) == (2, True, False)


def test_the_command_trains_a_linker_that_links_a_new_paper(telin, corpus, out, tmp_path, monkeypatch):
    monkeypatch.setattr(rounds, "cores", lambda: 1)
    monkeypatch.setattr(forests, "_ROUNDS_AND_LEAVES", dict.fromkeys(Question, (50, 4)))
    folder = tmp_path / "linker"
    status, printed = telin("train", "linker", corpus, corpus / "tables.json", "--out", folder, *material(corpus))
    assert status == 0, printed
    assert ("Cross-validated on 10 LaTeX papers: entries 100.0" in printed, "PDFs" in printed) == (True, False)
    assert (folder / "training-papers.txt").read_text().split() == PAPERS

    latex, scores = invented(20)
    papers = {"new": as_read(latex_paper(latex), load_tuple_extractor(), Tagger(shipped_model("spert")))}
    for taxonomy in (None, taxonomy_of(tmp_path, *(f"Image Tagging,{dataset},Accuracy," for dataset in DATASETS))):
        found = link(papers, LinkOptions(taxonomy), link_models()[0], load_scorer(folder))
        best = [one for one in found.best if one.dataset in DATASETS]
        assert set(rows_of(best, "dataset", "model", "score")) == {one[3:] for one in scores if one[1] == 5}
    assert telin("run", SAMPLES / "pdfs", "--out", out, "--linker", folder)[0] == 0


def test_growth_is_measured_on_a_collection_and_its_tenth(telin, corpus):
    call = ("evaluate", "growth", corpus / "papers.jsonl.xz", "--work", corpus / "work")
    status, printed = telin(*call, "--papers", "20", "--workers", "1")
    assert status == 0, printed
    counts = {int(papers): int(results) for papers, results in re.findall(r"(\d+) papers, (\d+) results", printed)}
    assert counts[20] == pytest.approx(10 * counts[2], rel=0.1) and counts[2]
    assert (printed.count("One paper added"), printed.count("the same files")) == (2, 2)
    status, printed = telin(*call)
    assert (status, "only 10 papers" in printed) == (2, True)
