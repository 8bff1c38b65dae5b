import codecs
import csv
import json
import re
import shutil
import subprocess
from dataclasses import replace
from decimal import Decimal

import pypdfium2
import pytest
import yaml
from huggingface_hub import ModelCard
from huggingface_hub.repocard_data import model_index_to_eval_results
from markdown_it import MarkdownIt
from openpyxl import load_workbook

from telin.io.export.latex_text import latex_text
from telin.io.export.wording import distinct_slugs, model_label, plain
from telin.io.files.taxonomy import read_taxonomy
from tests.io.export.built import ERROR, HOSTILE, HOSTILE_RESULTS, RESULTS, result, workspace


def rows(path, *columns):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]


def typeset(source):
    """The text of each page."""
    if not shutil.which("pdflatex"):
        pytest.skip("LaTeX is not compiled: pdflatex is not on the PATH")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", source.name]
    done = subprocess.run(command, cwd=source.parent, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    assert "Float too large" not in done.stdout
    with pypdfium2.PdfDocument(source.with_suffix(".pdf")) as pdf:
        return [page.get_textpage().get_text_range() for page in pdf]


def test_a_label_that_names_nothing_gets_its_papers_name():
    for model in ("Ours", "Proposed (large)", "Baseline", "λ = 0.1", "B"):
        assert model_label(result("alder", model, "1")) == f"{model} [AlderNet]"
    assert model_label(result("alder", "Net_𝑤𝑖𝑡ℎ 𝑃𝐿𝑀", "1")) == "Net_with PLM"
    assert model_label(replace(result("alder", "", "1"), title="")) == "Unnamed [alder]"
    assert [model_label(result("alder", model, "1")) for model in ("I3D", "Hourglass")] == ["I3D", "Hourglass"]


def test_markdown_has_metrics_side_by_side_and_the_best_in_bold(export):
    text = export("markdown", "a.md", "--task", "tagging").read_text(encoding="utf-8")
    alder, birch = (
        "[AlderNet](https://arxiv.org/abs/1801.00001v2)",
        "[Tagging by Bark](https://arxiv.org/abs/1905.00002v1)",
    )
    assert text.splitlines()[4:-2] == [
        *("## Tagging", "", "### News", ""),
        "| Model | F1 ↑ | Error ↓ | Source |",
        "| --- | ---: | ---: | --- |",
        rf"| Ours \[Tagging by Bark\] | **88.2** | 7.5 | {birch}, p. 1 |",
        "| CedarTag | 87.0 † | – | CedarTag, p. 1 |",
        f"| AlderNet | 85.10 ± 0.2 | **7.0** | {alder}, p. 1 |",
        f"| AlderNet | 84.0 | – | quoted in {birch}, p. 1 |",
        f"| Chain | 80.0 | 9.5 | quoted in {alder}, p. 1 |",
        "| Palm | 70.5 | – | A Paper with No Date, p. 1 |",
        *("", "† Read by OCR: check it against the paper."),
    ]


def test_a_row_never_mixes_two_models_and_a_baseline_stands_once(export, tmp_path):
    results = [
        result("alder", "Big", "90", own=True),
        result("alder", "Big", "8", own=True, best=False, **ERROR),
        result("alder", "Tiny", "85", row=2, own=True, best=False),
        result("alder", "Tiny", "7", row=2, own=True, **ERROR),
        # Each paper is the surer of one of this baseline's metrics.
        result("alder", "Chain", "80", row=3, confidence=0.6),
        result("alder", "Chain", "9", row=3, **ERROR),
        result("birch", "Chain", "80"),
        result("birch", "Chain", "9", confidence=0.6, **ERROR),
    ]
    text = export("markdown", "a.md", source=workspace(tmp_path / "out", results)).read_text(encoding="utf-8")
    table = [line.split(" | ")[:3] for line in text.splitlines() if line.startswith("|")]
    assert table[2:] == [["| Tiny", "**7**", "85"], ["| Big", "8", "**90**"], ["| Chain", "9", "80"]]


def test_markdown_keeps_text_as_text(export, hostile):
    text = export("markdown", "a.md", source=hostile).read_text(encoding="utf-8")
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    inline = [token.children for token in tokens if token.type == "inline"]
    only_text = [children[0].content for children in inline if [child.type for child in children] == ["text"]]
    assert [only_text.count(plain(name)) for name in HOSTILE] == [4] * len(HOSTILE)
    assert {child.type for children in inline for child in children if child.type.startswith("html")} == set()


def test_latex_marks_the_best_and_the_direction(export):
    text = export("latex", "a.tex", "--dataset", "News").read_text()
    assert "\\toprule\nModel & F1 $\\uparrow$ & Error $\\downarrow$ & Source \\\\\n\\midrule" in text
    assert r"Ours {[}Tagging by Bark{]} & \textbf{88.2} & 7.5 & (a), p.~1 \\" in text
    assert r"AlderNet & 85.10 $\pm$ 0.2 & \textbf{7.0} & (c), p.~1 \\" in text
    assert "(a)~Tagging by Bark, arXiv:1905.00002v1.\n(b)~CedarTag.\n" in text
    assert r"CedarTag & 87.0$^\dagger$ & -- &" in text


def test_latex_compiles_alone_whatever_the_names_and_however_many(export, tmp_path):
    many = [result("birch", f"M{row}", str(row), row=row, board=("Long", "D", "F1")) for row in range(100)]
    many += [result("birch", "M", "1", board=("Many", f"D{row // 8}", f"m{row % 8}")) for row in range(320)]
    source = workspace(tmp_path / "out", [*HOSTILE_RESULTS, *RESULTS, *many])
    text = " ".join(typeset(export("latex", "a.tex", source=source)))
    assert "<script>document.title=" in text
    assert r"\input{x} 50% $a" in text
    assert "[U+4E2D]" in text
    assert set(re.findall(r"\bM(\d+) ", text)) == set(map(str, range(100)))


def test_latex_goes_into_a_paper_that_loads_only_booktabs(export, tmp_path):
    export("latex", "boards.tex")
    ranges = (range(0x20, 0x500), range(0x1E00, 0x2400), range(0x1D400, 0x1D800, 7))
    every = "\n\n".join(latex_text(f"x{chr(code)}") for codes in ranges for code in codes)
    opening = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{opening}\n\\input{{boards}}\n{every}\n\nThe end.\\end{{document}}")
    text = " ".join(typeset(tmp_path / "paper.tex"))
    assert ("News: Tagging" in text, "The end." in text) == (True, True)


def test_xlsx_has_an_index_and_a_sheet_a_task_with_numbers_as_numbers(export):
    book = load_workbook(export("xlsx", "a.xlsx"))
    assert book.sheetnames == ["Index", "Control", "Tagging"]
    assert list(book["Index"].values)[-1] == ("Tagging", "News", "F1", "higher", 6, 88.2, "Ours [Tagging by Bark]")
    assert book["Index"]["B5"].hyperlink.location == "'Tagging'!A5"
    head, *body = book["Tagging"].values
    listed = [dict(zip(head, row, strict=True)) for row in body]
    assert [(row["rank"], row["score"], row["spread"], row["ocr"]) for row in listed[3:6]] == [
        (1, 88.2, None, False),
        (2, 87.0, None, True),
        (3, 85.1, 0.2, False),
    ]
    assert book["Tagging"]["E7"].number_format == "0.00"
    assert (book["Control"]["E2"].value, book["Control"]["E2"].data_type) == (-0.3, "n")


def test_xlsx_keeps_text_as_text_and_its_sheets_apart(export, tmp_path):
    tasks = ["index", "History", "", "A task whose name is far too long: one", "A task whose name is far too long/two"]
    others = [result("birch", "Elm", "1", board=(task, "D", "F1")) for task in tasks]
    book = load_workbook(export("xlsx", "a.xlsx", source=workspace(tmp_path / "out", [*HOSTILE_RESULTS, *others])))
    assert len({name.lower() for name in book.sheetnames if len(name) <= 31} - {"history"}) == 1 + len(HOSTILE) + 5
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if cell.value} == {"s", "n", "b"}
    assert {plain(name) for name in HOSTILE} <= {cell.value for cell in cells}
    assert all(cell.quotePrefix for cell in cells if cell.value == HOSTILE[0])


def test_pwc_json_is_read_back_as_a_taxonomy(export):
    path = export("pwc-json", "tables.json")
    taxonomy = read_taxonomy(path)
    assert {board.names for board in taxonomy.boards} == {one.board for one in RESULTS}
    known = {(taxonomy.boards[one.board].metric, one.score, one.model, one.arxiv_id) for one in taxonomy.known}
    assert len(known) == len(RESULTS)
    assert known >= {("Error", Decimal(7), "AlderNet", "1801.00001"), ("F1", Decimal(80), "Chain", "")}
    listed = json.loads(path.read_bytes())[1]["datasets"][0]["sota"]["rows"]
    assert [(row["paper_date"], row["model_links"][0]["title"]) for row in listed[:3]] == [
        ("2019-05-06", "Printed in Tagging by Bark, p. 1, table 1"),
        ("2020-02-03", "Printed in CedarTag: Rings, p. 1, table 1, read by OCR"),
        (None, "Printed in AlderNet: Tagging with Roots, p. 1, table 1"),
    ]


def test_pwc_json_has_the_cell_of_each_score_in_a_file_beside_it(export):
    path = export("pwc-json", "tables.json")
    scores = [
        (task["task"], dataset["dataset"], place, row["model_name"], *score)
        for task in json.loads(path.read_bytes())
        for dataset in task["datasets"]
        for place, row in enumerate(dataset["sota"]["rows"])
        for score in row["metrics"].items()
    ]
    sources = json.loads(path.with_name("tables-sources.json").read_bytes())["sources"]
    assert [tuple(one.values())[:6] for one in sources] == scores
    (error,) = (one for one in sources if one["score"] == "7.5")
    assert [error[name] for name in ("paper", "page", "table", "row", "col", "own")] == ["birch", 1, 1, 2, 2, True]


def test_model_cards_have_ascii_types_and_names_that_windows_allows(export, tmp_path):
    types = {"τ-bench": "tau-bench", "Märchen Ø²": "marchen-o2", "中文": "4e2d6587", "C++ v1.1": "c-plus-plus-v1.1"}
    results = [result("alder", "AUX", "1", board=(name, name, name), col=col) for col, name in enumerate(types, 1)]
    results += [result("alder", name, str(row), row=row) for row, name in enumerate(("Con", "NUL.1", "Conv"), 2)]
    cards = export("model-index", "cards", source=workspace(tmp_path / "out", results)) / "alder"
    assert sorted(path.name for path in cards.iterdir()) == ["aux_.md", "con_.md", "conv.md", "nul_.1.md"]
    found = ModelCard.load(cards / "aux_.md").data.eval_results
    assert {one.dataset_name: {one.task_type, one.dataset_type, one.metric_type} for one in found} == {
        name: {wanted} for name, wanted in types.items()
    }
    assert distinct_slugs(["aux", "Aux", "COM1", "lpt²", "com10"]) == ["aux_", "aux__2", "com1_", "lpt²_", "com10"]


def test_model_cards_are_parsed_by_the_hub(export):
    cards = export("model-index", "cards", "--own")
    assert len(list(cards.glob("*/*.md"))) == 4
    data = ModelCard.load(cards / "birch" / "ours-tagging-by-bark.md").data
    assert data.model_name == "Ours [Tagging by Bark]"
    assert [(one.task_type, one.dataset_name, one.metric_name, one.metric_value) for one in data.eval_results] == [
        ("tagging", "News", "F1", 88.2),
        ("tagging", "News", "Error", 7.5),
    ]
    assert data.eval_results[0].source_url == "https://arxiv.org/abs/1905.00002v1"
    assert ModelCard.load(cards / "cedar" / "cedartag.md").data.eval_results[-1].metric_args == {"ocr": True}


def test_model_index_as_one_file(export, telin, built, hostile, tmp_path):
    entries = yaml.safe_load(export("model-index", "all.yaml", source=hostile).read_bytes())["model-index"]
    assert {model_index_to_eval_results([entry])[0] for entry in entries} == set(map(plain, HOSTILE))
    card = ModelCard.load(export("model-index", "card.md", "--task", "Control"))
    assert [one.metric_value for one in card.data.eval_results] == [-0.3, 12]
    assert "holds 6 models" in telin("export", built, "--format", "model-index", "--to", tmp_path / "card.md")[1]


def test_csv_without_filters_is_the_runs_own_files_with_a_byte_order_mark(export, first_run):
    folder = export("csv", "csv", source=first_run[0])
    written = {path.name: path.read_bytes() for path in folder.glob("*.csv")}
    assert written == {path.name: codecs.BOM_UTF8 + path.read_bytes() for path in first_run[0].glob("*.csv")}
    assert len(written) == 5


@pytest.mark.parametrize("options", [(), ("--per-board",), ("--layout", "matrix")])
def test_excel_is_told_that_a_csv_file_is_utf8(export, hostile, options):
    contents = [path.read_bytes() for path in export("csv", "csv", *options, source=hostile).glob("*.csv")]
    assert {(content[:3], content.count(codecs.BOM_UTF8)) for content in contents} == {(codecs.BOM_UTF8, 1)}
    assert "Müller–Ødegård".encode() in b"".join(contents)


def test_a_piped_csv_file_has_no_byte_order_mark(telin, built):
    assert telin("export", built, "--format", "csv", "--layout", "matrix", "--to", "-")[1].startswith("model,")


def test_csv_a_board(export, hostile):
    folder = export("csv", "boards", "--per-board", "--metric", "Reward", "--metric", "f1")
    names = ["control-maze-10-reward.csv", "control-maze-100-reward.csv", "tagging-news-f1.csv"]
    assert sorted(path.name for path in folder.glob("*.csv")) == names
    assert rows(folder / names[0], "rank", "score") == [("1", "-0.3")]
    assert rows(folder / names[2], "score", "ocr")[:2] == [("88.2", "false"), ("87.0", "true")]
    files = export("csv", "hostile", "--per-board", source=hostile).glob("*.csv")
    assert {"'=", "'@"} <= {model[:2] for path in files for (model,) in rows(path, "model")}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--dataset", "maze"], [("1", "-0.3"), ("1", "12")]),
        (["--dataset", "maze 10"], [("1", "-0.3")]),
        (["--metric", "F1", "--own"], [("1", "88.2"), ("2", "87.0"), ("3", "85.10"), ("4", "70.5")]),
        (
            ["--metric", "F1", "--min-confidence", "0.6"],
            [("1", "88.2"), ("2", "87.0"), ("3", "85.10"), ("4", "80.0"), ("5", "70.5")],
        ),
    ],
)
def test_what_the_filters_leave_is_ranked_anew(export, options, expected):
    assert rows(export("csv", "csv", *options) / "leaderboards.csv", "rank", "score") == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--task", "Taging"], "did you mean Tagging?"),
        (["--task", "Control", "--metric", "F1"], "--metric F1: no board"),
        (["--min-confidence", "1"], "no board to export under these filters"),
        (["--per-board"], "goes with --format csv"),
        (["--to", ""], "--to is empty"),
    ],
)
def test_a_wrong_call_writes_nothing(telin, built, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    status, printed = telin("export", built, "--format", "latex", "--to", tmp_path / "a.tex", *options)
    assert (status, message in printed, list(tmp_path.iterdir())) == (2, True, [])


def test_a_text_format_can_be_piped(telin, built):
    assert len(json.loads(telin("export", built, "--format", "pwc-json", "--to", "-")[1])) == 2


def test_a_best_score_that_is_too_unsure_stays_with_a_warning(telin, tmp_path):
    out = workspace(tmp_path, [*RESULTS, result("date", "Fig", "99.0", row=2, own=True, confidence=0.3)])
    said = [telin("export", out, "--format", "latex", "--to", "-", "--min-confidence", at)[1] for at in (0.2, 0.6)]
    assert "--min-confidence" not in said[0]
    assert "no worse score leads: 1. The least sure is Fig 99.0 on Tagging / News / F1, at 0.3" in said[1]
    assert (r"\textbf{99.0}" in said[1], "84.0" in said[0], "84.0" in said[1]) == (True, True, False)


def test_a_filtered_papers_file_counts_the_results_that_are_left(export):
    path = export("csv", "part", "--task", "Control") / "papers.csv"
    assert rows(path, "results") == [("0",), ("0",), ("2",), ("0",)]
