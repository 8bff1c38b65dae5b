"""Which sign a small picture shows."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, product

import numpy as np
from PIL import Image

from telin.read.pdf.arrays import Floats, Mask

TICK, CROSS, MINUS = "✓", "✗", "−"
SIDE = 24
FEWEST_PIXELS = 12
BAR_ASPECT, BAR_FILL = 2.8, 0.75
SOLID_OVERLAP = 0.85
FARTHEST_INK, FARTHEST_STROKE = 0.19, 0.09
"""From a sign's strokes, and from the ink, as shares of the picture's side."""
MOST_STROKED_FILL = 0.8
THICK_FILL, THICK_SHRINK = 0.42, 0.82

_Stroke = Sequence[tuple[float, float]]
_YS, _XS = (np.mgrid[:SIDE, :SIDE] + 0.5) / SIDE
_SOLIDS = {
    "●": np.hypot(_XS - 0.5, _YS - 0.5) <= 0.51,
    "■": _XS > 0,
    "▲": 2 * abs(_XS - 0.5) <= _YS + 0.04,
    "▼": 2 * abs(_XS - 0.5) <= 1.04 - _YS,
}
# The least and the most width over height.
_ASPECTS = {TICK: (0.65, 1.8), CROSS: (0.6, 1.4), "+": (0.85, 1.2), "±": (0.75, 1.3), "↑": (0.3, 0.8), "↓": (0.3, 0.8)}
_ASPECTS |= {"†": (0.3, 0.7)}


def sign_of(mask: Mask) -> str:
    """Empty if it is none that tables use."""
    rows, columns = np.nonzero(mask)
    if len(rows) < FEWEST_PIXELS:
        return ""
    mask = mask[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    aspect = mask.shape[1] / mask.shape[0]
    if aspect >= BAR_ASPECT:
        return MINUS if mask.mean() >= BAR_FILL else ""
    square = np.array(Image.fromarray(mask.astype(np.float32)).resize((SIDE, SIDE), Image.Resampling.BOX)) >= 0.3
    overlaps = {sign: (square & solid).sum() / (square | solid).sum() for sign, solid in _SOLIDS.items()}
    if max(overlaps.values()) >= SOLID_OVERLAP and 0.8 <= aspect <= 1.4:
        return max(overlaps, key=overlaps.__getitem__)
    if not 0 < square.mean() <= MOST_STROKED_FILL:
        return ""
    # Thick strokes reach farther from their middles.
    slack = FARTHEST_INK * (0.5 + 1.4 * square.mean())
    misfits, inked = [(1.0, "")], np.flatnonzero(square)
    for sign, distances, nearest in _stroked_signs(THICK_SHRINK if square.mean() > THICK_FILL else 1.0):
        if _ASPECTS[sign][0] <= aspect <= _ASPECTS[sign][1]:
            stray_ink = nearest[inked].max() / slack
            if stray_ink < 1:
                misfits.append((max(stray_ink, distances[inked].min(axis=0).max() / FARTHEST_STROKE), sign))
    return min(misfits)[1]


@cache
def _stroked_signs(shrink: float) -> list[tuple[str, Floats, Floats]]:
    """With the distance from each pixel to each point along the strokes, and to the nearest.

    Thick strokes end farther from the edges.
    """
    signs = []
    for sign, strokes in _drawings():
        points = np.concatenate([np.linspace(*ends, 12) for stroke in strokes for ends in pairwise(stroke)])
        xs, ys = 0.5 + shrink * (points.T - 0.5)
        across, down = (_XS[0, :, None] - xs) ** 2, (_YS[:, 0, None] - ys) ** 2
        distances = np.sqrt(across[None] + down[:, None]).reshape(SIDE * SIDE, -1)
        signs.append((sign, distances, distances.min(axis=1)))
    return signs


def _drawings() -> Iterator[tuple[str, Sequence[_Stroke]]]:
    """In a unit square, from its top left."""
    for start, foot, bow in product((0.48, 0.6, 0.72), (0.16, 0.26, 0.37), (0, 0.07)):
        yield TICK, [[(0.05, start), (foot, 0.92), ((foot + 0.95) / 2 - bow, 0.48 - bow), (0.95, 0.06)]]
    for start, foot in ((0.45, 0.37), (0.42, 0.2)):
        yield TICK, [[(0.05, start), (foot, 0.84), (0.95, 0.1)]]
    for left, top, right, bottom in product((0.08, 0.25), (0.07, 0.15), (0.92, 0.74), (0.93, 0.78)):
        yield CROSS, [[(left, top), (right, bottom)], [(0.92, 0.07), (0.5, 0.47), (0.08, 0.93)]]
    yield CROSS, [[(0.28, 0.1), (0.75, 0.8)], [(0.95, 0.05), (0.45, 0.42), (0.06, 0.94)]]
    yield "†", [[(0.05, 0.28), (0.95, 0.28)], [(0.5, 0.03), (0.5, 0.97)]]
    yield "+", [[(0.03, 0.5), (0.97, 0.5)], [(0.5, 0.03), (0.5, 0.97)]]
    for foot in (0.72, 0.95):
        yield "±", [[(0.03, foot / 2), (0.97, foot / 2)], [(0.5, 0.03), (0.5, foot)], [(0.03, 0.95), (0.97, 0.95)]]
    for barb in (0.25, 0.4):
        arrow = [[(0.5, 0.04), (0.5, 0.97)], [(0.05, barb), (0.5, 0.06), (0.95, barb)]]
        yield "↑", arrow
        yield "↓", [[(x, 1 - y) for x, y in stroke] for stroke in arrow]
