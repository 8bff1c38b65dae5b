"""SpERT as functions of arrays, with no need of torch."""

from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from telin.read.entities.spert.config import SpertConfig, read_config, spert_sources
from telin.read.runtime.bundle import Bundle
from telin.read.runtime.cache import exported
from telin.read.runtime.hub import encoder_folder
from telin.read.runtime.runtime import DEFAULT_RUNTIME, Graph, Runtime
from telin.read.runtime.shipped import shipped_model

SPANS, PAIRS = "spans", "pairs"
_EXPORT_CODE = ("batches.py", "checkpoints.py", "export.py", "model.py")


@dataclass(frozen=True)
class Network:
    config: SpertConfig
    tokenizer: Tokenizer
    spans: Graph
    """From a batch and its candidates, each candidate's probabilities and the pooled spans."""
    pairs: Graph | None
    """From the pooled spans and pairs of them, each relation's probability. None if no relation is known or wanted."""


def load_network(checkpoint: Path, runtime: Runtime = DEFAULT_RUNTIME, *, relations: bool = True) -> Network:
    runtime.require_device()
    config, shipped = read_config(checkpoint), shipped_model("spert")
    # The shipped graphs hold no weights, so they also run a SpERT that a review has fine-tuned.
    if config and config == read_config(shipped):
        bundle = Bundle(shipped, [checkpoint, encoder_folder(config.encoder)])
    else:
        sources = [*spert_sources(checkpoint), *map(Path(__file__).with_name, _EXPORT_CODE)]
        folder = exported("telin.read.entities.spert.export", checkpoint, sources)
        bundle, config = Bundle(folder, [folder]), read_config(folder)
        assert config, "an export has its configuration"
    pairs = bundle.graph(PAIRS, runtime) if relations and config.relation_types else None
    return Network(config, bundle.tokenizer(), bundle.graph(SPANS, runtime), pairs)
