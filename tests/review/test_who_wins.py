from dataclasses import replace

import pytest

from telin.link.facts import Answer, Kind
from telin.store import open_workspace
from tests.builders import rows_of
from tests.review.test_answers import ONE


def results_after(session, *answers):
    with open_workspace(session.out) as workspace:
        workspace.add_answers([[answer] for answer in answers])
    return rows_of(session.reopened().linked.results, "row", "model", "own")


def about_row(session, row, kind, **said):
    subject = session.subject("a", 1)
    return Answer(kind, subject.anchor, subject.anchors([(row, 1, 0)]), **said)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("kind", [Kind.QUOTED, Kind.REJECT])
def test_a_persons_answer_wins_over_a_models_whichever_came_first(reviewing, kind, order):
    session = reviewing(ONE)
    answers = [about_row(session, 1, Kind.OWN), about_row(session, 1, kind, by="tiny")]
    assert ("1", "AshNet", "True") in results_after(session, *answers[::order])


@pytest.mark.parametrize(("order", "model"), [(1, "AshNet"), (-1, "Ash-B")])
def test_a_model_leaves_a_table_as_a_person_finished_it(reviewing, order, model):
    session = reviewing(ONE)
    renaming = about_row(session, 1, Kind.CORRECT, other="Ash-B", by="tiny")
    answers = [replace(renaming, kind=Kind.DONE, cells=(), other="", by=""), renaming]
    assert ("1", model, "False") in results_after(session, *answers[::order])
