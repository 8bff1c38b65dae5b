"""The tables that users write, as CSV or xlsx: taxonomies, aliases, gold and lists of ids."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from telin.errors import TelinError
from telin.io.files.datafiles import check_unpacked_size, decoded, read_bytes
from telin.io.files.formulas import unguarded
from telin.options import LIMITS, Limits

Lines = list[tuple[int, list[str]]]
"""The cells of each line that holds something, with its number."""
Rows = list[tuple[int, dict[str, str]]]

_DELIMITERS = ",;\t|"
_INVISIBLE = dict.fromkeys(map(ord, "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\N{SOFT HYPHEN}\x1a"))
_ODD_SPACE = re.compile(r"[^\S ]+")
_TRUTHS = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)
_NUMBERS = {
    point: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|\d+)(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d{{1,3}})?"
    )
    for point, group in (".,", ",.")
}


def read_rows(path: Path, required: Sequence[str], limits: Limits = LIMITS, otherwise: Sequence[str] = ()) -> Rows:
    """Each row that holds something, with its line, by the lower-case names of the header.

    The header is the first line, of any sheet, that names the required columns, or those of `otherwise`.
    """
    for lines, open_quote in _readings(path, limits):
        for position, (line, cells) in enumerate(lines):
            header = [re.sub(r"[\s-]+", "_", cell.lower()) for cell in cells]
            if set(required) <= set(header) or (otherwise and set(otherwise) <= set(header)):
                if open_quote:
                    raise TelinError(
                        f'{path}, line {open_quote}: a quote (") is not closed, and would take in the lines after it'
                    )
                if twice := [name for name in required if header.count(name) > 1]:
                    raise TelinError(f"{path}, line {line}: two columns are named {twice[0]}")
                body = [(line, row) for line, row in lines[position + 1 :] if row != cells]
                return [(line, _named(header, row, f"{path}, line {line}")) for line, row in body]
    wanted = ", or else ".join(", ".join(columns) for columns in (required, otherwise) if columns)
    raise TelinError(f"{path}: no line names the columns {wanted}")


def read_lines(path: Path, limits: Limits = LIMITS) -> list[tuple[int, str]]:
    """For a file that may have no header: the lines of a text, or the rows of a workbook's sheets with tabs between."""
    content = read_bytes(path, limits)
    if _is_workbook(content):
        return [(line, "\t".join(cells)) for sheet in _sheets(path, content, limits) for line, cells in sheet]
    return [(line, text) for line, text in enumerate(map(_clean, decoded(path, content).splitlines()), 1) if text]


def read_truth(row: Mapping[str, str], column: str, place: str) -> bool | None:
    said = row.get(column, "")
    if said and said.lower() not in _TRUTHS:
        raise TelinError(f"{place}: {column} is '{said}', not true, false or empty")
    return _TRUTHS.get(said.lower())


def read_numbers(path: Path, rows: Rows, column: str) -> list[Decimal]:
    """One for each row; "77.3%" is 77.3. The column's other numbers decide whether "1,234" has a decimal comma."""
    options = [_meanings(row[column]) for _, row in rows]
    marks = {point for meanings in options if len(meanings) == 1 for point in meanings}
    numbers = []
    for (line, row), meanings in zip(rows, options, strict=True):
        if not meanings:
            raise TelinError(f"{path}, line {line}: the {column} '{row[column]}' is no plain number, such as 77.3")
        if len(set(meanings.values())) > 1:
            # With nothing to go by, a point is a decimal point; a comma could be either.
            likely = marks or set(".," if "," in row[column] else ".")
            if len(likely) > 1:
                raise TelinError(
                    f"{path}, line {line}: the {column} '{row[column]}' may be {meanings['.']} or {meanings[',']}; "
                    "write the column with decimal points and no thousands separators"
                )
            meanings = {point: meanings[point] for point in likely}
        numbers.append(next(iter(meanings.values())))
    return numbers


def _meanings(text: str) -> dict[str, Decimal]:
    """By the decimal mark under which the text is a number."""
    text = re.sub("^[−–]", "-", text.removesuffix("%").strip())
    return {
        point: Decimal(re.sub(rf"[^-+\deE{point}]", "", text).replace(",", "."))
        for point, pattern in _NUMBERS.items()
        if pattern.fullmatch(text)
    }


def _readings(path: Path, limits: Limits) -> Iterator[tuple[Lines, int | None]]:
    """A workbook's sheets, or a text under each delimiter in turn; each with the line of a quote that stays open."""
    content = read_bytes(path, limits)
    if _is_workbook(content):
        yield from ((sheet, None) for sheet in _sheets(path, content, limits))
        return
    texts = io.StringIO(decoded(path, content), newline="").readlines()
    for delimiter in _DELIMITERS:
        reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True)
        try:
            lines = [(reader.line_num, [unguarded(cell.strip(" ")) for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise TelinError(f"{path}, line {reader.line_num}: {error}") from error
        yield _filled(lines), _open_quote(texts, [line for line, _ in lines], delimiter)


def _open_quote(texts: Sequence[str], last_lines: Sequence[int], delimiter: str) -> int | None:
    """A row of several lines is believed only if its quotes are as a spreadsheet writes them."""
    for start, stop in pairwise([0, *last_lines]):
        if stop - start > 1:
            try:
                next(csv.reader(texts[start:stop], delimiter=delimiter, skipinitialspace=True, strict=True))
            except csv.Error:
                return start + 1
    return None


def _is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def _sheets(path: Path, content: bytes, limits: Limits) -> list[Lines]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_unpacked_size(path, sum(member.file_size for member in archive.infolist()), limits)
        with warnings.catch_warnings(action="ignore"):
            sheets = []
            for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
                # Some programs state a wrong size, and rows beyond it would be lost.
                sheet.reset_dimensions()
                texts = ([_shown(cell.value, cell.number_format or "") for cell in row] for row in sheet.iter_rows())
                sheets += [_filled(enumerate(texts, 1))] if sheet.sheet_state == "visible" else []
            return sheets
    except TelinError:
        raise
    except Exception as error:  # Each damaged part of a workbook has its own type of error.
        raise TelinError(f"{path}: this is no xlsx workbook that can be read: {error}") from error


def _shown(value: object, number_format: str) -> str:
    """A spreadsheet keeps a typed 77.3% as 0.773, and may keep the last zeros of 1810.04800 in the format alone."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    number = Decimal(f"{value:.15g}")
    if "%" in re.sub(r'"[^"]*"|\\.', "", number_format):
        return f"{number.scaleb(2):f}%"
    padded = re.fullmatch(r"0+\.(0+)", number_format)
    text = f"{number:f}"
    return f"{number:.{len(padded[1])}f}" if padded and len(padded[1]) > len(text.partition(".")[2]) else text


def _filled(lines: Iterable[tuple[int, list[str]]]) -> Lines:
    return [(line, cleaned) for line, cells in lines if any(cleaned := [*map(_clean, cells)])]


def _clean(text: str) -> str:
    """Plain spaces inside stay as they are: some boards' names have two in a row."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return _ODD_SPACE.sub(" ", unicodedata.normalize("NFC", text).translate(_INVISIBLE)).strip()


def _named(header: list[str], cells: list[str], place: str) -> dict[str, str]:
    if any(cells[len(header) :]):
        raise TelinError(f"{place}: {len(cells)} cells under {len(header)} columns; quote a value that has a comma")
    return dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
