import gzip
import lzma
from decimal import Decimal
from pathlib import Path

import pytest
from openpyxl import Workbook

from telin.errors import TelinError
from telin.io.files.tabular import read_lines, read_numbers, read_rows
from telin.options import Limits

CLEAN = "name,score\nCafé – big,77.3\nB,-0.25\n"
ROWS = [("Café – big", Decimal("77.3")), ("B", Decimal("-0.25"))]


def read(path, limits=Limits()):  # noqa: B008
    rows = read_rows(path, ("name", "score"), limits)
    return list(zip((row["name"] for _, row in rows), read_numbers(path, rows, "score"), strict=True))


def numbers(*texts):
    rows = [(line, {"score": text}) for line, text in enumerate(texts, 2)]
    return list(map(str, read_numbers(Path("gold.csv"), rows, "score")))


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "cp1252")),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        "My results\n\n Score ;NAME\n77,3 %;  Cafe\u0301 –\xa0big\n;\n−0,25;B\n\n".encode(),
        'name,score\nCafé – big,"77,3%"\nname,score\nB, -.25\n'.encode(),
        '"name";"score"\n"Café –\nbig";"77,3"\n"B";-0,25\n'.encode(),
        gzip.compress(CLEAN.encode()),
        lzma.compress(CLEAN.encode()),
    ],
    ids=range(10),
)
def test_a_file_as_people_save_it_gives_the_same_rows(tmp_path, content):
    (tmp_path / "rows.csv").write_bytes(content)
    assert read(tmp_path / "rows.csv") == ROWS


def test_a_workbook_is_read_as_it_shows(tmp_path):
    book = Workbook()
    book.active.append([1810.048])
    book.active["A1"].number_format = "0.00000"
    sheet = book.create_sheet()
    for row in (["My results"], [], [None, "Name", "Score"], [None, "Café – big", 0.773], [None, "B", -0.25]):
        sheet.append(row)
    sheet["C4"].number_format = "0.0%"
    book.save(tmp_path / "rows.xlsx")
    assert read(tmp_path / "rows.xlsx") == ROWS
    assert read_lines(tmp_path / "rows.xlsx")[:2] == [(1, "1810.04800"), (1, "My results")]
    with pytest.raises(TelinError, match="--max-unpacked-mb"):
        read(tmp_path / "rows.xlsx", Limits(unpacked_mb=0.01))


def test_a_list_without_a_header_keeps_its_line_numbers(tmp_path):
    (tmp_path / "ids.txt").write_bytes(" a\r\n\r\nb \r\n".encode("utf-16"))
    assert read_lines(tmp_path / "ids.txt") == [(1, "a"), (3, "b")]


def test_the_column_decides_what_a_comma_means():
    assert numbers("1,234", "7.5", "12,345.6") == ["1234", "7.5", "12345.6"]
    assert numbers("1,234", "7,5", "12.345,6") == ["1.234", "7.5", "12345.6"]
    assert numbers("1.234", "0.125", "1 234", "1E-03") == ["1.234", "0.125", "1234", "0.001"]
    assert numbers("1.234", "12") == ["1.234", "12"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["12", "1,234"], "line 3: the score '1,234' may be 1234 or 1.234"),
        (["1.234", "7,5", "7.5"], "line 2: the score '1.234' may be 1.234 or 1234"),
        (["NaN"], "line 2: the score 'NaN' is no plain number"),
        ([""], "line 2: the score '' is no plain number"),
    ],
)
def test_a_doubtful_number_is_refused_with_its_line(texts, message):
    with pytest.raises(TelinError, match=f"gold.csv, {message}"):
        numbers(*texts)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b"\n" * 3_000_000), r"limit of 1 MB \(--max-unpacked-mb\)"),
        (gzip.compress(CLEAN.encode())[:-9], "cannot be read"),
        (b"PK\x03\x04 and no more", "no xlsx workbook"),
        (b"\xd0\xcf\x11\xe0\0\0", "as CSV UTF-8 or xlsx"),
        (b"name,score,Score\n", "line 1: two columns are named score"),
        (b'score,name\n1,A\n2,"B\n3,C\n', "line 3: a quote .* is not closed"),
        (b'score,name\n1,"A\n2,"B\n3,C\n', "line 2: a quote .* is not closed"),
    ],
    ids=range(7),
)
def test_an_unusable_file_is_refused(tmp_path, content, message):
    (tmp_path / "rows.csv").write_bytes(content)
    with pytest.raises(TelinError, match=message):
        read(tmp_path / "rows.csv", Limits(unpacked_mb=1))


@pytest.mark.parametrize("name", ["StoryCloze (S→T)", "SFiction (6k∼27k)"])
def test_a_short_utf8_file_with_signs_is_never_taken_for_another_encoding(tmp_path, name):
    (tmp_path / "a.csv").write_text(f"name,alias\nOak,{name}\n", encoding="utf-8")
    assert read_rows(tmp_path / "a.csv", ("name", "alias")) == [(2, {"name": "Oak", "alias": name})]
