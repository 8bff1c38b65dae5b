"""Where, and how exactly, an exported graph runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from telin.errors import TelinError

if TYPE_CHECKING:
    from numpy.typing import NDArray

DEVICES = ("auto", "cpu", "cuda")
INT8, FP32 = "int8", "fp32"
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_FATAL_ONLY = 4
_SLOW_FUSIONS = ["SkipLayerNormFusion", "BiasGeluFusion"]
"""On a CPU these kernels are slower than the operators that they replace."""

Graph = Callable[..., Sequence["NDArray[Any]"]]
"""From arrays to arrays."""


@dataclass(frozen=True)
class Runtime:
    device: str = "auto"
    reference: bool = False
    """In fp32, and with nothing skipped."""

    @property
    def on_gpu(self) -> bool:
        return self.device == "cuda" or (self.device == "auto" and not _why_no_gpu())

    @property
    def precision(self) -> str:
        """The int8 operators have no CUDA kernels."""
        return FP32 if self.reference or self.on_gpu else INT8

    def require_device(self) -> None:
        if self.device == "cuda" and (reason := _why_no_gpu()):
            raise TelinError(f"The device cuda cannot be used: {reason}. Choose the device cpu or auto.")

    def load(self, path: Path) -> Graph:
        session = _session(path, _CUDA if self.on_gpu else _CPU)
        # The exporter names each input by its position, and drops those that the model does not use.
        used = [one.name for one in session.get_inputs()]
        return lambda *arrays: session.run(None, {name: arrays[int(name.removeprefix("input"))] for name in used})


DEFAULT_RUNTIME = Runtime()


def _session(model: Path | bytes, provider: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Papers are read in parallel, a process each.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # A pattern is kept for each shape of the inputs, and nearly every batch has its own.
    options.enable_mem_pattern = False
    options.log_severity_level = _FATAL_ONLY
    unfused = _SLOW_FUSIONS if provider == _CPU else None
    return onnxruntime.InferenceSession(
        model, options, providers=[provider], enable_fallback=False, disabled_optimizers=unfused
    )


@cache
def _why_no_gpu() -> str:
    """Empty if there is one. ONNX Runtime lists CUDA wherever it was built with it, so a graph must be tried."""
    import onnxruntime

    if _CUDA not in onnxruntime.get_available_providers():
        return "this ONNX Runtime has no CUDA; on a machine with an NVIDIA GPU, install onnxruntime-gpu in its place"
    from onnx import parser

    probe = parser.parse_model('<ir_version: 8, opset_import: ["": 17]> g (float[1] x) => (float[1] y) { y = Neg(x) }')
    try:
        started = _session(probe.SerializeToString(), _CUDA).get_providers()
    except Exception as error:  # ONNX Runtime's errors share no narrower class.
        return f"ONNX Runtime found no GPU ({error})"
    return "" if _CUDA in started else "ONNX Runtime could not load the libraries of CUDA and cuDNN"
