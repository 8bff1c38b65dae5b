"""The page in headless Chromium, on the sample papers."""

import csv
import http.client
import threading
import time
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect

from telin.review.server import listening_socket, review_server
from telin.review.session import Session
from tests.builders import paper, table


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
    problems, pages = [], []

    def opened(port):
        pages.append(page := browser.new_page())
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda asked: f"127.0.0.1:{port}/" in asked.url or problems.append(asked.url))
        page.goto(f"http://127.0.0.1:{port}/")
        settled(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert problems == []


def settled(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false", timeout=30000)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settled(page)


def fill_in(page, key, *texts):
    """Opens a dialog and types over its fields, from the first on."""
    page.keyboard.press(key)
    expect(page.locator("dialog[open]")).to_be_visible()
    for text in texts:
        if text is not None:
            page.keyboard.type(text)
        page.keyboard.press("Tab")
    page.locator("dialog[open] button.main").press("Enter")
    settled(page)


def open_score(page, query, score):
    press(page, "l")
    page.locator("#search").fill(query)
    page.get_by_role("button", name=score, exact=True).press("Enter")
    settled(page)


def wait_for_row(path, present=True, **wanted):
    for _ in range(100):
        with path.open(encoding="utf-8", newline="") as file:
            if any(wanted.items() <= row.items() for row in csv.DictReader(file)) == present:
                return
        time.sleep(0.05)
    pytest.fail(f"{path.name}: a row with {wanted} is {'missing' if present else 'still there'}")


def test_the_whole_flow_by_keyboard(tab, out):
    with serving(session := Session(out)) as port:
        page = tab(port)
        message = page.locator("#message")
        expect(page.locator("#why")).to_contain_text("influence")
        assert page.locator("#picture").evaluate("picture => picture.naturalWidth") > 300

        open_score(page, "harbornews quillner", "91.8")
        expect(page.locator("#title")).to_contain_text("quill, table")
        expect(page.locator("td.cursor")).to_contain_text("91.8")
        expect(page.locator("#mark")).to_be_visible()
        fill_in(page, "e", "91.9")
        expect(message).to_contain_text("1 result in 1 table: quill (1)")
        wait_for_row(out / "leaderboards.csv", score="91.9", rank="1")
        press(page, "u")
        wait_for_row(out / "leaderboards.csv", score="91.8", rank="1")

        fill_in(page, "b", "entity tagging")
        assert "HarborNews" in page.locator("#dataset-names option").evaluate_all("all => all.map(one => one.value)")
        expect(message).to_contain_text("lumen")
        wait_for_row(out / "best.csv", paper="lumen", task="entity tagging", score="90.4")
        press(page, "w")
        wait_for_row(out / "results.csv", score="91.8", own="false")
        press(page, "r")
        expect(page.locator("td.cursor")).to_contain_class("rejected")

        press(page, *["ArrowLeft"] * 4, "a")
        expect(page.locator("td.cursor")).to_contain_class("model confirmed")
        press(page, "x")
        expect(page.locator("td.cursor")).to_contain_class("untyped")
        press(page, "u")
        fill_in(page, "c", "HarborNews")
        expect(message).to_contain_text("Stored")
        fill_in(page, "g", "Fables", "FableText")
        wait_for_row(out / "best.csv", dataset="Fables")

        press(page, "n")
        expect(page.locator("#title")).not_to_contain_text("quill")
        wait_for_row(out / "results.csv", present=False, paper="quill")
        skipped = page.locator("#title").text_content()
        press(page, "s")
        assert page.locator("#title").text_content() != skipped
        for _ in session.waiting()[1:]:
            press(page, "Enter")
        expect(page.locator("#title")).to_have_text(skipped)
        press(page, "Enter")
        expect(page.locator("#finished")).to_be_visible()


def test_two_tabs_lose_no_answer_and_each_undoes_its_own(tab, reviewing):
    grid = table("Model | F1\nAshNet [1] | 70.5\nOurs | 80.5", "Comparison with prior work on CoNLL-2003.")
    session = reviewing({"a": paper("On {task Named Entity Recognition}", grid)})
    with serving(session) as port:
        first, second = tab(port), tab(port)
        fill_in(first, "e", "80.6")
        press(second, "ArrowUp", "r")
        assert [str(result.score) for result in session.linked.results] == ["80.6"]
        press(first, "u")
        assert [str(result.score) for result in session.linked.results] == ["80.5"]


def test_a_papers_text_stays_text_and_a_moved_pdf_is_explained(tab, reviewing):
    markup = "<img src=x onerror=document.title=1>"
    lines = f"Model | F1\nAshNet [1] | 70.2\nBirchNet [2] | 74.6\nFooNet {markup} (ours) | 80.5"
    grid = table(lines, f"Comparison with prior work on CoNLL-2003. {markup}")
    with serving(reviewing({"a": paper(f"{markup} for {{task Named Entity Recognition}}", grid)})) as port:
        page = tab(port)
        for part in ("#title", "#caption", "#grid", "#detail"):
            expect(page.locator(part)).to_contain_text(markup)
        expect(page.locator("#no-picture")).to_contain_text("a.pdf has been moved or changed")
        press(page, "l")
        expect(page.locator("#board-list")).to_contain_text(markup)
        assert (page.locator("img").count(), page.title()) == (1, "telin review")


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
