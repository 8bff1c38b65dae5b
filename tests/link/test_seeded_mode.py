import gzip
import json
from decimal import Decimal

import pytest

from telin.errors import TelinError
from telin.io.files.taxonomy import read_taxonomy
from tests.builders import evaluation_tables, linked, paper, rows_of, table

KNOWN = {"AshNet": "71.3", "BirchNet": "74.8%", "CedarNet": "77.2"}
GRID = "Model | Test\nAshNet [1] | 71.3\nBirchNet [2] | 74.8\nCedarNet [3] | 77.2\nFooNet (ours) | *79.6"


def seeded(tmp_path, content, name="tables.json"):
    packed = json.dumps(content).encode()
    (tmp_path / name).write_bytes(gzip.compress(packed) if name.endswith(".gz") else packed)
    return read_taxonomy(tmp_path / name)


def two_boards(tmp_path, url=""):
    rows = [("Tagging", "Oak", "F1", model, score, url) for model, score in KNOWN.items()]
    return seeded(tmp_path, evaluation_tables([*rows, ("Tagging", "Elm", "F1", "AshNet", "61.9", "")]))


def test_a_column_that_quotes_three_known_scores_is_that_board(tmp_path):
    found = linked(paper("FooNet: On {task tagging}", table(GRID, "Comparison with others.")), two_boards(tmp_path))
    assert rows_of(found.best, "task", "dataset", "metric", "score") == [("Tagging", "Oak", "F1", "79.6")]


def test_a_papers_own_rows_are_no_evidence(tmp_path):
    taxonomy = two_boards(tmp_path, url="https://arxiv.org/abs/2101.00001v2")
    only = paper("FooNet: On {task tagging}", table(GRID, "Comparison with others."))
    assert linked({"2101.00001v1": only}, taxonomy).best == []
    assert rows_of(linked({"2102.00002v1": only}, taxonomy).best, "dataset", "score") == [("Oak", "79.6")]


def test_a_known_row_of_another_paper_is_not_the_papers_own(tmp_path):
    grid = "Model | F1\nAshNet | 71.3\nFooNet | 76.1\n---\nCedarNet | *77.2"
    found = linked(paper("FooNet: On {task tagging}", table(grid, "Results on Oak.")), two_boards(tmp_path))
    assert rows_of(found.best, "model", "score") == [("FooNet", "76.1")]


def test_subtasks_subdatasets_and_free_text_values(tmp_path):
    rows = [
        {"model_name": name, "metrics": {"Acc": value}} for name, value in zip("ABC", ("0.9", "N/A", 0.8), strict=True)
    ]
    sota = {"metrics": ["Acc"], "rows": rows}
    child = {"task": "Child ", "datasets": [{"dataset": "Oak", "subdatasets": [{"subdataset": "Oak-S", "sota": sota}]}]}
    taxonomy = seeded(tmp_path, [{"task": name, "subtasks": [child]} for name in "PQ"], "tables.json.gz")
    assert [(*board.names, board.range) for board in taxonomy.boards] == [("Child", "Oak-S", "Acc", "0-1")]
    assert [(row.model, row.score) for row in taxonomy.known] == [("A", Decimal("0.9")), ("C", Decimal("0.8"))]


@pytest.mark.parametrize(
    ("content", "message"), [({"task": "A"}, "not Papers with Code's"), ([{"task": "A"}], "no board")]
)
def test_other_json_is_refused(tmp_path, content, message):
    with pytest.raises(TelinError, match=f"tables.json.*{message}"):
        seeded(tmp_path, content)
