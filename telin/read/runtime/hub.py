"""Encoders from the Hugging Face hub: the only download that a run makes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from logging import ERROR
from pathlib import Path

from telin.errors import TelinError
from telin.options import DEFAULT_ENCODER

REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
"""Of the default encoder. The shipped models were trained on its word embeddings."""
_DEFAULT_FILES = (
    *("config.json", "config_sentence_transformers.json", "modules.json", "sentence_bert_config.json"),
    *("1_Pooling/config.json", "special_tokens_map.json", "tokenizer.json", "tokenizer_config.json", "vocab.txt"),
    "model.safetensors",
)
_TEXT_FILES = ["*.json", "*.txt", "*.model"]
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*"]
_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")


def encoder_folder(name: str, *wanted: str) -> Path:
    """The folder of an encoder named by its path or hub id. A whole cached copy is used without going online.

    One that lacks a `wanted` file is completed, if the hub has that file.
    """
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub.constants import HF_HUB_CACHE

    # Importing the hub's client takes a quarter of a worker's start.
    pinned = Path(HF_HUB_CACHE, f"models--{DEFAULT_ENCODER.replace('/', '--')}", "snapshots", REVISION)
    is_whole = name == DEFAULT_ENCODER and all((pinned / file).is_file() for file in _DEFAULT_FILES)
    return pinned if is_whole else _from_the_hub(name, *wanted)


@cache
def _from_the_hub(name: str, *wanted: str) -> Path:
    try:
        with _quiet_hub():
            return _default_encoder() if name == DEFAULT_ENCODER else _snapshot(name, wanted)
    except Exception as error:  # The hub client passes on the errors of whichever HTTP library it uses.
        revision = f" --revision {REVISION}" * (name == DEFAULT_ENCODER)
        raise TelinError(
            f"The encoder {name} is neither a folder nor whole in the Hugging Face cache, and could not be downloaded "
            f"({type(error).__name__}). Check the name and run once with a network connection; or run `hf download "
            f"{name}{revision}` on a machine that has one, and copy its ~/.cache/huggingface (or $HF_HOME) here."
        ) from error


def _default_encoder() -> Path:
    from huggingface_hub import hf_hub_download

    *_, weights = (hf_hub_download(DEFAULT_ENCODER, file, revision=REVISION) for file in _DEFAULT_FILES)
    return Path(weights).parent


def _snapshot(name: str, wanted: tuple[str, ...]) -> Path:
    from huggingface_hub import snapshot_download

    for offline in (True, False):
        for weights in _WEIGHT_FILES:
            patterns = [*_TEXT_FILES, f"*{weights}"]
            try:
                found = snapshot_download(
                    name, allow_patterns=patterns, ignore_patterns=_OTHER_RUNTIMES, local_files_only=offline
                )
            except OSError:
                if offline:
                    continue
                raise
            has_vocabulary = any(any(Path(found).glob(pattern)) for pattern in _VOCABULARIES)
            needed = weights, "config.json", *(wanted if offline else ())
            if has_vocabulary and all(Path(found, file).is_file() for file in needed):
                return Path(found)
    raise FileNotFoundError(name)


@contextmanager
def _quiet_hub() -> Iterator[None]:
    """Its bars and hints would also go into a pipe."""
    from huggingface_hub.utils import logging
    from huggingface_hub.utils.tqdm import are_progress_bars_disabled, disable_progress_bars, enable_progress_bars

    were_off, verbosity = are_progress_bars_disabled(), logging.get_verbosity()
    disable_progress_bars()
    logging.set_verbosity(ERROR)
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if not were_off:
            enable_progress_bars()


def encoder_files(name: str) -> list[Path]:
    """What may change of an encoder: its weights, configuration and tokenizer. The default one is pinned."""
    folder = encoder_folder(name)
    if name == DEFAULT_ENCODER:
        return []
    weights = sorted(folder.glob("*.safetensors")) or sorted(folder.glob("pytorch_model*.bin"))
    return [*weights, *sorted(path for pattern in _TEXT_FILES for path in folder.glob(pattern))]


def silence_model_loading() -> None:
    """Keep the progress bars and load reports of transformers off the user's terminal."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
