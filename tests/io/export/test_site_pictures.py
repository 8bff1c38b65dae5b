"""The pictures of the site's tables."""

import hashlib
import io
import shutil
from contextlib import closing
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from telin.io.export.findings import Findings
from telin.io.export.pictures import table_picture
from telin.io.export.site import site
from telin.io.export.site.tables import shown_tables
from telin.options import LIMITS
from telin.read.pdf import open_pdf
from telin.records import Box
from telin.run.saved import saved_findings
from tests.builders import SAMPLES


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


def test_the_frozen_strips_hold_a_scores_heads_and_labels(first_run):
    found = saved_findings(first_run[0])
    (score,) = (one for one in found.results if one.paper == "quill" and str(one.score) == "91.8")
    shown = shown_tables(found)[score.paper, score.table]
    marks = shown.marks(score.row, score.col)
    places = [(cell.text, shown.picture.place_of(cell.box)) for cell in shown.read.table.cells]
    (top, bottom), (left, right) = marks["heads"], marks["labels"]
    assert [text for text, box in places if top < box.top and box.bottom < bottom] == [
        "Method",
        "Params",
        "Dev",
        "Test",
    ]
    labels = [text for text, box in places if left < box.left and box.right < right]
    assert (labels[0], labels[-1], len(labels)) == ("Method", "QuillNER-large", 5)
