"""The libraries that a default install leaves out, and how to get them."""

import shlex
import subprocess
import sys
from importlib.util import find_spec

from telin.errors import TelinError

EXTRAS = {
    **dict.fromkeys(("torch", "transformers", "sentence_transformers", "ultralytics", "onnx", "cv2"), "torch"),
    **dict.fromkeys(("lightgbm", "onnxmltools", "timm"), "train"),
    "ray": "ray",
}
"""By module, the extra that brings it."""


def lacking(module: str, user: str) -> TelinError:
    python = subprocess.list2cmdline([sys.executable]) if sys.platform == "win32" else shlex.quote(sys.executable)
    install = f'{python} -m pip install "telin[{EXTRAS[module]}]"'
    return TelinError(f"{user} needs {module}, which the default install leaves out. Add it with: {install}")


def require(user: str, *modules: str) -> None:
    for module in modules:
        if not find_spec(module):
            raise lacking(module, user)
