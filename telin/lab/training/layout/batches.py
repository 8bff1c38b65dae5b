"""An endless stream of training batches, each page changed a little and never mirrored."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image

from telin.lab.training.layout.pages import LabelledPage
from telin.read.layout.detector import LONGEST_SIDE
from telin.records import Box, RegionKind

CLASSES = tuple(RegionKind)
BATCH_SIZE = 8
# Narrower than a page: the margins that it cuts off teach nothing.
_CANVAS = Box(0, 0, 384, LONGEST_SIDE)
_REAL_SHARE = 0.3
_REAL_FIGURE_SHARE = 0.4
_STRETCHED_SHARE = 0.6

Pixels = NDArray[np.uint8]
Boxes = list[tuple[RegionKind, Box]]


def batches(
    typeset: Sequence[LabelledPage], real: Sequence[LabelledPage], rng: random.Random
) -> Iterator[dict[str, torch.Tensor]]:
    """In the form that the loss of ultralytics takes. Real pages with a table come twice as often as the others."""
    figures = [_crop(_read(page.image), box) for page in real for kind, box in page.boxes if kind is RegionKind.FIGURE]
    with_table = [page for page in real if any(kind is RegionKind.TABLE for kind, _ in page.boxes)]
    typeset_stream, real_stream = _shuffled_for_ever(typeset, rng), _shuffled_for_ever([*real, *with_table], rng)

    def view() -> tuple[Pixels, Boxes]:
        is_real = bool(real) and rng.random() < _REAL_SHARE
        page = next(real_stream if is_real else typeset_stream)
        image = _read(page.image)
        if not is_real:
            _swap_in_real_figures(image, page, figures, rng)
        image, boxes = placed_on_canvas(image, list(page.boxes), rng)
        return _recoloured(image, rng), boxes

    while True:
        yield _stacked([view() for _ in range(BATCH_SIZE)])


def placed_on_canvas(image: Pixels, boxes: Boxes, rng: random.Random) -> tuple[Pixels, Boxes]:
    """Stretch and shift the page. A region that is cut off for the most part loses its label."""
    scale_x = scale_y = 1.0
    if rng.random() < _STRETCHED_SHARE:
        scale_x = rng.uniform(0.85, 1.12)
        scale_y = scale_x * rng.uniform(0.9, 1.1)
    shift_x = round((_CANVAS.width - image.shape[1] * scale_x) / 2 + rng.uniform(-18, 18))
    shift_y = round((_CANVAS.height - image.shape[0] * scale_y) / 2 + rng.uniform(-30, 30))
    # OpenCV counts from the centres of pixels, and boxes from their corners.
    matrix = np.array([[scale_x, 0, shift_x + (scale_x - 1) / 2], [0, scale_y, shift_y + (scale_y - 1) / 2]])
    size = int(_CANVAS.width), int(_CANVAS.height)
    canvas = cv2.warpAffine(image, matrix, size, flags=cv2.INTER_CUBIC, borderValue=(255, 255, 255))
    placed = []
    for kind, box in boxes:
        moved = Box(*(np.array(box) * ([scale_x, scale_y] * 2) + [shift_x, shift_y] * 2).tolist())
        if moved.shared_area(_CANVAS) > 0.4 * moved.area:
            placed.append((kind, Box(*np.clip(moved, 0, size * 2).tolist())))
    return np.asarray(canvas, dtype=np.uint8), placed


def _shuffled_for_ever(pages: Sequence[LabelledPage], rng: random.Random) -> Iterator[LabelledPage]:
    while pages:
        yield from rng.sample(pages, len(pages))


def _read(path: Path) -> Pixels:
    with Image.open(path) as image:
        return np.array(image)


def _crop(image: Pixels, box: Box) -> Pixels:
    return image[max(0, round(box.top)) : round(box.bottom), max(0, round(box.left)) : round(box.right)]


def _swap_in_real_figures(image: Pixels, page: LabelledPage, figures: list[Pixels], rng: random.Random) -> None:
    """Invented figures are too tidy to teach all that a figure can be."""
    for kind, box in page.boxes:
        if kind is RegionKind.FIGURE and rng.random() < _REAL_FIGURE_SHARE:
            place = _crop(image, box)
            rows, columns = place.shape[:2]
            alike = [f for f in figures if 0.6 < f.shape[0] / rows < 1.6 and 0.6 < f.shape[1] / columns < 1.6]
            if alike:
                place[:] = cv2.resize(rng.choice(alike), (columns, rows), interpolation=cv2.INTER_CUBIC)


def _recoloured(image: Pixels, rng: random.Random) -> Pixels:
    """Lighter or darker print, and other hues."""
    tones = (255 * np.linspace(0, 1, 256) ** rng.uniform(0.7, 1.4)).round().astype(np.uint8)
    return np.asarray(cv2.LUT(image, tones)[:, :, rng.sample(range(3), 3)], dtype=np.uint8)


def _stacked(views: list[tuple[Pixels, Boxes]]) -> dict[str, torch.Tensor]:
    rows = [
        (index, CLASSES.index(kind), *box.centre, box.width, box.height)
        for index, (_, boxes) in enumerate(views)
        for kind, box in boxes
    ]
    labels = torch.tensor(rows, dtype=torch.float32).reshape(-1, 6)
    images = torch.from_numpy(np.stack([image for image, _ in views])).permute(0, 3, 1, 2)
    return {
        "img": images.contiguous(memory_format=torch.channels_last).float() / 255,
        "batch_idx": labels[:, 0],
        "cls": labels[:, 1],
        "bboxes": labels[:, 2:] / torch.tensor([_CANVAS.width, _CANVAS.height] * 2),
    }
