"""The names that papers have in the outputs."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path


def paper_names(paths: Sequence[Path], taken: Iterable[str] = ()) -> dict[Path, str]:
    """A file's name without its ending, with as many of its folders as it takes to tell it from the others."""
    names: dict[Path, str] = {}
    left, depth, taken = list(paths), 0, list(taken)
    while left:
        tried = {path: _name(path, depth) for path in left}
        counts = Counter([*tried.values(), *names.values(), *taken])
        names |= {path: name for path, name in tried.items() if counts[name] == 1 or depth > len(path.parts)}
        left, depth = [path for path in left if path not in names], depth + 1
    return names


def printable(path: Path | str) -> str:
    """A file's name may hold bytes that are not UTF-8, and macOS keeps an accent apart from its letter."""
    return unicodedata.normalize("NFC", os.fsencode(path).decode(errors="backslashreplace"))


def _name(path: Path, depth: int) -> str:
    """Past all its folders comes its ending, and then its very bytes."""
    if depth > len(path.parts):
        return os.fsencode(path).decode("ascii", errors="backslashreplace")
    if depth == len(path.parts):
        return printable(path.name)
    return printable("/".join([*path.parent.parts[max(1, len(path.parent.parts) - depth) :], path.stem]))
