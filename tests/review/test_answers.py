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
from tests.review.papers import on_images

TEXT = """FooNet: Span Models for {task Named Entity Recognition}
We propose {model FooNet}, a new model for {task named entity recognition}.
We evaluate on {dataset CoNLL-2003} and {dataset OntoNotes}, and report {metric F1}."""
GRID = "Model | F1\n---\nAshNet [1] | 70.2\nBirchNet [2] | 74.6\n---\nFooNet (ours) | *80.1\nFooNet-small (ours) | 78.3"
CAPTION = "Comparison with prior work on CoNLL-2003."
ONE = {"a": paper(TEXT, table(GRID, CAPTION))}
NER = "Named Entity Recognition"


def rival(score="82.4", caption=CAPTION):
    """Another paper, with the same baselines."""
    grid = GRID.replace("Foo", "Bar").replace("80.1", score).replace("78.3", "79.5")
    return paper(TEXT.replace("Foo", "Bar"), table(grid, caption))


IMAGES = {
    "a": on_images("FooNet", "Top-1 accuracy (%)", "76.1 79.8 81.3 83.2"),
    "b": on_images("BarNet", "Top-1 accuracy (%)", "76.5 79.9 81.2 82.5"),
}


def names(**given):
    return {EntityType(kind): name for kind, name in given.items()}


def best(session, *fields):
    return rows_of(session.linked.best, *fields)


def heads_are_confirmed(session, name):
    header = session.subject(name, 1).read.headers[0]
    return header.confirmed and header.type


@pytest.mark.slow
def test_a_type_cascades_through_the_headers_of_other_papers(reviewing):
    def with_heads(*heads):
        return paper(
            "On {task tagging}", table(f"Model | {' | '.join(heads)}\nOurs | 70.5 | 71.5 | 72.5", "F1 results.")
        )

    heads = {"a": ("Quorv", "Zelt", "Wimb"), "b": ("Quorv", "Zelt", "Plax"), "c": ("Plax", "Wimb", "Grun")}
    session = reviewing({name: with_heads(*three) for name, three in heads.items()})
    assert not heads_are_confirmed(session, "c")
    change = session.answer([Action(Kind.TYPE, "a", 1, 0, 1, type=EntityType.DATASET)])
    assert [heads_are_confirmed(session, name) for name in "abc"] == [EntityType.DATASET] * 3
    assert [one.dataset for one in session.linked.results if one.paper == "c"] == ["Plax", "Wimb", "Grun"]
    session.undo(change.step)
    assert not heads_are_confirmed(session, "c")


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


def test_confirming_the_name_in_the_caption_keeps_the_table_on_its_board(reviewing):
    text = TEXT.replace("CoNLL-2003", "HarborNews")
    session = reviewing({"a": paper(text, table(GRID, "F1 on the HarborNews dataset."))})
    (before,) = session.linked.best
    session.answer([Action(Kind.ENTITY, "a", 1, type=EntityType.DATASET, text="HarborNews")])
    assert best(session, "dataset", "score") == [("HarborNews", "80.1")]
    assert session.linked.best[0].confidence > before.confidence - 0.05


def test_under_a_taxonomy_an_answer_moves_no_ranked_column_of_another_paper(reviewing, tmp_path):
    session = reviewing(ONE | {"b": rival()}, taxonomy_of(tmp_path, f"{NER},CoNLL-2003,F1,", f"{NER},Elm,F1,"))
    assert best(session, "dataset") == [("CoNLL-2003",), ("CoNLL-2003",)]
    change = session.answer([Action(Kind.NAME, "a", 1, 1, 1, names=names(dataset="Elm", metric="F1"))])
    assert best(session, "dataset") == [("Elm",), ("CoNLL-2003",)]
    assert (change.tables, change.results, change.papers) == (1, 4, {"a": 4})


def test_a_board_helps_a_print_of_the_same_column_that_has_none_and_moves_no_other(reviewing):
    def unnamed(own):
        grid = f"Model | F1\n---\nOakNet [1] | 60.2\nElmNet [2] | 64.6\n---\n{own}Net (ours) | 70.1"
        return paper(f"{own}Net\nWe propose {{model {own}Net}}.", table(grid, "Comparison with prior work."))

    session = reviewing(ONE | {"b": rival(), "c": unnamed("Baz"), "d": unnamed("Qux")})
    assert best(session, "paper") == [("a",), ("b",)]
    for name, dataset in (("a", "Elm"), ("c", "Fir")):
        session.answer([Action(Kind.NAME, name, 1, 1, 1, names=names(dataset=dataset, metric="F1"))])
    assert best(session, "dataset") == [("Elm",), ("CoNLL-2003",), ("Fir",), ("Fir",)]


def test_a_type_that_would_cost_another_paper_its_results_holds_in_its_table_alone(reviewing):
    session = reviewing(ONE | {"b": rival()})
    theirs = session.linked.found("b")
    session.answer([Action(Kind.TYPE, "a", 1, 1, 0, type=EntityType.DATASET)])
    assert "AshNet" not in {one.model for one in session.linked.found("a").results}
    assert session.linked.found("b") == theirs


def test_a_task_holds_for_the_whole_board(reviewing):
    session = reviewing(IMAGES)
    session.answer([Action(Kind.NAME, "a", 1, 1, 1, names=names(task="object naming", dataset="ImageNet-1K"))])
    assert best(session, "task", "dataset") == [("object naming", "ImageNet")] * 2


@pytest.mark.parametrize("dataset", ["ImageNet-1K", "ImageNet-1K (dev)", "imagenet (Zero-Shot)"])
@pytest.mark.parametrize("papers", ["a", "ab"])
def test_another_name_for_a_board_opens_no_second_one(reviewing, dataset, papers):
    """As in the answers of a format-1 workspace."""
    session = reviewing({name: IMAGES[name] for name in papers})
    before = best(session, "task", "dataset", "metric", "score")
    given = names(task="image classification", dataset=dataset, metric="Top-1 Accuracy")
    session.answer([Action(Kind.NAME, "a", 1, 1, 1, names=given)])
    assert best(session, "task", "dataset", "metric", "score") == before
    assert (len(session.linked.leaderboards), session.linked.best[0].confidence) == (1, 1)


@pytest.mark.parametrize("task", [NER, "classification"])
def test_a_column_that_is_moved_to_a_board_takes_its_names(reviewing, task):
    session = reviewing(IMAGES | {"c": ONE["a"]})
    session.answer([Action(Kind.NAME, "c", 1, 1, 1, names=names(task=task, dataset="ImageNet-1K", metric="acc"))])
    assert best(session, "task", "dataset", "metric") == [("Image Classification", "ImageNet", "Top-1 accuracy")] * 3


def test_a_column_keeps_a_task_that_its_benchmark_has_beside_that_of_another_board(reviewing):
    text = "BazNet for {task Coreference Resolution}\nWe propose {model BazNet}, for {task coreference resolution}."
    session = reviewing(IMAGES | {"c": paper(text, table(GRID.replace("Foo", "Baz"), "Comparison with prior work."))})
    measure = {"dataset": "CoNLL-2012", "metric": "F1"}
    session.answer([Action(Kind.NAME, "a", 1, 1, 1, names=names(task="Semantic Role Labeling", **measure))])
    session.answer([Action(Kind.NAME, "c", 1, 1, 1, names=names(**measure))])
    assert best(session, "task")[::2] == [("Semantic Role Labeling",), ("Coreference Resolution",)]


def test_a_model_marked_as_own_is_entered_whatever_the_linker_doubted(reviewing, monkeypatch):
    monkeypatch.setattr("telin.link.resolve.LEAST_COMPARISON", 2)
    session = reviewing(ONE)
    assert session.linked.leaderboards == []
    session.answer([Action(Kind.OWN, "a", 1, 4, 1)])
    assert (best(session, "score"), len(session.linked.leaderboards[0].entries)) == ([("78.3",)], 1)


def test_own_models_corrections_and_rejections(reviewing):
    session = reviewing(ONE)
    session.answer([Action(Kind.QUOTED, "a", 1, 3, 1)])
    assert best(session, "model") == [("FooNet-small",)]
    session.answer([Action(Kind.OWN, "a", 1, 2, 1)])
    assert best(session, "model") == [("FooNet-small",)]
    session.answer([Action(Kind.CORRECT, "a", 1, 2, 1, text="79,1", other="Birch")])
    assert best(session, "model", "score", "printed") == [("Birch", "79.1", "74.6")]
    session.answer([Action(Kind.REJECT, "a", 1, 2, 1)])
    assert rows_of(session.linked.results, "row") == [("1",), ("3",), ("4",)]
    session.answer([Action(Kind.NO_RESULTS, "a", 1)])
    assert (session.linked.results, session.waiting()) == ([], [])


def test_names_are_merged_and_parted(reviewing):
    session = reviewing(IMAGES | {"b": on_images("BarNet", "Top-1 accuracy (%)", "54.6 55.9 57.2 58.5", "Places365")})
    session.answer([Action(Kind.MERGE, text="ImageNet", other="Places365")])
    assert best(session, "dataset") == [("ImageNet",), ("ImageNet",)]
    session.answer([Action(Kind.PART, text="ImageNet", other="Places365")])
    assert best(session, "dataset") == [("ImageNet",), ("Places365",)]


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
    session.answer([Action(Kind.NAME, "c", 1, 1, 1, names=names(dataset="CoNLL-2003", metric="F1"))])
    assert session.waiting()[0].doubt == 0


def test_answers_survive_another_split_and_new_papers_and_one_that_no_longer_fits_is_kept(reviewing):
    session = reviewing(ONE)
    session.answer([Action(Kind.REJECT, "a", 1, 1, 1)])
    session.answer([Action(Kind.CORRECT, "a", 1, 3, 1, text="80.9")])
    without_a_row = paper(TEXT, table(GRID.replace("AshNet [1] | 70.2\n", ""), CAPTION))
    again = reviewing({"a": without_a_row, "new": paper(TEXT)}, rows_lost=1)
    assert best(again, "score", "row") == [("80.9", "2")]
    assert list(map(described, again.facts.unfit)) == [f"a, page 1 ({CAPTION[:40]}): reject for 70.2"]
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
    session = reviewing(ONE, taxonomy_of(tmp_path, f"{NER},CoNLL-2003,F1,"))
    with pytest.raises(TelinError, match=message):
        session.answer([Action(Kind.SKIP, "a", 1), action])
    with open_workspace(session.out) as workspace:
        assert workspace.answers() == {}


def test_the_simulated_reviewer_gives_names_and_own_models_and_nothing_else(reviewing, tmp_path):
    session = reviewing(ONE, taxonomy_of(tmp_path, f"{NER},CoNLL-2003,F1,", "Parsing,CoNLL-2003,F1,"))
    session.answer([Action(Kind.SKIP, "a", 1)])
    gold = {
        "a": {Claim("Parsing", "CoNLL-2003", "F1", Decimal("78.3")), Claim("Tagging", "Elm", "F1", Decimal("99.9"))}
    }
    (shown,) = simulate(session, gold, 5, Order.INFLUENCE, 0)
    assert best(session, "task", "score") == [("Parsing", "78.3")]
    assert (round(shown.f1), len(session.linked.results)) == (67, 4)
    with open_workspace(session.out) as workspace:
        assert {one.kind for one in workspace.answers()[2]} == {Kind.NAME, Kind.OWN, Kind.TYPE, Kind.DONE}
        forget_simulated(session.out)
        assert list(workspace.answers()) == [1]


def test_confirming_a_converted_column_keeps_its_score_and_moving_one_leaves_the_others_task(reviewing):
    session = reviewing(IMAGES | {"c": on_images("BazNet", "Top-1 error (%)", "23.7 20.3 18.9 17.1")})
    task, metric = "Image Classification", "Top-1 accuracy"
    session.answer([Action(Kind.NAME, "c", 1, 1, 1, names=names(task=task, dataset="ImageNet", metric=metric))])
    session.answer([Action(Kind.NAME, "a", 1, 1, 1, names=names(task="Sorting", dataset="Elm", metric=metric))])
    assert best(session, "task", "score", "converted") == [
        ("Sorting", "83.2", ""),
        (task, "82.5", ""),
        (task, "82.9", "complement"),
    ]


def test_equal_numbers_in_one_cell_are_answered_apart(reviewing):
    grid = table("Model | EM/F1\n---\nBiDAF [1] | 68.0/77.3\nFooNet (ours) | 80.1/80.1", "Results on SQuAD.")
    session = reviewing({"a": paper("FooNet for {task Question Answering}", grid)})
    session.answer([Action(Kind.NAME, "a", 1, 2, 1, part=1, names=names(metric="Overlap"))])
    assert rows_of(session.linked.results, "metric") == [("EM",), ("Overlap",)] * 2


def test_a_name_that_a_later_taxonomy_lacks_is_listed_and_costs_no_result(reviewing, tmp_path):
    earlier = reviewing(ONE)
    earlier.answer([Action(Kind.NAME, "a", 1, 3, 1, names=names(metric="F-measure"))])
    session = reviewing(ONE, taxonomy_of(tmp_path, f"{NER},CoNLL-2003,F1,"))
    assert (best(session, "score"), len(session.facts.unfit)) == ([("80.1",)], 1)
    with pytest.raises(TelinError, match="a run has changed the workspace"):
        earlier.write()
