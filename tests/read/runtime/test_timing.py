from telin.read.runtime import timing
from telin.read.runtime.timing import TIMES_VARIABLE, stage_seconds, timed


def test_a_stage_inside_another_counts_once(tmp_path, monkeypatch):
    monkeypatch.setenv(TIMES_VARIABLE, str(tmp_path / "times"))
    monkeypatch.setattr(timing.time, "process_time", iter([0, 1, 3, 4, 7, 8]).__next__)
    with timed("outer"):
        for _ in range(2):
            with timed("inner"):
                pass
    monkeypatch.undo()
    assert list(stage_seconds(tmp_path / "times").items()) == [("inner", 5), ("outer", 3)]
