"""The site in headless Chromium, opened from disk."""

import hashlib
import io
import shutil
from contextlib import closing
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from telin.io.export.findings import Findings
from telin.io.export.pictures import table_picture
from telin.io.export.site import site
from telin.io.export.wording import plain
from telin.options import LIMITS
from telin.read.pdf import open_pdf
from telin.records import Box
from telin.run.saved import saved_findings
from tests.builders import SAMPLES
from tests.io.export.built import HOSTILE


@pytest.fixture
def tab(browser):
    problems = []
    page = browser.new_page(offline=True)
    page.on("pageerror", problems.append)
    page.on("dialog", problems.append)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda asked: asked.url.startswith(("file:", "data:")) or problems.append(asked.url))

    def opened(folder, address=""):
        page.goto(f"{(folder / 'index.html').as_uri()}{address}")
        return page

    yield opened
    page.close()
    assert problems == []


def column(page, table, number):
    return page.locator(f"{table} tbody td:nth-child({number})")


def test_boards_are_searched_sorted_and_opened(export, tab):
    page = tab(export("html", "site"))
    expect(page.locator("#count")).to_have_text("4 boards from 4 papers")
    page.get_by_role("searchbox").fill("maze reward")
    expect(column(page, "#boards", 2)).to_have_text(["Maze-10", "Maze-100"])
    page.get_by_role("searchbox").fill("palm")
    page.get_by_role("link", name="News").click()
    expect(column(page, "#entries", 3)).to_have_text(["88.2", "87.0OCR", "85.10 ± 0.2", "84.0", "80.0", "70.5"])
    expect(page.locator("#proof h2")).to_have_text("Ours [Tagging by Bark]: 88.2")
    page.get_by_label("Only papers' own results").check()
    page.get_by_role("button", name="Model").click()
    expect(column(page, "#entries", 1)).to_have_text(["3", "2", "1", "6"])
    page.get_by_role("button", name="87.0").click()
    page.reload()
    expect(page.locator("#proof")).to_contain_text("Read by OCR")
    expect(page.locator("#mark")).to_have_text("87.0")


@pytest.mark.parametrize(
    ("board", "records", "dots"),
    [
        ("f1", ["AlderNet: 85.10 (2018-01)", "Ours [Tagging by Bark]: 88.2 (2019-05-06)"], 5),
        ("error", ["AlderNet: 7.0 (2018-01)"], 3),
    ],
)
def test_the_line_follows_the_state_of_the_art(export, tab, board, records, dots):
    page = tab(export("html", "site"), f"#tagging-news-{board}")
    expect(page.locator(".dot")).to_have_count(dots)
    on_line = page.locator(".dot").evaluate_all(
        """dots => dots.filter(dot => document.querySelector(".sota").isPointInStroke(
            new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value))).map(dot => dot.textContent)"""
    )
    assert sorted(on_line) == records
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save as SVG").click()
    assert "State of the art" in "".join(ElementTree.parse(saved.value.path()).getroot().itertext())
    assert ("1 of 6 entries" in page.locator("#plot figcaption").inner_text()) == (board == "f1")


def test_the_mark_lies_on_the_printed_number(export, tab, first_run):
    folder = export("html", "site", source=first_run[0])
    page = tab(folder)
    page.get_by_role("searchbox").fill("harbornews f1")
    page.get_by_role("link", name="HarborNews", exact=True).click()
    page.get_by_role("button", name="88.7").click()
    picture, mark = (page.locator(part).bounding_box() for part in ("#print img", "#mark"))
    page.wait_for_function("() => document.querySelector('#print img').naturalWidth > 0")

    # Find the picture on the page by its pixels, and read what the page prints under the mark.
    shown = np.array(Image.open(folder / page.locator("#print img").get_attribute("src")).convert("L"), dtype=float)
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


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_sideways_table_is_shown_upright(first_run, tmp_path, quarters):
    path, table = SAMPLES / "pdfs" / "tern.pdf", saved_findings(first_run[0]).sources["tern"].paper.tables[0].table
    with pypdfium2.PdfDocument(path) as pdf:
        size = pdf[0].get_size()
        pdf[0].set_rotation(90 * quarters)
        pdf.save(tmp_path / "turned.pdf")

    def turned(box):
        for height in (size[1], size[0], size[1])[:quarters]:
            box = Box(height - box.bottom, box.left, height - box.top, box.right)
        return box

    cells = tuple(replace(cell, box=turned(cell.box)) for cell in table.cells)
    sideways = replace(table, box=turned(table.box), caption_box=turned(table.caption_box), cells=cells)
    with open_pdf(path) as plain_pdf, open_pdf(tmp_path / "turned.pdf") as turned_pdf:
        usual, shown = table_picture(plain_pdf, table), table_picture(turned_pdf, sideways)
    assert shown.place_of(cells[-1].box) == pytest.approx(usual.place_of(table.cells[-1].box))
    blurred = [Image.open(io.BytesIO(one.png)).convert("L").resize((24, 12)) for one in (usual, shown)]
    assert np.corrcoef(*map(np.ravel, blurred))[0, 1] > 0.95


def test_a_changed_pdf_is_never_pictured(first_run, tmp_path, caplog):
    found = saved_findings(first_run[0])
    changed = shutil.copy(SAMPLES / "pdfs" / "tern.pdf", tmp_path / "lumen.pdf")
    sources = {**found.sources, "lumen": replace(found.sources["lumen"], files=(changed,))}
    files = dict(site(Findings(found.results, sources, found.reports)))
    assert sum(name.endswith(".png") for name in files) == 2
    assert "has moved or changed: lumen, 1 in all" in caplog.text


def test_a_pdf_that_was_read_under_higher_limits_is_pictured(first_run, tmp_path):
    found, long = saved_findings(first_run[0]), tmp_path / "long.pdf"
    with closing(pypdfium2.PdfDocument(SAMPLES / "pdfs" / "lumen.pdf")) as pdf:
        for _ in range(LIMITS.pages):
            pdf.new_page(9, 9).close()
        pdf.save(long)
    lumen = replace(found.sources["lumen"], files=(long,), sha256=hashlib.sha256(long.read_bytes()).hexdigest())
    files = dict(site(replace(found, sources={**found.sources, "lumen": lumen})))
    assert sum(name.endswith(".png") for name in files) == 3


def test_text_stays_text(export, tab, hostile):
    page = tab(export("html", "site", source=hostile))
    assert set(column(page, "#boards", 7).all_text_contents()) == set(map(plain, HOSTILE))
    for name in map(plain, HOSTILE):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("h1")).to_have_text(name)
        assert (page.title(), page.locator("main img, main script").count()) == (f"{name}: {name}", 0)
        page.go_back()


def test_settings_and_converted_scores_are_shown(export, tab, with_settings):
    page = tab(export("html", "site", source=with_settings))
    page.get_by_role("searchbox").fill("0-shot")
    expect(column(page, "#boards", 6)).to_have_text(["82.6converted from 17.4"])
    expect(column(page, "#boards", 8)).to_have_text(["8-shot CoT"])
    page.get_by_role("link", name="Sums").click()
    expect(column(page, "#entries", 3)).to_have_text(["8-shot CoT", "0-shot", ""])
    expect(column(page, "#entries", 4)).to_have_text(["82.6converted from 17.4", "70.1", "61.2converted from 0.612"])
    told = "AlderNet, 8-shot CoT: 82.6, converted from the printed 17.4: complement"
    expect(page.locator("#proof h2")).to_have_text(told)
    expect(page.locator(".dot").first).to_have_text(f"{told} (2018-01)")
    page.get_by_role("searchbox").fill("news")
    page.get_by_role("link", name="News").click()
    expect(page.locator("#entries th")).to_have_text(["Rank", "Model", "F1 ↑", "Paper", "Date", "Confidence"])
