"""Table Transformer, too slow to run on every paper, as a teacher that labels the tables of real pages."""

import numpy as np
import torch
from transformers import TableTransformerForObjectDetection

from telin.errors import TelinError
from telin.read.layout.detector import PageImage
from telin.records import Box

TEACHER = "microsoft/table-transformer-detection"
_LONGEST_SIDE = 800
_MIN_CONFIDENCE = 0.6
_IMAGENET_MEAN, _IMAGENET_SPREAD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


class Teacher:
    def __init__(self) -> None:
        try:
            self._model = TableTransformerForObjectDetection.from_pretrained(TEACHER).eval()
        except OSError as error:
            raise TelinError(f"{TEACHER} is not in the hub's cache and cannot be downloaded: {error}") from error

    def tables(self, page: PageImage) -> list[Box]:
        """In points, the most confident first."""
        pixels = (page.image(_LONGEST_SIDE) / 255 - _IMAGENET_MEAN) / _IMAGENET_SPREAD
        with torch.inference_mode():
            output = self._model(pixel_values=torch.from_numpy(pixels).float().permute(2, 0, 1)[None])
        # The last class is "no object".
        confidences = (1 - output.logits[0].softmax(-1)[:, -1]).tolist()
        boxes = (output.pred_boxes[0] * torch.tensor([page.width, page.height] * 2)).tolist()
        return [
            Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
            for confidence, (x, y, width, height) in sorted(zip(confidences, boxes, strict=True), reverse=True)
            if confidence >= _MIN_CONFIDENCE
        ]
