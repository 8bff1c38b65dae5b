import shutil
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import onnx
import pytest
import torch
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

from telin.errors import TelinError
from telin.read.layout.detector import CLASSES_KEY, load_detector
from telin.read.layout.offline_ultralytics import import_ultralytics
from telin.read.pdf import open_pdf
from telin.records import Box, RegionKind
from tests.builders import SAMPLES

PROSE = (
    "We train each model for ten epochs and keep the weights that score best on the development set. "
    "The larger encoder helps on both benchmarks, although it takes twice as long to train and to run. "
)
TINY_NETWORK = {
    "backbone": [[-1, 1, "Conv", [8, 3, 2]]] * 5,
    "head": [[[4], 1, "Detect", ["nc"]]],
}


@dataclass
class BlankPage:
    width: float = 768
    height: float = 1024

    def image(self, longest_side):
        scale = longest_side / max(self.width, self.height)
        return np.full((round(self.height * scale), round(self.width * scale), 3), 255, np.uint8)


def constant_model(path, anchors, classes="paragraph,table"):
    """An ONNX file that gives these rows of centre, size and scores for any image."""
    helper, floats = onnx.helper, onnx.TensorProto.FLOAT
    value = onnx.numpy_helper.from_array(np.array(anchors, np.float32).T[None])
    graph = helper.make_graph(
        [helper.make_node("Constant", [], ["anchors"], value=value)],
        "constant",
        [helper.make_tensor_value_info("images", floats, [1, 3, "rows", "columns"])],
        [helper.make_tensor_value_info("anchors", floats, value.dims)],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    helper.set_model_props(model, {CLASSES_KEY: classes})
    onnx.save(model, path)
    return path


@pytest.fixture(scope="module")
def users_weights(tmp_path_factory):
    """Tiny ultralytics weights that see the class "Grid" everywhere."""
    network = import_ultralytics("nn.tasks").DetectionModel(TINY_NETWORK | {"nc": 3}, verbose=False)
    network.names = {0: "Text", 1: "Grid", 2: "Footer"}
    network.model[-1].cv3[0][-1].bias.data = torch.tensor([-9.0, 9.0, -9.0])
    path = tmp_path_factory.mktemp("weights") / "tiny.pt"
    torch.save({"model": network, "train_args": {"task": "detect", "imgsz": 64}}, path)
    return path


def test_shipped_model_finds_the_regions_of_a_page(tmp_path):
    text = ParagraphStyle("text", fontName="Times-Roman", fontSize=10, leading=12, alignment=4, spaceAfter=8)
    heading = ParagraphStyle("heading", text, fontName="Times-Bold", fontSize=12, spaceBefore=10)
    rows = [["Model", "Precision", "Recall", "F1"]]
    rows += [[f"Encoder {size}", f"7{size}.1", f"6{size}.8", f"7{size}.4"] for size in range(6)]
    rules = [
        (side, (0, row), (-1, row), 0.6, "black")
        for side, row in [("LINEABOVE", 0), ("LINEBELOW", 0), ("LINEBELOW", -1)]
    ]
    story = [
        Table(rows, colWidths=70, rowHeights=14, style=[("FONT", (0, 0), (-1, -1), "Times-Roman", 9), *rules]),
        Spacer(1, 8),
        Paragraph("Table 1: Scores on the test set. " + PROSE, text),
        Spacer(1, 14),
        Paragraph(PROSE * 4, text),
        Paragraph("4 Experiments and Results", heading),
        Paragraph(PROSE * 5, text),
    ]
    SimpleDocTemplate(str(tmp_path / "page.pdf"), pagesize=(612, 792), leftMargin=100, rightMargin=100).build(story)

    with open_pdf(tmp_path / "page.pdf") as document:
        regions = load_detector().detect(document.page(1))

    assert [region.kind for region in regions] == ["table", "caption", "paragraph", "heading", "paragraph"]
    assert regions[0].box.iou(Box(166, 78, 446, 176)) > 0.85


@pytest.mark.parametrize("size", [(612, 792), (842, 595), (2000, 40)])
def test_shipped_model_finds_nothing_on_a_blank_page_of_any_shape(size):
    assert load_detector().detect(BlankPage(*size)) == ()


def test_shipped_model_loads_without_torch():
    script = (
        "import sys; from telin.read.layout.detector import load_detector; load_detector();"
        "sys.exit(bool({'torch', 'ultralytics'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_boxes_come_in_points_within_the_page_from_the_top_down(tmp_path):
    anchors = [[100, 500, 100, 40, 0.1, 0.9], [100, 50, 100, 20, 0.8, 0.1], [300, 300, 50, 50, 0.1, 0.1]]
    regions = load_detector(constant_model(tmp_path / "m.onnx", anchors)).detect(BlankPage())
    assert [(region.kind, region.box, region.confidence) for region in regions] == [
        ("paragraph", Box(100, 80, 300, 120), 0.8),
        ("table", Box(100, 960, 300, 1024), 0.9),
    ]


@pytest.mark.parametrize(
    ("rival", "kinds"),
    [
        pytest.param([100, 102, 100, 100, 0, 0.6], ["table"], id="the same table twice"),
        pytest.param([100, 70, 100, 30, 0, 0.6], ["table"], id="a part of the table"),
        pytest.param([100, 102, 100, 100, 0.6, 0], ["table"], id="the table as a paragraph"),
        pytest.param([100, 200, 100, 110, 0, 0.6], ["table", "table"], id="a second table that touches it"),
        pytest.param([150, 150, 300, 220, 0.6, 0], ["paragraph", "table"], id="text that flows around it"),
    ],
)
def test_the_more_confident_of_two_rivals_stays(tmp_path, rival, kinds):
    weights = constant_model(tmp_path / "m.onnx", [rival, [100, 100, 100, 100, 0, 0.9]])
    regions = load_detector(weights).detect(BlankPage())
    assert [region.kind for region in regions] == kinds
    assert Box(100, 100, 300, 300) in [region.box for region in regions]


def test_users_weights_give_regions_of_the_mapped_kind(users_weights, caplog):
    detector = load_detector(users_weights, {"Grid": RegionKind.TABLE, "Text": RegionKind.PARAGRAPH})
    regions = detector.detect(BlankPage())
    assert {region.kind for region in regions} == {RegionKind.TABLE}
    assert regions[0].box == Box(0, 0, 768, 1024)
    assert "no class is mapped to heading, caption, figure" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("name", ["O'Brien/tiny's.pt", "models/yolov5n.pt"])
def test_weights_are_loaded_from_their_path_and_never_sought_online(users_weights, tmp_path, monkeypatch, name):
    for fetching in ("get_github_assets", "safe_download"):
        monkeypatch.setattr(import_ultralytics("utils.downloads"), fetching, lambda *_, **__: pytest.fail("online"))
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / name).parent.mkdir()
    regions = load_detector(shutil.copy(users_weights, path), {"Grid": RegionKind.TABLE}).detect(BlankPage())
    assert {region.kind for region in regions} == {RegionKind.TABLE}


def test_an_unmapped_class_is_ignored(users_weights):
    assert load_detector(users_weights, {"Text": RegionKind.TABLE}).detect(BlankPage()) == ()


def test_a_class_named_as_a_kind_needs_no_map(tmp_path):
    weights = constant_model(tmp_path / "m.onnx", [[50, 50, 20, 20, 0, 0.9]], "Text,Table")
    assert [region.kind for region in load_detector(weights).detect(BlankPage())] == ["table"]


@pytest.mark.parametrize(
    ("class_map", "message"),
    [
        (None, "no class is mapped to 'table'; its classes are Text, Grid, Footer"),
        ({"Tabel": RegionKind.TABLE}, "names Tabel, which the model lacks"),
    ],
)
def test_a_wrong_class_map_is_refused(users_weights, class_map, message):
    with pytest.raises(TelinError, match=message):
        load_detector(users_weights, class_map)


def test_a_missing_file_is_not_looked_for_elsewhere(tmp_path):
    with pytest.raises(TelinError, match=r"yolo11n\.pt: there are no layout weights"):
        load_detector(tmp_path / "yolo11n.pt")


@pytest.mark.parametrize("name", ["broken.pt", "broken.onnx", "notes.txt"])
def test_a_file_that_is_no_model_is_refused(tmp_path, name):
    (tmp_path / name).write_text("no weights here")
    with pytest.raises(TelinError, match=name):
        load_detector(tmp_path / name)


@pytest.mark.slow
def test_the_command_line_hands_a_users_weights_and_classes_to_its_workers(telin, users_weights, tmp_path):
    call = ("tables", SAMPLES / "pdfs" / "tern.pdf", "--out", tmp_path / "t.jsonl", "--layout-weights", users_weights)
    status, printed = telin(*call)
    assert (status, "no class is mapped to 'table'; its classes are Text, Grid, Footer" in printed) == (2, True)
    assert telin(*call, "--layout-class", "Grid=table")[0] == 0
