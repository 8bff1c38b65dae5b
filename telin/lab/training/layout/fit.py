"""The training loop, around the network, loss and weight averaging of ultralytics.

Its own trainer is not used: that one pads each page to a square, steps the learning rate only between epochs,
and downloads a font. On a CPU a run is only a few epochs long.
"""

import logging
import random
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch

from telin.errors import TelinError
from telin.lab.training.layout.batches import BATCH_SIZE, CLASSES, batches
from telin.lab.training.layout.muon import Muon
from telin.lab.training.layout.pages import LabelledPage
from telin.read.layout.offline_ultralytics import import_ultralytics

_NETWORK = Path(__file__).with_name("network.yaml")
_LOSS_WEIGHTS = SimpleNamespace(box=7.5, cls=1.0, dfl=1.5)
_MUON_RATE, _ADAM_RATE = 0.02, 0.004
_WARM_UP_STEPS = 30
_DECAY_FROM = 0.35
_CHECKPOINT_SECONDS = 60

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class _Progress:
    steps: int = 0
    seconds: float = 0.0


def fit(
    typeset: Sequence[LabelledPage], real: Sequence[LabelledPage], checkpoint: Path, minutes: float, seed: int
) -> Any:
    """The network after `minutes` of training in all, counting those that the checkpoint has had."""
    torch.manual_seed(seed)
    network = new_network().to(memory_format=torch.channels_last).train()
    average = import_ultralytics("utils.torch_utils").ModelEMA(network, decay=0.99, tau=200)
    muon, adam = _optimisers(network)
    parts = {"network": network, "average": average.ema, "muon": muon, "adam": adam}
    progress = _restore(checkpoint, parts) if checkpoint.exists() else _Progress()
    average.updates = progress.steps

    stream = batches(typeset, real, random.Random(f"{seed} {progress.steps}"))
    started, saved, losses = time.monotonic() - progress.seconds, progress.seconds, []
    while progress.seconds < minutes * 60:
        pace = learning_pace(progress.steps, progress.seconds / (minutes * 60))
        muon.param_groups[0]["lr"], adam.param_groups[0]["lr"] = pace * _MUON_RATE, pace * _ADAM_RATE
        loss = network(next(stream))[0] / BATCH_SIZE
        loss.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 10, error_if_nonfinite=True)
        muon.step()
        adam.step()
        network.zero_grad()
        average.update(network)
        losses.append(loss.detach())
        progress = _Progress(progress.steps + 1, time.monotonic() - started)
        if progress.seconds >= min(saved + _CHECKPOINT_SECONDS, minutes * 60):
            _save(checkpoint, parts, progress)
            message = "%.1f min, %d pages seen; loss of boxes %.3f, classes %.3f, edges %.3f"
            logger.info(message, progress.seconds / 60, progress.steps * BATCH_SIZE, *torch.stack(losses).mean(0))
            saved, losses = progress.seconds, []
    return average.ema


def new_network() -> Any:
    convolution = import_ultralytics("nn.modules").Conv
    usual_activation = convolution.default_act
    network = import_ultralytics("nn.tasks").DetectionModel(str(_NETWORK), nc=len(CLASSES), verbose=False)
    # Building a network makes its activation the default of the process.
    convolution.default_act = usual_activation
    network.names = {index: kind.value for index, kind in enumerate(CLASSES)}
    network.args = _LOSS_WEIGHTS
    return network


def learning_pace(steps: int, share_done: float) -> float:
    """The share of the full learning rate: a short rise, a plateau, and a straight fall to the end."""
    return min(1.0, (steps + 1) / _WARM_UP_STEPS, (1 - share_done) / (1 - _DECAY_FROM))


def _optimisers(network: torch.nn.Module) -> tuple[Muon, torch.optim.AdamW]:
    """Muon takes the kernels that a batch norm follows and that mix channels; Adam takes the rest."""
    kernels: list[torch.Tensor] = []
    rest: list[torch.Tensor] = []
    for name, weights in network.named_parameters():
        if weights.requires_grad:
            (kernels if name.endswith(".conv.weight") and weights.shape[1] > 1 else rest).append(weights)
    return (
        Muon(kernels, lr=_MUON_RATE, momentum=0.9, weight_decay=0.03),
        torch.optim.AdamW(rest, lr=_ADAM_RATE, betas=(0.9, 0.99), weight_decay=0),
    )


def _save(checkpoint: Path, parts: dict[str, Any], progress: _Progress) -> None:
    partial = checkpoint.with_suffix(".partial")
    torch.save({name: part.state_dict() for name, part in parts.items()} | {"progress": asdict(progress)}, partial)
    partial.replace(checkpoint)


def _restore(checkpoint: Path, parts: dict[str, Any]) -> _Progress:
    try:
        state = torch.load(checkpoint, weights_only=True)
        for name, part in parts.items():
            part.load_state_dict(state[name])
        return _Progress(**state["progress"])
    except Exception as error:  # A damaged file fails in the unpickler in many ways.
        raise TelinError(f"{checkpoint}: cannot resume from this checkpoint; delete it to start again") from error
