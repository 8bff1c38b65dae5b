"""Where an export goes. It replaces an earlier export whole, and never a file that telin did not write or that has
been edited since: each export carries the checksum of what it wrote."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from telin.errors import TelinError

BLANK_SEAL = "written by telin export, checksum " + "0" * 16
"""A file puts this after all text from papers, in a comment, and `sealed` fills it in."""
MANIFEST = ".telin-export"

_SEAL = re.compile(rb"(?<=written by telin export, checksum )[0-9a-f]{16}")
_NOT_OURS = "{}: would be overwritten, but it is no export of telin's, or was edited since; move it or change --to"

Files = Iterable[tuple[str, bytes]]
"""Each file's path in a folder, with forward slashes, and its content."""


def sealed(content: bytes) -> bytes:
    *_, seal = _SEAL.finditer(content)
    before, after = content[: seal.start()], content[seal.end() :]
    return before + _checksum(before + after).encode() + after


def write_files(files: Mapping[Path, bytes]) -> None:
    """Each with a seal. If one is in the way, none is written."""
    for path in files:
        with _reporting(path):
            if path.exists() and not (path.is_file() and _is_untouched(path.read_bytes())):
                raise TelinError(_NOT_OURS.format(path))
    _replace_all({path.resolve(): sealed(content) for path, content in files.items()})


def replace_bytes(path: Path, content: bytes) -> None:
    _replace_all({path: content})


def _replace_all(files: Mapping[Path, bytes]) -> None:
    """None is replaced before all are written, so a full disk leaves a set that belongs together."""
    with ExitStack() as stack:
        parts = {}
        for path, content in files.items():
            with _reporting(path):
                parts[path] = stack.enter_context(_scratch_in(path.parent)) / "part"
                with parts[path].open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
        for path, part in reversed(parts.items()):
            with _reporting(path):
                part.replace(path)


def write_folder(folder: Path, files: Files, manifest: str = MANIFEST) -> None:
    """All is written aside first, then moved in, in the order given. Other files in the folder stay.

    Exports that share a folder each name their own `manifest`.
    """
    with _reporting(folder):
        if folder.exists() and not folder.is_dir():
            raise TelinError(f"{folder}: this is a file, and this format is written as a folder")
        earlier, is_new = _read_manifest(folder / manifest), not folder.exists()
        with _scratch_in(folder.parent if is_new else folder) as scratch:
            staged, written = scratch / "files", {}
            for name, content in files:
                if os.path.lexists(folder / name) and not _is_listed(folder, name, earlier):
                    raise TelinError(_NOT_OURS.format(folder / name))
                (staged / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).write_bytes(content)
                written[name] = _checksum(content)
            (staged / manifest).write_bytes(_manifest(written.items()))
            if is_new:
                staged.rename(folder)
            else:
                _move_in(staged, folder, manifest, written, earlier)


def _move_in(staged: Path, folder: Path, manifest: str, written: dict[str, str], earlier: set[tuple[str, str]]) -> None:
    # If this is cut short, the next export must know the files of both as its own.
    replace_bytes(folder / manifest, _manifest({*earlier, *written.items()}))
    for name in written:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name in written:
        shutil.move(staged / name, folder / name)
    for name in {name for name, _ in earlier} - written.keys():
        if _is_listed(folder, name, earlier):
            (folder / name).unlink()
            if "/" in name:
                with suppress(OSError):
                    (folder / name).parent.rmdir()
    (staged / manifest).replace(folder / manifest)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _is_untouched(content: bytes) -> bool:
    return not content or (bool(_SEAL.search(content)) and sealed(content) == content)


def _is_listed(folder: Path, name: str, listed: set[tuple[str, str]]) -> bool:
    path = folder / name
    return path.is_file() and not path.is_symlink() and (name, _checksum(path.read_bytes())) in listed


def _manifest(files: Iterable[tuple[str, str]]) -> bytes:
    return "".join(f"{checksum} {name}\n" for name, checksum in sorted(files)).encode()


def _read_manifest(path: Path) -> set[tuple[str, str]]:
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    listed = re.findall(r"^([0-9a-f]{16}) (.+)$", text, re.MULTILINE)
    return {(name, checksum) for checksum, name in listed if not Path(name).anchor and ".." not in Path(name).parts}


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".telin-part-", dir=folder) as scratch:
        yield Path(scratch)


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TelinError(f"{path}: cannot be written: {error.strerror}") from error
