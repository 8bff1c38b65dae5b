"""Torch modules as the graphs of a bundle. Only an export imports this."""

import io
import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from telin.errors import TelinError
from telin.read.runtime.bundle import MANIFEST_FILE, TOKENIZER_FILE, Bundle, Manifest, graph_file
from telin.read.runtime.runtime import FP32, INT8, Graph, Runtime
from telin.read.runtime.weights import QUANTISED, SCALES, WEIGHTS_FILE, Tensors, initializers, mapped_tensors

Arrays = Sequence[NDArray[Any]]

_OPSET = 18
_RUNTIME_OPERATORS = "com.microsoft"
_TOLERANCE = 0.01


class Traceable(NamedTuple):
    module: torch.nn.Module
    """It returns a tuple."""
    traced: Arrays
    checked: Arrays
    """Inputs of other sizes: tracing may have taken a size for a constant."""


def in_torch(module: torch.nn.Module) -> Graph:
    """The module, called as its exported graph is."""
    device = next(module.parameters()).device

    def run(*arrays: NDArray[Any]) -> Arrays:
        with torch.no_grad():
            return [one.cpu().numpy() for one in module(*(torch.tensor(array, device=device) for array in arrays))]

    return run


def write_bundle(
    folder: Path,
    modules: Mapping[str, Traceable],
    tokenizer: Tokenizer,
    sources: Sequence[Path] = (),
    special_tokens: Mapping[str, int] | None = None,
    precisions: Sequence[str] = (FP32, INT8),
) -> None:
    """With `sources`, the graphs take weights and tokenizer from those folders. With none, `folder` gets its own."""
    stored = [key for source in sources for key in mapped_tensors(source / WEIGHTS_FILE)]
    tensors: dict[str, NDArray[Any]] = {}
    taken = {}
    for name, traceable in modules.items():
        model = _traced(traceable)
        tensors |= _take_weights(model.graph, stored)
        for precision in precisions:
            one = _quantised(model, tensors) if precision == INT8 else deepcopy(model)
            taken[graph_file(name, precision)] = _declare_weights(one.graph, tensors)
            onnx.save(one, folder / graph_file(name, precision))
    manifest = Manifest(taken, tokenizer.truncation, tokenizer.padding, dict(special_tokens or {}))
    (folder / MANIFEST_FILE).write_bytes(msgspec.json.encode(manifest) + b"\n")
    if not sources:
        save_file(tensors, folder / WEIGHTS_FILE)
        tokenizer.save(str(folder / TOKENIZER_FILE))
    for name, (module, _, checked) in modules.items():
        graph = Bundle(folder, sources or [folder]).graph(name, Runtime("cpu", reference=True))
        for found, expected in zip(graph(*checked), in_torch(module)(*checked), strict=True):
            if found.shape != expected.shape or not np.allclose(found, expected, atol=_TOLERANCE):
                raise ValueError("the graph does not give the model's outputs")


def plain_tokenizer(tokenizer: Any) -> Tokenizer:
    """A copy of what a tokenizer of transformers wraps, which neither pads nor cuts."""
    plain = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    # Without its files, transformers makes a tokenizer to which every word is unknown.
    if plain.get_vocab_size() <= len(tokenizer.all_special_ids):
        raise TelinError(f"{tokenizer.name_or_path}: the files of its tokenizer are missing")
    plain.no_padding()
    plain.no_truncation()
    return plain


def _traced(traceable: Traceable) -> onnx.ModelProto:
    module, traced, checked = traceable
    names = [f"input{position}" for position in range(len(traced))]
    sizes = {
        name: {axis: f"{name}_{axis}" for axis in range(one.ndim) if one.shape[axis] != other.shape[axis]}
        for name, one, other in zip(names, traced, checked, strict=True)
    }
    file: Any = io.BytesIO()
    with _quiet():
        # Folding would leave copies of the weights under other names.
        torch.onnx.export(
            *(module.eval(), tuple(map(torch.tensor, traced)), file),
            input_names=names,
            dynamic_axes=sizes,
            opset_version=_OPSET,
            do_constant_folding=False,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def _take_weights(graph: onnx.GraphProto, stored: Sequence[str]) -> dict[str, NDArray[Any]]:
    """Out of the graph, each under the longest key of a stored tensor that its name ends with, if there is one."""
    weights = [one for one in graph.initializer if one.data_type == onnx.TensorProto.FLOAT]
    keys = {
        one.name: max((key for key in stored if f".{one.name}".endswith(f".{key}")), key=len, default=one.name)
        for one in weights
    }
    taken = {keys[one.name]: numpy_helper.to_array(one) for one in weights}
    for one in weights:
        graph.initializer.remove(one)
    for node in graph.node:
        node.input[:] = [keys.get(name, name) for name in node.input]
    return taken


def _quantised(model: onnx.ModelProto, tensors: Tensors) -> onnx.ModelProto:
    """Each linear layer takes its matrix in int8, and scales its activations as they come."""
    model = deepcopy(model)
    model.opset_import.append(helper.make_opsetid(_RUNTIME_OPERATORS, 1))
    nodes = model.graph.node
    transposed = {node.output[0]: node.input[0] for node in nodes if node.op_type == "Transpose"}
    biases = {name for name in tensors if name.endswith(".bias")}
    biased = {node.input[1]: node for node in nodes if node.op_type == "Add" and node.input[0] in biases}
    for node in nodes:
        if node.op_type in ("MatMul", "Gemm"):
            rows, matrix, *bias = node.input
            turns_it = any(one.name == "transB" and one.i for one in node.attribute)
            if (weight := matrix if turns_it else transposed.get(matrix, "")) in tensors:
                last = node if bias else biased.get(node.output[0], node)
                inputs = [rows, weight + QUANTISED, weight + SCALES, "", *(bias if last is node else last.input[:1])]
                last.CopyFrom(helper.make_node("DynamicQuantizeMatMul", inputs, last.output, domain=_RUNTIME_OPERATORS))
    needed = {one.name for one in model.graph.output}
    for position in reversed(range(len(nodes))):
        if needed.isdisjoint(nodes[position].output):
            del nodes[position]
        else:
            needed.update(nodes[position].input)
    return model


def _declare_weights(graph: onnx.GraphProto, tensors: Tensors) -> list[str]:
    """As data from outside, which ONNX Runtime is handed when it loads the graph."""
    names = sorted({name for node in graph.node for name in node.input if name.removesuffix(QUANTISED) in tensors})
    for name, array in initializers(tensors, names):
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        weight = graph.initializer.add(name=name, dims=array.shape, data_type=kind)
        weight.data_location = onnx.TensorProto.EXTERNAL
        weight.external_data.add(key="location", value="given-by-telin")
    return names


@contextmanager
def _quiet() -> Iterator[None]:
    level = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)
