"""The learned splitter: a small network for each kind of choice, run with numpy alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from telin.errors import TelinError
from telin.read.tables.evidence import Array, Evidence, as_matrix
from telin.read.tables.splitting import Choice, Question

WEIGHTS_FILE = "splitter.safetensors"
LAYERS = 3


@dataclass(frozen=True, slots=True)
class Network:
    inputs: tuple[str, ...]
    weights: tuple[Array, ...]
    biases: tuple[Array, ...]

    def __call__(self, evidence: Evidence) -> Array:
        if tuple(evidence) != self.inputs:
            raise TelinError("the splitter's weights were trained by another version: run `telin train splitter`")
        values = as_matrix(evidence)
        for weight, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            values = values @ weight
            values += bias
            np.maximum(values, 0, out=values)
        return np.asarray(values @ self.weights[-1] + self.biases[-1])[:, 0]


@dataclass(frozen=True, slots=True)
class LearnedSplitter:
    networks: Mapping[Choice, Network]

    def score(self, question: Question) -> Array:
        return self.networks[question.choice](question.evidence)


def save_networks(networks: Mapping[Choice, Network], path: Path) -> None:
    tensors = {}
    for choice, network in networks.items():
        for layer in range(LAYERS):
            tensors[f"{choice}.{layer}.weight"] = np.ascontiguousarray(network.weights[layer])
            tensors[f"{choice}.{layer}.bias"] = network.biases[layer]
    save_file(tensors, path, metadata={choice.value: ",".join(network.inputs) for choice, network in networks.items()})


def load_networks(path: Path) -> dict[Choice, Network]:
    try:
        with safe_open(path, framework="numpy") as file:
            return {
                choice: Network(
                    tuple((file.metadata() or {})[choice].split(",")),
                    tuple(file.get_tensor(f"{choice}.{layer}.weight") for layer in range(LAYERS)),
                    tuple(file.get_tensor(f"{choice}.{layer}.bias") for layer in range(LAYERS)),
                )
                for choice in Choice
            }
    except (OSError, KeyError, SafetensorError) as error:
        raise TelinError(f"{path}: not the weights of a splitter ({error})") from error
