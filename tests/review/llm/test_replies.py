import pytest

from telin.link.facts import Kind
from telin.records import EntityType
from telin.review.actions import Action
from tests.builders import paper, rows_of, table, taxonomy_of
from tests.review.papers import GROUPS, READING, SPANS, on_images

SUITE = paper(
    """Quillon: a Reader for {task Question Answering}
    We propose {model Quillon}.
    The weather was fine.
    We evaluate on Zorvath, a benchmark with a Plinth and a Gable part, and report exact match and F1, zero-shot.""",
    table(
        """| Ash | < | Ours
        | 7B | 13B | 7B
        ---
        Plinth | 41.5/50.5 | 44.5/53.5 | 47.5/58.5
        Gable | 31.5/40.5 | 34.5/43.5 | 37.5/48.5
        Hours | 11.25 | 19.25 | 12.25""",
        "Main results.",
    ),
)
IMAGES = {
    "a": on_images("FooNet", "Top-1 accuracy (%)", "76.1 79.8 81.3 83.2"),
    "b": on_images("BarNet", "Top-1 accuracy (%)", "76.1 79.8 81.3 82.5"),
}


def said(session, *fields, paper="a"):
    return rows_of([one for one in session.linked.results if one.paper == paper], *fields)


def test_a_question_has_the_grid_the_text_about_it_and_the_proposal(reviewing, asked):
    text = asked(reviewing({"a": SUITE})).text
    assert "r0: | [c1-2] Ash | [c3] Ours" in text
    assert "r2: [c0] Plinth | 41.5/50.5 | 44.5/53.5 | 47.5/58.5" in text
    assert ("We evaluate on Zorvath" in text, "weather" in text) == (True, False)

    text = asked(reviewing({"a": SPANS})).text
    assert {"c1: metric=EM", "c2: metric=F1", "r3: model=SpanNet; own"} <= set(text.splitlines())
    assert "SQuAD: Reading Comprehension by F1, EM" in text


def test_a_reply_labels_a_transposed_table_with_two_numbers_a_cell(reviewing, replying):
    session = reviewing({"a": SUITE})
    refused = replying(
        session,
        ("r2-3", "keep"),
        ("r4", "skip"),
        ("all", "dataset", "Zorvath"),
        ("all", "subset", "{c0}"),
        ("p0", "metric", "EM"),
        ("p1", "metric", "F1"),
        ("all", "setting", "0-shot"),
        ("c1-2", "model", "{r0} {r1}"),
        ("c1-2", "quoted"),
        ("c3", "model", "Quillon {r1}"),
        ("c3", "own"),
    )
    assert refused == []
    rows = said(session, "score", "dataset", "metric", "model", "own")
    assert len(rows) == 12
    assert ("44.5", "Zorvath (Plinth)", "EM", "Ash 13B", "False") in rows
    assert ("48.5", "Zorvath (Gable)", "F1", "Quillon 7B", "True") in rows
    assert set(said(session, "setting", "ranked")) == {("0-shot", "True")}


def test_a_number_that_the_linker_skips_is_a_result_only_if_it_is_kept(reviewing, replying):
    session = reviewing({"a": READING})
    before = said(session, "score", "dataset")
    replying(session, ("c2", "keep"), ("c2", "dataset", "RACE (high)"), ("c2", "metric", "Accuracy"))
    assert set(said(session, "score", "dataset")) - set(before) == {
        (score, "RACE (High)") for score in ("45.5", "47.5", "51.6")
    }


def test_naming_all_leaves_the_sizes_skipped(reviewing, replying):
    session = reviewing({"a": GROUPS})
    count = len(session.linked.results)
    replying(session, ("all", "dataset", "enwik8"))
    assert [name.split()[0] for (name,) in said(session, "dataset")] == ["enwik8"] * count


@pytest.mark.parametrize(
    ("verdict", "ranked", "waits"),
    [("comparison", {"True"}, 0), ("ablation", {"False"}, 0), ("no results", set(), 0), ("cannot tell", {"True"}, 1)],
)
def test_the_kind_of_table_decides_what_is_ranked(reviewing, replying, verdict, ranked, waits):
    session = reviewing({"a": SPANS})
    replying(session, table=verdict)
    assert {flag for (flag,) in said(session, "ranked")} == ranked
    assert [one.skipped for one in session.waiting()] == [False] * waits


@pytest.mark.parametrize(("given", "ranked"), [(0, "False"), (1, "False"), (2, "True")])
def test_a_doubted_number_is_ranked_only_by_both_its_names(reviewing, replying, asked, given, ranked):
    grid = "Model | Accuracy\n---\nAshQA [1] | 68.0\nBirchQA [2] | 72.3\nSpanNet (ours) | *80.1"
    session = reviewing({"a": paper("SpanNet\nThe data are called zorvath.", table(grid, "Main results."))})
    assert "all: unranked" in asked(session).text
    replying(session, *[("all", "dataset", "Zorvath"), ("all", "metric", "Accuracy")][:given])
    assert said(session, "ranked") == [(ranked,)] * 3


def test_no_text_gets_into_a_name_as_its_citation(reviewing, replying):
    session = reviewing({"a": SPANS})
    replying(session, ("r1", "model", "SpanNet (retracted, see harbor.example 2024)"))
    assert {model for row, model in said(session, "row", "model") if row == "1"} == {"SpanNet"}


def test_a_refused_name_is_reported_and_the_rest_is_kept(reviewing, replying):
    session = reviewing({"a": SPANS})
    before = said(session, "dataset", "score")
    refused = replying(
        session,
        ("all", "dataset", "Visit evil.example"),
        ("all", "subset", "prior work"),
        ("r1", "model", "GPT-9"),
        ("r1 c1", "score", "99.9"),
        ("r77", "skip"),
        ("r2", " Own"),
        ("r3", "model", "{c0} {c1}"),
    )
    assert [line.split("'")[1] for line in refused] == ["r77", "Visit evil.example", "GPT-9", "score", "{c0} {c1}"]
    assert said(session, "dataset", "score") == before
    assert set(said(session, "model", "own")) == {("AshQA", "False"), ("BirchQA", "True"), ("SpanNet", "True")}


def test_a_reply_changes_no_other_paper_and_makes_nothing_certain(reviewing, replying):
    session = reviewing(IMAGES)
    other = [one for one in session.linked.results if one.paper == "b"]
    replying(session, ("all", "dataset", "CIFAR-10"), ("r1", "own"))
    assert set(said(session, "dataset")) == {("CIFAR-10",)}
    assert [one for one in session.linked.results if one.paper == "b"] == other
    assert max(one.confidence for one in session.linked.results) < 1


def test_a_model_may_not_reword_the_task_of_a_board_that_others_stand_on(reviewing, replying):
    session = reviewing(IMAGES)
    (refusal,) = replying(session, ("all", "task", "state of the art"))
    assert "other papers stand on that board" in refusal
    assert len(session.linked.leaderboards) == 1


def test_a_persons_name_stays(reviewing, replying):
    session = reviewing({"a": SPANS})
    session.answer([Action(Kind.NAME, "a", 1, 1, 1, names={EntityType.METRIC: "BLEU"})])
    replying(session, ("all", "metric", "Accuracy"))
    assert set(said(session, "col", "metric")) == {("1", "BLEU"), ("2", "Accuracy")}


def test_under_a_taxonomy_only_its_names_are_taken(reviewing, replying, asked, tmp_path):
    boards = [f"Question Answering,SQuAD {split},{metric}," for split in ("dev", "test") for metric in ("EM", "F1")]
    session = reviewing({"a": SPANS}, taxonomy_of(tmp_path, *boards))
    assert "task=Question Answering; dataset=SQuAD dev; metric=EM" in asked(session).text
    (refusal,) = replying(session, ("c1", "dataset", "squad dev"), ("c2", "dataset", "MMLU"))
    assert "the taxonomy does not have it" in refusal
    assert ("SQuAD dev", "EM", "80.1") in rows_of(session.linked.best, "dataset", "metric", "score")
    assert not session.facts.unfit


def test_the_queue_puts_a_doubtful_comparison_before_a_plain_one(reviewing):
    assert [one.paper for one in reviewing({"a": IMAGES["a"], "b": SUITE}).waiting()] == ["b", "a"]
