"""The exported graphs against the torch models."""

import os
import shutil

import numpy as np
import onnxruntime
import pytest
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models

from telin.errors import TelinError
from telin.read.entities.spert.batches import make_batch
from telin.read.entities.spert.checkpoints import load_spert
from telin.read.entities.spert.export import as_network
from telin.read.entities.spert.network import load_network
from telin.read.entities.spert.predict import candidates_of, predict
from telin.read.runtime.bundle import Bundle
from telin.read.runtime.cache import CACHE_VARIABLE
from telin.read.runtime.graphs import Traceable, in_torch, write_bundle
from telin.read.runtime.runtime import Runtime
from telin.read.runtime.shipped import shipped_model
from telin.read.runtime.weights import QUANTISED, WEIGHTS_FILE, initializers
from telin.read.tuples.extractors import load_tuple_extractor
from telin.read.tuples.tablelm.checkpoints import load_tablelm
from telin.read.tuples.tablelm.export import FromArrays
from telin.read.tuples.tablelm.inputs import flattened, window_inputs
from telin.read.tuples.tablelm.layout import Layout
from telin.read.tuples.tablelm.picture import table_picture
from telin.read.tuples.tablelm.windows import windows
from telin.run.models import Models
from tests.builders import SAMPLES, table

pytestmark = pytest.mark.slow
SENTENCES = [
    text.split()
    for text in (
        "We use a convolutional neural network for named entity recognition .",
        "We report accuracy and BLEU on the HarborNews dataset .",
        "Results",
        "\x00 Parsing \x00 \x00 \x00 \x00 helps machine translation",
    )
]
GRIDS = (
    "Model | EM\nOurs | 77.3",
    "Method | Day | < | Night\n^ | mAP | Gain | mAP\n---\nSupervised | < | < | <\nAlder [3] | 41.2 | +1.3 | 31.7",
    "\n".join(["Game | Score", *(f"Space game {row} | {row}.13" for row in range(60))]),
)
# The largest difference allowed in a probability.
PRECISIONS = pytest.mark.parametrize(("runtime", "tolerance"), [(Runtime("cpu", True), 1e-4), (Runtime("cpu"), 0.15)])


@PRECISIONS
def test_spert_keeps_to_the_torch_model(runtime, tolerance):
    folder = shipped_model("spert")
    networks = load_network(folder, runtime), as_network(*load_spert(folder))
    batch = make_batch(networks[0].tokenizer, SENTENCES)
    found, expected = (network.spans(*batch, candidates_of(batch))[0] for network in networks)
    assert np.abs(found - expected).max() < tolerance
    found, expected = (predict(network, SENTENCES[:1])[0].links for network in networks)
    assert [(one.head, one.kind, one.tail) for one in found] == [(0, "Used-for", 1)]
    assert found[0].probability == pytest.approx(expected[0].probability, abs=tolerance)


@pytest.fixture
def tuned(tmp_path):
    """The shipped SpERT with every weight changed."""
    folder = shutil.copytree(shipped_model("spert"), tmp_path / "tuned", ignore=shutil.ignore_patterns("*.onnx"))
    torch.manual_seed(0)
    weights = load_file(folder / WEIGHTS_FILE)
    save_file({name: one + 0.01 * torch.randn(one.shape) for name, one in weights.items()}, folder / WEIGHTS_FILE)
    return folder


def test_the_shipped_graphs_hold_no_weights_and_run_a_fine_tuned_spert_with_no_export(tuned, tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    exact = Runtime("cpu", reference=True)
    networks = load_network(tuned, exact), as_network(*load_spert(tuned)), load_network(shipped_model("spert"), exact)
    batch = make_batch(networks[0].tokenizer, SENTENCES)
    found, expected, shipped = (network.spans(*batch, candidates_of(batch))[0] for network in networks)
    assert np.abs(found - expected).max() < 1e-4 < 0.1 < np.abs(found - shipped).max()
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("damage", ["cut short", "a tensor is missing", "another shape"])
def test_damaged_weights_are_refused(tuned, damage):
    weights = load_file(tuned / WEIGHTS_FILE)
    if damage == "cut short":
        os.truncate(tuned / WEIGHTS_FILE, 1_000_000)
    else:
        del weights["inside.weight"]
        save_file(weights | {"inside.weight": torch.ones(3, 3)} if "shape" in damage else weights, tuned / "other")
        (tuned / "other").replace(tuned / WEIGHTS_FILE)
    with pytest.raises(TelinError, match=r"tuned.*(cannot be loaded|is missing)"):
        load_network(tuned)


def test_the_hubs_tokenizer_splits_as_that_of_transformers():
    words = [*SENTENCES, ["Größe", "±", "中", "[MASK]", "GPT-4o†", "x" * 120], ["long"] * 300]
    folder = shipped_model("spert")
    found, expected = (make_batch(one, words) for one in (load_network(folder).tokenizer, load_spert(folder)[1]))
    assert [one.tolist() for one in found] == [one.tolist() for one in expected]


@PRECISIONS
def test_tablelm_keeps_to_the_torch_model(runtime, tolerance):
    extractor, in_fp32 = load_tuple_extractor("tablelm", runtime), FromArrays(load_tablelm(shipped_model("tablelm"))[0])
    for grid in map(table, GRIDS):
        layout = Layout(grid, extractor.tokenizer)
        parts = list(windows(layout, 512))
        assert parts
        for window in parts:
            arrays = flattened(window_inputs(layout, table_picture(grid, None), window))
            found, expected = (torch.tensor(graph(*arrays)[0]) for graph in (extractor.graph, in_torch(in_fp32)))
            assert (found.sigmoid() - expected.sigmoid()).abs().max() < tolerance
            assert torch.equal(found > 0, expected > 0)


class Sum(torch.nn.Linear):
    def forward(self, rows):
        return (rows @ self.weight.T,)


def test_the_largest_weights_and_activations_do_not_saturate(tmp_path):
    module, rows = Sum(64, 16), np.ones((8, 64), dtype=np.float32)
    torch.nn.init.ones_(module.weight)
    write_bundle(tmp_path, {"sum": Traceable(module, [rows[:2]], [rows])}, Tokenizer(models.BPE()))
    bundle = Bundle(tmp_path, [tmp_path])
    assert bundle.graph("sum", Runtime("cpu"))(rows)[0] == pytest.approx(np.full((8, 16), 64), rel=0.01)
    assert bundle.manifest.weights["sum.int8.onnx"] == [f"weight{QUANTISED}"]
    # A processor with VNNI would pass that with any weights.
    (_, matrix), _ = initializers({"weight": np.ones((16, 64))}, [f"weight{QUANTISED}"])
    assert 0 < 2 * 255 * int(matrix.max()) < 2**15


class FixedSize(Sum):
    def forward(self, rows):
        return (rows @ self.weight.T / len(rows),)


def test_a_graph_that_fits_only_the_traced_size_is_refused(tmp_path):
    rows = np.ones((8, 4), dtype=np.float32)
    with pytest.raises(ValueError, match="does not give the model's outputs"):
        write_bundle(tmp_path, {"fixed": Traceable(FixedSize(4, 16), [rows[:2]], [rows])}, Tokenizer(models.BPE()))


@pytest.mark.skipif("CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="there may be a GPU")
def test_cuda_without_a_gpu_is_refused_and_auto_takes_the_processor(telin, tmp_path):
    status, printed = telin("run", SAMPLES / "pdfs", "--out", tmp_path / "out", "--device", "cuda")
    assert (status, "onnxruntime-gpu" in printed, (tmp_path / "out").exists()) == (2, True, False)
    assert Models().fingerprint() == Models(device="cpu").fingerprint()
    with pytest.raises(TelinError, match="'gpu' is no device"):
        Models(device="gpu")


def test_papers_are_read_again_in_another_precision_or_with_another_encoder(tiny_encoder, tmp_path):
    assert (
        len({models.fingerprint() for models in (Models(device="cpu"), Models(device="cuda"), Models(reference=True))})
        == 3
    )
    encoder, spert = shutil.copytree(tiny_encoder, tmp_path / "encoder"), tmp_path / "spert"
    spert.mkdir()
    (spert / "spert.json").write_text(f'{{"encoder": "{encoder}", "entity_types": ["Task"], "relation_types": []}}')
    before = Models(spert=str(spert)).fingerprint()
    (encoder / "model.safetensors").write_bytes(b"other word embeddings")
    assert Models(spert=str(spert)).fingerprint() != before
