"""Runs that are killed, stopped, short of disk or not alone."""

import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from telin.errors import TelinError
from telin.link.facts import Kind
from telin.review.actions import Action
from telin.review.session import Session
from telin.store import lock, open_workspace
from tests.run.helpers import column, eventually, gone, outputs, tagger
from tests.run.stand_in import readings, write

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("stand_ins")]


@pytest.fixture
def done(telin, stand_ins, tmp_path):
    """The folders of two papers, and of a finished run over them."""
    for name, score in (("Ash", 80.5), ("Birch", 82.5)):
        write(tmp_path / "pdfs" / f"{name}.pdf", tagger(name, score))
    assert telin("run", tmp_path / "pdfs", "--out", tmp_path / "out")[0] == 0
    return tmp_path / "pdfs", tmp_path / "out"


@contextmanager
def stuck_run(pdfs, out):
    """A run in another process that has stored all the papers but one, on which its worker hangs."""
    write(pdfs / "slow.pdf", order="hang once")
    command = [sys.executable, "-m", "tests.run.stand_in", "run", pdfs, "--out", out, "--workers", "1"]

    def heed_interrupts():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    def stored():
        with open_workspace(out) as workspace:
            return len(workspace.read_with())

    root = Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stderr=subprocess.PIPE, text=True, preexec_fn=heed_interrupts) as run:
        try:
            assert eventually(lambda: (pdfs / "slow.pids").exists() and (out / ".telin.lock").exists())
            assert eventually(
                lambda: list(out.glob("telin.db")) and (out / "telin.db").stat().st_size and stored() == 2
            )
            yield run
        finally:
            run.kill()


@pytest.mark.parametrize(("stop", "status", "said"), [(signal.SIGKILL, -9, ""), (signal.SIGINT, 130, "telin: stopped")])
def test_a_stopped_run_leaves_no_worker_and_the_next_goes_on(telin, done, tmp_path, stop, status, said):
    pdfs, whole = done
    with stuck_run(pdfs, out := tmp_path / "stopped") as run:
        run.send_signal(stop)
        assert (run.wait(10), run.stderr.read()[:14]) == (status, said)
        assert gone(pdfs / "slow.pids")
    assert "(1 read now" in telin("run", pdfs, "--out", out)[1]
    telin("run", pdfs, "--out", whole)
    assert outputs(out) == outputs(whole)


def test_beside_a_run_a_second_is_refused_and_an_answer_is_kept(telin, done, monkeypatch):
    pdfs, out = done
    monkeypatch.setattr(lock, "WAIT_SECONDS", 0)
    review = Session(out)
    with stuck_run(pdfs, out):
        status, printed = telin("run", pdfs, "--out", out)
        assert (status, "another run is using this folder" in printed, readings(pdfs / "slow.pdf")) == (2, True, 1)
        review.answer([Action(Kind.NO_RESULTS, "Ash", 1)])
        with pytest.raises(TelinError, match="another run"):
            review.write()
    telin("run", pdfs, "--out", out)
    assert set(column(out / "results.csv", "score")) == {"Birch"}
    with pytest.raises(TelinError, match="a run has changed the workspace"):
        review.write()


def test_what_a_kill_leaves_half_made_does_no_harm(telin, done, tmp_path):
    pdfs, whole = done
    (out := tmp_path / "stopped").mkdir()
    (out / "telin.db").touch()
    (out / ".results.csv.part").write_text("paper,ti")
    assert telin("run", pdfs, "--out", out)[0] == 0
    assert (outputs(out), list(out.glob("*.part"))) == (outputs(whole), [])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_on_a_full_disk_no_output_is_replaced(telin, done):
    pdfs, out = done
    before = outputs(out)
    write(pdfs / "Cedar.pdf", tagger("Cedar", 84.5))
    (out / ".papers.csv.part").symlink_to("/dev/full")
    status, printed = telin("run", pdfs, "--out", out)
    assert (status, "papers.csv: cannot be written: No space left" in printed) == (2, True)
    assert (outputs(out), list(out.glob("*.part"))) == (before, [])
    assert "Papers: 3 (0 read now" in telin("run", pdfs, "--out", out)[1]


def test_a_workspace_that_cannot_grow_keeps_what_it_had(done):
    pdfs, out = done
    before, size = outputs(out), (out / "telin.db").stat().st_size
    write(pdfs / "Cedar.pdf", tagger("Cedar", 84.5, date=" ".join(map(str, range(20_000)))))
    full = subprocess.run(
        [sys.executable, "-B", "-m", "tests.run.stand_in", "run", pdfs, "--out", out],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    assert (full.returncode, "telin.db: the workspace cannot be used" in full.stderr) == (2, True)
    assert (outputs(out), set(Session(out).collection.papers)) == (before, {"Ash", "Birch"})


@pytest.mark.parametrize("name", ["best.csv", "telin.db"])
def test_a_users_own_file_is_not_overwritten_even_beside_a_workspace(telin, done, name):
    pdfs, out = done
    (out / name).write_text("paper,my notes\n" * 10)
    before = {path: path.read_bytes() for path in out.iterdir()}
    status, printed = telin("run", pdfs, "--out", out)
    assert (status, name in printed) == (2, True)
    assert {path: path.read_bytes() for path in out.iterdir()} == before


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE readings SET paper = substr(paper, 1, 50)",
        "UPDATE last_run SET value = x'00' WHERE name = 'setting'",
        "INSERT INTO answers (answers) VALUES ('[{')",
        "",
    ],
)
def test_a_damaged_workspace_is_refused_untouched(telin, done, damage):
    pdfs, out = done
    with closing(sqlite3.connect(out / "telin.db")) as connection, connection:
        connection.execute(damage)
    if not damage:
        (out / "telin.db").write_bytes((out / "telin.db").read_bytes()[:-4096] + bytes(4096))
    write(pdfs / "Cedar.pdf", tagger("Cedar", 84.5))
    before = {path: path.read_bytes() for path in out.iterdir()}
    status, printed = telin("run", pdfs, "--out", out)
    assert (status, "the workspace is damaged" in printed) == (2, True)
    if damage.startswith("UPDATE"):
        assert telin("review", out, "--export", pdfs / "answers.json")[0] == 0
    assert {path: path.read_bytes() for path in out.iterdir()} == before
