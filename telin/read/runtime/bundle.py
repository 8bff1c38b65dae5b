"""A model that is ready to run: its graphs, the files that hold their weights, and its tokenizer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from tokenizers import Tokenizer

from telin.errors import TelinError, cause
from telin.read.runtime.runtime import Graph, Runtime
from telin.read.runtime.weights import WEIGHTS_FILE, initializers, mapped_tensors

MANIFEST_FILE, TOKENIZER_FILE = "graphs.json", "tokenizer.json"


@dataclass(frozen=True)
class Manifest:
    weights: dict[str, list[str]]
    """By graph file, the names of those that it takes."""
    truncation: dict[str, Any] | None = None
    padding: dict[str, Any] | None = None
    special_tokens: dict[str, int] = field(default_factory=dict)


def graph_file(name: str, precision: str) -> str:
    return f"{name}.{precision}.onnx"


@dataclass(frozen=True)
class Bundle:
    graphs: Path
    sources: Sequence[Path]
    """Folders with weights. An earlier one overrides a later, and the last has the tokenizer."""

    @cached_property
    def manifest(self) -> Manifest:
        return msgspec.json.decode((self.graphs / MANIFEST_FILE).read_bytes(), type=Manifest)

    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.sources[-1] / TOKENIZER_FILE))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        if self.manifest.truncation:
            tokenizer.enable_truncation(**self.manifest.truncation)
        if self.manifest.padding:
            tokenizer.enable_padding(**self.manifest.padding)
        return tokenizer

    def graph(self, name: str, runtime: Runtime) -> Graph:
        file = graph_file(name, runtime.precision)
        files = [mapped_tensors(folder / WEIGHTS_FILE) for folder in reversed(self.sources)]
        tensors = {key: tensor for one in files for key, tensor in one.items()}
        try:
            return runtime.load(self.graphs / file, dict(initializers(tensors, self.manifest.weights[file])))
        except KeyError as error:
            raise TelinError(f"{self.sources[0]}: not a whole checkpoint: {error} is missing") from error
        except Exception as error:  # ONNX Runtime's errors share no narrower class.
            raise TelinError(f"{self.sources[0]}: the checkpoint cannot be loaded: {cause(error)}") from error
