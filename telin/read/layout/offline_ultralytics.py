"""The one way in which this project imports ultralytics."""

import atexit
import importlib
import os
import shutil
import tempfile
from types import ModuleType

from PIL import Image

from telin.read.runtime.extras import require


def import_ultralytics(module: str) -> ModuleType:
    """A module of ultralytics, kept from the network and from pip, and with its changes to the process undone."""
    require("A layout model of your own", "torch", "ultralytics")
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false")
    os.environ.setdefault("ULTRALYTICS_SAFE_LOAD", "1")
    os.environ.setdefault("YOLO_VERBOSE", "false")
    if "YOLO_CONFIG_DIR" not in os.environ:
        settings = tempfile.mkdtemp(prefix="telin-ultralytics-")
        atexit.register(shutil.rmtree, settings, ignore_errors=True)
        os.environ["YOLO_CONFIG_DIR"] = settings
    # ultralytics sets OMP_NUM_THREADS=1, which would bind torch if that were loaded later.
    importlib.import_module("torch")
    threads_were_set, open_image = "OMP_NUM_THREADS" in os.environ, Image.open
    imported = importlib.import_module(f"ultralytics.{module}")
    # Its own drops the apostrophes of a path and renames yolov5n.pt, and then asks GitHub for the file that it misses.
    vars(importlib.import_module("ultralytics.utils.downloads"))["attempt_download_asset"] = _as_given
    Image.open = open_image
    if not threads_were_set:
        os.environ.pop("OMP_NUM_THREADS", None)
    return imported


def _as_given(file: object, *_: object, **__: object) -> str:
    return str(file)
