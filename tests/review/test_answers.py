from decimal import Decimal

import pytest

from telin.errors import TelinError
from telin.lab.evaluation.results import Claim
from telin.lab.evaluation.review import forget_simulated, simulate
from telin.link.facts import Kind
from telin.records import EntityType
from telin.review.actions import Action
from telin.review.answer_files import described, export_answers, import_answers
from telin.review.orders import Order
from telin.store import open_workspace
from tests.builders import paper, rows_of, table, taxonomy_of

TEXT = "On {task tagging}\nWe test on {dataset Oak} and {dataset Elm}."
GRID = "Model | F1\n---\nAshNet [1] | 70.2\nBirchNet [2] | 74.6\n---\nFooNet (ours) | *80.1\nFooNet-small (ours) | 78.3"
ONE = {"a": paper(TEXT, table(GRID, "Results on Oak."))}


def names(**given):
    return {EntityType(kind): name for kind, name in given.items()}


def best(session, *fields):
    return rows_of(session.linked.best, *fields)


def header_types(session, name):
    return [one.type for one in session.subject(name, 1).read.labelled.headers]


def test_a_type_cascades_through_the_headers_of_other_papers(reviewing):
    def with_heads(*heads):
        return paper(
            "On {task tagging}", table(f"Model | {' | '.join(heads)}\nOurs | 70.5 | 71.5 | 72.5", "F1 results.")
        )

    heads = {"a": ("Quorv", "Zelt", "Wimb"), "b": ("Quorv", "Zelt", "Plax"), "c": ("Plax", "Wimb", "Grun")}
    session = reviewing({name: with_heads(*three) for name, three in heads.items()})
    assert header_types(session, "c")[0] is None
    change = session.answer([Action(Kind.TYPE, "a", 1, 0, 1, type=EntityType.DATASET)])
    assert [header_types(session, name)[0] for name in "abc"] == [EntityType.DATASET] * 3
    assert session.linked.assembled.knowledge.lexicon.type_of("c", "Grun") is EntityType.DATASET
    session.undo(change.step)
    assert header_types(session, "c")[0] is None


def test_models_confirmed_along_the_top_turn_the_table(reviewing):
    session = reviewing(
        {"a": paper(TEXT, table("Model | Oak | Elm\nBarNet [1] | 70.5 | 60.5\nOurs | 80.5 | 65.5", "F1."))}
    )
    session.answer(
        [
            Action(Kind.TYPE, "a", 1, 0, 1, type=EntityType.MODEL),
            Action(Kind.TYPE, "a", 1, 1, 0, type=EntityType.DATASET),
        ]
    )
    assert {result.model for result in session.linked.results} == {"Oak", "Elm"}


def test_a_name_in_the_caption_becomes_the_dataset(reviewing):
    session = reviewing({"a": paper("On {task tagging}", table(GRID, "Results, using wimbly."))})
    assert best(session, "dataset") == []
    session.answer([Action(Kind.ENTITY, "a", 1, type=EntityType.DATASET, text="wimbly")])
    assert best(session, "dataset", "score") == [("wimbly", "80.1")]


@pytest.mark.parametrize("boards", [[], ["tagging,Oak,F1,", "tagging,Elm,F1,"]])
def test_a_board_spreads_to_a_paper_that_prints_the_same_column(reviewing, boards, tmp_path):
    other = paper(TEXT, table(GRID.replace("Foo", "Bar").replace("80.1", "82.4"), "Comparison on Oak."))
    session = reviewing(ONE | {"b": other}, taxonomy_of(tmp_path, *boards) if boards else None)
    assert best(session, "dataset") == [("Oak",), ("Oak",)]
    change = session.answer([Action(Kind.NAME, "a", 1, 1, 1, names=names(dataset="Elm", metric="F1"))])
    assert best(session, "dataset") == [("Elm",), ("Elm",)]
    assert (change.tables, change.results, change.papers) == (2, 8, {"a": 4, "b": 4})


def test_own_models_corrections_and_rejections(reviewing):
    session = reviewing(ONE)
    session.answer([Action(Kind.QUOTED, "a", 1, 3, 1)])
    assert best(session, "model") == [("FooNet-small",)]
    session.answer([Action(Kind.OWN, "a", 1, 2, 1)])
    session.answer([Action(Kind.CORRECT, "a", 1, 2, 1, text="75,1", other="Birch")])
    assert best(session, "model", "score", "printed") == [("Birch", "75.1", "74.6")]
    session.answer([Action(Kind.REJECT, "a", 1, 2, 1)])
    assert rows_of(session.linked.results, "row") == [("1",), ("3",), ("4",)]
    session.answer([Action(Kind.NO_RESULTS, "a", 1)])
    assert (session.linked.results, session.waiting()) == ([], [])


def test_names_are_merged_and_parted(reviewing):
    session = reviewing(ONE | {"b": paper(TEXT, table("Model | F1\nOurs | 60.5", "Results on Elm."))})
    session.answer([Action(Kind.MERGE, text="Oak", other="Elm")])
    assert best(session, "dataset") == [("Oak",), ("Oak",)]
    session.answer([Action(Kind.PART, text="Oak", other="Elm")])
    assert best(session, "dataset") == [("Oak",), ("Elm",)]


def test_the_queue_follows_the_answers(reviewing):
    session = reviewing(ONE | {"b": ONE["a"], "c": ONE["a"]})
    session.answer([Action(Kind.SKIP, "a", 1), Action(Kind.DONE, "b", 1)])
    assert [one.paper for one in session.waiting()] == ["c", "a"]
    assert session.waiting(Order.EQUATION_6)[0].influence > 0
    session.answer(
        [
            Action(Kind.TYPE, "a", 1, 1, 0, type=EntityType.MODEL),
            Action(Kind.TYPE, "a", 1, 0, 1, type=EntityType.METRIC),
        ]
    )
    assert session.waiting(Order.EQUATION_6)[0].influence == 0


def test_answers_survive_another_split_and_new_papers_and_one_that_no_longer_fits_is_kept(reviewing):
    session = reviewing(ONE)
    session.answer([Action(Kind.REJECT, "a", 1, 1, 1)])
    session.answer([Action(Kind.CORRECT, "a", 1, 3, 1, text="80.9")])
    without_a_row = paper(TEXT, table(GRID.replace("AshNet [1] | 70.2\n", ""), "Results on Oak."))
    again = reviewing({"a": without_a_row, "new": paper(TEXT)}, rows_lost=1)
    assert best(again, "score", "row") == [("80.9", "2")]
    assert list(map(described, again.facts.unfit)) == ["a, page 1 (Results on Oak.): reject for 70.2"]
    assert ("70.2",) not in rows_of(reviewing(ONE).linked.results, "score")


def test_a_session_gives_what_a_new_one_would(reviewing):
    session = reviewing(
        ONE | {"b": paper(TEXT, table("Model | Zelt | Elm\nFooNet | 70.5 | 60.5\nOurs | 72.5 | 61.5", "F1."))}
    )
    session.answer([Action(Kind.TYPE, "b", 1, 0, 1, type=EntityType.METRIC)])
    session.undo()
    session.answer([Action(Kind.TYPE, "b", 1, 0, 1, type=EntityType.DATASET)])
    session.answer([Action(Kind.OWN, "a", 1, 3, 1), Action(Kind.NAME, "a", 1, 3, 1, names=names(task="labelling"))])
    assert session.linked.results == session.reopened().linked.results


def test_an_export_of_answers_replaces_only_an_earlier_one_and_never_by_none(reviewing, tmp_path):
    session, other, file = reviewing(ONE), reviewing(ONE, out=tmp_path / "other"), tmp_path / "answers.json"
    assert [export_answers(session.out, file) for _ in range(2)] == [0, 0]
    session.answer([Action(Kind.CORRECT, "a", 1, 3, 1, text="80.9")])
    assert [export_answers(session.out, file) for _ in range(2)] == [1, 1]
    for out, path, message in ((session.out, session.out / "telin.db", "no file of"), (other.out, file, "--import")):
        before = path.read_bytes()
        with pytest.raises(TelinError, match=message):
            export_answers(out, path)
        assert path.read_bytes() == before


def test_answers_are_exported_and_imported_once(reviewing, tmp_path):
    session, other = reviewing(ONE), reviewing(ONE, out=tmp_path / "other")
    session.answer([Action(Kind.CORRECT, "a", 1, 3, 1, text="80.9")])
    assert export_answers(session.out, tmp_path / "answers.json") == 1
    assert [import_answers(other.out, tmp_path / "answers.json") for _ in range(2)] == [1, 0]
    assert best(other.reopened(), "score") == [("80.9",)]
    (tmp_path / "bad.json").write_text((tmp_path / "answers.json").read_text().replace("80.9", "high"))
    with pytest.raises(TelinError, match=r"bad\.json: step 1"):
        import_answers(other.out, tmp_path / "bad.json")


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (Action(Kind.DONE, "a", 2), "no table 2"),
        (Action(Kind.REJECT, "a", 1, 0, 1), "Choose a number"),
        (Action(Kind.CORRECT, "a", 1, 1, 1, text="high"), "no number"),
        (Action(Kind.ENTITY, "a", 1, type=EntityType.TASK, text="Elm"), "as the caption has it"),
        (Action(Kind.NAME, "a", 1, 1, 1, names=names(dataset="Fir")), "no board with Fir"),
        (Action(Kind.MERGE, text="Oak", other="oak"), "two different names"),
    ],
)
def test_a_step_with_a_wrong_action_stores_nothing(reviewing, tmp_path, action, message):
    session = reviewing(ONE, taxonomy_of(tmp_path, "Tagging,Oak,F1,"))
    with pytest.raises(TelinError, match=message):
        session.answer([Action(Kind.SKIP, "a", 1), action])
    with open_workspace(session.out) as workspace:
        assert workspace.answers() == {}


def test_the_simulated_reviewer_gives_names_and_own_models_and_nothing_else(reviewing, tmp_path):
    session = reviewing(ONE, taxonomy_of(tmp_path, "Tagging,Oak,F1,", "Parsing,Oak,F1,"))
    session.answer([Action(Kind.SKIP, "a", 1)])
    gold = {"a": {Claim("Parsing", "Oak", "F1", Decimal("78.3")), Claim("Tagging", "Elm", "F1", Decimal("99.9"))}}
    (shown,) = simulate(session, gold, 5, Order.INFLUENCE, 0)
    assert best(session, "task", "score") == [("Parsing", "78.3")]
    assert (round(shown.f1), len(session.linked.results)) == (67, 4)
    with open_workspace(session.out) as workspace:
        assert {one.kind for one in workspace.answers()[2]} == {Kind.NAME, Kind.OWN, Kind.TYPE, Kind.DONE}
        forget_simulated(session.out)
        assert list(workspace.answers()) == [1]


def on_oak(metric, score):
    return paper(TEXT, table(f"Model | {metric}\nOurs | {score}", "Results on Oak."))


def test_confirming_a_converted_column_keeps_its_score_and_moving_one_leaves_the_others_task(reviewing):
    session = reviewing({"a": on_oak("Accuracy", "91.2"), "b": on_oak("Accuracy", "90.5"), "c": on_oak("Error", "7.5")})
    session.answer([Action(Kind.NAME, "c", 1, 1, 1, names=names(task="tagging", dataset="Oak", metric="Accuracy"))])
    session.answer([Action(Kind.NAME, "a", 1, 1, 1, names=names(task="parsing", dataset="Elm", metric="Accuracy"))])
    assert best(session, "task", "score") == [("parsing", "91.2"), ("tagging", "90.5"), ("tagging", "92.5")]


def test_equal_numbers_in_one_cell_are_answered_apart(reviewing):
    session = reviewing({"a": on_oak("EM/F1", "70.1/70.1")})
    session.answer([Action(Kind.NAME, "a", 1, 1, 1, part=1, names=names(metric="Macro F1"))])
    assert rows_of(session.linked.results, "metric") == [("EM",), ("Macro F1",)]


def test_a_name_that_a_later_taxonomy_lacks_is_listed_and_costs_no_result(reviewing, tmp_path):
    earlier = reviewing(ONE)
    earlier.answer([Action(Kind.NAME, "a", 1, 3, 1, names=names(metric="F-measure"))])
    session = reviewing(ONE, taxonomy_of(tmp_path, "Tagging,Oak,F1,"))
    assert (best(session, "score"), len(session.facts.unfit)) == ([("80.1",)], 1)
    with pytest.raises(TelinError, match="a run has changed the workspace"):
        earlier.write()
