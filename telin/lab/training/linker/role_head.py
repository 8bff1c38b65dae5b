"""TableLM's role head, fitted on the encoder's vectors. The encoder itself stays as it is."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import save

from telin.errors import TelinError
from telin.io.files.catalogue import shipped_catalogue
from telin.lab.evaluation.cell_labels import Labels
from telin.lab.training.linker.papers import FOLDS, Report, Shelf, fold_of
from telin.lab.training.linker.truth import Truth
from telin.link.glossary import Glossary
from telin.link.propose.frames import ROLES, frame_of
from telin.read.runtime.runtime import DEFAULT_RUNTIME
from telin.read.tuples import ROLES_FILE
from telin.read.tuples.tablelm.extractor import load_extractor
from telin.read.tuples.tablelm.lines import Array
from telin.read.tuples.tablelm.picture import table_picture
from telin.read.tuples.tablelm.roles import Encoded, role_logits, tag_roles

_WIDTH, _EPOCHS, _TABLES_A_STEP, _RATE, _DECAY, _DROPOUT = 160, 6, 8, 1.5e-3, 0.05, 0.25
_UNKNOWN = -100


class Lesson(NamedTuple):
    paper: str
    table: int
    encoded: Encoded
    roles: Array


def lessons_of(shelf: Shelf, names: Sequence[str], labels: Labels, checkpoint: Path) -> list[Lesson]:
    extractor, glossary, lessons = load_extractor(checkpoint, DEFAULT_RUNTIME), Glossary(shipped_catalogue()), []
    for name in names:
        paper = shelf[name]
        truth = Truth(name, paper, labels, glossary)
        for item in (item for item in paper.tables if item.tuples):
            _, encoded = extractor.from_picture(item.table, table_picture(item.table, None))
            frame = frame_of(item, lambda text: glossary.find(text, prose=False))
            known = {label.cell: role for label in frame.labels if (role := truth.role(frame, label)) is not None}
            if encoded.cells:
                lessons.append(
                    Lesson(name, item.number, encoded, np.array([known.get(cell, _UNKNOWN) for cell in encoded.cells]))
                )
    return lessons


def fit_head(lessons: Sequence[Lesson], seed: int) -> dict[str, Array]:
    taught = [
        tuple(map(torch.from_numpy, (one.encoded.vectors, one.encoded.neighbours, one.roles)))
        for one in lessons
        if (one.roles != _UNKNOWN).any()
    ]
    if not taught:
        raise TelinError("No labelled number is printed in these papers, so there is nothing to learn from")
    torch.manual_seed(seed)
    shapes = {
        "cell": (taught[0][0].shape[1], _WIDTH),
        "own": (_WIDTH, _WIDTH),
        "around": (3, _WIDTH, _WIDTH),
        "role": (_WIDTH, len(ROLES)),
    }
    weights = {name: (torch.randn(shape) / shape[-2] ** 0.5 / 2).requires_grad_() for name, shape in shapes.items()}
    weights |= {
        f"{name}_bias": torch.zeros(size, requires_grad=True)
        for name, size in (("cell", _WIDTH), ("mixed", _WIDTH), ("role", len(ROLES)))
    }
    optimiser = torch.optim.AdamW(list(weights.values()), _RATE, weight_decay=_DECAY)
    starts, rng = range(0, len(taught), _TABLES_A_STEP), random.Random(seed)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, _EPOCHS * len(starts))
    for _ in range(_EPOCHS):
        rng.shuffle(taught)
        for start in starts:
            vectors, neighbours, roles = zip(*taught[start : start + _TABLES_A_STEP], strict=True)
            apart = torch.stack([torch.block_diag(*(one[side] for one in neighbours)) for side in range(3)])
            logits = role_logits(
                weights, torch.cat(vectors), apart, lambda hidden: torch.nn.functional.dropout(hidden, _DROPOUT)
            )
            # A table of sixty games must not teach sixty times as much.
            shares = torch.cat([torch.full((len(one),), len(one) ** -0.5) for one in roles])
            loss = (
                torch.nn.functional.cross_entropy(logits, torch.cat(roles), reduction="none") * shares
            ).sum() / shares.sum()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def write_head(lessons: Sequence[Lesson], checkpoint: Path, seed: int) -> None:
    head, path = fit_head(lessons, seed), checkpoint / ROLES_FILE
    try:
        path.write_bytes(save(head))
    except OSError as error:
        raise TelinError(f"{path}: cannot be written: {error.strerror}") from error


def tag_out_of_fold(shelf: Shelf, lessons: Sequence[Lesson], seed: int, report: Report) -> None:
    """Each paper gets its roles from a head that has not seen it, as a user's paper does."""
    heads = [fit_head([one for one in lessons if fold_of(one.paper) != fold], seed) for fold in range(FOLDS)]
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
        if role != _UNKNOWN
    ]
    report(f"TableLM's role head, cross-validated: {100 * np.mean(right):.1f}% of {len(right)} heads and labels")
