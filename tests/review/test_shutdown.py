import pytest
from fastapi.testclient import TestClient

from telin.review.server import review_app
from tests.review.papers import SPANS


@pytest.mark.parametrize("is_freed", [True, False])
def test_files_that_the_last_answer_could_not_write_are_written_at_the_end(reviewing, caplog, is_freed):
    session = reviewing({"spans": SPANS})
    (in_the_way := session.out / "results.csv").mkdir()
    with TestClient(review_app(session, 8000), "http://localhost:8000") as page:
        assert page.post("/api/step", json={"actions": [{"kind": "done", "paper": "spans", "table": 1}]}).is_success
        assert not (session.out / "best.csv").exists()
        if is_freed:
            in_the_way.rmdir()
    assert (session.out / "best.csv").exists() == is_freed
    assert ("the CSV files are behind" in caplog.text) != is_freed
