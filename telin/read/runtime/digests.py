"""Hashes of weights and code, by which exports and readings are cached."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from telin.errors import TelinError

PACKAGE = Path(__file__).parents[2]


def digest(setting: object, sources: Iterable[Path]) -> str:
    """Of a setting's `repr`, and of the content of files and folders, wherever they lie."""
    whole = hashlib.sha256(repr(setting).encode())
    for path in dict.fromkeys(path for source in sources for path in _files(source)):
        try:
            with path.open("rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise TelinError(f"{path}: cannot be read: {error.strerror}") from error
    return whole.hexdigest()


def _files(source: Path) -> Iterator[Path]:
    for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
        if path.is_file() and path.suffix not in (".pyc", ".md") and "__pycache__" not in path.parts:
            yield path
