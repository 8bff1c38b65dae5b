import json
import lzma
import random

import numpy as np
import pytest
from telin.link.results.learned import Forest, Question, load_linker
from telin.link.results.learned.hints import Hints

from telin.lab.latex.papers import latex_paper
from telin.lab.training.linker.forests import Examples, fit_forest
from telin.run.link import LinkOptions, link
from tests.builders import LetterEmbedder, evaluation_tables, rows_of, taxonomy_of

DATASETS = ("OakBench", "ElmBench")
BASELINES = {"AshNet": 61.3, "BirchNet": 64.8, "CedarNet": 67.2}


def invented(number, rng):
    """A paper's LaTeX, and its own rows. Every third has its models in columns."""
    scores = {model: [f"{score + 4 * step:.1f}" for step in (0, 1)] for model, score in BASELINES.items()}
    scores = {rf"{model} \cite{{{model}}}": two for model, two in scores.items()}
    own = [f"{rng.uniform(80, 95):.2f}" for _ in DATASETS]
    scores |= {r"\model-small": [f"{float(score) - 3:.2f}" for score in own], r"\model": own}
    grid = [["Model", *DATASETS, "Layers"], *([model, *two, str(rng.randint(2, 9))] for model, two in scores.items())]
    rows = r"\\".join(" & ".join(row) for row in (zip(*grid, strict=True) if number % 3 == 0 else grid))
    latex = rf"""\newcommand{{\model}}{{Foo{chr(65 + number)}Net}} \title{{\model: Image Tagging by Layers}}
    \begin{{document}}
    \begin{{abstract}} We propose \model\ for image tagging, unlike work on machine translation, which has BLEU.
    We test it on the OakBench dataset and the ElmBench dataset. \end{{abstract}}
    \section{{Results}} Table~\ref{{main}} gives the accuracy.
    \begin{{table}} \caption{{Accuracy of image tagging.}} \label{{main}}
    \begin{{tabular}}{{l}} {rows} \end{{tabular}} \end{{table}}"""
    url = f"https://arxiv.org/abs/2101.{number:05}"
    return latex, [
        ("Image Tagging", dataset, "Accuracy", "FooNet", score, url)
        for dataset, score in zip(DATASETS, own, strict=True)
    ]


def test_a_latex_paper_has_its_macros_sections_and_citing_sentences():
    paper = latex_paper(invented(1, random.Random(0))[0])
    (item,) = paper.tables
    assert paper.title == "FooBNet: Image Tagging by Layers"
    assert [(paper.sentences[index].text, paper.sentences[index].section) for index in item.citing_sentences] == [
        ("Table 1 gives the accuracy.", "Results")
    ]
    assert [cell.text for cell in item.tuples[-2].descriptions] == ["ElmBench", "FooBNet"]


def test_a_forest_written_as_onnx_gives_what_it_learned():
    x, noise = np.random.default_rng(0).random((2, 600), dtype=np.float32)
    model = fit_forest(Question.OWN, [Examples({"noise": noise, "x": x}, np.where(noise > 0.9, -1, x > 0.5))], seed=0)
    assert Forest(model).probabilities({"x": np.array([0.1, 0.9]), "noise": np.ones(2)}) == pytest.approx(
        [0, 1], abs=0.05
    )


def test_a_paper_does_not_hint_at_its_own_boards():
    counts = {"h:ob": (1, {"d:oak": 1}), "h:eb": (3, {"d:elm": 3})}
    assert Hints(counts).odds(counts) == {"d:oak": 0.5, "d:elm": 0.75}
    assert Hints(counts, {"h:ob": {"d:oak"}, "h:eb": {"d:elm"}}).odds(counts) == {"d:elm": 2 / 3}


def test_the_command_trains_a_linker_that_links_a_new_paper(telin, tmp_path):
    rng = random.Random(0)
    papers = {f"2101.{number:05}": invented(number, rng) for number in range(24)}
    rows = [row for _, own in papers.values() for row in own]
    for step, dataset in enumerate(DATASETS):
        rows += [
            ("Image Tagging", dataset, "Accuracy", model, f"{score + 4 * step:.1f}", "")
            for model, score in BASELINES.items()
        ]
    (tmp_path / "tables.json").write_text(json.dumps(evaluation_tables(rows)))
    lines = (json.dumps({"paper": name, "latex": latex}) + "\n" for name, (latex, _) in papers.items())
    (tmp_path / "papers.jsonl.xz").write_bytes(lzma.compress("".join(lines).encode()))
    status, printed = telin(
        "train", "linker", tmp_path / "papers.jsonl.xz", tmp_path / "tables.json", "--out", tmp_path / "linker"
    )
    assert status == 0, printed
    assert (tmp_path / "linker" / "training-papers.txt").read_text().split() == list(papers)

    latex, own = invented(25, rng)
    setting = LinkOptions(taxonomy_of(tmp_path, *(f"Image Tagging,{dataset},Accuracy," for dataset in DATASETS)))
    found = link({"new": latex_paper(latex)}, setting, LetterEmbedder(), load_linker(tmp_path / "linker"))
    assert sorted(rows_of(found.best, "dataset", "score")) == sorted((row[1], row[4]) for row in own)


def test_growth_is_measured_on_a_collection_and_its_tenth(telin, tmp_path):
    rng = random.Random(0)
    lines = (json.dumps({"paper": f"p{number}", "latex": invented(number, rng)[0]}) + "\n" for number in range(10))
    (tmp_path / "papers.jsonl.xz").write_bytes(lzma.compress("".join(lines).encode()))
    call = ("evaluate", "growth", tmp_path / "papers.jsonl.xz", "--work", tmp_path)
    status, printed = telin(*call, "--papers", "10")
    assert status == 0, printed
    assert "1 papers, 10 results" in printed
    assert "10 papers, 100 results" in printed
    status, printed = telin(*call)
    assert (status, "only 10 of its papers" in printed) == (2, True)
