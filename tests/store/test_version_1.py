"""A workspace of the first format opens whole, whatever has changed since."""

import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from telin import load
from telin.review.session import Session
from telin.run.saved import saved_findings
from tests.builders import SAMPLES, link_models
from tests.store.stored import FIRST_KINDS, has_the_tables_of_a_new_workspace, is_kept, loaded, selected, stored

COMMITTED = Path(__file__).parent / "version_1" / "telin.db"


def assert_answers_hold(session):
    results = session.linked.results
    assert (session.facts.given, session.facts.unfit) == (12, [])
    assert [str(one.score) for one in session.linked.best if one.dataset == "FableText"] == ["58.4"]
    assert {one.col: one.own for one in results if (one.paper, one.table, one.row) == ("tern", 1, 1)} == {
        2: False,
        3: True,
    }
    assert not any((one.paper, one.table) == ("lumen", 1) for one in results)
    assert [(one.paper, one.table) for one in session.waiting()] == [("lumen", 2), ("quill", 1)]
    assert {(one.name, one.same) for one in session.facts.aliases} == {("LedgerWords", True), ("PebbleNet", False)}
    assert {"FableText", "HarborNews"} <= {text for _, text in session.facts.types}


def test_all_that_it_holds_is_loaded(old):
    was = stored(COMMITTED)
    assert (len(was["papers"]), {answer["kind"] for step in was["answers"] for answer in step}) == (4, FIRST_KINDS)
    for result in was["results"]:
        # It said that the result had a board; the next test checks what it says now.
        del result["ranked"]
    assert is_kept(was, loaded(old))


def test_its_leaderboards_are_those_that_its_own_version_gave(old):
    with COMMITTED.with_name("leaderboards.csv").open(encoding="utf-8", newline="") as file:
        wanted = list(map(tuple, csv.reader(file)))[1:]
    entries = (entry for board in saved_findings(old).boards for entry in board.entries)
    assert sorted(wanted) == sorted(
        (*one.result.board, str(one.rank), one.result.model, str(one.result.score), one.result.paper) for one in entries
    )


def test_its_conversions_are_marked_and_a_reviewers_score_is_not(old):
    converted = {(one["printed"], one["score"]): one["converted"] for one in loaded(old)["results"]}
    assert [converted[pair] for pair in (("74.3", "0.743"), ("86.1", "86.1"), ("58.3", "58.4"))] == ["/100", "", ""]


def test_it_gets_the_tables_of_a_new_workspace(old):
    assert has_the_tables_of_a_new_workspace(old)


def test_its_results_are_shown_and_its_answers_still_hold(old, telin):
    found = load(old)
    assert found.papers.status.tolist() == ["failed", "ok", "ok", "ok", "duplicate"]
    assert found.best.query("dataset == 'FableText'").score.tolist() == [58.4]
    status, printed = telin("explain", old, "tern")
    assert (status, "58.3 -> 58.4" in printed) == (0, True)
    assert_answers_hold(Session(old, link_models()))


@pytest.mark.slow
def test_a_review_says_that_its_papers_lack_role_tags_and_a_run_reads_them_again(old, telin):
    assert telin("review", old, "--export", old / "answers.json")[0] == 0
    status, printed = telin("review", old, "--import", old / "answers.json")
    assert (status, "3 of 3 papers were read without" in printed) == (0, True)
    assert sorted(Session(old).untagged) == ["lumen", "quill", "tern"]
    status, printed = telin("run", SAMPLES / "pdfs", "--out", old, "--workers", 1)
    assert (status, "(3 read now" in printed) == (0, True)
    session = Session(old)
    assert session.untagged == []
    assert_answers_hold(session)


def test_one_that_cannot_be_written_is_still_shown(old, monkeypatch):
    def read_only(path, connect=sqlite3.connect, **options):
        return connect(f"{path.as_uri()}?mode=ro" if isinstance(path, Path) else path, **options | {"uri": True})

    monkeypatch.setattr(sqlite3, "connect", read_only)
    assert load(old).best.query("dataset == 'FableText'").score.tolist() == [58.4]
    assert (old / "telin.db").read_bytes() == COMMITTED.read_bytes()


def test_a_damaged_one_is_refused_untouched_and_its_answers_can_be_saved(old, telin):
    with closing(sqlite3.connect(old / "telin.db")) as connection, connection:
        connection.execute("UPDATE last_run SET value = x'00' WHERE name = 'results'")
    status, printed = telin("show", old)
    assert (status, "is damaged" in printed) == (2, True)
    status, printed = telin("review", old, "--export", old / "answers.json")
    assert (status, "12 answers written" in printed) == (0, True)
    assert selected(old / "telin.db", "PRAGMA user_version") == [1]
