"""Public data sets, which come plain or compressed."""

import gzip
import lzma
from pathlib import Path

from telin.errors import TelinError


def read_text(path: Path) -> str:
    try:
        packed = path.read_bytes()
        unpack = {".gz": gzip.decompress, ".xz": lzma.decompress}.get(path.suffix)
        return (unpack(packed) if unpack else packed).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise TelinError(
            f"{path}: this is not UTF-8 text; save it as UTF-8 (in a spreadsheet, as CSV UTF-8)"
        ) from error
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise TelinError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error
