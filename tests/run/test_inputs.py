import os
from pathlib import Path

import pytest

from telin.errors import TelinError
from telin.options import LIMITS
from telin.run.inputs import examined, find_pdfs
from telin.store.names import paper_names


def test_folders_are_searched_and_a_file_counts_once(tmp_path):
    for name in ("a.pdf", "sub/B.PDF", "._a.pdf", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [path.name for path in find_pdfs([tmp_path, tmp_path / "a.pdf"])] == ["a.pdf", "B.PDF"]


def test_links_to_folders_are_followed_but_never_round_or_upwards(tmp_path):
    for name in ("papers/a.pdf", "elsewhere/b.pdf", "outside.pdf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    for link, target in (("papers/more", "elsewhere"), ("elsewhere/back", "papers"), ("papers/up", ".")):
        (tmp_path / link).symlink_to(tmp_path / target)
    assert find_pdfs([tmp_path / "papers"]) == [tmp_path / "elsewhere/b.pdf", tmp_path / "papers/a.pdf"]


def test_a_folder_that_cannot_be_listed_is_reported(tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    listed = Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda path: listed(path if path == tmp_path else path / "missing"))
    assert [examined(path, LIMITS).refusal for path in find_pdfs([tmp_path])] == ["this folder cannot be listed"]


def test_names_that_print_alike_stay_apart():
    paths = [Path(os.fsdecode(name)) for name in (b"/\xe9.pdf", b"/\xe8.pdf", "/\xe9.pdf", "/e\u0301.pdf")]
    assert len({name.encode() for name in paper_names(paths).values()}) == 4


def test_a_folder_without_a_pdf_is_an_error(tmp_path):
    with pytest.raises(TelinError, match="no PDF in this folder"):
        find_pdfs([tmp_path])


def test_only_names_that_clash_get_their_folder():
    paths = [Path(name) for name in ("/x/a/p.pdf", "/x/b/p.pdf", "/x/b/1801.1v2.pdf", "/x/q.pdf", "/x/q.PDF")]
    names = paper_names(paths)
    assert [names[path] for path in paths] == ["a/p", "b/p", "1801.1v2", "q.pdf", "q.PDF"]
