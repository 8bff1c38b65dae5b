"""Encoders from the Hugging Face hub: the only download that a run makes."""

from pathlib import Path

from telin.errors import TelinError

_TEXT_FILES = ["*.json", "*.txt", "*.model"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*"]
_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")


def encoder_folder(name: str) -> Path:
    """The folder of an encoder named by its path or hub id. A cached copy is used without going online."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    failure: Exception | None = None
    for offline in (True, False):
        for weights in _WEIGHT_FILES:
            try:
                folder = Path(
                    snapshot_download(
                        name,
                        allow_patterns=[*_TEXT_FILES, f"*{weights}"],
                        ignore_patterns=_OTHER_RUNTIMES,
                        local_files_only=offline,
                    )
                )
            except Exception as error:  # The hub client passes on the errors of whichever HTTP library it uses.
                failure = error
                break
            if (folder / weights).is_file():
                return folder
    raise TelinError(
        f"The encoder {name} is neither a folder nor in the Hugging Face cache, and could not be downloaded "
        f"({type(failure).__name__}). Check the name and run once with a network connection; or run "
        f"`hf download {name}` on a machine that has one, and copy its ~/.cache/huggingface (or $HF_HOME) here."
    ) from failure


def encoder_files(name: str) -> list[Path]:
    """Its weights, configuration and tokenizer, without whatever else another program downloaded beside them."""
    folder = encoder_folder(name)
    weights = sorted(folder.glob("*.safetensors")) or sorted(folder.glob("pytorch_model*.bin"))
    return [*weights, *sorted(path for pattern in _TEXT_FILES for path in folder.glob(pattern))]


def silence_model_loading() -> None:
    """Keep the progress bars and load reports of transformers off the user's terminal."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
