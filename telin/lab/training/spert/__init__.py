"""Train SpERT on several corpora at once."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from transformers import get_linear_schedule_with_warmup

from telin.errors import TelinError
from telin.lab.corpora import Corpus
from telin.lab.evaluation.spert import score_spert
from telin.lab.training.spert.loss import joint_loss
from telin.lab.training.spert.schedule import plan_epochs
from telin.read.entities.spert.checkpoints import (
    SCIERC_ENTITIES,
    SCIERC_RELATIONS,
    SCIERC_SYMMETRIC,
    new_spert,
    save_spert,
)
from telin.read.entities.spert.config import SpertConfig
from telin.read.entities.spert.export import as_network
from telin.read.entities.spert.model import Spert, fast_precision

_HEAD_RATE = 1e-3
_WARM_UP = 0.06
_STATE_FILE = "training-state.pt"


def train_spert(
    main: Sequence[Corpus],
    auxiliary: Sequence[Corpus],
    validation: Corpus | None,
    out: Path,
    *,
    encoder: str,
    epochs: int,
    rate: float,
    seed: int,
    report: Callable[[str], None],
) -> None:
    """Write the model to `out` after each epoch. The same call goes on from where an interrupted one stopped."""
    corpora = [*main, *auxiliary]
    entities = {kind for corpus in corpora for kind in corpus.entity_types}
    relations = {kind for corpus in corpora for kind in corpus.relation_types}
    config = SpertConfig(
        str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder,
        _ordered(entities, SCIERC_ENTITIES),
        _ordered(relations, SCIERC_RELATIONS),
        SCIERC_SYMMETRIC,
    )
    torch.manual_seed(seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    model, tokenizer = new_spert(config)
    model.to(device)
    plan = plan_epochs(main, auxiliary, epochs, random.Random(seed))
    steps = sum(map(len, plan))
    optimiser = _optimiser(model, rate)
    schedule = get_linear_schedule_with_warmup(optimiser, int(_WARM_UP * steps), steps)
    parts = {"model": model, "optimiser": optimiser, "schedule": schedule}

    call, done, state_file = repr((config, steps, rate, seed)), 0, out / _STATE_FILE
    if state_file.is_file():
        state = torch.load(state_file, map_location=device, weights_only=True)
        if state["call"] != call:
            raise TelinError(f"{state_file}: left by a training with other options; repeat those, or delete it")
        for name, part in parts.items():
            part.load_state_dict(state[name])
        done = state["epochs"]

    for epoch in range(done, epochs):
        model.train()
        torch.manual_seed(seed + epoch)
        rng, total = random.Random(seed + epoch), 0.0
        for examples in plan[epoch]:
            with fast_precision(device):
                loss = joint_loss(model, tokenizer, examples, rng)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            total += loss.item()
        save_spert(model, out)
        state = {name: part.state_dict() for name, part in parts.items()} | {"call": call, "epochs": epoch + 1}
        torch.save(state, state_file.with_suffix(".part"))
        state_file.with_suffix(".part").replace(state_file)
        scores = score_spert(as_network(model, tokenizer), validation) if validation else {}
        figures = "".join(f", {level} F1 {score.f1:.1f}" for level, score in scores.items())
        report(f"epoch {epoch + 1} of {epochs}: loss {total / len(plan[epoch]):.2f}{figures}")
    state_file.unlink(missing_ok=True)


def _ordered(labelled: set[str], usual: Sequence[str]) -> tuple[str, ...]:
    """Only what some corpus labels: the masked loss would never teach the model not to find the rest."""
    return (*(kind for kind in usual if kind in labelled), *sorted(labelled.difference(usual)))


def _optimiser(model: Spert, rate: float) -> torch.optim.AdamW:
    trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    groups = [
        {"params": [weight for name, weight in trained.items() if name.startswith("bert.")], "lr": rate},
        {"params": [weight for name, weight in trained.items() if not name.startswith("bert.")], "lr": _HEAD_RATE},
    ]
    return torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
