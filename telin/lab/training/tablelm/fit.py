"""One phase of training, which goes on from where an interrupted one stopped."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import get_linear_schedule_with_warmup

from telin.lab.training.layout.muon import Muon

_WARM_UP = 0.04
_CHECKPOINTS = 8


@dataclass(frozen=True, slots=True)
class Phase:
    name: str
    steps: int
    seed: int
    losses: Callable[[int, random.Random], Iterable[Tensor]]
    """Those of the step with this number, whose gradients are added up."""
    rates: dict[str, float]
    """By a part of a weight's name. The first that fits counts, and a weight that none fits is left alone."""
    muon_part: str = ""
    muon_rate: float = 0.0
    """For the matrices of that part, which starts from nothing."""

    def rate(self, name: str) -> float:
        return next((rate for part, rate in self.rates.items() if part in name), 0.0)


def fit(module: nn.Module, phase: Phase, state_file: Path, report: Callable[[str], None]) -> None:
    trained = {name: weight for name, weight in module.named_parameters() if weight.requires_grad and phase.rate(name)}
    optimisers = _optimisers(trained, phase)
    schedules = [get_linear_schedule_with_warmup(one, int(_WARM_UP * phase.steps), phase.steps) for one in optimisers]
    parts: list[Any] = [*optimisers, *schedules]
    done = 0
    if state_file.is_file():
        state = torch.load(state_file, weights_only=True)
        module.load_state_dict(state["weights"], strict=False)
        for part, saved in zip(parts, state["parts"], strict=True):
            part.load_state_dict(saved)
        done = state["steps"]
    # Once a pair is learned its gradients are tiny, and the processor is slow with such numbers.
    torch.set_flush_denormal(True)
    module.train()
    recent = []
    for step in range(done + 1, phase.steps + 1):
        rng = random.Random(f"{phase.name}-{phase.seed}-{step}")
        torch.manual_seed(rng.getrandbits(32))
        for loss in phase.losses(step, rng):
            torch.autograd.backward(loss)
            recent.append(loss.item())
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0, foreach=True)
        for part in parts:
            part.step()
        module.zero_grad()
        if step % max(100, phase.steps // _CHECKPOINTS) == 0 or step == phase.steps:
            state = {"weights": trained, "parts": [part.state_dict() for part in parts], "steps": step}
            torch.save(state, state_file.with_suffix(".part"))
            state_file.with_suffix(".part").replace(state_file)
            report(f"{phase.name}, step {step} of {phase.steps}: loss {sum(recent) / len(recent):.3f}")
            recent = []
    torch.set_flush_denormal(False)


def _optimisers(weights: dict[str, nn.Parameter], phase: Phase) -> list[torch.optim.Optimizer]:
    matrices, groups = [], defaultdict(list)
    for name, weight in weights.items():
        if phase.muon_rate and phase.muon_part in name and weight.dim() == 2 and min(weight.shape) > 8:
            matrices.append(weight)
        else:
            groups[phase.rate(name)].append(weight)
    rated = [{"params": group, "lr": rate} for rate, group in groups.items()]
    adam = torch.optim.AdamW(rated, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    return [adam, Muon(matrices, phase.muon_rate, momentum=0.9, weight_decay=0.05)] if matrices else [adam]
