"""A workspace of the second format opens whole, whatever has changed since. Nothing here runs the linker."""

import sqlite3
from contextlib import closing
from pathlib import Path

from telin import load
from telin.run.collection import last_run
from telin.run.saved import saved_changes
from telin.store.packing import packed
from tests.store.stored import FIRST_KINDS, has_the_tables_of_a_new_workspace, is_kept, loaded, stored

COMMITTED = Path(__file__).parent / "version_2" / "telin.db"


def test_all_that_it_holds_is_loaded(old):
    was = stored(COMMITTED)
    assert (len(was["papers"]), {answer["kind"] for step in was["answers"] for answer in step}) == (4, FIRST_KINDS)
    assert all((was["rejections"], was["setting"]["catalogue"]["benchmarks"], was["papers"][0]["tables"][-1]["roles"]))
    assert is_kept(was, loaded(old))


def test_it_gets_the_tables_of_a_new_workspace(old):
    assert has_the_tables_of_a_new_workspace(old)


def test_its_results_and_rejections_are_shown_and_its_answers_still_fit(old, telin):
    found = load(old)
    assert found.papers.status.tolist() == ["failed", "ok", "ok", "ok", "duplicate"]
    assert found.best.query("dataset == 'FableText'").score.tolist() == [58.4]
    assert "the review rejected it" in telin("explain", old, "tern")[1]
    facts = last_run(old)[2]
    assert (facts.given, facts.unfit) == (12, [])


def test_its_latest_changes_are_still_told(old):
    earlier = [one for one in stored(COMMITTED)["results"] if one["paper"] != "quill"]
    with closing(sqlite3.connect(old / "telin.db")) as connection, connection:
        connection.execute("INSERT INTO last_run VALUES ('before_changes', ?)", (packed(earlier),))
    since, changes = saved_changes(old, 0)
    assert since == "Changes by the review:"
    assert {entry.result.paper for board in changes.boards for entry in board.added} == {"quill"}
