"""Each view shows an entry's setting, and marks a converted score. The site's tests are with the site."""

import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import ModelCard
from openpyxl import load_workbook
from playwright.sync_api import expect

from telin import load
from telin.cli.run import _summary
from telin.io.export.explanation import explanation
from telin.io.export.wording import conversion
from telin.link.facts import PaperFacts
from telin.records import Box, Cell, NumericTuple, Paper, PaperTable, Table
from telin.review import views
from tests.io.export.built import ERROR, HOSTILE, SETTING_RESULTS, SUMS, outcome_of, result, workspace
from tests.io.export.test_formats import rows

NOTE = "Converted to the board's metric or scale: the paper prints the number in brackets."
COMPLEMENT = "converted from the printed 17.4: complement"


def summary(results):
    return _summary(outcome_of(results), Path("out"))


def markdown_rows(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line[2:].split(" | ")[:-1] for line in lines if line.startswith("|") and "---" not in line]


@pytest.mark.parametrize(("steps", "words"), [("/100", "divided by 100"), ("complement x100", "complement, times 100")])
def test_a_conversion_in_words(steps, words):
    assert (
        conversion(result("alder", "A", "1", printed="7", converted=steps)) == f"converted from the printed 7: {words}"
    )


def test_show(telin, with_settings):
    assert telin("show", with_settings, "sums")[1].splitlines()[1:] == [
        "Rank           Score  Model     Setting     Confidence  Page  Paper",
        "   1   82.6 ‡ (17.4)  AlderNet  8-shot CoT        0.90     1  alder",
        "   2            70.1  AlderNet  0-shot            0.90     1  alder",
        "   3  61.2 ‡ (0.612)  Bark                        0.90     1  birch",
        f"‡ {NOTE}",
    ]
    listed = telin("show", with_settings)[1].splitlines()
    assert (listed[1].endswith("82.6 ‡ (17.4)  AlderNet  8-shot CoT"), listed[-1]) == (True, f"‡ {NOTE}")
    assert "Setting" not in telin("show", with_settings, "news")[1]


def test_the_summarys_leaders():
    assert summary(SETTING_RESULTS)[3:5] == [
        f"    3  Maths / Sums / Accuracy: AlderNet 82.6 (8-shot CoT; {COMPLEMENT})",
        "    1  Tagging / News / F1: Bark 88.2",
    ]


def test_the_summary_names_each_paper_without_an_entry_and_says_why():
    remarks = ["it is too doubtful", "it is an ablation", "it is an ablation"]
    results = [
        result("alder", "AlderNet", "85", own=True),
        result("alder", "Twig", "80", ranked=False, remark="it is an ablation"),
        result("birch", "AlderNet", "85", remark="it is not its paper's best"),
        *(result("cedar", "CedarTag", "70", ranked=False, remark=remark) for remark in remarks),
    ]
    assert summary(results)[5:9] == [
        "Results, but no entry (`telin explain` says more):",
        "  birch: for 1 of 1, it is credited to another paper",
        "  cedar: for 2 of 3, it is an ablation",
        "",
    ]


def test_explain():
    cell = Cell(1, 1, "17.4")
    item = PaperTable(1, Table(1, Box(0, 0, 9, 9), (cell,)), (NumericTuple(cell, ()),))
    line = explanation("alder", Paper("", 1, tables=(item,)), SETTING_RESULTS[:1], (), PaperFacts())[-1]
    assert f"17.4 -> 82.6 ({COMPLEMENT})  AlderNet, 8-shot CoT (own" in line


def test_markdown(export, with_settings):
    path = export("markdown", "a.md", source=with_settings)
    assert markdown_rows(path) == [
        ["Model", "Setting", "Params", "FLOPs", "Accuracy ↑"],
        ["AlderNet", "8-shot CoT", "7B", "–", "**82.6** ‡ (17.4)"],
        ["AlderNet", "0-shot", "7B", "1T", "70.1"],
        ["Bark", "", "–", "–", "61.2 ‡ (0.612)"],
        ["Model", "F1 ↑"],
        ["Bark", "**88.2**"],
    ]
    assert path.read_text(encoding="utf-8").count(f"‡ {NOTE}") == 1


def test_a_row_holds_one_setting(export, tmp_path):
    results = [
        result("alder", "Big", "90", setting="5-shot"),
        result("alder", "Big", "8", setting="0-shot", **ERROR),
        result("alder", "Tiny", "70", row=2, setting="0-shot"),
        result("alder", "Tiny", "70", row=3, setting="1-shot"),
        # Each paper is the surer of one of this baseline's metrics, and only one says how it was run.
        result("birch", "Chain", "60"),
        result("birch", "Chain", "9", confidence=0.6, **ERROR),
        result("cedar", "Chain", "60", confidence=0.6, setting="5-shot"),
        result("cedar", "Chain", "9", setting="5-shot", **ERROR),
    ]
    assert markdown_rows(export("markdown", "a.md", source=workspace(tmp_path / "out", results)))[1:] == [
        ["Big", "5-shot", "**90**", "–"],
        ["Tiny", "0-shot", "70", "–"],
        ["Tiny", "1-shot", "70", "–"],
        ["Chain", "5-shot", "60", "9"],
        ["Big", "0-shot", "–", "**8**"],
    ]


def test_latex(export, with_settings):
    text = export("latex", "a.tex", source=with_settings).read_text()
    assert "{llrrrl}\n\\toprule\nModel & Setting & Params & FLOPs & Accuracy" in text
    assert r"AlderNet & 8-shot CoT & 7B & -- & \textbf{82.6}$^\ddagger$ (17.4) & (a)" in text
    assert "AlderNet & 0-shot & 7B & 1T & 70.1 & (a)" in text
    assert (text.count("Setting"), text.count(rf"$^\ddagger${NOTE}")) == (1, 1)


def test_xlsx(export, with_settings):
    book = load_workbook(export("xlsx", "a.xlsx", source=with_settings))
    assert [row[-4:] for row in book["Maths"].values] == [
        ("setting", "converted", "params", "flops"),
        ("8-shot CoT", COMPLEMENT, None, None),
        ("0-shot", None, 7 * 10**9, 10**12),
        (None, "converted from the printed 0.612: times 100", None, None),
    ]
    assert list(book["Index"].values)[1][-4:] == (82.6, "AlderNet", "8-shot CoT", COMPLEMENT)
    scores = book["Index"]["F2"], book["Maths"]["E2"], book["Maths"]["E3"]
    assert [cell.number_format for cell in scores] == ['0.0" ‡"', '0.0" ‡"', "0.0"]
    assert next(book["Tagging"].values)[-1] == "ocr"


def test_csv(export, tmp_path):
    quoted = replace(SETTING_RESULTS[2], model="AlderNet", setting="8-shot CoT", own=False, best=False)
    folder = export("csv", "csv", source=workspace(tmp_path / "out", [*SETTING_RESULTS[:2], quoted]))
    for name in ("results.csv", "leaderboards.csv"):
        assert rows(folder / name, "model", "setting", "converted", "printed", "params")[:2] == [
            ("AlderNet", "8-shot CoT", "complement", "17.4", ""),
            ("AlderNet", "0-shot", "", "70.1", "7000000000"),
        ]
    columns = ("setting", "converted", "printed", "other_converted", "other_printed")
    assert rows(folder / "conflicts.csv", *columns) == [("8-shot CoT", "complement", "17.4", "x100", "0.612")]


def test_frames(with_settings):
    found = load(with_settings)
    for frame in (found.results, found.best, found.leaderboards):
        types = frame.dtypes[["higher_is_better", "own", "params", "flops"]]
        assert (list(map(str, types)), frame.setting[0]) == (["bool", "bool", "float64", "float64"], "8-shot CoT")
    assert found.leaderboards[["params", "flops"]].dropna().to_numpy().tolist() == [[7e9, 1e12]]
    assert found.papers[["arxiv_id", "date"]].to_numpy().tolist()[::3] == [["1801.00001v2", "2018-01"], ["", ""]]


def test_pwc_json_keeps_to_sota_extractors_fields(export, with_settings):
    tasks = json.loads(export("pwc-json", "a.json", source=with_settings).read_bytes())
    listed = tasks[0]["datasets"][0]["sota"]["rows"]
    assert [
        (row["model_name"], row["metrics"], [link["title"] for link in row["model_links"][:-1]]) for row in listed[:2]
    ] == [
        ("AlderNet", {"Accuracy": "82.6"}, ["Setting: 8-shot CoT", f"Accuracy: {COMPLEMENT}"]),
        ("AlderNet", {"Accuracy": "70.1"}, ["Setting: 0-shot"]),
    ]
    assert set(tasks[-1]) == {"task", "description", "categories", "datasets", "subtasks"}
    assert set(listed[0]) == {
        "model_name",
        "metrics",
        "paper_title",
        "paper_url",
        "paper_date",
        "code_links",
        "model_links",
    }


def test_a_model_card_holds_each_setting(export, with_settings):
    data = ModelCard.load(export("model-index", "cards", source=with_settings) / "alder" / "aldernet.md").data
    assert {(one.dataset_name, one.metric_type) for one in data.eval_results} == {("Sums", "accuracy")}
    assert [(one.metric_name, one.metric_value, one.metric_args) for one in data.eval_results] == [
        ("Accuracy (8-shot CoT)", 82.6, {"setting": "8-shot CoT", "converted": "complement", "printed": "17.4"}),
        ("Accuracy (0-shot)", 70.1, {"setting": "0-shot"}),
    ]


@pytest.mark.slow
def test_the_review_pages_boards(browser):
    results = [*SETTING_RESULTS, result("cedar", "Cone", "5", setting=HOSTILE[1], **SUMS)]
    view = views.board_view(SimpleNamespace(linked=SimpleNamespace(results=results)), SUMS["board"])
    folder, page = Path(views.__file__).with_name("page"), browser.new_page(offline=True)
    # Every request is answered here, so no server and no linker is needed.
    page.route("**/*", lambda route: route.fulfill(path=folder / route.request.url.rpartition("/")[2]))
    page.route("**/app.js", lambda route: route.fulfill(content_type="text/javascript"))
    page.goto("http://review.invalid/index.html")
    page.evaluate("(view) => import('./boards.js').then((one) => document.body.append(one.entryTable(view)))", view)
    lines = page.locator("body > table tbody tr")
    expect(lines.first.locator("td").nth(2)).to_have_text("82.6 ‡")
    expect(lines.first.locator("a")).to_have_attribute("title", COMPLEMENT)
    expect(lines.first.locator("small")).to_have_text("8-shot CoT")
    expect(lines.nth(3).locator("small")).to_have_text(HOSTILE[1])
    page.close()
