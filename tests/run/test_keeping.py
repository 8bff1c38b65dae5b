"""A workspace that is kept up: what a later run takes over, and what it says has changed."""

import shutil
from pathlib import Path

import pytest

from telin import TelinError, extract
from telin.link.facts import Kind
from telin.review.actions import Action
from telin.review.session import Session
from telin.run import run
from telin.run.collection import last_run
from tests.run.helpers import outputs, tagger
from tests.run.stand_in import write

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("stand_ins")]
BIRCH_LEADS = "  Tagging / Oak / F1: Birch 82.5, from Birch; was Ash 80.5\n"


@pytest.fixture
def again(telin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("pdfs/Ash.pdf"), tagger("Ash", 80.5, authors=("Ann Ash",)))
    return lambda *options: telin("run", "pdfs", "--out", "out", "--workers", 1, *options)[1]


def test_the_changes_outlast_a_stopped_run_and_an_idle_one_and_take_in_the_review(telin, again, monkeypatch):
    def shown(*query):
        return telin("show", "out", "--changes", *query)[1]

    assert "change" not in again()
    assert shown().startswith("No changes are recorded yet")
    write(Path("pdfs/Birch.pdf"), tagger("Birch", 82.5))
    with monkeypatch.context() as patch:
        patch.setattr(run, "write_outputs", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        assert "stopped" in again()
    assert ("was stopped" in shown(), BIRCH_LEADS in shown()) == (True, True)
    assert (BIRCH_LEADS in again(), BIRCH_LEADS in shown()) == (True, True)
    assert "No board has changed." in again()
    assert (shown().startswith("The last run changed no board."), BIRCH_LEADS in shown()) == (True, True)
    assert ("Recall" in shown("recall"), "F1" in shown("recall"), "None on" in shown("fir")) == (True, False, True)

    session = Session(Path("out"))
    session.answer([Action(Kind.REJECT, "Ash", 1, 3, 1)])
    session.write()
    assert (BIRCH_LEADS in shown(), "Ash 80.5, from Ash: the review rejected it" in shown()) == (True, True)
    assert "No board has changed." in again()


def test_a_later_version_takes_a_withdrawn_number_off_its_board(again):
    again()
    write(Path("pdfs/Ash_v2.pdf"), tagger("Ash", 79.5, authors=("Ann Ash",)))
    summary = again()
    assert (
        "Entries that left (1):\n  Tagging / Oak / F1: Ash 80.5, from Ash: its file is another version of Ash_v2"
        in summary
    )
    assert "New leaders (1):\n  Tagging / Oak / F1: Ash 79.5, from Ash_v2; was Ash 80.5\n" in summary


@pytest.mark.parametrize("version", ["version_1", "version_2"])
def test_an_older_workspace_has_no_changes_until_it_is_run(telin, again, version):
    Path("out").mkdir()
    shutil.copy(Path(__file__).parents[1] / "store" / version / "telin.db", "out")
    assert telin("show", "out", "--changes")[1].startswith("No changes are recorded yet")
    summary = again("--prune")
    assert ("Kept from the last run: the taxonomy" in summary, "its paper has left the workspace" in summary) == (
        True,
        True,
    )


def test_taxonomy_aliases_and_catalogue_are_kept_until_they_are_replaced_or_forgotten(again, caplog):
    def stored():
        setting = last_run(Path("out"))[1]
        return (
            setting.taxonomy and setting.taxonomy.boards[0].metric,
            len(setting.aliases.rows),
            setting.catalogue is None,
        )

    for metric in ("F1", "Recall"):
        Path(f"{metric}.csv").write_text(f"task,dataset,metric,range\nTagging,Oak,{metric},0-1\n")
    Path("aliases.csv").write_text("name,alias\nElmNet,Elm\n")
    assert "Kept" not in again("--taxonomy", "F1.csv", "--aliases", "aliases.csv", "--catalogue", "none")
    first = outputs(Path("out"))
    Path("F1.csv").unlink()
    assert "the taxonomy (boards: 1), the aliases (rows: 1), the choice of no catalogue. `--forget" in again()
    assert (outputs(Path("out")), stored()) == (first, ("F1", 1, True))
    assert "Kept from the last run: the aliases (rows: 1)." in again(
        "--taxonomy", "Recall.csv", "--forget", "catalogue"
    )
    assert stored() == ("Recall", 1, False)

    assert set(extract("pdfs", out="out").leaderboards.metric) == {"Recall"}
    assert "Kept from the last run: the taxonomy" in caplog.text
    with pytest.raises(TelinError, match="'boards' cannot be forgotten"):
        extract("pdfs", out="out", forget="boards")
    extract("pdfs", out="out", forget="all")
    assert stored() == (None, 0, False)
