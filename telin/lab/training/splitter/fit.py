"""One network for one kind of choice."""

import math
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from telin.lab.training.splitter.examples import Examples
from telin.read.tables.evidence import Array
from telin.read.tables.learned import Network

MEMBERS, HIDDEN_SIZES = 4, (96, 32)
"""Small networks err in different places, so the mean of several is right more often than one of their joint size."""
GROUPS_IN_A_STEP = 128
FEWEST_STEPS_AN_EPOCH = 40
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.05
EVIDENCE_NOISE = 0.1
"""In standard deviations. Real tables are less regular than typeset ones, so no measurement may be trusted exactly."""


class _Members(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        widths = (inputs, *HIDDEN_SIZES, 1)
        self.weights = nn.ParameterList(_initial(before, before, after) for before, after in pairwise(widths))
        self.biases = nn.ParameterList(_initial(before, 1, after) for before, after in pairwise(widths))

    def forward(self, evidence: torch.Tensor) -> torch.Tensor:
        """By member and option."""
        values = evidence
        for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            values = (values.relu() if layer else values) @ weight + bias
        return values[..., 0]

    def as_one(self) -> tuple[list[Array], list[Array]]:
        """The weights and biases of one network that gives their mean."""
        first, second, last = self.weights
        weights = torch.cat(list(first), dim=1), torch.block_diag(*second), torch.cat(list(last)) / MEMBERS
        biases = self.biases[0].flatten(), self.biases[1].flatten(), self.biases[2].mean().reshape(1)
        return [one.detach().numpy().copy() for one in weights], [one.detach().numpy().copy() for one in biases]


def _initial(inputs: int, *shape: int) -> torch.Tensor:
    return (2 * torch.rand(MEMBERS, *shape) - 1) / math.sqrt(inputs)


def fit_network(examples: Examples, epochs: int, seed: int, *, spans: bool) -> Network:
    torch.manual_seed(seed)
    mean, deviation = examples.evidence.mean(axis=0), np.maximum(examples.evidence.std(axis=0), 0.2)
    evidence, right = torch.from_numpy((examples.evidence - mean) / deviation), torch.from_numpy(examples.right)
    starts = torch.from_numpy(examples.groups)
    sizes = torch.diff(starts, append=torch.tensor([len(evidence)]))
    model = _Members(evidence.shape[1])
    steps = max(math.ceil(len(starts) / (GROUPS_IN_A_STEP * (1 if spans else 4))), FEWEST_STEPS_AN_EPOCH)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=epochs * steps)
    # Once a gap is learned its gradients are tiny, and the processor is slow with such numbers.
    torch.set_flush_denormal(True)
    for _ in range(epochs):
        for groups in torch.randperm(len(starts)).chunk(steps):
            group, option = (torch.arange(int(sizes[groups].max())) < sizes[groups, None]).nonzero(as_tuple=True)
            rows = starts[groups][group] + option
            noise = EVIDENCE_NOISE * torch.randn(len(groups), evidence.shape[1])[group]
            scores = model(evidence[rows] + noise)
            loss = _span_loss(scores, group, option) if spans else _gap_loss(scores, right[rows])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    torch.set_flush_denormal(False)
    weights, biases = model.as_one()
    # The first layer takes over the standardising.
    biases[0] -= (mean / deviation) @ weights[0]
    weights[0] /= deviation[:, None]
    return Network(examples.names, tuple(weights), tuple(biases))


def _gap_loss(scores: torch.Tensor, separators: torch.Tensor) -> torch.Tensor:
    return nn.functional.binary_cross_entropy_with_logits(scores, separators.float().expand_as(scores))


def _span_loss(scores: torch.Tensor, group: torch.Tensor, option: torch.Tensor) -> torch.Tensor:
    """A softmax over each block's spans, of which the first is the true one."""
    table = torch.full((int(group.max()) + 1, int(option.max()) + 1, MEMBERS), -math.inf)
    return -table.index_put((group, option), scores.T).log_softmax(dim=1)[:, 0].mean()
