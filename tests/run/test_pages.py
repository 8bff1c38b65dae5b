"""What becomes of each kind of file and page."""

import re
import zlib
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption

from telin.errors import UnreadablePaperError
from telin.io.export.table_csv import table_rows
from telin.options import Limits
from telin.read.pdf import document
from telin.read.tuples import HEADER_PATHS
from telin.run.models import Models
from telin.run.pages import load_page_reader
from telin.run.problems import page_problems
from tests.read.tables.typesetting import SCORES, Paper, raw_pdf

SAMPLE = Path(__file__).parents[2] / "data/samples/pdfs/tern.pdf"


@pytest.fixture(scope="module")
def reader():
    return load_page_reader(Models(tuple_model=HEADER_PATHS))


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def grids(read):
    return [table_rows(item.table) for item in read.tables]


def pages_with_tables(path, count=3, **options):
    paper = Paper(path, **options)
    for number in range(1, count + 1):
        paper.text(190, paper.table(190, 100) + 18, f"Table {number}: Accuracy.", size=10)
        paper.next_page()
    return paper.save()


def joined(path, *parts):
    with pypdfium2.PdfDocument.new() as pdf:
        for part in parts:
            pdf.import_pages(pypdfium2.PdfDocument(part))
        pdf.save(path)
    return path


def scan_of(pdf, path, skew=0.0, dpi=300):
    with pypdfium2.PdfDocument(pdf) as source:
        image = source[0].render(dpi / 72, grayscale=True).to_pil().convert("L")
    image = image.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255)
    image.point(lambda level: 255 * (level > 140)).convert("1").save(path, resolution=dpi)
    return path


def without_a_map(pdf, path):
    """The fonts draw the same shapes, but claim that each is a character of the private use area."""
    ranges = "begincmap 1 beginbfrange <00> <FF> <E000> endbfrange endcmap"

    def garbled(found):
        return ranges.encode().ljust(len(found[0]))

    data, count = re.subn(rb"begincmap.*?endcmap", garbled, pdf.read_bytes(), flags=re.DOTALL)
    assert count
    path.write_bytes(data)
    return path


def test_a_pdf_that_is_locked_against_copying_is_read(reader, tmp_path):
    lock = StandardEncryption("", ownerPassword="secret", canCopy=0, strength=128)
    read = reader.read(pages_with_tables(tmp_path / "locked.pdf", 1, encrypt=lock))
    assert (grids(read), read.problems) == ([SCORES], ())


@pytest.mark.parametrize("junk", [b"\xef\xbb\xbf\n", b"<html>Warning: headers already sent</html>\n" * 200])
def test_junk_before_the_header(reader, tmp_path, junk):
    (tmp_path / "junk.pdf").write_bytes(junk + SAMPLE.read_bytes())
    assert reader.read(tmp_path / "junk.pdf") == reader.read(SAMPLE)


def test_a_real_paper_cut_short(reader, tmp_path):
    (tmp_path / "cut.pdf").write_bytes(SAMPLE.read_bytes()[:20_000])
    with pytest.raises(UnreadablePaperError, match="truncated"):
        reader.read(tmp_path / "cut.pdf")


@pytest.mark.parametrize("lost", ["page", "content"])
def test_a_lost_object_costs_one_page(reader, tmp_path, lost):
    path = pages_with_tables(tmp_path / "paper.pdf")
    data = path.read_bytes()
    pattern = {"page": rb"/Kids \[ \d+ 0 R (\d+) 0 R", "content": rb"(?s)/Contents \d+ 0 R.*?/Contents (\d+) 0 R"}[lost]
    start, end = re.search(pattern, data).span(1)
    path.write_bytes(data[:start] + b"0" * (end - start) + data[end:])
    read = reader.read(path)
    assert [item.table.page for item in read.tables] == [1, 3]
    assert re.fullmatch(rf"page 2 was not read: the {lost} is damaged.*", *read.problems)


def test_content_that_fails_its_checksum_is_not_believed(reader, tmp_path):
    packed = zlib.compress(b"BT /Times 10 Tf 100 700 Td (The score is 77.3) Tj ET", level=0)
    for score, path in ((b"77.3", tmp_path / "sound.pdf"), (b"97.3", tmp_path / "flipped.pdf")):
        raw_pdf(path, packed.replace(b"77.3", score).decode("latin-1"), filters="/FlateDecode")
    assert reader.read(tmp_path / "sound.pdf").pages[0].lines[0].text == "The score is 77.3"
    with pytest.raises(UnreadablePaperError, match="page 1 was not read: the content is damaged"):
        reader.read(tmp_path / "flipped.pdf")


def test_text_of_endless_size_is_damage(reader, tmp_path):
    raw_pdf(path := tmp_path / "endless.pdf", f"BT /Times {'9' * 40}.0 Tf 100 700 Td (The score is 77.3) Tj ET")
    with pytest.raises(UnreadablePaperError, match="page 1 was not read: the content is damaged"):
        reader.read(path)


def test_a_corrupt_font_is_reported(reader, tmp_path):
    data = bytearray(SAMPLE.read_bytes())
    data[data.index(b"/Length1") + 1000] ^= 0xFF
    (tmp_path / "paper.pdf").write_bytes(data)
    assert re.match("the file is damaged in a font", *reader.read(tmp_path / "paper.pdf").problems)
    with pytest.raises(UnreadablePaperError, match=r"--max-page-glyphs.*damaged in a font"):
        replace(reader, limits=Limits(page_glyphs=5)).read(tmp_path / "paper.pdf")


def test_a_blank_page_is_no_problem_but_a_blank_paper_is(reader, tmp_path):
    blank = raw_pdf(tmp_path / "blank.pdf", "")
    assert reader.read(joined(tmp_path / "both.pdf", blank, SAMPLE)).problems == ()
    with pytest.raises(UnreadablePaperError, match="holds no text"):
        reader.read(blank)


@pytest.mark.slow
def test_the_tables_of_a_crooked_scan(reader, tmp_path):
    printed, scanned = reader.read(SAMPLE), reader.read(scan_of(SAMPLE, tmp_path / "scan.pdf", skew=0.8))
    assert (printed.ocr_pages, scanned.ocr_pages) == ((), (1,))
    assert grids(scanned) == grids(printed) != []
    assert [item.table.label for item in scanned.tables] == [item.table.label for item in printed.tables]
    with pypdfium2.PdfDocument(tmp_path / "scan.pdf") as pdf:
        ink = pdf[0].render(2, grayscale=True).to_numpy() < 128
    for cell in scanned.tables[0].table.cells:
        left, top, right, bottom = (round(2 * side) for side in cell.box)
        assert np.count_nonzero(ink[top:bottom, left - 2 : right + 2]) > 0.95 * np.count_nonzero(
            ink[top:bottom, left - 8 : right + 8]
        )


@pytest.fixture
def garbled(tmp_path):
    paper = Paper(tmp_path / "sound.pdf", pageCompression=0)
    paper.text(190, paper.table(190, 100, font="Vera") + 18, "Table 1: Accuracy of the three models.", font="Vera")
    return without_a_map(paper.save(), tmp_path / "garbled.pdf")


def test_fonts_that_map_to_no_text_go_through_ocr(reader, garbled):
    read = reader.read(garbled)
    assert (grids(read), read.ocr_pages) == ([SCORES], (1,))


@pytest.mark.slow
def test_so_does_a_table_in_such_a_font_on_a_sound_page(reader, tmp_path, monkeypatch):
    paper = Paper(tmp_path / "sound.pdf", pageCompression=0)
    paper.text(190, paper.table(190, 100, font="Vera") + 18, "Table 1: Accuracy on the two splits.", size=10)
    paper.prose(220, 4)
    path = without_a_map(paper.save(), tmp_path / "garbled.pdf")
    read = reader.read(path)
    assert (grids(read), read.ocr_pages, read.problems) == ([SCORES], (1,), ())
    monkeypatch.setenv("PATH", str(tmp_path))
    assert re.fullmatch("a table on page 1 was not read: .* needs tesseract.*", *reader.read(path).problems)


def test_without_tesseract_the_message_says_so(reader, tmp_path, garbled, no_tesseract):
    scan = scan_of(SAMPLE, tmp_path / "scan.pdf", dpi=50)
    with pytest.raises(UnreadablePaperError, match=r"^page 1 was not read: a scan needs tesseract"):
        reader.read(scan)
    read = reader.read(joined(tmp_path / "mixed.pdf", SAMPLE, scan, scan, garbled))
    assert [problem.partition(" needs tesseract")[0] for problem in read.problems] == [
        "pages 2-3 were not read: a scan",
        "page 4 was not read: print in fonts that map to no text",
    ]
    assert grids(read) == grids(reader.read(SAMPLE))


@pytest.mark.parametrize(("side", "needs_ocr"), [(612, True), (400, False)])
def test_a_scan_under_a_library_s_note_is_told_from_a_figure(reader, tmp_path, no_tesseract, side, needs_ocr):
    paper = Paper(tmp_path / "paper.pdf")
    paper.prose(100, 3)
    paper.next_page()
    paper.canvas.drawInlineImage(Image.new("L", (60, 60), 200), 0, 0, side, side * 1.25)
    paper.text(72, 20, "Downloaded from a library. Restrictions apply.")
    assert len(reader.read(paper.save()).problems) == needs_ocr


def test_tesseract_without_its_english_data(reader, tmp_path, monkeypatch):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pytest.raises(UnreadablePaperError, match="tesseract failed: its English data is not installed"):
        reader.read(scan_of(SAMPLE, tmp_path / "scan.pdf", dpi=50))


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        (Limits(file_mb=0.001), r"limit of 0\.001 \(--max-file-mb\)"),
        (Limits(pages=2), r"3 pages, over the limit of 2 \(--max-pages\)"),
        (Limits(page_area=90), r"pages 1-3 were not read: .* 94 square inches, .* of 90 \(--max-page-area\)"),
        (Limits(page_glyphs=50), r"pages 1-3 were not read: .* limit of 50 \(--max-page-glyphs\)"),
    ],
)
def test_a_refusal_names_its_limit_and_comes_before_any_model(reader, tmp_path, limits, message):
    with pytest.raises(UnreadablePaperError, match=message):
        replace(reader, detector=None, limits=limits).read(pages_with_tables(tmp_path / "paper.pdf"))


@pytest.mark.parametrize(
    ("rows", "counted"), [(SCORES, "13 words"), ([*SCORES[:2], ["A", "", "1.5"], ["B", "2.5", ""]], "12 cells")]
)
def test_a_table_past_the_limit_costs_no_other(reader, tmp_path, rows, counted):
    paper = Paper(tmp_path / "paper.pdf")
    paper.text(190, paper.table(190, 100, rows) + 18, "Table 1: Large.", size=10)
    paper.captioned(paper.table(190, 300, SCORES[:2]) + 18, "Table 2: Small.")
    read = replace(reader, limits=Limits(table_cells=11)).read(paper.save())
    assert grids(read) == [SCORES[:2]]
    assert read.problems == (
        f"a table on page 1 was not read: it has {counted}, over the limit of 11 (--max-table-cells)",
    )


def test_a_long_document_is_reopened_as_it_is_read(reader, tmp_path, monkeypatch):
    path, opened = pages_with_tables(tmp_path / "thesis.pdf", 5), []
    expected, opening = reader.read(path), pypdfium2.PdfDocument
    monkeypatch.setattr(document, "PAGES_BETWEEN_REOPENINGS", 2)
    monkeypatch.setattr(pypdfium2, "PdfDocument", lambda source: opened.append(opening(source)) or opened[-1])
    assert reader.read(path) == expected
    assert len(opened) > 2
    assert not any(pdf.raw for pdf in opened)


def test_the_layout_model_sees_the_pages_that_may_hold_a_table(reader, tmp_path):
    paper = Paper(tmp_path / "paper.pdf")
    paper.text(72, 100, "A Plain Title", size=17)
    for number in (1, 2, 3, 4):
        for index in range(5):
            paper.text(72, 400 + 12 * index, "These are the lines of a paragraph, which says little.")
        if number == 3:
            paper.text(190, paper.table(190, 100) + 18, "Table 1: Accuracy.")
        for row, label in enumerate(("Alder", "Birch") if number == 4 else ()):
            paper.text(190, 100 + 12 * row, label)
            paper.text(300, 100 + 12 * row, f"0.2{row}5")
        paper.next_page()
    path, seen = paper.save(), []
    watched = replace(reader, detector=SimpleNamespace(detect=lambda page: seen.append(page.number) or ()))
    read = watched.read(path)
    assert seen == [3, 4]
    assert [region.kind for region in read.pages[1].regions] == ["paragraph"]
    replace(watched, detects_on_every_page=True).read(path)
    assert seen[2:] == [1, 2, 3, 4]


def test_many_causes_make_a_short_message():
    problems = page_problems({number: f"cause {number}" for number in range(1, 500)})
    assert problems[5:] == ["pages 6-499 were not read: other causes, such as that cause 6"]
