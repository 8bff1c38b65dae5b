"""A trained network as an ONNX file that the detector can run."""

import copy
import io
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch

from telin.read.layout.detector import CLASSES_KEY, LONGEST_SIDE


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
    onnx.helper.set_model_props(model, {CLASSES_KEY: ",".join(network.names.values())})
    partial = path.with_suffix(".partial")
    partial.write_bytes(model.SerializeToString())
    partial.replace(path)
