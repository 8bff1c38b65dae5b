import pytest

from telin.io.files.catalogue import shipped_catalogue
from telin.link.acronyms import find_acronyms
from telin.link.catalogue import SHARE
from telin.link.glossary import Glossary
from telin.link.names import Field, name_key


@pytest.fixture(scope="module")
def glossary():
    return Glossary(shipped_catalogue())


def metrics_in(glossary, text):
    return [one.name for one in glossary.find(text, prose=False) if one.name.field is Field.METRIC]


@pytest.mark.parametrize(
    ("one", "other"), [("SQuAD v1.1", "SQuAD1.1"), ("CIFAR10", "CIFAR-10 [12]"), ("WMT'14", "wmt 2014")]
)
def test_spellings_of_one_name(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(("one", "other"), [("Acc. (%)", "accuracy"), ("F-score", "F1")])
def test_spellings_of_one_metric(glossary, one, other):
    assert metrics_in(glossary, one) == metrics_in(glossary, other) != []


@pytest.mark.parametrize(("one", "other"), [("En-De", "De-En"), ("CIFAR-10", "CIFAR-100"), ("ROUGE-1", "ROUGE-L")])
def test_different_names(one, other):
    assert name_key(one) != name_key(other)


def test_acronyms_in_both_orders_and_no_others():
    text = ["We use the Big Tree Bank (BTB) (Li et al., 2019) for NER (named entity recognition) on a card (GPU)."]
    assert find_acronyms(text) == {"BTB": "Big Tree Bank", "NER": "named entity recognition"}


@pytest.mark.parametrize(
    ("metric", "higher_is_better"),
    [
        *(
            (one, False)
            for one in ("Test perplexity", "Top-1 Error Rate", "WER", "Bit per Character (BPC)", "Mean Rank")
        ),
        *((one, True) for one in ("Accuracy", "BLEU score", "Rank-1", "MRR")),
    ],
)
def test_directions(glossary, metric, higher_is_better):
    assert glossary.metric(metrics_in(glossary, metric)[0]).higher_is_better is higher_is_better


def test_only_shares_change_scale(glossary):
    kinds = [glossary.metric(metrics_in(glossary, one)[0]) for one in ("F1", "R@10", "BPC", "PSNR", "Score")]
    assert [kind.range == SHARE for kind in kinds] == [True, True, False, False, False]


def test_metrics_in_a_caption(glossary):
    found = metrics_in(glossary, "Top-1 err., mAP, Hits@10, ROUGE-L and word error rate")
    assert [name.text for name in found] == ["Error", "AP", "Hits@10", "ROUGE-L", "WER"]
