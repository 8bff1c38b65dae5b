"""However papers and answers came and went, a workspace gives the files and the changes of a cold run."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from telin.boards.changes import changes
from telin.link.facts import Kind
from telin.link.propose import Proposer
from telin.records import EntityType
from telin.review.actions import Action
from telin.review.session import Session
from telin.run import link, steps, writing
from telin.run.collection import cards_in
from telin.run.link import LinkOptions
from telin.run.reuse import kept_linking
from telin.run.run import link_and_write
from telin.store import open_workspace
from tests.builders import taxonomy_of
from tests.link.test_knowledge import PUPIL, QUOTER, TEACHER
from tests.review.conftest import on_pages
from tests.review.papers import SPANS, on_images
from tests.run.helpers import outputs

pytestmark = [pytest.mark.usefixtures("stand_ins"), pytest.mark.slow]

PLAIN = LinkOptions(catalogue=None)
"""Loading the catalogue would take most of each run's time."""
PAPERS = {
    "teacher": TEACHER,
    "pupil": PUPIL,
    "quoter": QUOTER,
    "spans": SPANS,
    "percent": on_images("AshNet", "Top-1 accuracy", "76.1 79.8 81.3 82.0"),
    "fractions": on_images("ElmNet", "Top-1 accuracy", "0.761 0.798 0.815 0.834"),
    "errors": on_images("FirNet", "Top-1 error", "23.9 20.2 18.7 17.1"),
}
ANSWERS = {
    "teacher": Action(Kind.NAME, "teacher", 1, 1, 1, names={EntityType.METRIC: "Recall"}),
    "percent": Action(Kind.NAME, "percent", 1, 1, 1, names={EntityType.TASK: "Object Naming"}),
    "errors": Action(Kind.CORRECT, "errors", 1, 4, 1, text="85.5"),
    "spans": Action(Kind.MERGE, text="Larch Corpus", other="Larchwood"),
}


def run(out, names, setting):
    """With the papers of those names alone. Returns what it says, and what it has stored."""
    with open_workspace(out) as workspace:
        paths = {out.parent / f"{name}.pdf": name for name in names}
        for path, name in paths.items():
            workspace.save_reading(path, name, "", on_pages(PAPERS[name]), "")
        workspace.add_files(paths, prune=True)
        outcome = link_and_write(out, workspace, setting, kept_linking(out, {}, setting), cards_in(out))
        return outcome, workspace.finished().results()


@pytest.mark.parametrize("seed", range(3))
def test_papers_come_and_go_between_answers(tmp_path, seed):
    boards = [f"{task},ImageNet,Top-1 accuracy," for task in ("Image Classification", "Object Naming")]
    taxonomy = taxonomy_of(tmp_path, *boards, "Tagging,Larchwood,F1,", "Tagging,Larchwood,Recall,")
    setting = (PLAIN, replace(PLAIN, min_confidence=0.8), replace(PLAIN, taxonomy=taxonomy))[seed]
    out, chance, names, answers, before = tmp_path / "out", random.Random(seed), set(), dict(ANSWERS), []
    for turn, name in enumerate(chance.sample(list(PAPERS), len(PAPERS)) + chance.choices(list(PAPERS), k=4)):
        names ^= {name}
        outcome, after = run(out, names, setting)
        if before:
            assert outcome.changes.boards == changes(before, after, setting.min_confidence)
        if name in answers:
            (session := Session(out)).answer([answers.pop(name)])
            session.write()
            after = session.linked.results
        with open_workspace(out) as workspace, open_workspace(cold := tmp_path / str(turn)) as other:
            other.add_answers(list(workspace.answers().values()))
        assert run(cold, names, setting)[1] == after
        assert outputs(out) == outputs(cold)
        before = after
    assert before and not answers


def test_a_collection_too_large_to_recall_gives_the_same_files(tmp_path, monkeypatch):
    run(tmp_path / "small", PAPERS, PLAIN)
    monkeypatch.setattr(link, "_MANY_PAPERS", 0)
    monkeypatch.setattr(link, "_RECALLED_OF_MANY", 1)
    assert run(tmp_path / "large", PAPERS, PLAIN)[1]
    assert outputs(tmp_path / "large") == outputs(tmp_path / "small")


@pytest.fixture
def worked_on(monkeypatch):
    """The papers that are proposed, those whose results are made, and the datasets of the boards that are ranked."""
    seen = proposed, entered, ranked = set(), set(), set()
    propose, as_results, leaderboards = Proposer.propose, steps.as_results, writing.leaderboards
    monkeypatch.setattr(Proposer, "propose", lambda self, name, *rest: proposed.add(name) or propose(self, name, *rest))
    monkeypatch.setattr(steps, "as_results", lambda *given: entered.add(given[0][0].paper) or as_results(*given))
    monkeypatch.setattr(writing, "leaderboards", lambda found: ranked.add(found[0].dataset) or leaderboards(found))

    def since_last():
        found = tuple(map(sorted, seen))
        for names in seen:
            names.clear()
        return found

    return since_last


def test_only_what_a_paper_or_an_answer_touches_is_worked_out_again(tmp_path, worked_on):
    out, names = tmp_path / "out", ["spans", "percent", "pupil"]
    run(out, names, PLAIN)
    worked_on()
    run(out, names, PLAIN)
    assert worked_on() == ([], [], [])
    run(out, [*names, "fractions"], PLAIN)
    assert worked_on() == (["fractions"], ["fractions"], ["ImageNet"])
    run(out, [*names, "fractions", "teacher"], PLAIN)
    assert worked_on() == (["pupil", "teacher"], ["pupil", "teacher"], ["Larchwood"])
    run(out, names[:2], PLAIN)
    worked_on()
    for action, touched in (
        (Action(Kind.REJECT, "spans", 1, 1, 1), ([], ["spans"], ["SQuAD"])),
        (Action(Kind.MERGE, text="AshReader", other="AshQA"), (["spans"], ["spans"], ["SQuAD"])),
    ):
        (session := Session(out)).answer([action])
        session.write()
        proposed, entered, ranked = worked_on()
        assert (proposed, entered, [name[:5] for name in ranked]) == touched


def test_kept_work_that_is_damaged_is_done_again_and_none_piles_up(tmp_path):
    def kept(out, change="SELECT 1"):
        with closing(sqlite3.connect(out / "telin.db")) as connection, connection:
            connection.execute(change)
            return {key for (key,) in connection.execute("SELECT key FROM cache WHERE kind != 'vector'")}

    run(out := tmp_path / "out", PAPERS, PLAIN)
    kept(out, "UPDATE cache SET value = x'00' WHERE rowid % 2")
    run(out, names := list(PAPERS)[1:], PLAIN)
    run(cold := tmp_path / "cold", names, PLAIN)
    assert outputs(out) == outputs(cold)
    assert kept(out) <= kept(cold)
