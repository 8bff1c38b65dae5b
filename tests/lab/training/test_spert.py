import json
import random

import pytest
import torch

from telin.lab.corpora import Corpus, LabelledSentence, read_spert_json
from telin.lab.evaluation.spert import score_spert
from telin.lab.training.spert import train_spert
from telin.lab.training.spert.loss import masked_cross_entropy
from telin.lab.training.spert.schedule import plan_epochs
from telin.read.entities.spert.network import load_network
from telin.read.entities.spert.predict import predict

pytestmark = pytest.mark.slow


@pytest.fixture
def spert_json(tmp_path):
    entities = [{"type": "Method", "start": 0, "end": 1}, {"type": "Task", "start": 2, "end": 4}]
    item = {"tokens": list("abcd"), "entities": entities, "relations": [{"type": "Used-for", "head": 0, "tail": 1}]}
    path = tmp_path / "train.json"
    path.write_text(json.dumps([item] * 160))
    return path


def test_a_tiny_model_learns_from_the_original_json(telin, tiny_encoder, spert_json, tmp_path):
    out = tmp_path / "model"
    options = ("--encoder", tiny_encoder, "--epochs", 8, "--rate", 0.003)
    assert telin("train", "spert", "--json", spert_json, "--out", out, *options)[0] == 0
    scores = score_spert(load_network(out), read_spert_json(spert_json))
    assert (scores["entities"].f1, scores["relations"].f1) == (100, 100)


def test_an_interrupted_training_ends_with_the_same_weights(tiny_encoder, spert_json, tmp_path):
    def train(name, report):
        corpora = [read_spert_json(spert_json)]
        options = {"encoder": str(tiny_encoder), "epochs": 2, "rate": 0.001, "seed": 0}
        train_spert(corpora, [], None, tmp_path / name, report=report, **options)
        return (tmp_path / name / "model.safetensors").read_bytes()

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train("stopped", interrupt)
    epochs = []
    assert train("stopped", epochs.append) == train("whole", print)
    assert [line[:7] for line in epochs] == ["epoch 2"]


def test_a_type_that_a_corpus_does_not_label_costs_nothing():
    sure_of_class_2 = torch.tensor([[0.0, 0.0, 20.0]])
    assert masked_cross_entropy(sure_of_class_2, torch.tensor([[True, False, True]])) < 1e-6
    assert masked_cross_entropy(sure_of_class_2, torch.tensor([[True, False, False]])) > 19


def test_each_example_knows_which_types_its_corpus_labels():
    def corpus(kind):
        return Corpus(kind, (LabelledSentence((kind,), ((0, 1, kind),)),) * 10)

    (batches,) = plan_epochs([corpus("Method")], [corpus("Task")], 1, random.Random(0))
    seen = {(example.sentence.words[0], *example.labelled_types) for batch in batches for example in batch}
    assert seen == {("Method", "Method"), ("Task", "Task")}


@pytest.mark.filterwarnings("ignore:Initializing zero-element")
def test_a_corpus_without_relations_gives_a_model_that_finds_none(tiny_encoder, tmp_path):
    corpus = Corpus("names", (LabelledSentence(tuple("abc"), ((0, 1, "Task"), (2, 3, "Task"))),) * 160)
    train_spert([corpus], [], None, tmp_path, encoder=str(tiny_encoder), epochs=8, rate=0.003, seed=0, report=print)
    (found,) = predict(load_network(tmp_path), ["abc"])
    assert (len(found.spans), found.links) == (2, [])
