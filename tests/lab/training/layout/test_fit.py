import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from telin.errors import TelinError
from telin.lab.training.layout import batches, train_layout
from telin.lab.training.layout.export import export_onnx
from telin.lab.training.layout.fit import fit, new_network
from telin.lab.training.layout.muon import orthogonalised
from telin.lab.training.layout.pages import save_page
from telin.lab.training.layout.quantise import quantise
from telin.read.layout.detector import load_detector
from telin.records import Box, Region, RegionKind

pytestmark = pytest.mark.slow
ONE_STEP = 1e-9


@pytest.fixture
def pages(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_SIZE", 2)
    image = np.full((512, 396, 3), 255, np.uint8)
    image[100:200:5, 80:300] = 0
    return [save_page(tmp_path / "page.png", image, 512, [Region(RegionKind.TABLE, Box(80, 100, 300, 200), 1)])]


def test_a_training_resumes_from_its_checkpoint(pages, tmp_path):
    checkpoint = tmp_path / "checkpoint.pt"

    def first_kernel(minutes):
        return next(fit(pages, pages, checkpoint, minutes, seed=0).parameters())

    after_one_step = first_kernel(ONE_STEP)
    assert torch.equal(first_kernel(ONE_STEP), after_one_step)
    spent = torch.load(checkpoint)["progress"]["seconds"]
    assert not torch.equal(first_kernel((spent + 0.05) / 60), after_one_step)
    assert torch.load(checkpoint)["progress"]["steps"] >= 2


def test_a_damaged_checkpoint_is_named(pages, tmp_path):
    (tmp_path / "checkpoint.pt").write_text("cut short")
    with pytest.raises(TelinError, match="delete it to start again"):
        fit(pages, pages, tmp_path / "checkpoint.pt", ONE_STEP, seed=0)


def test_the_exported_file_computes_what_the_network_does(tmp_path):
    torch.manual_seed(0)
    network, images = new_network(), torch.rand(4, 3, 128, 192)
    # Without true statistics in its batch norms, a new network gives nearly the same for every image.
    for module in network.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.momentum = 1.0
            # With half of its units off, a random network blows up any rounding, as a trained one does not.
            torch.nn.init.constant_(module.bias, 2.0)
    network.train()(images)
    export_onnx(network, tmp_path / "layout.onnx")

    (exported,) = onnxruntime.InferenceSession(tmp_path / "layout.onnx").run(None, {"images": images[:1].numpy()})
    own, other = network.eval()(images[:2])[0].detach().numpy()
    assert abs(exported[0] - own).mean() < abs(other - own).mean() / 5
    load_detector(tmp_path / "layout.onnx")

    pages = (255 * images).permute(0, 2, 3, 1).numpy().astype(np.uint8)
    quantise(tmp_path / "layout.onnx", pages, tmp_path / "int8.onnx")
    (quantised,) = onnxruntime.InferenceSession(tmp_path / "int8.onnx").run(None, {"images": images[:1].numpy()})
    assert abs(quantised[0] - own).mean() < abs(other - own).mean() / 4
    largest = max(onnx.load(tmp_path / "int8.onnx").graph.initializer, key=lambda weights: np.prod(weights.dims))
    assert largest.data_type == onnx.TensorProto.INT8
    load_detector(tmp_path / "int8.onnx")


@pytest.mark.parametrize("shape", [(8, 40), (40, 8)])
def test_an_update_has_singular_values_near_one(shape):
    matrix = torch.randn(shape, generator=torch.Generator().manual_seed(0)) * 100
    assert torch.linalg.svdvals(orthogonalised(matrix)).tolist() == pytest.approx([1] * 8, abs=0.35)


def test_a_data_folder_is_checked_before_anything_is_written(tmp_path):
    with pytest.raises(TelinError, match=r"latex-papers\.jsonl\.xz: no such file"):
        train_layout(tmp_path, tmp_path / "out")
    (tmp_path / "latex-papers.jsonl.xz").touch()
    with pytest.raises(TelinError, match="no PDF to train on"):
        train_layout(tmp_path, tmp_path / "out")
    assert not (tmp_path / "out").exists()
