import json

import pytest

from telin.errors import TelinError
from telin.lab.corpora import read_split

SCIERC = {
    "sentences": [["Hello", "."], ["Nets", "parse", "plain", "text"]],
    "ner": [[], [[2, 2, "Method"], [4, 5, "Material"]]],
    "relations": [[], [[4, 5, 2, 2, "USED-FOR"]]],
}
SCIREX = {
    "words": ["Hello", ".", "Nets", "parse", "plain", "text"],
    "sentences": [[0, 2], [2, 6]],
    "ner": [[2, 3, "Method"], [4, 6, "Material"]],
}
TDMSCI = "Hello\t0\tO\n\nNets\t0\tB-METHOD\nparse\t5\tO\nplain\t11\tB-DATASET\ntext\t17\tI-DATASET\n"


def read(tmp_path, name, text):
    (tmp_path / name).mkdir()
    (tmp_path / name / "train.txt").write_text(text)
    return read_split(tmp_path, name, "train")


@pytest.mark.parametrize(
    ("name", "text"), [("scierc", json.dumps(SCIERC)), ("scirex", json.dumps(SCIREX)), ("tdmsci", TDMSCI)]
)
def test_each_format_gives_the_same_spans_and_types(tmp_path, name, text):
    sentence = read(tmp_path, name, text).sentences[1]
    assert sentence.entities == ((0, 1, "Method"), (2, 4, "Material"))
    assert sentence.relations == (((1, 0, "Used-for"),) if name == "scierc" else ())


def test_a_file_in_another_format_is_named(tmp_path):
    with pytest.raises(TelinError, match=r"train\.txt: not in the expected format"):
        read(tmp_path, "scierc", TDMSCI)
