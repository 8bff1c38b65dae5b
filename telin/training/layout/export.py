"""A trained network as the ONNX file that the detector runs."""

import copy
import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch

from telin.layout.detector import CLASSES_KEY, LONGEST_SIDE

_HALVED_FROM = 64


def export_onnx(network: Any, path: Path) -> None:
    """Takes images of any size that the stride divides. The file appears whole or not at all."""
    network = copy.deepcopy(network).to(memory_format=torch.contiguous_format).eval().fuse(verbose=False)
    head = network.model[-1]
    head.export, head.dynamic, head.format = True, True, "onnx"
    traced = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.zeros(1, 3, LONGEST_SIDE, LONGEST_SIDE),),
            traced,  # type: ignore[arg-type]
            input_names=["images"],
            output_names=["anchors"],
            dynamic_axes={"images": {2: "rows", 3: "columns"}, "anchors": {2: "count"}},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(traced.getvalue())
    _store_weights_as_halves(model.graph)
    onnx.helper.set_model_props(model, {CLASSES_KEY: ",".join(network.names.values())})
    partial = path.with_suffix(".partial")
    partial.write_bytes(model.SerializeToString())
    partial.replace(path)


def _store_weights_as_halves(graph: onnx.GraphProto) -> None:
    """Halves the file. ONNX Runtime folds the casts when it loads, and computes in fp32."""
    for weights in graph.initializer:
        values, name = onnx.numpy_helper.to_array(weights), weights.name
        if values.dtype == np.float32 and values.size >= _HALVED_FROM:
            weights.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.fp16"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
