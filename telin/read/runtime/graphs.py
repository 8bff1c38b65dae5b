"""A torch module as an ONNX graph. Only an export imports this."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer

from telin.read.runtime.runtime import INT8, Graph, Runtime

Arrays = Sequence[NDArray[Any]]

_OPSET = 18
_TOLERANCE = 0.01


def in_torch(module: torch.nn.Module) -> Graph:
    """The module, called as its exported graph is."""
    device = next(module.parameters()).device

    def run(*arrays: NDArray[Any]) -> Arrays:
        with torch.no_grad():
            return [one.cpu().numpy() for one in module(*(torch.tensor(array, device=device) for array in arrays))]

    return run


def write_graph(module: torch.nn.Module, traced: Arrays, checked: Arrays, path: Path, precision: str) -> None:
    """`module` returns a tuple. `checked` are inputs of other sizes: tracing may have taken a size for a constant."""
    names = [f"input{position}" for position in range(len(traced))]
    sizes = {
        name: {axis: f"{name}_{axis}" for axis in range(one.ndim) if one.shape[axis] != other.shape[axis]}
        for name, one, other in zip(names, traced, checked, strict=True)
    }
    inputs = tuple(map(torch.tensor, traced))
    with _quiet():
        torch.onnx.export(
            module.eval(), inputs, path, input_names=names, dynamic_axes=sizes, opset_version=_OPSET, dynamo=False
        )
        for found, expected in zip(Runtime("cpu").load(path)(*checked), in_torch(module)(*checked), strict=True):
            if found.shape != expected.shape or not np.allclose(found, expected, atol=_TOLERANCE):
                raise ValueError("the graph does not give the model's outputs")
        if precision == INT8:
            _quantise(path)
    # ONNX Runtime maps such a file, so the workers share the word embeddings, and only the rows in use take memory.
    onnx.save(onnx.load(path), path, save_as_external_data=True, location=f"{path.stem}.weights")


def plain_tokenizer(tokenizer: Any) -> Tokenizer:
    """A copy of what a tokenizer of transformers wraps, which neither pads nor cuts."""
    plain = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    plain.no_padding()
    plain.no_truncation()
    return plain


def _quantise(path: Path) -> None:
    # Without VNNI, x86 adds two products of a u8 and an s8 in 16 bits. Weights of 7 bits never saturate that sum.
    quantize_dynamic(
        path, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
    )


@contextmanager
def _quiet() -> Iterator[None]:
    level = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)
