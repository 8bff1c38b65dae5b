"""What a TableLM checkpoint says of itself."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from telin.errors import TelinError
from telin.read.runtime.hub import encoder_files
from telin.read.runtime.weights import WEIGHTS_FILE

CONFIG_FILE = "tablelm.json"


@dataclass(frozen=True, slots=True)
class TableLmConfig:
    encoder: str
    layers: int
    vision: bool = True


def read_config(folder: Path) -> TableLmConfig:
    if missing := [name for name in (CONFIG_FILE, WEIGHTS_FILE) if not (folder / name).is_file()]:
        raise TelinError(f"{folder}: not a TableLM checkpoint: it has no {missing[0]}")
    try:
        return msgspec.json.decode((folder / CONFIG_FILE).read_bytes(), type=TableLmConfig)
    except (OSError, msgspec.DecodeError) as error:
        raise TelinError(f"{folder}: the TableLM checkpoint cannot be loaded: {error}") from error


def tablelm_sources(folder: Path) -> list[Path]:
    """The checkpoint, and the encoder whose word embeddings and tokenizer it takes."""
    return [folder / CONFIG_FILE, folder / WEIGHTS_FILE, *encoder_files(read_config(folder).encoder)]
