"""CSV files that a spreadsheet opens as text, written whole or not at all."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from telin.errors import TelinError

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?%?")
# Text that already starts with apostrophes gets one more, so that taking one off always gives it back.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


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
