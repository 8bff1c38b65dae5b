import os

import pytest

from telin.errors import TelinError
from telin.io.export.csv_files import write_csv
from telin.io.files.formulas import guarded, unguarded


@pytest.mark.parametrize("text", ['=HYPERLINK("x")', "+ CRF", "-dropout", "@home", " =1+1", "'=quoted", "-1+2"])
def test_a_formula_stays_text_and_comes_back_whole(text):
    assert guarded(text) == f"'{text}"
    assert unguarded(guarded(text)) == text


@pytest.mark.parametrize("text", ["-0.3", "+1.2", "77.3%", "BERT", "'tis", ""])
def test_numbers_and_plain_text_are_untouched(text):
    assert guarded(text) == unguarded(text) == text


def test_a_carriage_return_starts_no_row_of_its_own(tmp_path):
    write_csv(tmp_path / "a.csv", [["a\r=1+1"]])
    assert (tmp_path / "a.csv").read_bytes() == b'"a\n=1+1"\n'


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    def rows():
        yield ["new"]
        raise KeyboardInterrupt

    write_csv(tmp_path / "a.csv", [["=old", "-1"]])
    with pytest.raises(KeyboardInterrupt):
        write_csv(tmp_path / "a.csv", rows())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["'=old,-1\n"]


def test_a_pipe_is_not_replaced_by_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(TelinError, match="a pipe or a device"):
        write_csv(pipe, [["a"]])
    assert pipe.is_fifo()
