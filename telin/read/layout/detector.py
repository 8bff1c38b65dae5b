"""A YOLO model that finds the regions of a page: the shipped one, or a user's own."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from telin.errors import TelinError
from telin.read.layout.offline_ultralytics import import_ultralytics
from telin.read.runtime.shipped import shipped_model
from telin.records import Box, Region, RegionKind

WEIGHTS_FILE = "layout.onnx"
CLASSES_KEY = "telin_classes"
"""The metadata entry in which an ONNX file of `telin train layout` lists its classes."""
LONGEST_SIDE = 512
STRIDE = 32
MIN_CONFIDENCE = 0.3

_SAME_PLACE_IOU = 0.6
_NESTED_SHARE = 0.6

logger = logging.getLogger(__name__)


class PageImage(Protocol):
    @property
    def width(self) -> float: ...

    @property
    def height(self) -> float: ...

    def image(self, longest_side: int) -> NDArray[np.uint8]: ...


class Detector(Protocol):
    def detect(self, page: PageImage) -> tuple[Region, ...]:
        """The page's regions in points, from the top down."""


def load_detector(weights: Path | None = None, class_map: Mapping[str, RegionKind] | None = None) -> Detector:
    """The shipped model, a file written by `telin train layout`, or any detection weights that ultralytics loads.

    `class_map` gives the kind of the model's classes by name. A class that it leaves out keeps its own name if that
    is a kind, in any case of letters, and is otherwise ignored.
    """
    path = weights or shipped_model("layout") / WEIGHTS_FILE
    # ultralytics would look a missing file up on GitHub.
    if not path.exists():
        raise TelinError(f"{path}: there are no layout weights at this path")
    if path.suffix == ".onnx":
        session = _onnx_session(path)
        if classes := session.get_modelmeta().custom_metadata_map.get(CLASSES_KEY):
            return _OnnxDetector(session, _kinds_of(classes.split(","), class_map or {}, path))
    return _UltralyticsDetector(path, class_map or {})


def network_input(image: NDArray[np.uint8]) -> NDArray[np.float32]:
    rows, columns = image.shape[:2]
    padded = np.ones((1, 3, rows + -rows % STRIDE, columns + -columns % STRIDE), dtype=np.float32)
    np.divide(np.ascontiguousarray(image.transpose(2, 0, 1)), np.float32(255), out=padded[0, :, :rows, :columns])
    return padded


class _OnnxDetector:
    def __init__(self, session: onnxruntime.InferenceSession, kinds: list[RegionKind | None]) -> None:
        self._session = session
        self._kinds = kinds

    def detect(self, page: PageImage) -> tuple[Region, ...]:
        image = page.image(LONGEST_SIDE)
        # A row an anchor: centre, size, and a score a class.
        anchors = self._session.run(None, {"images": network_input(image)})[0][0].T
        anchors = anchors[anchors[:, 4:].max(axis=1) >= MIN_CONFIDENCE]
        centres, sizes, scores = (
            anchors[:, :2],
            anchors[:, 2:4],
            anchors[:, 4:],
        )
        found = np.column_stack([centres - sizes / 2, centres + sizes / 2, scores.max(axis=1), scores.argmax(axis=1)])
        return _regions(found, self._kinds, page, image)


class _UltralyticsDetector:
    def __init__(self, path: Path, class_map: Mapping[str, RegionKind]) -> None:
        models = import_ultralytics("models")
        try:
            self._model = models.YOLO(path.resolve())
            names = list(self._model.names.values())
        except Exception as error:  # Each of its formats fails in its own way.
            raise TelinError(f"{path}: ultralytics cannot load this file: {error}") from error
        if self._model.task not in ("detect", "segment"):
            raise TelinError(f"{path}: a model for the task '{self._model.task}' finds no upright boxes")
        self._kinds = _kinds_of(names, class_map, path)
        self._longest_side = int(np.max(self._model.overrides.get("imgsz", 640)))

    def detect(self, page: PageImage) -> tuple[Region, ...]:
        image = page.image(self._longest_side)
        blue_green_red = np.ascontiguousarray(image[:, :, ::-1])
        (result,) = self._model.predict(blue_green_red, conf=MIN_CONFIDENCE, device="cpu", verbose=False)
        return _regions(np.array(result.boxes.data.tolist()).reshape(-1, 6), self._kinds, page, image)


def _onnx_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Papers are read in parallel, a process each.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower class.
        raise TelinError(f"{path}: not a usable ONNX model: {error}") from error


def _kinds_of(names: list[str], class_map: Mapping[str, RegionKind], path: Path) -> list[RegionKind | None]:
    classes = f"its classes are {', '.join(names)}"
    if unknown := sorted(set(class_map) - set(names)):
        raise TelinError(f"{path}: the class map names {', '.join(unknown)}, which the model lacks; {classes}")
    by_name = {kind.value: kind for kind in RegionKind}
    kinds = [class_map.get(name) or by_name.get(name.lower()) for name in names]
    if RegionKind.TABLE not in kinds:
        raise TelinError(f"{path}: no class is mapped to 'table'; {classes}")
    if missing := [kind for kind in RegionKind if kind not in kinds]:
        logger.warning("%s: no class is mapped to %s, so none will be found; %s", path, ", ".join(missing), classes)
    return kinds


def _regions(
    found: NDArray[np.floating], kinds: list[RegionKind | None], page: PageImage, image: NDArray[np.uint8]
) -> tuple[Region, ...]:
    """From rows of left, top, right and bottom in the image's pixels, confidence and class."""
    scale, found = max(page.width, page.height) / max(image.shape[:2]), found.astype(np.float64)
    boxes = (found[:, :4] * scale).clip(0, (page.width, page.height) * 2).round(1)
    confidences, found_kinds = found[:, 4].round(3), np.array([kind or "" for kind in kinds])[found[:, 5].astype(int)]
    ranked = np.argsort(-confidences, kind="stable")
    ranked = ranked[((found_kinds != "") & (boxes[:, 2:] > boxes[:, :2]).all(axis=1))[ranked]]
    regions = (
        Region(RegionKind(found_kinds[at]), Box(*boxes[at].tolist()), float(confidences[at]))
        for at in ranked[_without_rivals(boxes[ranked], found_kinds[ranked])]
    )
    return tuple(sorted(regions, key=lambda region: (region.box.top, region.box.left)))


def _without_rivals(boxes: NDArray[np.float64], kinds: NDArray[np.str_]) -> list[int]:
    """Of two boxes in one place, or of one kind and one inside the other, the earlier stays."""
    left, top, right, bottom = boxes.T
    areas, free, kept = (right - left) * (bottom - top), np.ones(len(boxes), dtype=bool), []
    while free.any():
        kept.append(best := int(free.argmax()))
        width = np.maximum(np.minimum(right, right[best]) - np.maximum(left, left[best]), 0)
        shared = width * np.maximum(np.minimum(bottom, bottom[best]) - np.maximum(top, top[best]), 0)
        nested = shared > _NESTED_SHARE * np.minimum(areas, areas[best])
        free &= ~np.where(kinds == kinds[best], nested, shared > _SAME_PLACE_IOU * (areas + areas[best] - shared))
    return kept
