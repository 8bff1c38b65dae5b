import json

import pytest

from telin.errors import TelinError
from telin.io.files.taxonomy import read_taxonomy
from telin.link.taxonomy import Board


def read(tmp_path, content):
    path = tmp_path / "boards.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_taxonomy(path).boards


@pytest.mark.parametrize(
    "content",
    [
        "task,dataset,metric\nParsing,Oak,Error\n",
        "\ufeffMy boards\r\n\r\nMetric;Task; Dataset \r\nError;Parsing;\xa0Oak \r\n;;\r\n",
        "task\tdataset\tmetric\trange\nParsing\tOak\tError\nParsing\tOak\tError\t",
    ],
)
def test_a_file_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content) == (Board("Parsing", "Oak", "Error", "", None),)


def test_a_name_keeps_its_spelling(tmp_path):
    assert read(tmp_path, "task,dataset,metric\nParsing,Oak,Speed  (FPS)")[0].metric == "Speed  (FPS)"


def test_a_stated_direction_overrides_the_name(tmp_path):
    assert read(tmp_path, "task,dataset,metric,higher_is_better\nParsing,Oak,Error,TRUE")[0].higher_is_better


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("task,dataset\nParsing,Oak", "no line names the columns task, dataset, metric"),
        ("task,dataset,metric\n", "lists no board"),
        ("task,dataset,metric\nParsing,,F1", "line 2: the dataset is empty"),
        ("task,dataset,metric\nParsing,Oak, large,F1", "line 2: 4 cells under 3 columns"),
        ("task,dataset,metric,range\nParsing,Oak,F1,Jan-00", "line 2: the range is 'Jan-00'"),
        ("task,dataset,metric,range\nA,B,C,0-1\nA,B,C,1-100", "line 3: this board stands earlier"),
        (b"task,dataset,metric\n\x81,B,C", "UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, message):
    with pytest.raises(TelinError, match=f"boards.csv.*{message}"):
        read(tmp_path, content)


def test_a_json_list_of_boards_with_ranges_and_directions(tmp_path):
    names = {"task": "Parsing", "dataset": "Oak"}
    entries = [
        names | {"metric": "F1", "range": "0-1", "higher_is_better": True},
        names | {"metric": "Error", "range": [1, 100.0], "higher_is_better": False},
        names | {"metric": "Speed", "range": "abs", "higher_is_better": None},
        names | {"metric": "UAS"},
    ]
    (tmp_path / "metrics.json").write_text(json.dumps(entries))
    assert read_taxonomy(tmp_path / "metrics.json").boards == (
        Board("Parsing", "Oak", "Error", "1-100", False),
        Board("Parsing", "Oak", "F1", "0-1", True),
        Board("Parsing", "Oak", "Speed", "", None),
        Board("Parsing", "Oak", "UAS", "", None),
    )
    (tmp_path / "metrics.json").write_text(json.dumps([*entries, names]))
    with pytest.raises(TelinError, match=r"metrics\.json, entry 5: the metric is empty"):
        read_taxonomy(tmp_path / "metrics.json")
