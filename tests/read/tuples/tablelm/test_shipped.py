import json
from dataclasses import replace

import numpy as np
import pytest

from telin.errors import TelinError
from telin.read.pdf import open_pdf
from telin.read.runtime.shipped import shipped_model
from telin.read.tables.reader import load_table_reader
from telin.read.tuples.extractors import load_tuple_extractor
from telin.read.tuples.tablelm.picture import table_picture
from tests.builders import table
from tests.read.tables.typesetting import Paper

ROWS = [
    ["Model", "WER", "Change (%)"],
    ["Hybrid", "", ""],
    ["Small", "14.2", "-3.1"],
    ["Large", "12.6", "-8.4"],
    ["End-to-end", "", ""],
    ["Small", "13.1", "-5.2"],
    ["Large", "11.3", "-12.7"],
]


@pytest.fixture(scope="module")
def tablelm():
    return load_tuple_extractor("tablelm")


def set_groups(paper, left, top):
    for index, texts in enumerate(ROWS):
        font = "Times-Roman" if texts[1] else "Times-Bold"
        paper.row([left + 6, left + 100, left + 150], top + 11 + 12 * index + 4 * (index > 0), texts, font=font)
    for y in (top, top + 16, top + 92):
        paper.rule(left, y, left + 180)
    paper.text(left, top + 110, "Table 1: Word error rates on the test set.", size=10)


def printed(path):
    with open_pdf(path) as document:
        page = document.page(1)
        (found,) = load_table_reader().read(page, ())
        headless = tuple(replace(cell, box=cell.box if cell.row else None) for cell in found.cells)
        return found, table_picture(found, page), table_picture(replace(found, cells=headless), page)


def paths(extractor, grid):
    return {
        found.cell.text: [cell.text for cell in found.descriptions] for found in extractor.extract(1, grid, None).tuples
    }


@pytest.mark.slow
def test_groups_and_a_juxtaposed_column_of_a_pdf(telin, tmp_path):
    paper = Paper(tmp_path / "speech.pdf")
    set_groups(paper, 200, 100)
    paper.prose(250, 30)
    assert telin("tables", paper.save(), "--out", tmp_path / "t.jsonl", "--tuples")[0] == 0
    tuples = json.loads((tmp_path / "t.jsonl").read_text())["tuples"]
    found = {item["value"]: [cell["text"] for cell in item["descriptions"]] for item in tuples}
    assert len(found) == 8
    assert found["12.6"] == ["WER", "Hybrid", "Large"]
    assert found["11.3"] == ["WER", "End-to-end", "Large"]
    assert found["-8.4"] == ["WER", "Change (%)", "Hybrid", "Large"]


def test_a_sideways_table_looks_like_an_upright_one_and_an_inherited_header_is_drawn(tmp_path):
    upright, sideways = Paper(tmp_path / "upright.pdf"), Paper(tmp_path / "sideways.pdf")
    set_groups(upright, 290, 250)
    with sideways.sideways():
        set_groups(sideways, 290, 250)
    (found, picture, headless), (_, turned, _) = printed(upright.save()), printed(sideways.save())
    assert np.corrcoef(picture.ravel(), turned.ravel())[0, 1] > 0.6
    assert (headless[0] == table_picture(found, None)[0]).all()
    assert (headless[2:] != table_picture(found, None)[2:]).any()


def test_descriptions_run_from_heads_over_titles_to_labels(tablelm):
    found = paths(
        tablelm,
        table("""
        Method     | Backbone  | Day   | <    | Night | <
        ^          | ^         | mAP   | Gain | mAP   | Gain
        ---
        Supervised | <         | <     | <    | <     | <
        Alder      | ResNet-50 | 41.2  | +1.3 | 31.7  | +0.4
        Birch      | VGG-16    | 43.6  | +2.1 | 33.8  | +0.9
        ---
        Zero-shot  | <         | <     | <    | <     | <
        Cedar      | ResNet-50 | 21.4  | +3.3 | 11.9  | +1.7
    """),
    )
    assert found["31.7"] == ["Night", "mAP", "Supervised", "Alder", "ResNet-50"]
    assert found["+1.7"] == ["Night", "mAP", "Gain", "Zero-shot", "Cedar", "ResNet-50"]


def test_tables_side_by_side_keep_their_own_labels_and_a_bold_row_is_no_title(tablelm):
    found = paths(
        tablelm,
        table("""
        Model  | EM    | F1    | Model | EM   | F1
        ---
        *Ours  | *77.3 | *84.1 | Cedar | 61.2 | 70.4
        Birch  | 71.2  | 80.6  | Elm   | 63.8 | 72.9
    """),
    )
    assert (found["80.6"], found["72.9"]) == (["F1", "Birch"], ["F1", "Elm"])


def test_a_long_table_loses_no_value_and_no_title(tablelm):
    lines = ["Game | Score | Frames", "---"]
    for first, title in ((0, "Easy levels"), (70, "Hard levels")):
        lines += [f"{title} | < | <", *(f"Space game {row} | {row}.13 | {row}.27" for row in range(first, first + 70))]
    found = paths(tablelm, table("\n".join(lines)))
    assert len(found) == 280
    assert found["139.27"] == ["Frames", "Hard levels", "Space game 139"]


@pytest.mark.parametrize("grid", ["Word | Gloss\nAlder | a tree", "7", "71.2 | 70.4", "- | 71.2\n- | 1e999"])
def test_a_table_without_numbers_or_without_words_has_no_described_score(tablelm, grid):
    assert {cell: texts for cell, texts in paths(tablelm, table(grid)).items() if texts} == {}
    assert paths(tablelm, table("Model | F1\nAlder | 71.2"))["71.2"]


def test_a_bad_model_folder_is_named(tmp_path):
    with pytest.raises(TelinError, match="a tuple model is 'tablelm', 'header-paths' or a folder"):
        load_tuple_extractor(str(tmp_path / "missing"))
    with pytest.raises(TelinError, match=r"it has no tablelm\.json"):
        load_tuple_extractor(str(tmp_path))
    (tmp_path / "tablelm.json").write_bytes((shipped_model("tablelm") / "tablelm.json").read_bytes())
    (tmp_path / "model.safetensors").write_text("cut short")
    with pytest.raises(TelinError, match="cannot be loaded"):
        load_tuple_extractor(str(tmp_path))
