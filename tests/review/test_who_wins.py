from dataclasses import replace
from functools import partial

import pytest

from telin.link.facts import Answer, Kind
from telin.records import EntityType
from telin.store import open_workspace
from tests.builders import rows_of
from tests.review.test_answers import IMAGES, ONE


def results_after(session, *answers):
    with open_workspace(session.out) as workspace:
        workspace.add_answers([[answer] for answer in answers])
    return rows_of(session.reopened().linked.results, "row", "model", "own")


def about_row(session, row, kind, **said):
    subject = session.subject("a", 1)
    return Answer(kind, subject.anchor, subject.anchors([(row, 1, 0)]), **said)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("persons", "models"), [(Kind.OWN, Kind.QUOTED), (Kind.RESTORE, Kind.REJECT)])
def test_a_persons_answer_wins_over_a_models_whichever_came_first(reviewing, persons, models, order):
    session = reviewing(ONE)
    answers = [about_row(session, 1, persons), about_row(session, 1, models, by="tiny")]
    assert ("1", "AshNet", str(persons is Kind.OWN)) in results_after(session, *answers[::order])


@pytest.mark.parametrize(("order", "ranked"), [(1, False), (-1, True)])
def test_a_later_answer_on_another_field_does_not_rank_what_a_model_held_back(reviewing, order, ranked):
    session = reviewing(ONE)
    answers = [about_row(session, 1, Kind.UNRANK, by="tiny"), about_row(session, 1, Kind.SETTING, text="5-shot")]
    results_after(session, *answers[::order])
    assert [one.ranked for one in session.reopened().linked.results if one.setting == "5-shot"] == [ranked]


@pytest.mark.parametrize(("by", "task"), [("tiny", "Image Classification"), ("", "Naming")])
def test_only_a_persons_task_renames_the_board_of_other_papers(reviewing, by, task):
    session = reviewing(IMAGES)
    subject = session.subject("a", 1)
    column = partial(Answer, Kind.NAME, subject.anchor, subject.anchors([(row, 1, 0) for row in range(1, 5)]))
    results_after(session, column(EntityType.TASK, "Naming", by=by), column(EntityType.DATASET, "ImageNet"))
    assert {one.task for one in session.reopened().linked.results if one.paper == "b"} == {task}


@pytest.mark.parametrize(("order", "model"), [(1, "AshNet"), (-1, "Ash-B")])
def test_a_model_leaves_a_table_as_a_person_finished_it(reviewing, order, model):
    session = reviewing(ONE)
    renaming = about_row(session, 1, Kind.CORRECT, other="Ash-B", by="tiny")
    answers = [replace(renaming, kind=Kind.DONE, cells=(), other="", by=""), renaming]
    assert ("1", model, "False") in results_after(session, *answers[::order])
