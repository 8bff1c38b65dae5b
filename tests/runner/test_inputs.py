from pathlib import Path

import pytest

from telin.errors import TelinError
from telin.runner.inputs import find_pdfs, paper_names


def test_folders_are_searched_and_a_file_counts_once(tmp_path):
    for name in ("a.pdf", "sub/B.PDF", "._a.pdf", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [path.name for path in find_pdfs([tmp_path, tmp_path / "a.pdf"])] == ["a.pdf", "B.PDF"]


def test_a_folder_without_a_pdf_is_an_error(tmp_path):
    with pytest.raises(TelinError, match="no PDF in this folder"):
        find_pdfs([tmp_path])


def test_only_names_that_clash_get_their_folder():
    paths = [Path(name) for name in ("/x/a/p.pdf", "/x/b/p.pdf", "/x/b/1801.1v2.pdf", "/x/q.pdf", "/x/q.PDF")]
    names = paper_names(paths)
    assert [names[path] for path in paths] == ["a/p", "b/p", "1801.1v2", "q.pdf", "q.PDF"]
