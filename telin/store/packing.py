"""Records as compressed JSON. Unlike a pickle it can run nothing, and its checksum shows damage."""

import zlib
from typing import TypeVar

import msgspec

Record = TypeVar("Record")


class DamageError(Exception):
    """The workspace holds something that no run wrote."""


def packed(record: object) -> bytes:
    return zlib.compress(msgspec.json.encode(record), 3)


def unpacked(blob: bytes, kind: type[Record]) -> Record:
    try:
        return decoded(zlib.decompress(blob), kind)
    except (zlib.error, TypeError) as error:
        raise DamageError(error) from error


def decoded(text: bytes, kind: type[Record]) -> Record:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeError, TypeError) as error:
        raise DamageError(error) from error
