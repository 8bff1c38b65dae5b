"""An exported network in 8 bits, which runs in two thirds of the time."""

from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
from numpy.typing import NDArray
from onnxruntime import quantization

from telin.read.layout.detector import network_input

CALIBRATION_PAGES = 64
_QUANTISED_OPERATORS = ["Conv", "Relu", "Add", "Concat", "MaxPool", "Resize", "Split", "Slice"]


def quantise(exported: Path, pages: Iterable[NDArray[np.uint8]], path: Path) -> None:
    """The scales are fixed from `pages`, so that no page's regions depend on another's. The file appears whole."""
    inputs, partial = ({"images": network_input(page)} for page in pages), path.with_suffix(".partial")
    quantization.quantize_static(
        exported,
        partial,
        SimpleNamespace(get_next=lambda: next(inputs, None)),
        op_types_to_quantize=_QUANTISED_OPERATORS,
        nodes_to_exclude=_precise_nodes(onnx.load(exported).graph),
        per_channel=True,
        # Processors without VNNI add products in 16 bits, which weights of the full range would overflow.
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QInt8,
    )
    onnx.save(with_plain_softmax(onnx.load(partial)), partial)
    partial.replace(path)


def with_plain_softmax(model: onnx.ModelProto) -> onnx.ModelProto:
    """The head's softmax in plain operators. ONNX Runtime's own is slow on a short axis: an eighth of a page's time."""
    graph, make = model.graph, onnx.helper.make_node
    ((at, softmax),) = ((at, node) for at, node in enumerate(graph.node) if node.name.endswith("/dfl/Softmax"))
    (logits,), (shares,), axes = softmax.input, softmax.output, [onnx.helper.get_node_attr_value(softmax, "axis")]
    steps = (
        make("Constant", [], ["bin_axes"], value_ints=axes),
        make("ReduceMax", [logits], ["bin_largest"], axes=axes),
        make("Sub", [logits, "bin_largest"], ["bin_logits"]),
        make("Exp", ["bin_logits"], ["bin_weights"]),
        make("ReduceSum", ["bin_weights", "bin_axes"], ["bin_total"]),
        make("Div", ["bin_weights", "bin_total"], [shares]),
    )
    del graph.node[at]
    for step in reversed(steps):
        graph.node.insert(at, step)
    return model


def _precise_nodes(graph: onnx.GraphProto) -> list[str]:
    """The attention, and the head after its convolutions, where pixels and probabilities share one tensor."""
    head = graph.node[-1].name.rpartition("/")[0] + "/"
    return [
        node.name
        for node in graph.node
        if (node.name.startswith(head) and "/cv" not in node.name) or ("/attn/" in node.name and node.op_type != "Conv")
    ]
