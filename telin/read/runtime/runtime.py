"""Where, and how exactly, an exported graph runs."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from telin.errors import TelinError
from telin.read.runtime.shipped import shipped_model

if TYPE_CHECKING:
    from numpy.typing import NDArray

DEVICES = ("auto", "cpu", "cuda")
INT8, FP32 = "int8", "fp32"
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_GPU_BUILD = "onnxruntime-gpu[cuda,cudnn]"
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

    def load(self, path: Path, weights: Mapping[str, "NDArray[Any]"]) -> Graph:
        from onnxruntime import OrtValue

        values = {name: OrtValue.ortvalue_from_numpy(array) for name, array in weights.items()}
        return _Loaded(_session(path, _CUDA if self.on_gpu else _CPU, values, exact=self.reference), values)


class _Loaded:
    def __init__(self, session: Any, weights: object) -> None:
        # The session reads the weights in place, so they must live as long.
        self._session, self._weights = session, weights
        # The exporter names each input by its position, and drops those that the model does not use.
        self._positions = {one.name: int(one.name.removeprefix("input")) for one in session.get_inputs()}

    def __call__(self, *arrays: "NDArray[Any]") -> Sequence["NDArray[Any]"]:
        return list(self._session.run(None, {name: arrays[at] for name, at in self._positions.items()}))


DEFAULT_RUNTIME = Runtime()


def _session(model: Path, provider: str, weights: Mapping[str, Any], *, exact: bool = False) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Papers are read in parallel, a process each.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # A pattern is kept for each shape of the inputs, and nearly every batch has its own.
    options.enable_mem_pattern = False
    options.log_severity_level = _FATAL_ONLY
    options.add_external_initializers(list(weights), list(weights.values()))
    if provider == _CUDA:
        chosen = [(_CUDA, {"use_tf32": int(not exact)})]
        return onnxruntime.InferenceSession(model, options, providers=chosen, enable_fallback=False)
    for name, value in weights.items():
        options.add_initializer(name, value)  # Or else the session keeps a copy.
    return onnxruntime.InferenceSession(
        model, options, providers=[_CPU], enable_fallback=False, disabled_optimizers=_SLOW_FUSIONS
    )


@cache
def _why_no_gpu() -> str:
    """Empty if there is one. ONNX Runtime lists CUDA wherever it was built with it, so a graph must be tried."""
    import onnxruntime

    if _CUDA not in onnxruntime.get_available_providers():
        return f"this ONNX Runtime has no CUDA; on a machine with an NVIDIA GPU, install {_GPU_BUILD} in its place"
    # pip keeps the libraries of CUDA and cuDNN where the system does not look.
    with redirect_stdout(None):  # It prints what it misses.
        onnxruntime.preload_dlls()
    try:
        started = _session(shipped_model("layout") / "layout.onnx", _CUDA, {}).get_providers()
    except Exception as error:  # ONNX Runtime's errors share no narrower class.
        return f"ONNX Runtime found no GPU ({error})"
    return "" if _CUDA in started else f"ONNX Runtime could not load CUDA and cuDNN, which {_GPU_BUILD} brings"
