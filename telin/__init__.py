"""Turn a folder of machine-learning papers into leaderboards. These names are the whole public interface."""

import os

# ONNX Runtime reports to its makers unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from telin.api import Extraction, extract, load
from telin.errors import TelinError

__all__ = ["Extraction", "TelinError", "extract", "load"]
