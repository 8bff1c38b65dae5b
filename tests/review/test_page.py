"""The page in headless Chromium, on invented tables and on the sample papers."""

import csv
import http.client
import mimetypes
import re
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from telin.link.facts import Kind
from telin.records import EntityType
from telin.review.actions import Action, table_answers
from telin.review.server import listening_socket, review_server
from telin.review.session import Session
from telin.store import open_workspace
from tests.builders import link_models, paper, rows_of, table
from tests.review.papers import GROUPS, READING, SPANS, on_images

pytestmark = pytest.mark.slow


@contextmanager
def serving(session):
    with listening_socket(0) as listening:
        server, port = review_server(session, listening), listening.getsockname()[1]
        thread = threading.Thread(target=server.run, args=([listening],))
        thread.start()
        try:
            yield port
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def tab(browser):
    """Opens the page of a session at an address. Its scripts must not fail, nor ask anything of another host."""
    problems, ports = [], {}
    with ExitStack() as stack:

        def opened(session, address="", **viewport):
            port = ports[session] = ports.get(session) or stack.enter_context(serving(session))
            page = stack.enter_context(closing(browser.new_page(viewport={"width": 1280, "height": 720} | viewport)))
            page.on("pageerror", lambda error: problems.append(error))
            page.on("request", lambda asked: f"127.0.0.1:{port}/" in asked.url or problems.append(asked.url))
            page.goto(f"http://127.0.0.1:{port}/#{address}")
            settled(page)
            return page

        yield opened
    assert problems == []


def settled(page):
    page.wait_for_function("() => document.body.ariaBusy === 'false'")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settled(page)


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settled(page)


def field(page, name, column):
    return page.locator(f'[data-column="{column}"] [data-field="{name}"]')


def number(page, printed):
    return page.locator("#grid tbody td").filter(has_text=printed)


def save(page, text):
    page.keyboard.type(text)
    press(page, "Enter")


def highlighted(page):
    return page.locator("#grid td.chosen > span").all_text_contents()


def results(session, *fields):
    return rows_of(session.linked.results, *fields)


def wait_for_row(path, present=True, **wanted):
    for _ in range(200):
        with path.open(encoding="utf-8", newline="") as file:
            if any(wanted.items() <= row.items() for row in csv.DictReader(file)) == present:
                return
        time.sleep(0.05)
    pytest.fail(f"{path.name}: a row with {wanted} is {'missing' if present else 'still there'}")


def test_a_columns_dataset_moves_the_highlighted_numbers_of_all_its_row_groups(tab, reviewing):
    session = reviewing({"a": GROUPS})
    # The groups stand on different boards, as where the linker has taken their titles for subsets.
    session.answer([Action(Kind.NAME, "a", 1, cells=((2, 3, 0), (3, 3, 0)), names={EntityType.DATASET: "Quorv"})])
    page = tab(session)
    field(page, "dataset", 2).click()
    marked = highlighted(page)
    save(page, "enwik8")
    assert marked == ["1.29", "1.27", "1.12", "1.11", "1.13", "1.09", "1.08"]
    assert [str(one.score) for one in session.linked.results if one.dataset == "enwik8"] == marked
    assert {one.dataset for one in session.linked.results if one.col == 2} == {"text8 (dev)"}

    click(page, "Large models")
    page.locator('#chosen [data-field="setting"]').click()
    marked = highlighted(page)
    save(page, "fine tuned")
    assert [str(one.score) for one in session.linked.results if one.setting == "fine-tuned"] == marked
    assert marked == ["1.06", "1.13", "1.09", "1.02", "1.08"]


def test_a_missed_column_gives_one_more_entry(tab, reviewing):
    page = tab(session := reviewing({"a": READING}))
    assert rows_of(session.linked.best, "dataset", "score") == [("RACE (Middle)", "67.9")]
    for name, text in (("dataset", "RACE-high"), ("metric", "Accuracy")):
        field(page, name, 1).click()
        save(page, text)
    assert rows_of(session.linked.best, "dataset", "score") == [("RACE (High)", "51.6"), ("RACE (Middle)", "67.9")]


def test_a_dataset_for_the_whole_table_leaves_each_column_its_metric(tab, reviewing):
    page = tab(session := reviewing({"a": SPANS}))
    field(page, "dataset", 0).click()
    page.get_by_label("the whole table").check()
    assert len(highlighted(page)) == 6
    page.locator("#typed").fill("NewsQA")
    click(page, "Save")
    assert rows_of(session.linked.best, "dataset", "metric", "score") == [
        ("NewsQA", "EM", "80.1"),
        ("NewsQA", "F1", "87.4"),
    ]


def named(session, name, **names):
    session.answer([Action(Kind.NAME, name, 1, 1, 1, names={EntityType(kind): text for kind, text in names.items()})])


def test_two_tasks_are_merged_and_no_model_or_other_board_is_renamed(tab, reviewing):
    session = reviewing(
        {
            "a": on_images("Tagging-Net", "F1", "61.1 62.8 63.3 64.2", "Quorv"),
            "b": on_images("BarNet", "F1", "51.1 52.8 53.3 54.2", "Zelt"),
            "c": on_images("BazNet", "F1", "41.1 42.8 43.3 44.2", "Wimb"),
        }
    )
    for name, task, dataset in (
        ("a", "Tagging", "Quorv"),
        ("b", "Labelling", "Quorv"),
        ("c", "Tagging Speech", "Wimb"),
    ):
        named(session, name, task=task, dataset=dataset, metric="F1")
    models = results(session, "model")
    page = tab(session, "boards")
    for task in ("Labelling", "Tagging"):
        page.get_by_label(f"Pick {task} / Quorv").check()
    expect(page.locator("#preview")).to_contain_text("4 results in 1 paper will change")
    assert len(session.linked.leaderboards) == 3
    page.get_by_role("button", name="Join", exact=True).click()
    settled(page)
    assert rows_of(session.linked.best, "task", "dataset") == [
        ("Labelling", "Quorv"),
        ("Labelling", "Quorv"),
        ("Tagging Speech", "Wimb"),
    ]
    assert (results(session, "model"), session.facts.aliases) == (models, ())


def test_boards_join_under_the_names_that_they_show_and_a_typing_error_gets_a_reason(tab, reviewing):
    scores = {"a": "76.1 79.8 81.3 83.2", "b": "66.1 69.8 71.3 73.2"}
    session = reviewing({name: on_images(f"{name}Net", "Top-1 accuracy", four) for name, four in scores.items()})
    named(session, "b", dataset="MS-Images (dev)")
    page = tab(session, "boards")
    page.locator("#search").fill("imgaes")
    expect(page.locator("#page")).to_contain_text("No board has “imgaes”")
    for query, board in (("imagenet", "/ ImageNet /"), ("ms-images", "MS-Images (dev)")):
        page.locator("#search").fill(query)
        page.get_by_label(board).check()
    page.reload()
    expect(page.locator("#preview")).to_contain_text("8 ranked, from 2 papers")
    page.get_by_role("button", name="Join", exact=True).click()
    settled(page)
    assert [len(board.entries) for board in session.linked.leaderboards] == [8]
    expect(page.locator("#undo")).to_contain_text("MS-Images (dev)")

    page = tab(session, "table?paper=a&number=1")
    field(page, "dataset", 0).click()
    save(page, "ImageNet-1K")
    expect(page.locator("#message")).to_contain_text("No result changed. telin knows 'ImageNet-1K' as 'ImageNet'")


def test_a_double_click_finishes_one_table(tab, reviewing):
    page = tab(session := reviewing({"a": GROUPS, "b": SPANS, "c": READING}))
    box = page.get_by_role("button", name="Yes").bounding_box()
    page.mouse.dblclick(box["x"] + 9, box["y"] + 9)
    settled(page)
    expect(page.locator(".ending").first).to_be_enabled()
    assert len(session.waiting()) == 2
    # The second press comes as soon as the next table is there.
    page.evaluate("""() => {
      const pressed = () => document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "y", bubbles: true }));
      new MutationObserver(() => setTimeout(pressed)).observe(document.querySelector("#message"), { childList: true });
      pressed();
    }""")
    expect(page.locator("#progress")).to_have_text("2 of 3 tables checked")
    expect(page.locator(".ending").first).to_be_enabled()
    assert len(session.waiting()) == 1


def test_a_paper_is_found_by_its_title_and_its_tables_are_stepped_through(tab, reviewing):
    two = paper("Größere Leser: Two Tables", SPANS.tables[0].table, table("Name | Kind\nOak | tree", "Some trees."))
    page = tab(reviewing({"a": GROUPS, "b": two}))
    page.locator("#search").press_sequentially("leser two")
    expect(page.locator(".paper")).to_have_count(1)
    expect(page.locator(".paper li")).to_have_count(2)
    click(page, "Comparison with prior work", "link")
    expect(number(page, "87.4")).to_be_visible()
    page.get_by_label("Next table", exact=True).click()
    expect(page.locator("#read-side")).to_contain_text("No cell of this table holds a number")
    press(page, "[")
    expect(number(page, "87.4")).to_be_visible()
    for _ in range(3):
        page.go_back()
    expect(page.locator("#search")).to_have_value("leser two")


def test_the_first_page_says_what_to_check_and_where(tab, reviewing):
    grid = table(
        "Model | Zelt\n---\nAshNet [1] | 70.2\nBirchNet [2] | 74.6\nOurs | 80.1", "Comparison with prior work."
    )
    page = tab(session := reviewing({"a": paper("On {task tagging}", grid)}))
    question = page.locator("#question")
    expect(question).to_contain_text("Is this what the table says?")
    assert "influence" not in page.locator("body").text_content()
    doubted = page.locator("#grid thead .field.doubt")
    assert doubted.count() > 0
    question.locator("button.doubt").filter(has_text="1 column").first.click()
    assert (highlighted(page), session.steps()) == (["70.2", "74.6", "80.1"], {})
    field(page, "dataset", 0).click()
    save(page, "Quorv")
    field(page, "metric", 0).click()
    save(page, "F1")
    expect(doubted).to_have_count(0)
    press(page, "y")
    expect(page.locator("#page")).to_contain_text("Every table has been checked")
    assert set(results(session, "dataset", "ranked", "confidence")) == {("Quorv", "True", "1.0")}


def test_a_refusal_keeps_the_text_a_rejection_is_restored_and_each_tab_undoes_its_own(tab, reviewing):
    session = reviewing({"a": SPANS})
    first, second = tab(session), tab(session)
    number(first, "87.4").click()
    press(first, "e")
    save(first, "eighty")
    expect(first.locator("#editor")).to_contain_text("'eighty' is no number")
    expect(first.locator("#typed")).to_have_value("eighty")
    first.locator("#typed").fill("87,5")
    press(first, "Enter")
    number(second, "68.0").click()
    press(second, "r")
    first.reload()
    expect(first.locator("#undo")).to_have_text(re.compile("Undo: score 87.5 for 87.4 in Table .* of “SpanNet"))
    settled(first)
    press(first, "u")
    assert [score for (score,) in results(session, "score")] == ["77.3", "72.3", "80.7", "80.1", "87.4"]
    click(second, "Restore")
    assert results(session, "score", "ranked")[0] == ("68.0", "True")


def test_a_table_with_its_models_along_the_top_is_edited_by_keys(tab, reviewing):
    lines = (
        "Benchmark | AshLM [1] | BirchLM [2] | Reedy (ours)\n---\nMMLU | 61.5 | 63.5 | 70.5\nGSM8K | 41.5 | 43.5 | 50.5"
    )
    session = reviewing({"a": paper("Reedy\nWe propose {model Reedy}.", table(lines, "Accuracy, against prior work."))})
    page = tab(session, "table?paper=a&number=1&at=1,1,0")
    press(page, "ArrowDown", "g")
    save(page, "8-shot")
    press(page, "ArrowUp", "ArrowRight", "o")
    save(page, "Birch 7B")
    assert [one[1:] for one in results(session, "col", "dataset", "model", "setting") if one[0] == "2"] == [
        ("MMLU", "Birch 7B", ""),
        ("GSM8K", "Birch 7B", "8-shot"),
    ]
    assert sum(one.setting == "8-shot" for one in session.linked.results) == 3


def test_a_models_answers_are_shown_as_such_and_can_be_taken_back(tab, reviewing):
    session = reviewing({"a": SPANS})
    actions = (Action(Kind.NAME, "a", 1, 1, 1, names={EntityType.DATASET: "NewsQA"}), Action(Kind.DONE, "a", 1))
    answers = [one for action in actions for one in table_answers(action, session.subject("a", 1), None)]
    with open_workspace(session.out) as workspace:
        workspace.add_answers([[replace(one, by="tiny-model") for one in answers]])
    page = tab(session := session.reopened(), "table?paper=a&number=1")
    expect(page.locator("#question")).to_contain_text("answered by tiny-model")
    expect(page.locator("#grid .field.by")).to_have_text(["NewsQA"])
    click(page, "Answers", "link")
    expect(page.locator("#page td .by")).to_have_text("tiny-model")
    click(page, "Take back")
    assert "NewsQA" not in {one.dataset for one in session.linked.results}


def test_the_address_holds_the_place_and_the_print_zooms_under_its_heads(tab, out):
    page = tab(Session(out, link_models()), "boards?q=harbornews", height=560)
    click(page, "HarborNews", "link")
    click(page, "91.8", "link")
    expect(page.locator("#grid .cursor")).to_contain_text("91.8")
    picture, frame = page.locator("#print > img"), page.locator("#printed")
    width = picture.bounding_box()["width"]
    press(page, "+", "+", "+")
    assert picture.bounding_box()["width"] > 2 * width
    frame.evaluate("frame => frame.scrollTo(40, frame.scrollHeight)")
    page.wait_for_function("() => history.state?.scrolled[1][0] === 40")
    down = frame.evaluate("frame => frame.scrollTop")
    assert down > 100
    assert page.locator(".strip.heads").first.bounding_box()["y"] == pytest.approx(frame.bounding_box()["y"], abs=1)

    for leave, come_back in ((lambda: None, page.reload), (lambda: click(page, "Papers", "link"), page.go_back)):
        leave()
        come_back()
        expect(page.locator("#grid .cursor")).to_contain_text("91.8")
        assert frame.evaluate("frame => [frame.scrollLeft, frame.scrollTop]") == [40, down]

    press(page, "e")
    save(page, "91.9")
    wait_for_row(out / "leaderboards.csv", score="91.9", rank="1")
    press(page, "n")
    wait_for_row(out / "results.csv", present=False, score="91.9")
    press(page, "u")
    expect(page.locator("#grid .cursor")).to_contain_text("→ 91.9")


def test_heads_are_given_a_type_and_two_names_of_a_model_are_joined(tab, reviewing):
    grid = table("Model | Oak | Elm\nBarNet [1] | 70.5 | 60.5\nOurs | 80.5 | 65.5", "F1.")
    page = tab(session := reviewing({"a": paper("On {task tagging}", grid), "b": SPANS}), "table?paper=a&number=1")
    click(page, "Read the wrong way round?")
    form = page.locator("form.role").filter(has_text="Oak, Elm")
    form.get_by_role("combobox").select_option("benchmarks")
    form.get_by_role("button").click()
    settled(page)
    assert {one.dataset for one in session.linked.results if one.paper == "a"} == {"Oak", "Elm"}
    click(page, "Boards", "link")
    click(page, "two names of a model")
    page.get_by_label("The name to keep").fill("Ash Reader")
    page.get_by_label("The other").fill("AshQA")
    click(page, "Save")
    assert ("Ash Reader", "68.0") in results(session, "model", "score")


def test_a_papers_text_stays_text_and_a_moved_pdf_is_explained(tab, reviewing):
    markup = "<img src=x onerror=document.title=1>"
    lines = f"Model | F1\nAshNet [1] | 70.2\nBirchNet [2] | 74.6\nFooNet {markup} (ours) | 80.5"
    grid = table(lines, f"Comparison with prior work on CoNLL-2003. {markup}")
    page = tab(reviewing({"a": paper(f"{markup} for {{task Named Entity Recognition}}", grid)}))
    for part in ("h1", "#printed", "#grid"):
        expect(page.locator(part)).to_contain_text(markup)
    expect(page.locator("#printed")).to_contain_text("a.pdf has been moved or changed")
    for link in ("Papers", "Boards"):
        click(page, link, "link")
        expect(page.locator("h1")).to_have_text(link)
        expect(page.locator("#page")).to_contain_text(markup)
        assert (page.locator("img").count(), page.title()) == (0, "telin review")


def test_scripts_are_served_as_such_whatever_the_system_takes_them_for(reviewing, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert mimetypes.guess_type("app.js")[0] == "text/plain"
    with serving(reviewing({"a": SPANS})) as port, closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/app.js")
        assert connection.getresponse().getheader("Content-Type") == "text/javascript; charset=utf-8"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "telin.example"}, 403),
        ({"Origin": "http://telin.example"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_only_its_own_page_may_ask(reviewing, headers, status):
    session = reviewing({"a": paper("On {task tagging}", table("Model | F1\nOurs | 80.5", "On Oak."))})
    with serving(session) as port, closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", "/api/step", '{"actions": [{"kind": "done", "paper": "a", "table": 1}]}', headers)
        assert connection.getresponse().status == status
    assert len(session.waiting()) == (status == 403)
