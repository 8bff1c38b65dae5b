"""Damage that PDFium passes over in silence: it unpacks what it can of a stream, and ignores the checksum."""

import os
import re
import zlib
from typing import BinaryIO

DAMAGED_CONTENT = "the content is damaged"
WINDOW_BYTES = 1 << 20
DICTIONARY_REACH_BYTES = 1024
PACKED_BYTES_AT_ONCE = 1 << 14
MOST_UNPACKED_BYTES = 1 << 26

_FILLED_STREAM = re.compile(rb"stream(?<!endstream)\r?\n(?!\s*endstream)")
_FLATE_FIRST = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")


def fails_checksum(packed: BinaryIO) -> bool:
    """Whether the compressed data from here on are corrupt. What they unpack to is not kept."""
    unpacker, unpacked = zlib.decompressobj(), 0
    try:
        while not unpacker.eof and unpacked < MOST_UNPACKED_BYTES and (part := packed.read(PACKED_BYTES_AT_ONCE)):
            unpacked += len(unpacker.decompress(part))
    except zlib.error:
        return True
    return False


def has_corrupt_stream(file: BinaryIO) -> bool:
    """Among the fonts, maps and objects of a file that is not encrypted. Pictures are large, and hold no text."""
    for start in range(0, file.seek(0, os.SEEK_END), WINDOW_BYTES):
        file.seek(start)
        window = file.read(WINDOW_BYTES + DICTIONARY_REACH_BYTES)
        for found in _FILLED_STREAM.finditer(window):
            entries = window[max(0, found.start() - DICTIONARY_REACH_BYTES) : found.start()].rpartition(b" obj")[2]
            if _FLATE_FIRST.search(entries) and b"/Image" not in entries:
                file.seek(start + found.end())
                if fails_checksum(file):
                    return True
    return False
