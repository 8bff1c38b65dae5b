"""A workspace of the third format opens whole, whatever has changed since. Nothing here runs the linker."""

import sqlite3
from contextlib import closing
from pathlib import Path

from telin import load
from telin.run.collection import last_run
from telin.run.saved import saved_changes
from tests.store.stored import (
    FIRST_KINDS,
    has_the_tables_of_a_new_workspace,
    is_kept,
    loaded,
    selected,
    stored,
    unzipped,
)

COMMITTED = Path(__file__).parent / "version_3" / "telin.db"
KINDS = FIRST_KINDS | {"setting", "model", "restore", "rank", "unrank", "join"}


def test_all_that_it_holds_is_loaded(old):
    was = stored(COMMITTED)
    for name in ("results", "rejections"):
        blobs = selected(COMMITTED, f"SELECT {name} FROM found ORDER BY paper")
        was[name] = [one for blob in blobs for one in unzipped(blob)]
    assert {answer["kind"] for step in was["answers"] for answer in step} == KINDS
    assert all((was["results"], was["rejections"], was["answers"][0][0]["by"]))
    assert is_kept(was, loaded(old))


def test_it_has_the_tables_of_a_new_workspace(old):
    # A new workspace gets this table only when it first caches something.
    with closing(sqlite3.connect(old / "telin.db")) as connection, connection:
        connection.execute("DROP TABLE cache")
    assert has_the_tables_of_a_new_workspace(old)


def test_its_results_are_shown_and_its_answers_still_fit(old):
    found = load(old)
    assert found.papers.status.tolist() == ["failed", "ok", "ok", "ok", "duplicate"]
    assert "its file is gone" in found.papers.message[1]
    corrected = found.best.query("dataset == 'FableText'")
    assert corrected[["model", "setting", "score"]].to_numpy().tolist() == [["TernLM-XL", "5-shot", 58.4]]
    assert "Clinical Notes" in set(found.best.dataset)
    facts = last_run(old)[2]
    assert (facts.given, facts.unfit) == (len(KINDS), [])


def test_its_latest_changes_are_still_told(old):
    since, changes = saved_changes(old, 0)
    assert since == "Changes by the review:"
    assert "DriftRNN" in {left.entry.result.model for board in changes.boards for left in board.left}
