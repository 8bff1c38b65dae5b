"""TableLM on disk. The word embeddings are frozen: a checkpoint leaves them out and takes them from the encoder."""

from pathlib import Path

import msgspec
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoTokenizer

from telin.errors import TelinError
from telin.read.runtime.graphs import plain_tokenizer
from telin.read.runtime.hub import encoder_folder, silence_model_loading
from telin.read.runtime.weights import WEIGHTS_FILE
from telin.read.tuples.tablelm.config import CONFIG_FILE, TableLmConfig, read_config
from telin.read.tuples.tablelm.layout import CellTokenizer
from telin.read.tuples.tablelm.model import TableLm

_BERT_LIKE = ("bert", "roberta", "xlm-roberta")


def new_tablelm(config: TableLmConfig) -> tuple[TableLm, CellTokenizer]:
    """An untrained model on the first layers of the named encoder, and its tokenizer."""
    silence_model_loading()
    folder = encoder_folder(config.encoder)
    try:
        sizes = AutoConfig.from_pretrained(folder, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
        if sizes.model_type not in _BERT_LIKE:
            raise TelinError(f"{config.encoder}: this is a {sizes.model_type} model; TableLM needs a BERT or RoBERTa")
        if config.layers > sizes.num_hidden_layers:
            raise TelinError(
                f"{config.encoder}: {config.layers} layers are asked for, and it has {sizes.num_hidden_layers}"
            )
        sizes.num_hidden_layers = config.layers
        encoder = AutoModel.from_pretrained(folder, config=sizes, dtype=torch.float32, add_pooling_layer=False)
        tokenizer = AutoTokenizer.from_pretrained(folder)
    except (OSError, ValueError) as error:
        raise TelinError(f"{config.encoder}: the encoder cannot be loaded: {error}") from error
    encoder.get_input_embeddings().requires_grad_(False)
    for_cells = CellTokenizer(plain_tokenizer(tokenizer), tokenizer.sep_token_id, tokenizer.mask_token_id)
    return TableLm(encoder, config), for_cells


def trained_weights(model: TableLm) -> dict[str, torch.nn.Parameter]:
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


def save_tablelm(model: TableLm, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    save_file({name: weight.detach().half() for name, weight in trained_weights(model).items()}, folder / WEIGHTS_FILE)
    (folder / CONFIG_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(model.config)) + b"\n")


def load_tablelm(folder: Path) -> tuple[TableLm, CellTokenizer]:
    config = read_config(folder)
    try:
        weights = load_file(folder / WEIGHTS_FILE)
        model, tokenizer = new_tablelm(config)
        if missing := sorted(trained_weights(model).keys() - weights.keys()):
            raise TelinError(f"{folder}: not a whole TableLM checkpoint: {missing[0]} is missing")
        model.load_state_dict(weights, strict=False)
    except (OSError, RuntimeError, SafetensorError) as error:
        raise TelinError(f"{folder}: the TableLM checkpoint cannot be loaded: {error}") from error
    return model.eval(), tokenizer
