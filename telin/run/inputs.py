"""The PDF files of a call, and the papers' names."""

import hashlib
import os
import stat
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from telin.errors import TelinError
from telin.options import MB, Limits
from telin.store.memo import Memo, digest_of
from telin.store.names import printable

BROKEN_LINK = "the link is broken"
_SETTLED_NANOSECONDS = 3e9
"""A file that changed more lately could change again with no change in its times."""


@dataclass(frozen=True)
class Input:
    path: Path
    sha256: str
    """A refused file that was never read has a hash of its own, so that it is nobody's duplicate."""
    size: int = 0
    refusal: str = ""
    """Why no worker is given it."""


def find_pdfs(given: Iterable[Path]) -> list[Path]:
    """The named files, and the PDFs in the named folders and below; absolute, sorted and each once."""
    found: set[Path] = set()
    for path in given:
        if os.path.isdir(path):  # noqa: PTH112 - it is False where access is denied.
            inside = list(_pdfs_below(path.resolve()))
            if not inside:
                raise TelinError(f"{printable(path)}: there is no PDF in this folder")
            found.update(inside)
        elif os.path.lexists(path):
            # A link keeps its own name: that is the paper's.
            found.add(path.parent.resolve() / path.name)
        else:
            raise TelinError(f"{printable(path)}: there is no such file or folder")
    if not found:
        raise TelinError("No PDF or folder was given")
    return sorted(found)


def examined(path: Path, limits: Limits, hashes: Memo | None = None) -> Input:
    """With `hashes`, a file is read only if it has been touched since."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            refusal = "this folder cannot be listed"
        elif not stat.S_ISREG(status.st_mode):
            refusal = "this is a pipe or a device, not a file"
        elif status.st_size > limits.file_mb * MB:
            refusal = f"the file is larger than the limit of {limits.file_mb:g} MB (--max-file-mb)"
            # What was read under a higher limit stays.
            if hashes and (known := _kept_digest(path, status, hashes)):
                return Input(path, known, refusal=refusal)
        elif hashes and time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) > _SETTLED_NANOSECONDS:
            sha256 = _kept_digest(path, status, hashes) or _keep_digest(path, status, hashes)
            return Input(path, sha256, status.st_size)
        else:
            return Input(path, _digest(path), status.st_size)
    except OSError as error:
        broken = os.path.islink(path) and not os.path.exists(path)  # noqa: PTH110, PTH114 - as above.
        refusal = BROKEN_LINK if broken else f"the file cannot be opened: {error.strerror}"
    return Input(path, hashlib.sha256(refusal.encode() + os.fsencode(path)).hexdigest(), refusal=refusal)


def _kept_digest(path: Path, status: os.stat_result, hashes: Memo) -> str:
    """Empty if the file has been touched since."""
    key = _key(path)
    stamp, _, sha256 = hashes.load([key]).get(key, b"").decode().rpartition(" ")
    return sha256 if stamp == _stamp(status) else ""


def _keep_digest(path: Path, status: os.stat_result, hashes: Memo) -> str:
    sha256 = _digest(path)
    hashes.add({_key(path): f"{_stamp(status)} {sha256}".encode()})
    return sha256


def _key(path: Path) -> str:
    return digest_of(os.fsencode(path))


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _pdfs_below(top: Path) -> Iterator[Path]:
    """Links to folders are followed, unless they lead back. A folder that cannot be listed is given, to be reported."""
    waiting, seen = deque([top]), {top, *top.parents}
    while waiting:
        folder = waiting.popleft()
        try:
            paths = sorted(folder.iterdir())
        except OSError:
            yield folder
            continue
        for path in paths:
            if not os.path.isdir(path):  # noqa: PTH112
                # macOS leaves "._x.pdf" beside files on foreign disks.
                if path.suffix.lower() == ".pdf" and not path.name.startswith("._"):
                    yield path
            elif (real := path.resolve()) not in seen:
                seen.add(real)
                waiting.append(real)
