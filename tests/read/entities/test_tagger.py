import json

import pytest
import torch

from telin.errors import TelinError
from telin.read.entities.tagger import Tagger
from telin.read.runtime.shipped import shipped_model
from telin.records import EntityType, Sentence


def test_the_shipped_model_finds_names():
    text = "We use a convolutional neural network for named entity recognition."
    sentences = [Sentence("", 1), Sentence(text, 1), Sentence("We report accuracy on the HarborNews dataset.", 1)]
    mentions = Tagger(shipped_model("spert")).tag(sentences)
    found = {mention.text.removesuffix(" dataset"): mention.type for mention in mentions}
    assert found == {
        "convolutional neural network": "model",
        "named entity recognition": "task",
        "accuracy": "metric",
        "HarborNews": "dataset",
    }
    for mention in mentions:
        assert sentences[mention.sentence].text[mention.start : mention.end] == mention.text
        assert len(mention.distribution) == len(EntityType)
        assert 0.5 < sum(mention.distribution) < 1.01


def test_an_original_checkpoint_loads_with_scierc_types(original_spert):
    mentions = Tagger(original_spert).tag([Sentence("ab cd", 1)])
    assert [(mention.text, mention.type) for mention in mentions] == [("ab", "dataset"), ("cd", "dataset")]


def test_an_original_checkpoint_takes_its_types_from_its_file(original_spert):
    types = {"entities": {name: {} for name in [*"AB", "Task", *"DEF"]}, "relations": {name: {} for name in "abcdefg"}}
    (original_spert / "my_types.json").write_text(json.dumps(types))
    assert Tagger(original_spert).tag([Sentence("ab", 1)])[0].type == "task"


def test_a_checkpoint_that_lacks_weights_is_refused(original_spert):
    weights = torch.load(original_spert / "pytorch_model.bin")
    del weights["bert.encoder.layer.0.output.dense.weight"]
    torch.save(weights, original_spert / "pytorch_model.bin")
    with pytest.raises(TelinError, match=r"original.*output\.dense\.weight.* is missing"):
        Tagger(original_spert)


def test_a_folder_without_a_checkpoint_is_refused(tmp_path):
    with pytest.raises(TelinError, match="not a SpERT checkpoint"):
        Tagger(tmp_path)
