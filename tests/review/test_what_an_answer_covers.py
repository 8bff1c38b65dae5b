"""An answer covers its cells, sets the fields that it gives, and lowers no other result."""

from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from telin.link.facts import Answer, Kind, Places, TableAnchor, facts_from
from telin.link.unread import NO_SINGLE_NUMBER, completed
from telin.records import EntityType
from telin.review.actions import Action, Subject, join_answers, table_answers
from telin.run.link import Linking, LinkOptions
from tests.builders import link_models, paper, rows_of, table
from tests.review.conftest import on_pages
from tests.review.papers import GROUPS, READING, SPANS, on_images

DATASET, METRIC, TASK = EntityType.DATASET, EntityType.METRIC, EntityType.TASK
ODD = paper(
    "OddNet for {task Image Classification}\nWe propose {model OddNet}. We use {dataset ImageNet}.",
    table(
        "Model | Top-1 accuracy | Params\n---\nResNet-50 [1] | 76.1 | 25M\nElmNet [2] | >77.0 | 30M\n"
        "FirNet [3] | 78.0, 78.4 | 31M\nOddNet (ours) | 84.0 | 28M",
        "Comparison with the state of the art on ImageNet.",
    ),
    table(
        "Model | Top-1 accuracy\n---\nOddNet (ours) | 84.0\nw/o gates | 82.0\nw/o norm | 81.0", "Ablation on ImageNet."
    ),
)
PAPERS = {
    "accuracy": on_images("FooNet", "Top-1 accuracy (%)", "76.1 79.8 81.3 83.2"),
    "error": on_images("BazNet", "Top-1 error (%)", "23.7 20.3 18.9 17.1"),
    "fraction": on_images("BarNet", "Top-1 accuracy", "0.761 0.798 0.813 0.825"),
    "groups": GROUPS,
    "odd": ODD,
    "reading": READING,
    "spans": SPANS,
}


class Collection:
    def __init__(self):
        self.papers = {name: on_pages(one) for name, one in PAPERS.items()}
        self.linking = Linking(self.papers, LinkOptions(), *link_models())
        self.places = Places(self.papers, {name: name for name in self.papers})
        self.proposals = self.linked([]).proposals

    def subject(self, name, number):
        item = self.papers[name].tables[number - 1]
        anchor = TableAnchor(name, name, item.table.page, item.table.box, item.table.caption)
        return Subject(anchor, item, next((one for one in self.proposals[name].tables if one.number == number), None))

    def linked(self, actions, joins=()):
        answers = [
            one for action in actions for one in table_answers(action, self.subject(action.paper, action.table), None)
        ]
        return self.linking.link(facts_from([*answers, *joins], self.places, None))

    def results(self, *actions, joins=()):
        return {one.place: one for one in self.linked(actions, joins).results}


collection = cache(Collection)
NAMES = {
    DATASET: ["ImageNet", "RACE-high", "RACE (Middle)", "enwik8", "SQuAD 1.1 (dev)", "Quorv"],
    METRIC: ["Accuracy", "Top-1 accuracy", "Top-1 error", "F1", "BPC", "Zelt"],
}
TEXTS = {Kind.SETTING: ["5-shot", ""], Kind.MODEL: ["Wimb", "ResNet-50"], Kind.CORRECT: ["12.5", "99.9"]}
SETS = {
    Kind.SETTING: {"setting"},
    Kind.MODEL: {"model"},
    Kind.OWN: {"own"},
    Kind.QUOTED: {"own"},
    Kind.CORRECT: {"score"},
    Kind.REJECT: set(),
    Kind.RESTORE: set(),
    Kind.RANK: set(),
    Kind.UNRANK: set(),
}


@st.composite
def actions(draw):
    name = draw(st.sampled_from(sorted(PAPERS)))
    subject = collection().subject(name, draw(st.integers(1, len(PAPERS[name].tables))))
    numbers = completed(subject.read, subject.item).numbers
    pointed = draw(st.sampled_from(numbers))
    some = draw(
        st.just([one for one in numbers if one.col == pointed.col])
        | st.just([one for one in numbers if one.row == pointed.row])
        | st.lists(st.sampled_from(numbers), min_size=1)
    )
    kind = draw(st.just(Kind.NAME) | st.sampled_from(list(SETS)))
    fields = draw(st.sampled_from([[DATASET], [METRIC], [DATASET, METRIC]])) if kind is Kind.NAME else []
    return Action(
        kind,
        name,
        subject.item.number,
        cells=tuple((one.row, one.col, one.part) for one in some),
        names={field: draw(st.sampled_from(NAMES[field])) for field in fields},
        text=draw(st.sampled_from(TEXTS.get(kind, [""]))),
    )


def covered(action):
    return {(action.paper, action.table, *cell) for cell in action.cells}


def measure(result):
    """A board spells its metric its own way, and errors go to the board of accuracies where there is one."""
    return "Accuracy" if result.metric.startswith("Top-1") else result.metric


def said(result, *fields):
    return [getattr(result, field) for field in fields]


@pytest.mark.slow
@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.lists(actions(), max_size=2), actions())
def test_an_answer_leaves_the_rest_of_its_paper_and_every_ranked_result_elsewhere_as_they_are(earlier, action):
    before, after = collection().results(*earlier), collection().results(*earlier, action)
    assert any(place[0] != action.paper for place in before)
    rivals = {(one.paper, one.board) for place, one in after.items() if place in covered(action) and one.best}
    assert after.keys() - covered(action) == before.keys() - covered(action)
    for place in before.keys() - covered(action):
        was, now = before[place], after[place]
        assert said(now, "model", "setting", "own", "printed") == said(was, "model", "setting", "own", "printed")
        assert (now.ranked >= was.ranked, now.confidence >= was.confidence) == (True, True)
        if was.paper == action.paper or was.ranked:
            assert said(now, "dataset", "ranked") == said(was, "dataset", "ranked")
            assert measure(now) == measure(was)
        # A paper has one best on a board, so a better number of its own takes that place.
        if was.best and now.higher_is_better == was.higher_is_better:
            assert now.best or (now.paper, now.board) in rivals


@pytest.mark.slow
@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.lists(actions(), max_size=2), actions())
def test_an_answer_sets_the_fields_that_it_gives_in_all_its_cells_and_no_others(earlier, action):
    before, after = collection().results(*earlier), collection().results(*earlier, action)
    sets = SETS.get(action.kind, set(action.names))
    for place in covered(action) & before.keys() & after.keys():
        was, now = before[place], after[place]
        kept = {"dataset", "model", "setting", "own", "printed"} - sets
        assert said(now, *kept) == said(was, *kept)
        assert METRIC in sets or measure(now) == measure(was)
    results = [after[place] for place in covered(action) & after.keys()]
    if action.kind is Kind.REJECT:
        assert results == []
    else:
        assert covered(action) & before.keys() <= after.keys()
    wanted = {
        Kind.SETTING: lambda one: one.setting == action.text,
        Kind.MODEL: lambda one: one.model == action.text,
        Kind.CORRECT: lambda one: str(one.score) == action.text,
        Kind.OWN: lambda one: one.own,
        Kind.QUOTED: lambda one: not one.own,
        Kind.UNRANK: lambda one: not one.ranked,
        Kind.RANK: lambda one: one.remark != "the review keeps it off the boards",
    }
    if action.kind in wanted:
        assert all(map(wanted[action.kind], results))
    if action.kind is Kind.RESTORE:
        reasons = collection().linked([*earlier, action]).rejections
        assert {one.reason for one in reasons if one[:5] in covered(action)} <= {NO_SINGLE_NUMBER.why}
    if metric := action.names.get(METRIC):
        assert {measure(one) for one in results} <= {"Accuracy" if metric.startswith("Top-1") else metric}
    if dataset := action.names.get(DATASET):
        assert {one.dataset for one in results} <= {dataset.replace("-high", " (High)")}


@pytest.mark.slow
@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.data())
def test_a_join_moves_all_of_the_picked_boards_and_nothing_else(data):
    linked = collection().linked([])
    boards = st.sampled_from(sorted({one.board for one in linked.results if one.ranked}))
    first, *_ = picked = data.draw(st.lists(boards, min_size=2, max_size=3, unique=True))
    fields = data.draw(st.sampled_from([[TASK, DATASET, METRIC], [DATASET], [TASK]]))
    names = {kind: f"New {name}" for kind, name in zip((TASK, DATASET), first, strict=False)} | {METRIC: first[2]}
    action = Action(Kind.JOIN, boards=tuple(picked), names={kind: names[kind] for kind in fields})
    after = collection().results(joins=join_answers(action, linked, None))
    for was in linked.results:
        now = after[was.place]
        assert said(now, "model", "setting", "own", "ranked") == said(was, "model", "setting", "own", "ranked")
        if was.board == first:
            assert now.score == was.score
        if was.board in picked:
            assert said(now, *names) == [action.names.get(kind, getattr(was, kind)) for kind in names]
        else:
            assert now == was


def at(results, name, *fields, **wanted):
    chosen = (one for one in results.values() if one.paper == name)
    return rows_of((one for one in chosen if said(one, *wanted) == list(wanted.values())), *fields)


@pytest.mark.parametrize("typed", ["RACE-high", "RACE high", "race (high)", "RACE-h", "RACE (High, test, 0-shot)"])
def test_a_missed_column_gets_its_board_and_its_neighbour_keeps_its_entry(typed):
    assert at(collection().results(), "reading", "dataset", best=True) == [("RACE (Middle)",)]
    results = collection().results(Action(Kind.NAME, "reading", 1, 1, 2, names={DATASET: typed, METRIC: "accuracy"}))
    assert at(results, "reading", "task", "dataset", "score", best=True) == [
        ("Reading Comprehension", "RACE (Middle)", "67.9"),
        ("Reading Comprehension", "RACE (High)", "51.6"),
    ]


def test_a_confirmed_ablation_does_not_take_the_papers_best():
    names = {DATASET: "ImageNet", METRIC: "Top-1 accuracy"}
    cell = {"paper": "odd", "table": 2, "cells": ((2, 1, 0),)}
    results = collection().results(Action(Kind.NAME, **cell, names=names), Action(Kind.OWN, **cell))
    assert at(results, "odd", "ranked", table=2, row=2) == [("True",)]
    assert at(results, "odd", "score", best=True) == [("84.0",)]


def test_a_datasets_split_is_the_results_and_a_setting_is_respelled():
    results = collection().results(
        Action(Kind.NAME, "accuracy", 1, 1, 1, names={DATASET: "enwik8 validation"}),
        Action(Kind.SETTING, "accuracy", 1, 1, 1, text="Five shot + chain of thought"),
    )
    assert set(at(results, "accuracy", "task", "dataset", "split", "setting")) == {
        ("Language Modeling", "enwik8 (dev)", "dev", "5-shot CoT")
    }


def test_an_answer_on_an_unread_number_takes_effect_or_says_why_not():
    bound, two = (Action(Kind.RESTORE, "odd", 1, row, 1) for row in (2, 3))
    assert at(collection().results(), "odd", "row", table=1) == [("1",), ("4",)]
    linked = collection().linked([bound, two, replace(bound, kind=Kind.MODEL, text="ElmNet")])
    results = {one.place: one for one in linked.results}
    assert at(results, "odd", "dataset", "model", "score", "ranked", row=2, table=1) == [
        ("ImageNet", "ElmNet", "77.0", "True")
    ]
    assert [one.reason for one in linked.rejections if one[:4] == ("odd", 1, 3, 1)] == [
        "its cell holds no single number, so its score must be typed"
    ]
    results = collection().results(replace(two, kind=Kind.CORRECT, text="78.4"))
    assert at(results, "odd", "dataset", "score", row=3, table=1) == [("ImageNet", "78.4")]


def test_joined_boards_keep_their_models_and_follow_later_joins():
    before = collection().results()
    em, f1 = sorted({one.board for one in before.values() if one.paper == "spans"})[:2]
    last = ("Reading", "Quorv", "F1")
    after = collection().results(joins=[Answer(Kind.JOIN, boards=pair) for pair in ((em, f1), (f1, last))])
    assert {place: (one.board, one.model) for place, one in after.items()} == {
        place: (last if one.board in (em, f1) else one.board, one.model) for place, one in before.items()
    }
