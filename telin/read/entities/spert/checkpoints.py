"""SpERT on disk: the project's own layout, and the original's."""

import json
import pickle
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel, BertTokenizer

from telin.errors import TelinError
from telin.read.entities.spert.batches import MAX_PIECES
from telin.read.entities.spert.config import SpertConfig, read_config, write_config
from telin.read.entities.spert.model import Spert
from telin.read.runtime.graphs import plain_tokenizer
from telin.read.runtime.hub import encoder_folder, silence_model_loading
from telin.read.runtime.weights import WEIGHTS_FILE

SCIERC_ENTITIES = ("Task", "Method", "Material", "OtherScientificTerm", "Metric", "Generic")
SCIERC_RELATIONS = ("Used-for", "Feature-of", "Hyponym-of", "Evaluate-for", "Part-of", "Compare", "Conjunction")
SCIERC_SYMMETRIC = ("Compare", "Conjunction")


def new_spert(config: SpertConfig) -> tuple[Spert, Tokenizer]:
    """An untrained model on the named encoder, and its tokenizer.

    The word embeddings, half of MiniLM, are frozen: a checkpoint leaves them out and takes them from the encoder.
    """
    silence_model_loading()
    folder = encoder_folder(config.encoder)
    encoder = AutoModel.from_pretrained(folder, dtype=torch.float32)
    encoder.get_input_embeddings().requires_grad_(False)
    tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    return Spert(_without_pooler(encoder), config), _for_sentences(tokenizer)


def save_spert(model: Spert, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    save_file({name: weight.detach().cpu().half() for name, weight in _trained(model).items()}, folder / WEIGHTS_FILE)
    write_config(model.config, folder)


def load_spert(folder: Path) -> tuple[Spert, Tokenizer]:
    config = read_config(folder)
    try:
        weights = _read_weights(folder)
        model, tokenizer = new_spert(config) if config else _original_spert(folder, weights)
        if missing := sorted(_trained(model).keys() - weights.keys()):
            raise KeyError(missing[0])
        model.load_state_dict(weights, strict=False)
    except KeyError as error:
        raise TelinError(f"{folder}: not a whole SpERT checkpoint: {error} is missing") from error
    except (OSError, ValueError, RuntimeError, SafetensorError, pickle.UnpicklingError) as error:
        raise TelinError(f"{folder}: the SpERT checkpoint cannot be loaded: {error}") from error
    return model.eval(), tokenizer


def _trained(model: Spert) -> dict[str, Tensor]:
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


def _for_sentences(tokenizer: Any) -> Tokenizer:
    plain = plain_tokenizer(tokenizer)
    plain.enable_truncation(MAX_PIECES)
    plain.enable_padding(pad_id=tokenizer.pad_token_id, pad_token=tokenizer.pad_token)
    return plain


def _without_pooler(encoder: Any) -> Any:
    encoder.pooler = None
    return encoder


def _read_weights(folder: Path) -> dict[str, Tensor]:
    if (folder / WEIGHTS_FILE).is_file():
        return load_file(folder / WEIGHTS_FILE)
    return dict(torch.load(folder / "pytorch_model.bin", map_location="cpu", weights_only=True))


def _original_spert(folder: Path, weights: dict[str, Tensor]) -> tuple[Spert, Tokenizer]:
    """The original keeps its types in a file beside its data, not in the checkpoint; without one they are SciERC's."""
    entities: tuple[str, ...] = SCIERC_ENTITIES
    relations: tuple[str, ...] = SCIERC_RELATIONS
    symmetric: tuple[str, ...] = SCIERC_SYMMETRIC
    if types_file := min(folder.glob("*types.json"), default=None):
        types = json.loads(types_file.read_bytes())
        entities, relations = tuple(types["entities"]), tuple(types["relations"])
        symmetric = tuple(name for name in relations if types["relations"][name].get("symmetric"))
    sizes = len(weights["entity_classifier.weight"]) - 1, len(weights["rel_classifier.weight"])
    if sizes != (len(entities), len(relations)):
        raise TelinError(
            f"{folder}: the checkpoint has {sizes[0]} entity and {sizes[1]} relation types, not {len(entities)} and "
            f"{len(relations)}: copy the types.json that it was trained with into that folder"
        )
    silence_model_loading()
    config = SpertConfig(
        str(folder), entities, relations, symmetric, weights["size_embeddings.weight"].shape[1], refined=False
    )
    encoder = _without_pooler(BertModel(BertConfig.from_pretrained(folder)))
    return Spert(encoder, config), _for_sentences(BertTokenizer.from_pretrained(folder))
