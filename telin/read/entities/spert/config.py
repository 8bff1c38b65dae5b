"""What a SpERT checkpoint says of itself."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from telin.errors import TelinError
from telin.read.runtime.hub import encoder_files

CONFIG_FILE = "spert.json"


@dataclass(frozen=True)
class SpertConfig:
    encoder: str
    entity_types: tuple[str, ...]
    """Class 0, no entity, is not listed."""
    relation_types: tuple[str, ...]
    symmetric_relations: tuple[str, ...] = ()
    size_embedding: int = 25
    refined: bool = True


def read_config(folder: Path) -> SpertConfig | None:
    """None for a checkpoint of the original SpERT, which holds its own encoder."""
    if not (folder / CONFIG_FILE).is_file():
        if (folder / "config.json").is_file():
            return None
        raise TelinError(f"{folder}: not a SpERT checkpoint: it needs {CONFIG_FILE}, or the original's config.json")
    try:
        return msgspec.json.decode((folder / CONFIG_FILE).read_bytes(), type=SpertConfig)
    except (OSError, msgspec.DecodeError) as error:
        raise TelinError(f"{folder}: the SpERT checkpoint cannot be loaded: {error}") from error


def write_config(config: SpertConfig, folder: Path) -> None:
    (folder / CONFIG_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(config)) + b"\n")


def spert_sources(folder: Path) -> list[Path]:
    """The checkpoint, and the encoder whose word embeddings and tokenizer it takes."""
    config = read_config(folder)
    return [folder, *(encoder_files(config.encoder) if config else ())]
