"""The site in headless Chromium, opened from disk, in a wide window and a phone's."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from telin.io.export.destination import write_folder
from telin.io.export.site import site
from telin.io.export.wording import plain
from telin.run.saved import saved_findings
from tests.builders import SAMPLES
from tests.io.export.built import HOSTILE, RESULTS, SETTING_RESULTS, result, workspace

pytestmark = pytest.mark.slow
WINDOWS = {"wide": {"width": 1280, "height": 720}, "phone": {"width": 375, "height": 667}}
BILLION = 10**9
QUIZ = {"board": ("Knowledge", "Quiz", "Accuracy"), "table": 3, "setting": "5-shot"}
CODE = {"board": ("Code", "Katas", "pass@1"), "table": 3, "col": 2}
PICTURES = {"board": ("Vision", "CIFAR-100", "Accuracy"), "table": 4}
MORE = (
    result("alder", "Alder-7B", "40.0", own=True, params=7 * BILLION, flops=4 * BILLION, **QUIZ),
    result("alder", "Alder-7B", "11.0", own=True, params=7 * BILLION, **CODE),
    result("alder", "Alder-13B", "47.0", row=2, own=True, params=13 * BILLION, **QUIZ),
    result("alder", "Alder-7B", "33.3", row=3, own=True, ranked=False, remark="it is an ablation", **QUIZ),
    result("birch", "Alder 7B", "38.5", params=7_500_000_000, **QUIZ),
    result("birch", "Alder (13B)", "47.0", row=2, params=13 * BILLION, **QUIZ),
    result("birch", "Alder (13B)", "15.0", row=2, params=13 * BILLION, setting="0-shot", **CODE),
    result("birch", "Bark 70B", "45.0", row=3, own=True, params=70 * BILLION, **QUIZ),
    result("birch", "Moss 1B", "25.0", row=4, params=BILLION, **QUIZ),
    *(result("cedar", f"Fern-{row}", f"{90 - row}.5", row=row, **PICTURES) for row in range(1, 41)),
    *(
        result("cedar", "CedarTag", "30.1", own=True, board=("Other", dataset, metric), table=5, col=col)
        for col, (dataset, metric) in enumerate([("CIFAR-10", "WER"), ("COCO", "AP"), ("WMT14 (en-de)", "BLEU")], 1)
    ),
)
QUIZ_PAGE, LONG_PAGE = "#knowledge-quiz-accuracy", "#vision-cifar-100-accuracy"
GO_TO = """async addresses => {
    for (const to of addresses)
        if (to !== location.hash) await new Promise(drawn => { onpopstate = drawn; location.hash = to; });
}"""

both_windows = pytest.mark.parametrize("window", WINDOWS)


def exported(out, folder):
    write_folder(folder, site(saved_findings(out)))
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    return exported(workspace(root / "out", (*RESULTS, *MORE)), root / "site")


@pytest.fixture(scope="module")
def samples(first_run, tmp_path_factory):
    return exported(first_run[0], tmp_path_factory.mktemp("samples") / "site")


@pytest.fixture(scope="module")
def watched(browser):
    """The one page that all tests share, and what went wrong on it."""
    page, problems = browser.new_page(offline=True), []
    page.on("pageerror", problems.append)
    page.on("dialog", problems.append)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda asked: asked.url.startswith(("file:", "data:")) or problems.append(asked.url))
    return page, problems


@pytest.fixture
def window():
    return "wide"


@pytest.fixture
def tab(watched, folder, window):
    page, problems = watched
    problems.clear()
    page.set_viewport_size(WINDOWS[window])

    def opened(address="", at=folder):
        if page.url.startswith(index := (at / "index.html").as_uri()):
            # Within one page, `goto` may take an earlier change of address for its own, and return too soon.
            page.evaluate(GO_TO, [address])
        else:
            page.goto(f"{index}{address}")
        return page

    yield opened
    assert problems == []
    assert page.evaluate("document.documentElement.scrollWidth") <= WINDOWS[window]["width"]


def column(page, table, number):
    return page.locator(f"{table} tbody td:nth-child({number})")


def rows(page, table):
    return page.locator(f"{table} tr").evaluate_all("rows => rows.map(row => [...row.cells].map(c => c.textContent))")


def address(page):
    return page.evaluate("location.hash")


def reopen(page):
    """From its address alone, as a reload does at several times the cost."""
    page.evaluate(GO_TO, ["#@papers", address(page)])


def is_seen(locator):
    """Whole, on the screen, and under nothing."""
    return locator.evaluate(
        """element => {
            const { left, top, right, bottom } = element.getBoundingClientRect();
            return [[left + 1, top + 1], [right - 1, bottom - 1]]
                .every(corner => element.contains(document.elementFromPoint(...corner)));
        }"""
    )


def on_the_line(page):
    return page.locator(".dot").evaluate_all(
        """dots => dots.filter(dot => document.querySelector("path.best").isPointInStroke(
            new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value))).map(dot => dot.textContent)"""
    )


@both_windows
def test_the_lists_lead_to_every_page(tab):
    page = tab()
    expect(page.locator("#count")).to_have_text("10 boards from 4 papers")
    assert is_seen(page.get_by_text("89.5"))
    page.get_by_role("link", name="Models").click()
    assert ["Alder-13B", "2", "13B", "AlderNet", "2018-01"] in rows(page, "#models")
    page.get_by_role("link", name="Papers").click()
    page.get_by_role("link", name="Tagging by Bark").click()
    expect(page.locator("h1")).to_have_text("Tagging by Bark")


@both_windows
def test_a_board_opens_in_rank_order_with_its_leader_on_screen(tab):
    page = tab("#tagging-news-f1")
    expect(column(page, "#entries", 3)).to_have_text(["88.2", "87.0OCR", "85.10 ± 0.2", "84.0", "80.0", "70.5"])
    assert is_seen(page.get_by_role("button", name="88.2"))
    page.get_by_label("Only papers' own results").check()
    page.get_by_role("button", name="Model").click()
    expect(column(page, "#entries", 1)).to_have_text(["3", "2", "1", "6"])
    page.get_by_role("link", name="Error").click()
    expect(column(page, "#entries", 3)).to_have_text(["7.0", "7.5", "9.5"])


@both_windows
def test_settings_and_converted_scores_are_shown_and_filtered(tab, tmp_path, window):
    quoted = result("birch", "Chain", "50.0", row=2, setting="1-shot", board=SETTING_RESULTS[0].board)
    page = tab("#maths-sums-accuracy", exported(workspace(tmp_path, (*SETTING_RESULTS, quoted)), tmp_path / "site"))
    assert [row[2:6] for row in rows(page, "#entries")[:4]] == [
        ["Accuracy\xa0↑", "Setting", "Params", "FLOPs"],
        ["82.6converted from 17.4", "8-shot CoT", "7B", ""],
        ["70.1", "0-shot", "7B", "1T"],
        ["61.2converted from 0.612", "", "", ""],
    ]
    under_the_score = page.locator("[data-setting]").first.evaluate("one => getComputedStyle(one, '::after').content")
    assert under_the_score == '"8-shot CoT"' if window == "phone" else is_seen(column(page, "#entries", 4).first)
    page.get_by_role("button", name="82.6").click()
    told = "AlderNet, 8-shot CoT: 82.6, converted from the printed 17.4: complement"
    expect(page.locator("#proof h2")).to_have_text(told)
    page.get_by_role("combobox", name="Setting").select_option(label="Not stated (1)")
    expect(column(page, "#entries", 2)).to_have_text(["Bark"])
    page.get_by_role("combobox", name="Setting").select_option("1-shot")
    reopen(page)
    expect(column(page, "#entries", 2)).to_have_text(["Chain"])
    page.get_by_label("Only papers' own results").check()
    expect(page.locator(".notice")).to_contain_text("No entry is left by the filters: 1-shot, papers' own results")
    expect(page.locator("#proof")).to_be_hidden()
    page.get_by_role("link", name="Show all entries").click()
    expect(column(page, "#entries", 1)).to_have_count(4)


@pytest.mark.parametrize(
    ("board", "records", "dots"),
    [
        ("f1", ["AlderNet: 85.10 (2018-01)", "Ours [Tagging by Bark]: 88.2 (2019-05-06)"], 5),
        ("error", ["AlderNet: 7.0 (2018-01)"], 3),
    ],
)
def test_the_line_follows_the_state_of_the_art(tab, board, records, dots):
    page = tab(f"#tagging-news-{board}")
    expect(page.locator(".dot")).to_have_count(dots)
    assert sorted(on_the_line(page)) == records
    assert ("1 of 6 entries" in page.locator("#plot figcaption").inner_text()) == (board == "f1")


def test_a_quoted_model_stands_at_the_date_of_its_own_paper(tab):
    page = tab("#code-katas-pass-1")
    assert rows(page, "#entries")[1][5:7] == ["quoted in Tagging by Bark", "2018-01"]
    assert on_the_line(page) == ["Alder (13B), 0-shot: 15.0 (2018-01)"]


@both_windows
def test_a_board_is_plotted_against_cost_and_saved_with_its_name(tab, window):
    page = tab(QUIZ_PAGE)
    if window == "phone":
        page.get_by_text("Plot", exact=True).click()
    page.get_by_label("Against").select_option("Parameters")
    reopen(page)
    front = ["Moss 1B, 5-shot: 25.0 (1B)", "Alder-7B, 5-shot: 40.0 (7B)", "Alder-13B, 5-shot: 47.0 (13B)"]
    assert (on_the_line(page), page.locator(".dot").count()) == (front, 5)
    page.get_by_label("Only papers' own results").check()
    assert on_the_line(page) == front[1:]
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save as SVG").click()
    texts = list(ElementTree.parse(saved.value.path()).getroot().itertext())
    assert {"Quiz: Accuracy (Knowledge), papers' own results", "Pareto front", "Parameters", "10B"} <= set(texts)
    page.get_by_label("Against").select_option("FLOPs")
    assert on_the_line(page) == ["Alder-7B, 5-shot: 40.0 (4G)"]
    expect(page.locator("#plot figcaption")).to_contain_text("2 of 3 entries")


@both_windows
def test_a_model_has_one_page_for_all_its_spellings(tab):
    page = tab(QUIZ_PAGE)
    page.get_by_role("link", name="Alder 7B").click()
    expect(page.locator("hgroup")).to_contain_text("Alder-7Bfrom AlderNet: Tagging with Roots · 2018-01 · 7B param")
    assert [row[:2] for row in rows(page, "#own")[1:]] == [["Quiz: Accuracy", "40.0"], ["Katas: pass@1", "11.0"]]
    told = ["Quiz: Accuracy", "38.5", "5-shot", "4 of 5", "quoted in Tagging by Bark", "Alder 7B", "7.5B"]
    assert rows(page, "#quoted")[1:] == [told]
    assert is_seen(page.get_by_role("button", name="40.0"))
    page.locator("#quoted").get_by_role("link", name="Quiz").click()
    expect(page.locator("#entries [aria-current]")).to_have_text("38.5")


@both_windows
def test_a_paper_has_a_page_with_all_that_it_reports(tab):
    page = tab("#paper:alder")
    expect(page.get_by_role("link", name="arXiv")).to_have_attribute("href", "https://arxiv.org/abs/1801.00001v2")
    expect(column(page, "#own", 3)).to_have_text(["85.10 ± 0.2", "47.0", "40.0", "7.0", "11.0"])
    expect(column(page, "#quoted", 3)).to_have_text(["80.0", "9.5"])
    assert is_seen(page.get_by_role("button", name="85.10"))
    page.get_by_text("Numbers that stand on no board (1)").click()
    page.get_by_role("button", name="33.3").click()
    reopen(page)
    expect(page.locator("#unranked tbody")).to_contain_text("it is an ablation")
    assert is_seen(page.get_by_role("button", name="33.3"))
    expect(page.locator("#mark")).to_have_text("33.3")


@both_windows
def test_the_reader_picks_a_matrix(tab):
    page = tab("#@matrix")
    page.get_by_label("Add a benchmark").fill("quiz")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Add Katas").click()
    reopen(page)
    assert rows(page, "#matrix") == [
        ["Model", "QuizAccuracy\xa0↑, 5-shot", "Kataspass@1\xa0↑", "Params", "FLOPs"],
        ["Alder-13B", "47.0", "15.00-shot", "13B", ""],
        ["Bark 70B", "45.0", "–", "70B", ""],
        ["Alder-7B", "≠ 40.0", "11.0", "7B", "4G"],
        ["Moss 1B", "25.0", "–", "1B", ""],
    ]
    expect(page.get_by_role("button", name="47.0")).to_have_css("font-weight", "700")
    expect(page.get_by_role("button", name="45.0")).to_have_css("text-decoration-line", "underline")
    page.get_by_role("button", name="40.0").click()
    page.get_by_role("button", name="38.5 in Tagging by Bark").click()
    expect(page.locator("#mark")).to_have_text("38.5")
    page.get_by_role("combobox", name="Setting").select_option("0-shot")
    expect(column(page, "#matrix", 1)).to_have_text(["Alder-13B"])
    page.get_by_role("button", name="Remove Katas").click()
    expect(page.locator(".notice")).to_have_text("No score on these boards is left by the filter: 0-shot.")


def test_search_knows_aliases_and_whole_numbers(tab):
    page = tab()
    for query, datasets in {
        "cifar-10": ["CIFAR-10"],
        "CIFAR100": ["CIFAR-100"],
        "MS COCO": ["COCO"],
        "WMT 2014": ["WMT14 (en-de)"],
        "word error rate": ["CIFAR-10"],
        "maze rew": ["Maze-10", "Maze-100"],
        "atas": ["Katas"],
    }.items():
        page.get_by_role("searchbox").fill(query)
        expect(column(page, "#boards", 1)).to_have_text(datasets)
    page.get_by_role("searchbox").fill("cifar-1000")
    expect(page.locator("#count")).to_have_text("Nothing matches “cifar-1000”.")


@both_windows
def test_search_shows_a_models_entries_and_stands_in_the_address(tab):
    page = tab(LONG_PAGE)
    page.get_by_role("searchbox").fill("alder 13b")
    reopen(page)
    expect(page.get_by_role("searchbox")).to_have_value("alder 13b")
    expect(column(page, "#entries", 3)).to_have_text(["47.0", "15.0"])
    page.get_by_role("searchbox").press("Enter")
    expect(page.locator("h1")).to_have_text("Alder-13B")
    page.go_back()
    page.get_by_role("searchbox").fill("alder katas 0-shot")
    page.keyboard.press("Enter")
    expect(page.locator("#proof h2")).to_have_text("Alder (13B), 0-shot: 15.0")


@both_windows
def test_a_link_scrolls_to_its_entry_and_the_panel_never_covers_the_focus(tab):
    page = tab(f"{LONG_PAGE}/25")
    focused = page.locator(":focus")
    expect(focused).to_have_text("65.5")
    for keys in [*[["ArrowDown"]] * 6, *[["Tab"] * 3] * 3]:
        assert is_seen(focused)
        for key in keys:
            page.keyboard.press(key)
    assert is_seen(focused)
    page.keyboard.press("Enter")
    expect(page.locator("#proof h2")).to_have_text("Fern-34: 56.5")
    page.keyboard.press("Escape")
    expect(page.locator("#proof")).to_be_hidden()


def test_links_outlive_new_papers_and_new_names(tab, tmp_path):
    old = {"board": ("Tagging", "Fable Text", "F1")}
    before = [
        result("birch", "CedarTag", "87.0", **old),
        result("birch", "Bark", "85.0", row=2, own=True, **old),
        result("birch", "Chain", "80.0", row=3, **old),
        result("birch", "Twig", "75.0", row=4, **old),
        result("birch", "Bark", "5.0", row=2, col=2, board=("Control", "Maze", "Reward")),
    ]
    there = exported(workspace(tmp_path / "before", before), tmp_path / "site")
    page = tab("#tagging-fable-text-f1", there)
    links = {"board": address(page)}
    for score in ("87.0", "85.0", "80.0", "75.0"):
        page.get_by_role("button", name=score).click()
        links[score] = address(page)
    links["maze"] = address(tab("#control-maze-reward", there))
    links["model"] = address(tab("#model:cedartag", there))

    # New papers lead, take the credit for a number, and outvote the names. One number moves, and one is withdrawn.
    after = [
        result("alder", "AlderNet", "95.0", own=True, **old),
        result("cedar", "CedarTag", "87.0", own=True, **old),
        before[0],
        replace(before[1], model="BarkNet"),
        replace(before[2], row=7),
        result("birch", "Sprig", "74.0", row=4, **old),
    ]
    renamed = [replace(one, task="Parsing", dataset="FableText") for one in after]
    exported(workspace(tmp_path / "after", [*renamed, before[4]]), there)
    page.reload()
    for score, told in {"87.0": "From CedarTag", "85.0": "BarkNet: 85.0", "80.0": "Chain: 80.0"}.items():
        expect(tab(links[score], there).locator("#proof")).to_contain_text(told)
        expect(page.locator("#entries [aria-current]")).to_have_text(score)
    expect(tab(links["75.0"], there).locator("#page")).to_contain_text("“twig” with 75.0, is no longer here")
    expect(page.locator("#proof")).to_be_hidden()
    for link, name in {"board": "FableText", "maze": "Maze", "model": "CedarTag"}.items():
        expect(tab(links[link], there).locator("h1")).to_have_text(name)


@both_windows
def test_a_dead_link_says_so(tab):
    expect(tab("#tagging-news-f1/7").locator(".notice")).to_have_text("The entry in this link is no longer here.")
    page = tab("#trivia-quiz-accuracy/1%E")
    expect(page.locator(".notice")).to_contain_text("There is no board “trivia-quiz-accuracy”")
    expect(column(page, "#boards", 1).first).to_have_text("Quiz")
    expect(tab("#model:oak").locator(".notice")).to_contain_text("There is no model “oak”")
    expect(tab("#@matrix?board=gone").locator(".notice")).to_contain_text("There is no board “gone”")


def test_the_mark_lies_on_the_printed_number(tab, samples):
    page = tab("#?q=harbornews+f1", samples)
    page.get_by_role("link", name="HarborNews", exact=True).click()
    page.get_by_role("button", name="88.7").click()
    picture, mark = (page.locator(part).bounding_box() for part in ("#print > img", "#mark"))
    page.wait_for_function("() => document.querySelector('#print > img').naturalWidth > 0")

    # Find the picture on the page by its pixels, and read what the page prints under the mark.
    shown = np.array(Image.open(samples / page.locator("#print > img").get_attribute("src")).convert("L"), dtype=float)
    with pypdfium2.PdfDocument(SAMPLES / "pdfs" / "lumen.pdf") as pdf:
        sheet = pdf[0]
        whole = np.array(sheet.render(2).to_pil().convert("L"), dtype=float)
        fit = np.fft.irfft2(np.fft.rfft2(255 - whole) * np.fft.rfft2(200 - shown, whole.shape).conj(), whole.shape)
        top, left = np.array(np.unravel_index(fit.argmax(), fit.shape)) / 2
        points = shown.shape[1] / 2 / picture["width"]
        x, y = (
            left + (mark["x"] - picture["x"]) * points,
            sheet.get_height() - top - (mark["y"] - picture["y"]) * points,
        )
        under = sheet.get_textpage().get_text_bounded(x, y - mark["height"] * points, x + mark["width"] * points, y)
    assert under.strip() == "88.7"


@both_windows
def test_a_zoomed_table_keeps_its_mark_and_heads_in_view(tab, samples):
    page = tab("#named-entity-recognition-harbornews-f1/1", samples)
    before = page.locator("#mark").bounding_box()
    for _ in range(2):
        page.get_by_label("Zoom in").click()
        page.keyboard.press("+")
    parts = ("#printed", "#mark", ".heads:not(.labels)", ".labels:not(.heads)")
    frame, mark, heads, labels = (page.locator(part).bounding_box() for part in parts)
    assert mark["width"] > 1.5 * before["width"]
    assert page.locator("#printed").evaluate("frame => frame.scrollLeft") > 100
    assert is_seen(page.locator("#mark"))
    assert frame["y"] <= heads["y"] < heads["y"] + heads["height"] <= mark["y"]
    assert frame["x"] <= labels["x"] < labels["x"] + labels["width"] <= mark["x"]


def test_text_stays_text(tab, hostile, tmp_path):
    page = tab(at=exported(hostile, tmp_path / "site"))
    names = set(map(plain, HOSTILE))
    assert set(column(page, "#boards", 1).all_text_contents()) == names
    boards = column(page, "#boards", 1).locator("a").evaluate_all("links => links.map(a => [a.hash, a.textContent])")
    models = column(page, "#boards", 4).locator("a").evaluate_all("links => links.map(a => a.hash)")
    matrix = "#@matrix?" + "&".join(f"board={link[1:]}" for link, _ in boards)
    for link, name in [*boards, *((link, "") for link in (*models, matrix, "#paper:alder", "#?q=<script>"))]:
        tab(link, tmp_path / "site")
        title, text, tags = page.evaluate(
            "[document.title, sides.textContent, sides.querySelectorAll('img, script').length]"
        )
        assert tags == 0
        assert (title == f"{name}: {name}" and name in text) if name else any(one in text for one in names)
