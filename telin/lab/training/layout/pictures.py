"""Invented plots, diagrams and photographs to fill figures with."""

import random
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

PICTURE_KINDS = ("plot", "diagram", "photo")
PICTURES_OF_A_KIND = 120
_WORDS = ("Encoder", "conv 3x3", "LSTM", "softmax", "Input", "x", "h", "Attention", "loss", "Epoch", "FC", "Accuracy")


def draw_pictures(folder: Path, seed: int) -> None:
    """Write `plot-0.jpg`, `diagram-0.jpg`, `photo-0.jpg` and so on, where they are missing."""
    folder.mkdir(parents=True, exist_ok=True)
    for kind, draw in zip(PICTURE_KINDS, (_plot, _diagram, _photo), strict=True):
        for number in range(PICTURES_OF_A_KIND):
            path = folder / f"{kind}-{number}.jpg"
            if not path.exists():
                draw(random.Random(f"{seed} {path.name}"), path)


def _plot(rng: random.Random, path: Path) -> None:
    width = rng.uniform(3, 6)
    figure = Figure(figsize=(width, width * rng.uniform(0.5, 0.9)))
    figure.subplots_adjust(left=0.6 / width, bottom=0.8 / width, right=0.98, top=0.9)
    axes = figure.add_subplot()
    _plot_data(axes, rng)
    axes.set(xlabel=rng.choice(_WORDS), ylabel=rng.choice(_WORDS), title=rng.choice(["", rng.choice(_WORDS)]))
    axes.grid(rng.random() < 0.4)
    axes.set_facecolor(rng.choice(["white", "white", "white", "#eaeaf2"]))
    axes.spines[["top", "right"]].set_visible(rng.random() < 0.75)
    figure.savefig(path, dpi=80)


def _plot_data(axes: Axes, rng: random.Random) -> None:
    noise = np.random.default_rng(rng.getrandbits(32))
    kind = rng.choice(["lines", "lines", "lines", "bars", "bars", "scatter", "heat"])
    if kind == "heat":
        size = rng.randint(5, 25)
        axes.imshow(noise.random((size, size)) ** 4 + np.eye(size), cmap=rng.choice(["Blues", "viridis", "gray"]))
        return
    series, steps = rng.randint(1, 5), np.arange(rng.choice([5, 8, 12, 60]))
    for number in range(series):
        values = np.log1p(steps) * rng.uniform(-1, 3) + noise.normal(4, rng.uniform(0.02, 0.4), len(steps))
        label = rng.choice(_WORDS)
        if kind == "lines":
            axes.plot(values, rng.choice(["-", "-", "--", "o-", "^:"]), label=label, linewidth=rng.uniform(0.7, 2))
        elif kind == "bars":
            axes.bar(steps + number / (series + 1), abs(values), 1 / (series + 1), label=label)
        else:
            xs, ys = noise.normal(noise.normal(0, 2, 2), 1, (80, 2)).T
            axes.scatter(xs, ys, s=6, label=label)
    if rng.random() < 0.7:
        axes.legend(loc=rng.randint(1, 4))


def _diagram(rng: random.Random, path: Path) -> None:
    columns, rows = rng.randint(3, 10), rng.randint(2, 6)
    step_x, step_y = rng.randint(60, 100), rng.randint(45, 90)
    image = Image.new("RGB", (columns * step_x, rows * step_y), "white")
    canvas = ImageDraw.Draw(image)
    font = ImageFont.load_default(rng.randint(10, 15))
    palette = [(rng.randint(110, 255), rng.randint(110, 255), rng.randint(110, 255)) for _ in range(rng.randint(0, 4))]
    places = [((col + 0.5) * step_x, (row + 0.5) * step_y) for col in range(columns) for row in range(rows)]
    nodes = sorted(rng.sample(places, max(4, int(len(places) * rng.uniform(0.4, 1)))))
    if rng.random() < 0.35:
        panel = (1, 1, image.width * rng.choice([0.5, 1]) - 2, image.height - 2)
        canvas.rounded_rectangle(panel, rng.choice([0, 15]), rng.choice(["white", "#eeeeee", "#fff4dd"]), "gray", 2)
    for index, node in enumerate(nodes[:-1]):
        for _ in range(rng.randint(1, 2)):
            x, y = rng.choice(nodes[index + 1 : index + rows + 2])
            canvas.line([node, (x, y)] if columns % 2 else [node, (x, node[1]), (x, y)], "black", rng.randint(1, 2))
    for x, y in nodes:
        half_width, half_height = step_x * rng.choice([0.15, 0.4, 0.4]), step_y * rng.choice([0.2, 0.2, 0.42])
        outline = (x - half_width, y - half_height, x + half_width, y + half_height)
        fill = rng.choice([*palette, (255, 255, 255)])
        if rng.random() < 0.08:
            image.paste(_texture(rng, (int(2 * half_width), int(2 * half_height))), (int(outline[0]), int(outline[1])))
            continue
        radius = int(rng.choice([0, 0, 0.3, 0.8]) * min(half_width, half_height))
        canvas.rounded_rectangle(outline, radius, fill, rng.choice([(0, 0, 0), (0, 0, 0), fill]))
        canvas.text((x, y), rng.choice(_WORDS)[: int(half_width / 4)], "black", font, "mm")
    image.save(path, quality=90)


def _photo(rng: random.Random, path: Path) -> None:
    _texture(rng, (160, 120)).save(path)


def _texture(rng: random.Random, size: tuple[int, int]) -> Image.Image:
    """Noise at several scales, which at a page's resolution passes for a photograph or a mask."""
    noise = np.random.default_rng(rng.getrandbits(32))
    pixels = np.full((size[1], size[0], 3), rng.uniform(40, 190))
    for cells in (2, 4, 9, 20, 50):
        octave = noise.normal(128, 35, (cells, cells, 1)) + noise.normal(0, 14, (cells, cells, 3))
        enlarged = Image.fromarray(octave.clip(0, 255).astype(np.uint8)).resize(size, Image.Resampling.BICUBIC)
        pixels += (np.asarray(enlarged) - 128.0) * 1.5 / cells**0.3
    if rng.random() < 0.2:
        pixels = (pixels > pixels.mean() + 15) * rng.uniform(130, 255)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
