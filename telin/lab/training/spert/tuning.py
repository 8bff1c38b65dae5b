"""A trained SpERT, taught a little more."""

import random
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from telin.lab.corpora import LabelledSentence
from telin.lab.training.spert.loss import Example, joint_loss
from telin.lab.training.spert.schedule import batches
from telin.read.entities.spert.checkpoints import load_spert, save_spert
from telin.read.entities.tagger import entity_type
from telin.records import EntityType

_RATE = 4e-5


def tune_spert(start: Path, out: Path, sentences: Sequence[LabelledSentence], seed: int) -> None:
    """One pass over sentences whose types are `EntityType`s. `out` is replaced only by a whole model."""
    model, tokenizer = load_spert(start)
    names: dict[str, str] = {entity_type(name): name for name in reversed(model.config.entity_types)}
    names.pop(EntityType.OTHER, None)
    examples = [
        Example(
            replace(
                one, entities=tuple((first, stop, names[kind]) for first, stop, kind in one.entities if kind in names)
            ),
            frozenset(names.values()),
            labels_relations=False,
        )
        for one in sentences
    ]
    rng = random.Random(seed)
    torch.manual_seed(seed)
    optimiser = torch.optim.AdamW([weight for weight in model.parameters() if weight.requires_grad], _RATE)
    model.train()
    for batch in batches(examples, rng):
        joint_loss(model, tokenizer, batch, rng).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
    partial = out.with_name(f".{out.name}.part")
    save_spert(model, partial)
    if out.is_dir():
        for path in partial.iterdir():
            path.replace(out / path.name)
        shutil.rmtree(partial)
    else:
        partial.replace(out)
