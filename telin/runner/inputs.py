"""The PDF files of a call, and the papers' names."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from telin.errors import TelinError


def find_pdfs(given: Iterable[Path]) -> list[Path]:
    """The named files, and the PDFs in the named folders and below; absolute, sorted and each once."""
    found: set[Path] = set()
    for path in given:
        if path.is_dir():
            inside = [file for file in path.rglob("*") if _is_pdf(file)]
            if not inside:
                raise TelinError(f"{path}: there is no PDF in this folder")
            found.update(inside)
        elif path.exists():
            found.add(path)
        else:
            raise TelinError(f"{path}: there is no such file or folder")
    if not found:
        raise TelinError("No PDF or folder was given")
    # A link keeps its own name: that is the paper's.
    return sorted({file.parent.resolve() / file.name for file in found})


def content_hash(path: Path) -> str:
    """A file that cannot be opened gets a hash of its own, so that it is reported and is nobody's duplicate."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return hashlib.sha256(b"unopened:" + os.fsencode(path)).hexdigest()


def paper_names(paths: Sequence[Path]) -> dict[Path, str]:
    """A file's name without its ending, with as many of its folders as it takes to tell it from the others."""
    names: dict[Path, str] = {}
    left, depth = list(paths), 0
    while left:
        tried = {path: _name(path, depth) for path in left}
        counts = Counter([*tried.values(), *names.values()])
        names |= {path: name for path, name in tried.items() if counts[name] == 1 or depth >= len(path.parts)}
        left, depth = [path for path in left if path not in names], depth + 1
    return names


def printable(path: Path | str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return os.fsencode(path).decode(errors="replace")


def _is_pdf(path: Path) -> bool:
    # macOS leaves "._x.pdf" beside files on foreign disks.
    return path.suffix.lower() == ".pdf" and not path.name.startswith("._") and not path.is_dir()


def _name(path: Path, depth: int) -> str:
    if depth >= len(path.parts):
        return printable(path.name)
    return printable("/".join([*path.parent.parts[max(1, len(path.parent.parts) - depth) :], path.stem]))
