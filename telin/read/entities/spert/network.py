"""SpERT as functions of arrays, with no need of torch."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
from tokenizers import Tokenizer

from telin.read.entities.spert.config import CONFIG_FILE, SpertConfig, spert_sources
from telin.read.runtime.cache import TOKENIZER_FILE, exported
from telin.read.runtime.runtime import DEFAULT_RUNTIME, Graph, Runtime

SPANS_FILE, PAIRS_FILE = "spans.onnx", "pairs.onnx"
_EXPORT_CODE = ("batches.py", "checkpoints.py", "export.py", "model.py")


@dataclass(frozen=True)
class Network:
    config: SpertConfig
    tokenizer: Tokenizer
    spans: Graph
    """From a batch and its candidates, each candidate's probabilities and the pooled spans."""
    pairs: Graph | None
    """From the pooled spans and pairs of them, each relation's probability. None if the model knows no relation."""


def load_network(checkpoint: Path, runtime: Runtime = DEFAULT_RUNTIME) -> Network:
    runtime.require_device()
    sources = [*spert_sources(checkpoint), *map(Path(__file__).with_name, _EXPORT_CODE)]
    folder = exported("telin.read.entities.spert.export", checkpoint, runtime.precision, sources)
    config = msgspec.json.decode((folder / CONFIG_FILE).read_bytes(), type=SpertConfig)
    pairs = runtime.load(folder / PAIRS_FILE) if config.relation_types else None
    return Network(config, Tokenizer.from_file(str(folder / TOKENIZER_FILE)), runtime.load(folder / SPANS_FILE), pairs)
