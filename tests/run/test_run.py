"""What a run adds to its workspace, and what it spares itself."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from telin import TelinError, extract
from telin.link.facts import Kind
from telin.review.actions import Action
from telin.review.session import Session
from telin.run import inputs
from telin.run.collection import last_run
from tests.run.helpers import column, outputs, tagger
from tests.run.stand_in import readings, write

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("stand_ins")]


@pytest.fixture
def pdfs(tmp_path):
    for name, score in (("Ash", 80.5), ("Birch", 82.5)):
        write(tmp_path / "pdfs" / f"{name}.pdf", tagger(name, score))
    return tmp_path / "pdfs"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "out"


def scores(folder):
    return {(one.paper, str(one.score)) for one in Session(folder).linked.results if one.own and one.metric == "F1"}


def test_one_more_paper_is_read_and_embedded_alone_and_gives_a_cold_runs_files(telin, pdfs, folder, stand_ins):
    telin("run", pdfs, "--out", folder)
    write(pdfs / "Cedar.pdf", tagger("Cedar", 84.5))
    assert "(1 read now" in telin("run", pdfs, "--out", folder)[1]
    asked = [text for text in stand_ins.asked if text != "load"]
    assert len(asked) == len(set(asked)) > 0
    telin("run", pdfs, "--out", folder.with_name("cold"))
    assert outputs(folder) == outputs(folder.with_name("cold"))


@settings(max_examples=4, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck), database=None)
@given(st.permutations(["Ash", "Birch", "Cedar", "Twin"]), st.integers(1, 3), st.integers(1, 3))
def test_the_order_of_files_and_runs_and_the_number_of_workers_change_no_byte(telin, pdfs, folder, order, cut, workers):
    if not folder.exists():
        write(pdfs / "Cedar.pdf", tagger("Cedar", 82.5))
        shutil.copy(pdfs / "Ash.pdf", pdfs / "Twin.pdf")
        telin("run", pdfs, "--out", folder, "--workers", 1)
    with TemporaryDirectory() as other:
        for names in (order[:cut], order[cut:]):
            telin("run", *(pdfs / f"{name}.pdf" for name in names), "--out", other, "--workers", workers)
        assert outputs(Path(other)) == outputs(folder)


def test_a_changed_file_is_read_again_and_prune_drops_papers_but_no_answer(telin, pdfs, folder):
    telin("run", pdfs, "--out", folder)
    Session(folder).answer([Action(Kind.NO_RESULTS, "Ash", 1)])
    (pdfs / "Ash.pdf").rename(away := pdfs.with_name("Ash.pdf"))
    write(pdfs / "Birch.pdf", tagger("Birch", 83.5))
    telin("run", pdfs, "--out", folder)
    assert column(folder / "papers.csv", "status") == {"Ash": "ok", "Birch": "ok"}
    assert "1 no longer fit" in telin("run", pdfs, "--out", folder, "--prune")[1]
    assert column(folder / "papers.csv", "status") == {"Birch": "ok"}
    telin("run", away, "--out", folder)
    assert scores(folder) == {("Birch", "83.5")}


def test_failures_and_partial_papers_are_tried_again_only_when_asked_or_when_they_may_pass(
    telin, pdfs, folder, monkeypatch
):
    write(pdfs / "bad.pdf", order="fail once")
    write(pdfs / "part.pdf", tagger("Fir", 75.5, problems=("page 2 was not read",)))
    assert [telin("run", pdfs, "--out", folder)[0] for _ in range(2)] == [1, 1]
    assert telin("run", pdfs, "--out", folder, "--retry-failed")[0] == 0
    assert telin("run", pdfs, "--out", folder, "--max-pages", 3000)[0] == 0
    tesseract = shutil.which("tesseract")
    monkeypatch.setattr(shutil, "which", lambda name: None if tesseract else name)
    assert telin("run", pdfs, "--out", folder, "--max-pages", 3000)[0] == 0
    assert [readings(pdfs / f"{name}.pdf") for name in ("Ash", "bad", "part")] == [1, 2, 4]


def test_odd_entries_of_a_folder_fail_alone_with_their_causes(telin, pdfs, folder):
    (pdfs / "broken.pdf").symlink_to("nowhere.pdf")
    (pdfs / "loop.pdf").symlink_to("loop.pdf")
    os.mkfifo(pdfs / "pipe.pdf")
    (pdfs / "huge.pdf").write_bytes(bytes(200_000))
    shutil.copy(pdfs / "Ash.pdf", pdfs / "=Cafe\u0301 copy.PDF")
    assert telin("run", pdfs, "--out", folder, "--max-file-mb", 0.1)[0] == 1
    assert column(folder / "papers.csv", "message") == {
        "'=Café copy": "",
        "Ash": "the same as =Café copy",
        "Birch": "",
        "broken": "the link is broken",
        "loop": "the link is broken",
        "pipe": "this is a pipe or a device, not a file",
        "huge": "the file is larger than the limit of 0.1 MB (--max-file-mb)",
    }


def test_two_versions_of_a_paper_count_once_and_an_answer_follows_to_the_later(telin, tmp_path, folder):
    pdfs = tmp_path / "pdfs"
    write(pdfs / "old.pdf", tagger("Ash", 80.5, arxiv_id="2101.00001v9"))
    telin("run", pdfs, "--out", folder)
    Session(folder).answer([Action(Kind.DONE, "old", 1)])
    write(pdfs / "2101.00001v10.pdf", tagger("Ash", 81.5))
    write(pdfs / "2101.00001v11 supplement.pdf", tagger("Birch", 82.5))
    telin("run", pdfs, "--out", folder)
    assert column(folder / "papers.csv", "message")["old"] == "another version of 2101.00001v10"
    assert scores(folder) == {("2101.00001v10", "81.5"), ("2101.00001v11 supplement", "82.5")}
    assert last_run(folder)[2].of("2101.00001v10").done == {1}


def test_pruning_an_earlier_version_keeps_its_answers_on_the_later(telin, pdfs, folder):
    write(old := pdfs / "old.pdf", tagger("Fir", 80.5, arxiv_id="2101.00001v1"))
    telin("run", pdfs, "--out", folder)
    Session(folder).answer([Action(Kind.NO_RESULTS, "old", 1)])
    old.unlink()
    write(new := pdfs / "new.pdf", tagger("Fir", 81.5, arxiv_id="2101.00001v2"))
    telin("run", pdfs, "--out", folder, "--prune")
    assert scores(folder) == {("Ash", "80.5"), ("Birch", "82.5")}
    new.unlink()
    telin("run", pdfs, "--out", folder, "--prune")
    assert list(column(folder / "papers.csv", "status")) == ["Ash", "Birch"]


def test_a_paper_that_was_read_stays_when_its_link_breaks_or_the_limit_is_lower(telin, pdfs, folder, monkeypatch):
    monkeypatch.setattr(inputs, "_SETTLED_NANOSECONDS", 0)
    (pdfs / "Fir.pdf").symlink_to(away := write(pdfs.with_name("drive") / "Fir.pdf", tagger("Fir", 75.5)))
    telin("run", pdfs, "--out", folder)
    away.unlink()
    status, printed = telin("run", pdfs, "--out", folder, "--max-file-mb", 0.0001)
    assert (status, "--prune drops them): Fir\n" in printed) == (0, True)
    assert scores(folder) == {("Ash", "80.5"), ("Birch", "82.5"), ("Fir", "75.5")}


def test_a_limit_must_be_known_and_above_zero(telin, pdfs, folder):
    assert telin("run", pdfs, "--out", folder, "--max-seconds", 0) == (
        2,
        "telin: --max-seconds is 0; a limit is a number above 0\n",
    )
    with pytest.raises(TelinError, match="'page' is no limit"):
        extract(pdfs, limits={"page": 3})
    assert set(extract(pdfs, limits={"file_mb": 0.0001}).papers.status) == {"failed"}
    (taxonomy := pdfs / "boards.csv").write_text("task,dataset,metric\n" * 100)
    assert (
        "--max-unpacked-mb" in telin("run", pdfs, "--out", folder, "--taxonomy", taxonomy, "--max-unpacked-mb", 1e-3)[1]
    )


def test_a_paper_keeps_its_name_when_another_file_of_that_name_comes_or_its_own_moves(telin, pdfs, folder):
    telin("run", pdfs, "--out", folder, "--workers", 1)
    write(pdfs / "old" / "Ash.pdf", tagger("Cedar", 84.5))
    telin("run", pdfs, "--out", folder)
    assert scores(folder) == {("Ash", "80.5"), ("Birch", "82.5"), ("old/Ash", "84.5")}
    (pdfs / "old").rename(pdfs / "older")
    telin("run", pdfs, "--out", folder)
    assert column(folder / "papers.csv", "file")["old/Ash"] == str(pdfs / "older" / "Ash.pdf")


def test_a_paper_keeps_its_name_when_a_copy_of_it_comes(telin, pdfs, folder):
    telin("run", pdfs, "--out", folder, "--workers", 1)
    (pdfs / "Archive").mkdir()
    (pdfs / "Archive" / "Ash.pdf").write_bytes((pdfs / "Ash.pdf").read_bytes())
    telin("run", pdfs, "--out", folder)
    assert scores(folder) == {("Ash", "80.5"), ("Birch", "82.5")}


def test_a_paper_whose_file_is_gone_is_named_while_it_is_kept_and_when_it_is_dropped(telin, pdfs, folder):
    telin("run", pdfs, "--out", folder, "--workers", 1)
    (pdfs / "Ash.pdf").unlink()
    assert "Kept, though their files are gone (1; --prune drops them): Ash\n" in telin("run", pdfs, "--out", folder)[1]
    assert column(folder / "papers.csv", "message") == {"Ash": "its file is gone; --prune drops the paper", "Birch": ""}
    assert "Dropped, since their files are gone (1): Ash\n" in telin("run", pdfs, "--out", folder, "--prune")[1]


def test_a_file_is_hashed_again_only_once_it_is_touched_even_with_its_time_put_back(telin, pdfs, folder, monkeypatch):
    hashed, digest = [], inputs._digest
    monkeypatch.setattr(inputs, "_SETTLED_NANOSECONDS", 0)
    monkeypatch.setattr(inputs, "_digest", lambda path: hashed.append(path.stem) or digest(path))
    telin("run", pdfs, "--out", folder, "--workers", 1)
    before = (pdfs / "Ash.pdf").stat()
    os.utime(write(pdfs / "Ash.pdf", tagger("Ash", 81.5)), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "(1 read now" in telin("run", pdfs, "--out", folder)[1]
    assert hashed == ["Ash", "Birch", "Ash"]
