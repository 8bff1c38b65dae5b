import psutil
import pytest

from telin.errors import TelinError
from telin.options import LIMITS, Limits
from telin.records import RegionKind
from telin.run import process
from telin.run.inputs import examined
from telin.run.models import Models
from telin.run.pool import Pool, reading
from telin.run.worker import Job
from tests.builders import SAMPLES
from tests.run import stand_in
from tests.run.helpers import gone


@pytest.fixture
def read(monkeypatch, tmp_path):
    """The failure of each of the papers, which one worker at a time is given, the largest first."""
    monkeypatch.setattr(process, "LOADER", stand_in.LOADER)

    def failures(*orders, limits=LIMITS):
        paths = [stand_in.write(tmp_path / f"{number}.pdf", order=order) for number, order in enumerate(orders)]
        with reading(Job(Models(), limits), [examined(path, LIMITS) for path in paths], 1) as pool:
            answers = {one.path: answer for one, answer in pool.answers()}
        assert all(bool(answer.paper) != bool(answer.failure) for answer in answers.values())
        return [answers[path].failure for path in paths]

    return failures


def test_a_worker_that_hangs_is_killed_with_its_children_and_only_its_paper_fails(read, tmp_path):
    assert read("hang", "", limits=Limits(seconds=0.5)) == [
        "reading took longer than the limit of 0.5 s (--max-seconds)",
        "",
    ]
    assert gone(tmp_path / "0.pids")


def test_a_worker_past_its_memory_is_replaced(read):
    assert read("grow", "", limits=Limits(memory_mb=150)) == [
        "reading took more memory than the limit of 150 MB (--max-memory-mb)",
        "",
    ]


def test_a_paper_fails_only_if_it_kills_two_workers(read, tmp_path):
    once, always, error, good = read("crash once", "crash", "fail", "")
    assert (once, error, good) == ("", "ValueError: no good", "")
    assert always.startswith("the reading process died (Killed")
    assert [stand_in.readings(tmp_path / f"{number}.pdf") for number in range(4)] == [2, 2, 1, 1]


def test_no_more_workers_start_than_there_are_papers_and_none_stays(read, tmp_path):
    started, before = [], psutil.Process().children()

    def start():
        started.append(process.WorkerProcess(Job(Models())))
        return started[-1]

    inputs = [examined(path, LIMITS) for path in (stand_in.write(tmp_path / "a.pdf"), tmp_path / "missing.pdf")]
    with Pool(start, 8, inputs) as pool:
        assert len(list(pool.answers())) == 2
    assert (len(started), psutil.Process().children()) == (1, before)


def test_workers_that_always_die_as_they_load_stop_the_run(read, tmp_path):
    job = Job(Models(layout_classes={"broken": RegionKind.TABLE}))
    inputs = [examined(stand_in.write(tmp_path / "a.pdf"), LIMITS)]
    with pytest.raises(TelinError, match="process died"), reading(job, inputs, 1) as pool:
        pool.wait_for_models()


def test_a_model_that_does_not_load_stops_the_run(tmp_path):
    (tmp_path / "bad.onnx").write_text("no model")
    job = Job(Models(layout_weights=str(tmp_path / "bad.onnx")), tables_only=True)
    inputs = [examined(SAMPLES / "pdfs" / "tern.pdf", LIMITS)]
    with pytest.raises(TelinError, match=r"bad\.onnx: not a usable"), reading(job, inputs, 1) as pool:
        pool.wait_for_models()


def test_another_splitter_or_other_weights_mean_a_new_reading(tmp_path):
    prints = {Models().fingerprint(), Models(splitter="geometric").fingerprint()}
    prints.add(Models(tuple_model="header-paths").fingerprint())
    for content in ("one", "other"):
        (tmp_path / "weights").write_text(content)
        prints.add(Models(splitter=str(tmp_path)).fingerprint())
    assert len(prints) == 5
