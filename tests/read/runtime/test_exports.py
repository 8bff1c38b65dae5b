"""The exported graphs against the torch models."""

import os
import shutil
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from telin.errors import TelinError
from telin.read.entities.spert.batches import make_batch
from telin.read.entities.spert.checkpoints import load_spert
from telin.read.entities.spert.export import as_network
from telin.read.entities.spert.network import load_network
from telin.read.entities.spert.predict import candidates_of, predict
from telin.read.runtime.graphs import in_torch, write_graph
from telin.read.runtime.runtime import INT8, Runtime
from telin.read.runtime.shipped import shipped_model
from telin.read.tuples.extractors import load_tuple_extractor
from telin.read.tuples.tablelm.checkpoints import load_tablelm
from telin.read.tuples.tablelm.export import FromArrays
from telin.read.tuples.tablelm.inputs import flattened, window_inputs
from telin.read.tuples.tablelm.layout import Layout
from telin.read.tuples.tablelm.picture import table_picture
from telin.read.tuples.tablelm.windows import windows
from telin.run.models import Models
from tests.builders import SAMPLES, table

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


@PRECISIONS
def test_tablelm_keeps_to_the_torch_model(runtime, tolerance):
    extractor, in_fp32 = load_tuple_extractor("tablelm", runtime), FromArrays(load_tablelm(shipped_model("tablelm"))[0])
    for grid in map(table, GRIDS):
        layout = Layout(grid, extractor.tokenizer)
        for window in windows(layout, 512):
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
    write_graph(module, [rows[:2]], [rows], tmp_path / "sum.onnx", INT8)
    assert Runtime("cpu").load(tmp_path / "sum.onnx")(rows)[0] == pytest.approx(np.full((8, 16), 64), rel=0.01)
    # A processor with VNNI would pass that with any weights.
    stored = map(onnx.numpy_helper.to_array, onnx.load(tmp_path / "sum.onnx").graph.initializer)
    assert 0 < 2 * 255 * max(int(one.max()) for one in stored if one.dtype == np.int8) < 2**15


class FixedSize(Sum):
    def forward(self, rows):
        return (rows @ self.weight.T / len(rows),)


def test_a_graph_that_fits_only_the_traced_size_is_refused(tmp_path):
    rows = np.ones((8, 4), dtype=np.float32)
    with pytest.raises(ValueError, match="does not give the model's outputs"):
        write_graph(FixedSize(4, 16), [rows[:2]], [rows], tmp_path / "fixed.onnx", INT8)


def test_reading_and_embedding_import_no_torch():
    script = f"""
import sys
from pathlib import Path
from telin.run.link import LinkOptions, link, load_link_models
from telin.run.models import Models
from telin.run.reader import load_reader
paper = load_reader(Models()).read(Path({str(SAMPLES / "pdfs" / "tern.pdf")!r}))
embedder, linker = load_link_models(LinkOptions())
linked = link({{"a": paper}}, LinkOptions(), embedder, linker)
print(bool(paper.mentions), embedder.embed(["a"]).shape, bool(linked.best))
print({{"torch", "transformers"}} & set(sys.modules))
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=environment)
    assert (done.stdout.splitlines(), done.stderr) == (["True (1, 384) True", "set()"], "")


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
