"""CSV files that a spreadsheet opens as text, written whole or not at all."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from telin.errors import TelinError
from telin.io.files.formulas import guarded


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A text file that takes the place of `path` only once it is complete and on the disk."""
    partial = path.with_name(f".{path.name}.part")
    try:
        if path.exists() and not path.is_file():
            raise TelinError(f"{path}: this is a folder, a pipe or a device; name a file")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("w", encoding="utf-8", newline="") as file:
                yield file
                _store(file)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise TelinError(f"{path}: cannot be written: {error.strerror}") from error


def holds_other_than(path: Path, start: bytes) -> bool:
    """Whether there is a file whose content starts otherwise."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return not start.startswith(file.read(len(start)))
    except OSError as error:
        raise TelinError(f"{path}: cannot be read: {error.strerror}") from error


def write_csv(path: Path, rows: Iterable[Sequence[str]]) -> None:
    write_csvs({path: rows})


def write_csvs(files: Mapping[Path, Iterable[Sequence[str]]]) -> None:
    write_parts({path: [csv_bytes(rows)] for path, rows in files.items()})


def write_parts(files: Mapping[Path, Iterable[bytes]]) -> None:
    """None is replaced before all are written, so a full disk leaves a set that belongs together."""
    with ExitStack() as stack:
        for path, parts in files.items():
            file = stack.enter_context(replacing(path))
            file.buffer.writelines(parts)
            _store(file)


def csv_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    write_rows(text := io.StringIO(newline=""), rows)
    return text.getvalue().encode()


def write_rows(file: TextIO, rows: Iterable[Sequence[str]]) -> None:
    csv.writer(file, lineterminator="\n").writerows(map(_field, row) for row in rows)


@lru_cache(maxsize=1 << 14)
def _field(text: str) -> str:
    """The writer leaves a lone carriage return unquoted, and what follows it would start a row."""
    return guarded(text.replace("\r", "\n"))


def _store(file: TextIO) -> None:
    file.flush()
    os.fsync(file.fileno())
