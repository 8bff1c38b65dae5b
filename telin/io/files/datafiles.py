"""Files of text, plain or compressed, in the encodings that people's programs write."""

import codecs
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

from telin.errors import TelinError
from telin.options import LIMITS, MB, Limits

_CHUNK_BYTES = 1 << 20
_PACKINGS: dict[bytes, Callable[[BinaryIO], Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ\0": lzma.open}


def read_bytes(path: Path, limits: Limits = LIMITS) -> bytes:
    """Unpacked, if it is gzip or xz. Its first bytes decide, since browsers unpack a download and keep its name."""
    try:
        with path.open("rb") as file:
            head = file.peek(6)
            source = next((opened(file) for magic, opened in _PACKINGS.items() if head.startswith(magic)), file)
            chunks, size = [], 0
            while chunk := source.read(_CHUNK_BYTES):
                chunks.append(chunk)
                check_unpacked_size(path, size := size + len(chunk), limits)
            return b"".join(chunks)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise TelinError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error


def check_unpacked_size(path: Path, size: int, limits: Limits) -> None:
    if size > limits.unpacked_mb * MB:
        raise TelinError(
            f"{path}: unpacked it is larger than the limit of {limits.unpacked_mb:g} MB (--max-unpacked-mb)"
        )


def read_text(path: Path, limits: Limits = LIMITS) -> str:
    return decoded(path, read_bytes(path, limits))


def decoded(path: Path, content: bytes) -> str:
    """No guess by letter statistics: on short files, that takes valid UTF-8 such as "S→T" for something else."""
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if wide else () if b"\0" in content[:_CHUNK_BYTES] else ("utf-8-sig", "cp1252"):
        try:
            return content.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise TelinError(
        f"{path}: this is not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark; "
        "save it as UTF-8 (in a spreadsheet, as CSV UTF-8 or xlsx)"
    )
