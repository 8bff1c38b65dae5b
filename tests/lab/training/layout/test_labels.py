import random

import numpy as np
import pytest
from reportlab.pdfgen.canvas import Canvas

from telin.lab.training.layout.batches import placed_on_canvas
from telin.lab.training.layout.marks import marked_regions
from telin.lab.training.layout.pages import ink_box, ink_of, read_labels, save_page, write_labels
from telin.lab.training.layout.real_pages import page_regions
from telin.lab.training.layout.text_blocks import body_type
from telin.read.pdf import open_pdf
from telin.records import Box, Region, RegionKind

LINE = "the model reads each of the words in turn and then it guesses what the next one will be"


def mark(region, kind, size, page, x, y):
    """A line as pdfTeX writes it for a page 800 points high, from a place in points from the top left."""
    return f"{region} {kind} {size} {page} {round(x * 65781.76)} {round((800 - y) * 65781.76)}\n"


def page_with_a_block():
    image = np.full((500, 400, 3), 255, np.uint8)
    image[100:200, 80:300] = 0
    return image


def regions_of_real_page(path, *, ruled, proposals):
    canvas = Canvas(str(path), pagesize=(612, 792), bottomup=False)
    canvas.setFont("Times-Roman", 10)
    for y in (80, 92, 104, 316, 328, 340):
        canvas.drawString(100, y, LINE)
    for y in (142, 158, 174):
        for x in (180, 270, 360):
            canvas.drawString(x, y, "71.2")
    for y in (130, 147, 180) if ruled else ():
        canvas.line(170, y, 390, y)
    canvas.drawString(220, 198, "Table 1: Scores of the models.")
    canvas.rect(200, 370, 150, 100, fill=1)
    canvas.drawString(220, 490, "Figure 1: A black box.")
    canvas.setFont("Times-Bold", 12)
    canvas.drawString(100, 296, "2 Method")
    canvas.save()
    with open_pdf(path) as document:
        page = document.page(1)
        regions = page_regions(page, body_type(page.lines()), lambda page: proposals)
    return regions and sorted(regions, key=lambda region: region.box.top)


def test_a_paragraph_is_cut_where_it_changes_column_or_page():
    places = [(1, 50, 700), (1, 200, 700), (1, 50, 712), (1, 300, 100), (1, 450, 100), (2, 50, 100)]
    marks = "".join(mark(1, "paragraph", 10, *place) for place in places)
    marks += mark(2, "table", 0, 1, 50, 400) + mark(2, "table", 0, 1, 500, 200)
    assert [(region.kind, tuple(map(round, region.box))) for region in marked_regions(marks, 1, 800)] == [
        ("paragraph", (50, 693, 200, 714)),
        ("paragraph", (300, 93, 450, 102)),
        ("table", (50, 200, 500, 400)),
    ]


def test_a_saved_region_shrinks_to_its_ink_and_an_empty_one_goes(tmp_path):
    regions = [Region(RegionKind.TABLE, Box(100, 100, 700, 500), 1), Region(RegionKind.FIGURE, Box(0, 600, 90, 700), 1)]
    page = save_page(tmp_path / "page.png", page_with_a_block(), 1000, regions)
    write_labels(tmp_path / "labels.json", [page])
    assert page.boxes == ((RegionKind.TABLE, Box(79, 99, 301, 201)),)
    assert read_labels(tmp_path / "labels.json") == [page]


@pytest.mark.parametrize("seed", range(6))
def test_a_box_moves_with_its_pixels(seed):
    boxes = [(RegionKind.TABLE, Box(80, 100, 300, 200))]
    image, ((_, box),) = placed_on_canvas(page_with_a_block(), boxes, random.Random(seed))
    assert box == pytest.approx(ink_box(ink_of(image), Box(0, 0, 999, 999)), abs=1.5)


@pytest.mark.parametrize(
    "proposals", [[Box(185, 150, 380, 176)], []], ids=["teacher cuts it short", "teacher misses it"]
)
def test_a_real_page_is_labelled_from_captions_and_rules(tmp_path, proposals):
    regions = regions_of_real_page(tmp_path / "page.pdf", ruled=True, proposals=proposals)
    kinds = ["paragraph", "table", "caption", "heading", "paragraph", "figure", "caption"]
    assert [region.kind for region in regions] == kinds
    assert regions[1].box == pytest.approx(Box(170, 130, 390, 180), abs=1)
    assert regions[5].box == pytest.approx(Box(200, 370, 350, 470), abs=2)


def test_a_real_page_whose_caption_has_no_table_is_left_out(tmp_path):
    assert regions_of_real_page(tmp_path / "page.pdf", ruled=False, proposals=[]) is None
