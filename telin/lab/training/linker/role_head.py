"""TableLM's role head, and its fitting on the vectors of an encoder that stays as it is."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor
from torch.nn import functional

from telin.errors import TelinError
from telin.io.files.catalogue import shipped_catalogue
from telin.lab.evaluation.cell_labels import Labels
from telin.lab.training.linker.papers import FOLDS, Report, Shelf, fold_of
from telin.lab.training.linker.truth import Truth
from telin.link.glossary import Glossary
from telin.link.propose.frames import ROLES, frame_of
from telin.read.runtime.graphs import in_torch
from telin.read.tuples import ROLES_FILE
from telin.read.tuples.tablelm.checkpoints import new_tablelm
from telin.read.tuples.tablelm.config import read_config
from telin.read.tuples.tablelm.export import FromArrays
from telin.read.tuples.tablelm.extractor import TableLmExtractor
from telin.read.tuples.tablelm.lines import Array
from telin.read.tuples.tablelm.picture import table_picture
from telin.read.tuples.tablelm.roles import Encoded, neighbours, role_logits, tag_roles

_WIDTH, _EPOCHS, _TABLES_A_STEP, _RATE, _DECAY, _DROPOUT = 160, 6, 8, 1.5e-3, 0.05, 0.25
_SCALES = [step / 50 for step in range(10, 61)]
UNKNOWN_ROLE = -100


class Lesson(NamedTuple):
    paper: str
    table: int
    encoded: Encoded
    roles: Array


def untaught(checkpoint: Path, seed: int) -> TableLmExtractor:
    """That TableLM before any training. The trained encoder remembers its papers' roles under any head."""
    torch.manual_seed(seed)
    model, tokenizer = new_tablelm(replace(read_config(checkpoint), vision=False))
    return TableLmExtractor(in_torch(FromArrays(model).eval()), tokenizer)


def lessons_of(shelf: Shelf, names: Sequence[str], labels: Labels, extractor: TableLmExtractor) -> list[Lesson]:
    glossary, lessons = Glossary(shipped_catalogue()), []
    for name in names:
        paper = shelf[name]
        truth = Truth(name, paper, labels, glossary)
        for item in (item for item in paper.tables if item.tuples):
            _, encoded = extractor.from_picture(item.table, table_picture(item.table, None))
            frame = frame_of(item, lambda text: glossary.find(text, prose=False))
            known = {label.cell: role for label in frame.labels if (role := truth.role(frame, label)) is not None}
            if encoded.cells:
                lessons.append(
                    Lesson(
                        name, item.number, encoded, np.array([known.get(cell, UNKNOWN_ROLE) for cell in encoded.cells])
                    )
                )
    return lessons


def new_head(size: int) -> dict[str, torch.nn.Parameter]:
    shapes = {
        "cell": (size, _WIDTH),
        "own": (_WIDTH, _WIDTH),
        "around": (3, _WIDTH, _WIDTH),
        "role": (_WIDTH, len(ROLES)),
    }
    weights = {name: torch.randn(shape) / shape[-2] ** 0.5 / 2 for name, shape in shapes.items()}
    weights |= {
        "cell_bias": torch.zeros(_WIDTH),
        "mixed_bias": torch.zeros(_WIDTH),
        "role_bias": torch.zeros(len(ROLES)),
    }
    return {name: torch.nn.Parameter(weight) for name, weight in weights.items()}


def role_losses(weights: Mapping[str, Tensor], vectors: Tensor, around: Tensor, roles: Tensor) -> Tensor:
    """By cell, and 0 for one whose role is unknown."""
    logits = role_logits(weights, vectors, around, lambda hidden: functional.dropout(hidden, _DROPOUT))
    return functional.cross_entropy(logits, roles, ignore_index=UNKNOWN_ROLE, reduction="none")


def fit_head(tables: Sequence[tuple[Encoded, Array]], seed: int) -> dict[str, Array]:
    """From each table's texts and their roles."""
    taught = [
        tuple(map(torch.from_numpy, (encoded.vectors, neighbours(encoded.cells), roles)))
        for encoded, roles in tables
        if (roles != UNKNOWN_ROLE).any()
    ]
    if not taught:
        raise TelinError("No labelled number is printed in these papers, so there is nothing to learn from")
    torch.manual_seed(seed)
    weights = new_head(taught[0][0].shape[1])
    optimiser = torch.optim.AdamW(list(weights.values()), _RATE, weight_decay=_DECAY)
    starts, rng = range(0, len(taught), _TABLES_A_STEP), random.Random(seed)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, _EPOCHS * len(starts))
    for _ in range(_EPOCHS):
        rng.shuffle(taught)
        for start in starts:
            vectors, around, roles = zip(*taught[start : start + _TABLES_A_STEP], strict=True)
            apart = torch.stack([torch.block_diag(*(one[side] for one in around)) for side in range(3)])
            shares = torch.cat([torch.full((len(one),), len(one) ** -0.5) for one in roles])
            losses = role_losses(weights, torch.cat(vectors), apart, torch.cat(roles))
            # A table of sixty games must not teach sixty times as much.
            loss = (losses * shares).sum() / shares.sum()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def calibrated(head: dict[str, Array], held_out: Sequence[tuple[Encoded, Array]]) -> dict[str, Array]:
    """As sure as it is right on tables that neither it nor the encoder has seen."""
    logits = np.concatenate([role_logits(head, one.vectors, neighbours(one.cells)) for one, _ in held_out if one.cells])
    roles = torch.from_numpy(np.concatenate([roles for one, roles in held_out if one.cells]))
    scale = min(_SCALES, key=lambda scale: functional.cross_entropy(scale * torch.from_numpy(logits), roles).item())
    return head | {name: scale * head[name] for name in ("role", "role_bias")}


def write_head(head: dict[str, Array], checkpoint: Path) -> None:
    path = checkpoint / ROLES_FILE
    try:
        path.write_bytes(save(head))
    except OSError as error:
        raise TelinError(f"{path}: cannot be written: {error.strerror}") from error


def tag_out_of_fold(shelf: Shelf, lessons: Sequence[Lesson], seed: int, report: Report) -> None:
    """Each paper gets its roles from a head that has not seen it, as a user's paper does."""
    heads = [
        fit_head([(one.encoded, one.roles) for one in lessons if fold_of(one.paper) != fold], seed)
        for fold in range(FOLDS)
    ]
    tagged = {(one.paper, one.table): tag_roles(heads[fold_of(one.paper)], one.encoded) for one in lessons}
    for name in dict.fromkeys(one.paper for one in lessons):
        paper = shelf[name]
        shelf[name] = replace(
            paper, tables=tuple(replace(item, roles=tagged.get((name, item.number), ())) for item in paper.tables)
        )
    right = [
        np.argmax(cell.distribution) == role
        for one in lessons
        for cell, role in zip(tagged[one.paper, one.table], one.roles, strict=True)
        if role != UNKNOWN_ROLE
    ]
    report(f"TableLM's role head, cross-validated: {100 * np.mean(right):.1f}% of {len(right)} heads and labels")
