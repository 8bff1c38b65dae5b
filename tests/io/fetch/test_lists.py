import json
import lzma

import pytest
from openpyxl import Workbook

from telin.errors import TelinError
from telin.io.fetch.lists import wanted_ids
from telin.options import LIMITS
from telin.read.arxiv_ids import parse_id, restored_id

IDS = ["1810.04800", "1409.1556v6", "cs/0108005"]
BIBTEX = """
@string{acl = "ACL"}
@article{one, title = {A}, abstract = {We build on arXiv:1701.00001,
   and do better},
  journal = {{arXiv} preprint {arXiv}:1810.04800}}
% @misc{dropped, eprint = {1701.00002}}
@inproceedings{printed, doi = {10.1145/1909.12345}, pages = {1202.2745}}
@misc{two,
  eprint = "1409.1556v6", archivePrefix = {arXiv}}
@article{three, journal = {CoRR}, volume = {abs/cs/0108005}}
"""


@pytest.fixture
def ids_of(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return wanted_ids([str(tmp_path / name)], LIMITS)

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("arXiv:1810.04805v2", "1810.04805v2"),
        ("https://arxiv.org/pdf/1810.04805v2.pdf", "1810.04805v2"),
        ("arxiv.org/abs/1409.1556?context=cs#top", "1409.1556"),
        ("https://doi.org/10.48550/arXiv.1810.04805", "1810.04805"),
        ("https://huggingface.co/papers/2307.08621", "2307.08621"),
        ("http://export.arxiv.org/abs/hep-th/9901001v3/", "hep-th/9901001v3"),
        ("math.GT/0309136", "math/0309136"),
        ("cond-mat.dis-nn/0501001", "cond-mat/0501001"),
        ("arXiv:physics.data-an/0501001v2", "physics/0501001v2"),
        ("arXiv preprint cs/0306050", "cs/0306050"),
        ("example.de/0501001", ""),
        ("hep-th_9901001", "hep-th/9901001"),
        *[(text, "") for text in ("1813.04805", "1810.0480", "1409.15561", "../1810.04805", "10.1145/1909.12345")],
    ],
)
def test_ids_and_links(text, expected):
    assert parse_id(text) == expected


def test_ids_that_a_spreadsheet_took_for_numbers():
    cut = {"1810.048": "1810.04800", "1810,04805": "1810.04805", "704.001": "0704.0010", "1409.15560": "1409.1556"}
    assert {text: restored_id(text) for text in cut} == cut
    assert {restored_id(text) for text in ("1810.04800", "1409.1556", "77.3", "2020.5")} == {""}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ids.txt", "# to read\n1810.04800  # not 1701.00001\n\nVGG (https://arxiv.org/abs/1409.1556v6).\ncs/0108005"),
        ("ids.txt", "1810.04800,1409.1556v6; 1409.1556 cs/0108005"),
        ("ids.txt", "1810.04800\r\n1409.1556v6\r\ncs/0108005\r\n".encode("utf-16")),
        ("gold.csv", "Gold\nscore;Paper\n1203.4567;1810.04800\n1;1409.1556v6\n2;1810.04800\n3;cs_0108005\n"),
        ("gold.json.xz", lzma.compress(json.dumps([{"arxiv_id": one, "tables": []} for one in IDS]).encode())),
    ],
    ids=range(5),
)
def test_files_of_ids(ids_of, caplog, name, content):
    assert (ids_of(name, content), caplog.text) == (IDS, "")


@pytest.mark.parametrize("name", ["refs.bib", "refs.txt"])
def test_bibtex_entries_without_an_id_are_named(ids_of, caplog, name):
    assert ids_of(name, BIBTEX) == IDS
    assert caplog.text.endswith("1 of 4 left out, as they have no arXiv id: printed\n")


@pytest.mark.parametrize("name", ["refs.bib", "refs.txt"])
@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("@article{k, journal={arXiv preprint cs/0306050}}", "cs/0306050"),
        ("@article{k, journal={arXiv e-prints, 1810.04805}}", "1810.04805"),
        ("@article{k, journal={CoRR}, volume={cs.CL/0108005}}", "cs/0108005"),
        ("@misc{k, eprint={cond-mat.dis-nn/0501001}}", "cond-mat/0501001"),
        ("@misc{k, abstract={After arXiv:1701.00001}, eprint={1810.04805}}", "1810.04805"),
        ("@misc{first, eprint={1810.04805}}", "1810.04805"),
        ("@misc{, eprint={1810.04805}}", "1810.04805"),
        ('@misc{k, month=jan # "~1", year=1, year=2, eprint="1810.04805"}', "1810.04805"),
        ("@misc{k,\n% eprint={1701.00001},\n% was, once\n eprint={1810.04805}}", "1810.04805"),
    ],
)
def test_no_entry_is_lost_also_as_the_second_on_its_line(ids_of, caplog, name, entry, expected):
    assert (ids_of(name, f"@misc{{first, eprint={{1409.1556}}}} {entry}"), caplog.text) == (["1409.1556", expected], "")


def test_entries_that_give_no_id_are_counted_and_a_broken_one_costs_no_other(ids_of, caplog):
    books = "".join(f"@book{{b{number}, title={{B}}}}\n" for number in range(7))
    assert ids_of("refs.bib", f"{books}@misc{{k, eprint={{1409.1556}}}}") == ["1409.1556"]
    assert "7 of 8 left out, as they have no arXiv id: b0, b1, b2, b3, b4, and 2 more" in caplog.text
    assert ids_of("refs.bib", "@misc{open, title={A,\n@misc{k, eprint={1409.1556}}") == ["1409.1556"]
    assert "1 of 2 left out, as they have no arXiv id: @misc{open (broken BibTeX)" in caplog.text


def test_a_list_may_mix_ids_and_entries(ids_of):
    text = "@misc{k, eprint={1409.1556}}\narXiv preprint cs/0306050\ncond-mat.dis-nn/0501001  # not 1701.00001"
    assert ids_of("list.txt", text) == ["1409.1556", "cs/0306050", "cond-mat/0501001"]
    assert ids_of("list.txt", text.partition("\n")[2]) == ["cs/0306050", "cond-mat/0501001"]


def test_a_cut_id_is_restored_and_reported(ids_of, caplog, tmp_path):
    book = Workbook()
    for value in (1810.048, *IDS[1:], "BERT"):
        book.active.append([value])
    book.save(tmp_path / "ids.xlsx")
    assert wanted_ids([str(tmp_path / "ids.xlsx")], LIMITS) == IDS
    assert ("line 1: 1810.048 is read as 1810.04800" in caplog.text, "no arXiv id: line 4" in caplog.text) == (
        True,
        True,
    )
    for number in ("1810,048", "1.810,048", "1 810,04800", '"1,810.048"'):
        assert ids_of("ids.csv", f"{number}\n1409.1556v6\ncs/0108005") == IDS


def test_a_file_without_ids_is_refused(ids_of):
    with pytest.raises(TelinError, match="there is no arXiv id in this file"):
        ids_of("ids.txt", "BERT\n")


def test_a_reading_list_has_titles_under_paper_and_links_beside_them(tmp_path, caplog):
    (tmp_path / "list.csv").write_text("Paper,URL,Score\nAlder,https://arxiv.org/abs/1810.04805,\nBirch,,1203.5012\n")
    assert wanted_ids([str(tmp_path / "list.csv")], LIMITS) == ["1810.04805"]
    assert "no arXiv id: line 3" in caplog.text
