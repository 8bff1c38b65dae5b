"""The CSV files that users write: taxonomies, aliases and gold."""

import csv
import io
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from telin.datafiles import read_text
from telin.errors import TelinError
from telin.formulas import unguarded

_DELIMITERS = ",;\t"
_TRUTHS = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)


def read_rows(path: Path, required: Sequence[str]) -> list[tuple[int, dict[str, str]]]:
    """Each row that holds something, with its line, by the lower-case names of the header.

    The header is the first line that names the required columns, with commas, semicolons or tabs.
    """
    text = unicodedata.normalize("NFC", read_text(path)).replace("\N{NO-BREAK SPACE}", " ")
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        try:
            lines = [(reader.line_num, [unguarded(cell.strip()) for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise TelinError(f"{path}, line {reader.line_num}: {error}") from error
        for position, (_, cells) in enumerate(lines):
            header = ["_".join(cell.lower().split()) for cell in cells]
            if set(required) <= set(header):
                body = [(line, row) for line, row in lines[position + 1 :] if any(row) and row != cells]
                return [(line, _named(header, row, f"{path}, line {line}")) for line, row in body]
    raise TelinError(f"{path}: no line names the columns {', '.join(required)}")


def read_truth(row: Mapping[str, str], column: str, place: str) -> bool | None:
    said = row.get(column, "")
    if said and said.lower() not in _TRUTHS:
        raise TelinError(f"{place}: {column} is '{said}', not true, false or empty")
    return _TRUTHS.get(said.lower())


def _named(header: list[str], cells: list[str], place: str) -> dict[str, str]:
    if any(cells[len(header) :]):
        raise TelinError(f"{place}: {len(cells)} cells under {len(header)} columns; quote a value that has a comma")
    return dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
