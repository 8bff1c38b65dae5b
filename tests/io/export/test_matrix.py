import csv
import json
import os
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pypdfium2
import pytest
from matplotlib.figure import Figure
from openpyxl import load_workbook

import telin as library
from telin.boards.pareto import Point
from telin.io.export.bibliography import bibliography, made_keys, users_keys
from telin.io.export.plot import plot
from telin.io.files.bibtex import read_references
from telin.link.aliases import Alias, Aliases
from telin.link.facts import Answer, Kind
from telin.records import Paper
from telin.run.link import LinkOptions
from telin.store import open_workspace
from tests.io.export.built import HOSTILE, result, save_results, workspace
from tests.io.export.test_formats import typeset

B = 10**9
MMLU = {"board": ("Multitask Language Understanding", "MMLU", "Accuracy"), "setting": "5-shot"}
CODE = {"board": ("Code Generation", "HumanEval", "pass@1"), "col": 2}
RESULTS = (
    result("alder", "Alder-7B", "35.1", own=True, flops=14 * B, **MMLU),
    result("alder", "Alder-7B", "10.5", own=True, setting="0-shot", **CODE),
    result("alder", "Alder-7B", "36.5", own=True, board=(*CODE["board"][:2], "pass@100"), col=3),
    result("alder", "Alder-13B", "46.9", row=2, own=True, flops=26 * B, **MMLU),
    result("birch", "alder (7B)", "36.0", **MMLU),
    result("birch", "Alder 2 7B", "45.3", row=2, own=True, **MMLU),
    result("birch", "Alder 2 7B", "12.8", row=2, own=True, setting="3-shot", **CODE),
    result("birch", "Palm", "26.2", row=3, params=540 * B, confidence=0.4, **CODE),
    result("cedar", "Cedar", "50.0", board=("Maths", "GSM8K", "Accuracy"), ranked=False, remark="it is too doubtful"),
)
BOTH = ("--layout", "matrix", "--dataset", "humaneval", "--dataset", "MMLU")
REFS = r"""@string{x = "Roots"}
@article{röots:18, title = {Another title}, journal = {arXiv preprint arXiv:1801.00001}, author = {A. Ash}, year = 2018}
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return workspace(tmp_path_factory.mktemp("survey"), RESULTS)


@pytest.fixture(scope="module")
def found(source):
    return library.load(source)


def test_markdown_has_a_row_a_model_and_the_columns_as_asked(export, source):
    text = export("markdown", "a.md", *BOTH, "--sort", "MMLU", source=source).read_text()
    alder, birch = (
        "[AlderNet](https://arxiv.org/abs/1801.00001v2)",
        "[Tagging by Bark](https://arxiv.org/abs/1905.00002v1)",
    )
    assert text.splitlines()[:6] == [
        "| Model | Params | FLOPs | HumanEval (pass@1) ↑ | MMLU (Accuracy, 5-shot) ↑ | Source |",
        "| --- | ---: | ---: | ---: | ---: | --- |",
        f"| Alder-13B | 13B | 26G | – | **46.9** | {alder} |",
        f"| Alder 2 7B | 7B | – | <ins>12.8</ins> (3-shot) | <ins>45.3</ins> | {birch} |",
        f"| Alder-7B | 7B | 14G | 10.5 (0-shot) | 35.1 § | {alder} |",
        f"| Palm | 540B | – | **26.2** | – | quoted in {birch} |",
    ]
    assert "Alder-7B: AlderNet (arXiv:1801.00001v2), p. 1; other papers print 36.0 (5-shot) in Tagging by Bark" in text


@pytest.mark.parametrize(
    ("options", "models"),
    [
        ({}, ["Palm", "Alder 2 7B", "Alder-7B", "Alder-13B"]),
        ({"top": 3, "sort": "name"}, ["Alder-7B", "Alder 2 7B", "Palm"]),
        ({"sort": "flops"}, ["Alder-7B", "Alder-13B", "Palm", "Alder 2 7B"]),
        ({"sort": "date", "own": True}, ["Alder-7B", "Alder-13B", "Alder 2 7B"]),
        ({"model": "ALDER 7b"}, ["Alder-7B"]),
        ({"model": ["alder 2", "palm"]}, ["Palm", "Alder 2 7B"]),
        ({"setting": "zero-shot"}, ["Alder-7B"]),
        ({"min_confidence": 0.5}, ["Palm", "Alder 2 7B", "Alder-7B", "Alder-13B"]),
    ],
)
def test_rows_are_chosen_and_sorted(found, options, models):
    assert list(found.matrix(["HumanEval", "MMLU"], **options).model) == models


def test_the_frame_has_numbers_settings_and_sources(found):
    row = found.matrix(["MMLU", "HumanEval"], metric="pass@100", own=True).set_index("model").loc["Alder-7B"]
    assert list(row.items()) == [
        *{"params": 7e9, "flops": 14e9, "MMLU": 35.1, "MMLU setting": "5-shot", "HumanEval": 36.5}.items(),
        *{"disagreement": "MMLU", "paper": "alder", "quoted_in": ""}.items(),
    ]
    sources = found.matrix("MMLU", sources=True)
    assert list(zip(sources.score, sources.paper, sources.row, strict=True))[1] == (45.3, "birch", 2)


def test_a_detectors_costs_do_not_stand_among_classifiers(tmp_path):
    naming, finding = ("Image Classification", "ImageNet", "Top-1 accuracy"), ("Object Detection", "COCO", "AP")
    results = (
        result("alder", "Alder-L", "84.3", board=naming, flops=34 * B),
        result("alder", "Alder-B", "52.7", row=2, board=finding, flops=964 * B),
    )
    found = library.load(workspace(tmp_path, results))
    for datasets, wanted in ((["ImageNet", "COCO"], [34e9]), (["COCO", "ImageNet"], [964e9])):
        assert list(found.matrix(datasets).flops.dropna()) == wanted


def test_a_variant_is_found_by_its_words_and_doubted_scores_are_named(tmp_path, caplog):
    results = (
        result("alder", "Alder + Tune", "35.1", **MMLU),
        result("alder", "Tune", "10.5", row=2, **CODE),
        result("birch", "Birch", "90.8", ranked=False, remark="it is too doubtful", **MMLU),
    )
    found = library.load(workspace(tmp_path, results))
    assert (list(found.matrix("HumanEval", model="Tune").model), caplog.text) == (["Tune"], "")
    assert list(found.matrix("MMLU", model="Tune").model) == ["Alder + Tune"]
    assert "MMLU: scores left out as doubtful: 1, in birch." in caplog.text


def test_two_csv_matrices_share_a_folder_and_an_edited_one_is_kept(telin, export, source):
    first = export("csv", "a.csv", *BOTH, source=source)
    export("csv", "b.csv", *BOTH, "--top", "1", source=source)
    export("csv", "a.csv", *BOTH, source=source)
    assert sorted(path.stem for path in first.parent.glob("*.csv")) == ["a", "a-sources", "b", "b-sources"]
    row = list(csv.DictReader(first.open(encoding="utf-8-sig")))[2]
    assert (row["HumanEval (pass@1)"], row["HumanEval setting"], row["MMLU (Accuracy, 5-shot)"]) == (
        "10.5",
        "0-shot",
        "35.1",
    )
    first.write_text("mine")
    assert (telin("export", source, "--format", "csv", "--to", first, *BOTH)[0], first.read_text()) == (2, "mine")


def test_a_workbooks_scores_are_numbers_with_their_sources(export, source, hostile):
    sheet = load_workbook(export("xlsx", "a.xlsx", *BOTH, source=source))["Matrix"]
    second, disputed, best = (sheet.cell(row, 6) for row in (3, 4, 5))
    assert (best.value, best.font.bold, second.font.underline) == (46.9, True, "single")
    assert (disputed.number_format, "other papers print 36.0" in disputed.comment.text) == ('0.0" §"', True)
    book = load_workbook(export("xlsx", "b.xlsx", "--layout", "matrix", source=hostile))
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}


@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
def test_latex_compiles_in_a_paper_and_cites_by_the_users_keys(export, source, tmp_path, columns):
    (tmp_path / "refs.bib").write_text(REFS, encoding="utf-8")
    table = export("latex", "a.tex", *BOTH, "--bib", tmp_path / "refs.bib", source=source).read_text()
    assert r"Alder-7B~\cite{röots:18} &" in table
    assert r"Palm {\scriptsize via~\cite{tagging2019}} & 540B & -- & \textbf{26.2} & --" in table
    (paper := tmp_path / "paper.tex").write_text(
        rf"\documentclass[{columns}]{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}Text."
        r"\input{a}\bibliographystyle{plain}\bibliography{refs,a-missing}\end{document}"
    )
    assert "46.9" in "".join(typeset(paper))
    assert "Overfull" not in paper.with_suffix(".log").read_text(errors="replace")
    subprocess.run(["bibtex", "paper"], cwd=tmp_path, check=True, capture_output=True)
    assert paper.with_suffix(".bbl").read_text().count(r"\bibitem") == 2


def test_hostile_names_stay_text_in_latex_and_bibtex(export, hostile, tmp_path):
    assert r"\input{x}" in "".join(typeset(export("latex", "a.tex", "--layout", "matrix", source=hostile)))
    assert len(read_references(tmp_path / "a.bib")) == 4
    papers = {text: Paper(text + " {", 1, authors=(text, "Ann Ash")) for text in HOSTILE}
    (tmp_path / "a.bib").write_bytes(bibliography(papers, keys := made_keys(papers, ())))
    assert {one.key for one in read_references(tmp_path / "a.bib")} == set(keys.values())
    subprocess.run(["bibtex", "a"], cwd=tmp_path, check=True, capture_output=True)


def test_hostile_names_stay_text_in_markdown_and_csv(export, hostile):
    text = export("markdown", "a.md", "--layout", "matrix", source=hostile).read_text()
    assert ("<script" in text, "[a](b)" in text, "HYPERLINK" in text) == (False, False, True)
    table = export("csv", "a.csv", "--layout", "matrix", source=hostile)
    for path in (table, table.with_name("a-sources.csv")):
        starts = {cell[:2] for row in csv.reader(path.open(encoding="utf-8-sig", newline="")) for cell in row}
        assert ("'=" in starts, {"=H", "@S"} & starts) == (True, set())


def test_a_users_bib_file_is_not_overwritten(telin, source, tmp_path):
    (tmp_path / "refs.bib").write_text(REFS, encoding="utf-8")
    status, _ = telin("export", source, "--format", "latex", "--to", tmp_path / "refs.tex", *BOTH)
    assert (status, [path.read_text() for path in tmp_path.iterdir()]) == (2, [REFS])


@pytest.mark.parametrize(
    ("entry", "is_found"),
    [
        ("@misc{k, eprint = {2302.13971v2}}", True),
        (
            "% @misc{old, eprint = {2302.13971}}\n%@misc{b,\n%  year = 1\n%}\n@misc{k, eprint = {2302.13971}}",
            True,
        ),
        ('@ARTICLE{k, URL = "https://arxiv.org/pdf/2302.13971.pdf"}', True),
        ("@article{k, journal = {CoRR}, volume = {abs/2302.13971}}", True),
        ("@article{k, doi = {10.48550/ARXIV.2302.13971}}", True),
        (r"@article{k, doi = {https://doi.org/10.1/x 10.1000/A\_b}}", True),
        ('@article{k, title = {{M}\\"{u}ller: 100% of\n  the $\\beta$-\\textit{way}.}, year = 1, year = 2}', True),
        ("@article{k, title = {Müller: 100% of the β-way 2}, abstract = {As arXiv:2302.13971}}", False),
        ("@article{k, title = {Müller: 100% of the β-way}, eprint = {2302.13972}}", False),
    ],
)
def test_an_entry_is_matched_by_id_doi_or_title(tmp_path, entry, is_found):
    (path := tmp_path / "refs.bib").write_text(entry, encoding="utf-8")
    paper = Paper("Müller: 100% of the β-Way", 1, arxiv_id="2302.13971v1", doi="10.1000/a_B")
    assert users_keys({"p": paper}, read_references(path)) == ({"p": "k"} if is_found else {})


def test_a_broken_entry_is_named_and_the_rest_are_read(tmp_path, caplog):
    (path := tmp_path / "refs.bib").write_text("@misc{a, title = {A}}\n@misc{b, title = {B,\n@misc{c, title = {C}}")
    assert ([one.key for one in read_references(path)], "line 2" in caplog.text) == (["a", "c"], True)


def test_aliases_and_the_review_join_and_part_rows(tmp_path):
    with open_workspace(workspace(tmp_path, RESULTS)) as stored:
        stored.save_setting(LinkOptions(aliases=Aliases((Alias("Alder-7B", "alder (7B)", False),))))
        stored.add_answers([[Answer(Kind.MERGE, text="Alder 2 7B", other="Alder-13B")]])
        save_results(stored, RESULTS)
    assert list(library.load(tmp_path).matrix("MMLU").model) == ["Alder 2 7B", "alder (7B)", "Alder-7B"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            ["--dataset", "GSM8K", "--dataset", "MMLU"],
            "results.csv has such rows (1), which stand on no board: it is too",
        ),
        (
            ["--dataset", "MMLO", "--layout", "matrix"],
            "nearest boards: Multitask Language Understanding / MMLU / Accuracy",
        ),
        (["--dataset", "HumanEval", "--dataset", "MMLU", "--metric", "Accuracy"], "--dataset HumanEval: no board"),
        ([*BOTH, "--model", "Alder 27B"], "results.csv has no such row"),
        ([*BOTH, "--model", "Palm", "--model", "Alder", "--setting", "5-shot"], "The other filters leave out its rows"),
        ([*BOTH, "--sort", "size"], "the choices are name, params"),
        ([*BOTH, "--bib", os.devnull], "no BibTeX entry"),
        (["--top", "3"], "go with --layout matrix"),
        (["--format", "svg"], "A plot shows one board, and 2 match"),
        (["--format", "svg", "--dataset", "HumanEval", "--against", "flops"], "--against params has some"),
    ],
)
def test_a_value_that_matches_nothing_is_an_error(telin, source, tmp_path, options, message):
    status, printed = telin("export", source, "--format", "latex", "--to", tmp_path / "a.tex", *options)
    assert (status, message in printed, list(tmp_path.iterdir())) == (2, True, []), printed


def test_a_comparison_table_shows_size_and_flops(export, source):
    assert "| Alder-13B | 5-shot | 13B | 26G | **46.9** |" in export("markdown", "a.md", source=source).read_text()
    assert r"Alder-13B & 5-shot & 13B & 26G & \textbf{46.9}" in export("latex", "a.tex", source=source).read_text()


@pytest.mark.slow
def test_a_plot_names_its_board_and_its_front(telin, export, tmp_path):
    source = workspace(tmp_path / "out", [*RESULTS[:4], replace(RESULTS[5], model=r"$\x$ <em>", params=B)])
    svg = ElementTree.parse(export("svg", "a.svg", "--dataset", "MMLU", source=source))
    texts = {one.text for one in svg.iter("{http://www.w3.org/2000/svg}text")}
    assert {"Multitask Language Understanding / MMLU (5-shot)", "Alder-13B", r"$\x$ <em>", "10B"} <= texts
    for _ in range(2):
        status, printed = telin("export", source, "--format", "pdf", "--to", tmp_path / "a.pdf", "--dataset", "MMLU")
        assert (status, "With params: 3. On the Pareto front: 2." in printed) == (0, True)
    with pypdfium2.PdfDocument(tmp_path / "a.pdf") as pdf:
        assert "Parameters (log scale)" in pdf[0].get_textpage().get_text_range()


def test_confidence_empties_a_cell_wherever_the_matrix_is_made(telin, export, tmp_path):
    unsure = {"own": True, "confidence": 0.3}
    results = [
        result("alder", "Alder-7B", "35.1", **unsure, **MMLU),
        result("birch", "Alder-7B", "36.0", **MMLU),
        result("birch", "Bark", "45.3", row=2, **unsure, **MMLU),
        result("cedar", "Bark", "47.0", **MMLU),
        result("cedar", "Palm", "30.0", row=2, **MMLU),
        result("date", "Palm", "31.0", confidence=0.3, **MMLU),
    ]
    source = workspace(tmp_path / "out", results)
    for frame in library.load(source).matrix(min_confidence=0.5), library.load(source, min_confidence=0.5).matrix():
        assert frame[["MMLU", "disagreement"]].values.tolist() == [[45.3, "MMLU"], [30.0, ""]]
    flags = "--layout", "matrix", "--min-confidence", "0.5", "--to", "-"
    assert "The least sure is Bark 45.3" in telin("export", source, "--format", "csv", *flags)[1]
    script = (export("html", "site", "--min-confidence", "0.5", source=source) / "data.js").read_text()
    data = json.loads(script.removeprefix("const DATA = ").removesuffix(";\n"))
    cells = data["boards"][0]["columns"][0]["cells"]
    assert sorted([data["results"][at]["score"] for at in cell] for cell in cells) == [["30.0"], ["45.3", "47.0"]]


def test_no_label_of_a_plot_lies_on_its_front(monkeypatch):
    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    scores = [("35", 7 * B, True), ("33", 14 * B, False), ("45", 13 * B, False), ("55", 11 * B, True)]
    scores += [("69", 540 * B, True)]
    points = [Point(result("alder", f"Alder-{score} Instruct", score), *rest) for score, *rest in scores]
    plot(sorted(points, key=lambda one: one.cost), "params", "pdf")
    (axes,) = figures[0].axes
    front = axes.transData.transform_path(axes.lines[-1].get_path())
    crossed = [front.intersects_bbox(one.get_window_extent(), filled=False) for one in axes.texts if one.get_text()]
    assert (len(crossed) >= 4, any(crossed)) == (True, False)
