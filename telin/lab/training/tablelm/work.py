"""What a training keeps between calls."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from telin.errors import TelinError

T = TypeVar("T")


def file_key(path: Path) -> str:
    try:
        return f"{zlib.crc32(path.read_bytes()):08x}"
    except OSError as error:
        raise TelinError(f"{path}: cannot be read: {error.strerror}") from error


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TelinError(f"{folder}: cannot be used as a folder: {error.strerror}") from error


def kept(path: Path, kind: type[T], make: Callable[[], T]) -> T:
    """The content of `path`, which is made if it is not there."""
    if not path.exists():
        make_folder(path.parent)
        path.with_suffix(".part").write_bytes(zlib.compress(msgspec.msgpack.encode(make()), 1))
        path.with_suffix(".part").replace(path)
    try:
        return msgspec.msgpack.decode(zlib.decompress(path.read_bytes()), type=kind)
    except (zlib.error, msgspec.DecodeError) as error:
        raise TelinError(f"{path}: damaged, or written by another version: delete it") from error
