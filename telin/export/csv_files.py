"""CSV files that a spreadsheet opens as text, written whole or not at all."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from telin.errors import TelinError
from telin.formulas import guarded


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A text file that takes the place of `path` only once it is complete."""
    partial = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("w", encoding="utf-8", newline="") as file:
                yield file
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise TelinError(f"{path}: cannot be written: {error.strerror}") from error


def write_csv(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with replacing(path) as file:
        csv.writer(file, lineterminator="\n").writerows([guarded(text) for text in row] for row in rows)
